"""The cross section of e+ e- -> Z H, as a ratio to the Standard Model's."""

import functools

from ewfit.compiled.formula import formula
from ewfit.physics.quantity import Quantity
from ewfit.physics.sector import FormulaSector, Part, Record, Sector, TableSector

# By energy in GeV: the relative change, to first order, that a scenario may give besides kZ.
ZH_EFFECTS = {energy: f"eeZH.{energy}GeV" for energy in (240, 365)}


@formula
def squared(coupling: float) -> float:
    return coupling**2


@functools.cache
def sectors() -> tuple[Sector, ...]:
    names = {energy: f"mu_eeZH_{energy}GeV" for energy in ZH_EFFECTS}
    observables = [
        Quantity(
            name,
            rf"\mu_{{ee\to ZH}}({energy}\,\mathrm{{GeV}})",
            description=f"unpolarised e+ e- -> Z H at {energy} GeV, over the Standard Model's",
        )
        for energy, name in names.items()
    ]
    terms = {name: {"eeZH.scaled": 1.0, ZH_EFFECTS[energy]: 1.0} for energy, name in names.items()}
    return (
        FormulaSector(squared, (Record.number("shifts.kZ"),), Record.number("eeZH.scaled")),
        TableSector.of(terms, observables=observables),
    )


LEPTON_COLLIDER = Part(lambda _: sectors(), effects=tuple(ZH_EFFECTS.values()))

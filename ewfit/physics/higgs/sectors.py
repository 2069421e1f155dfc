"""The sectors of the Higgs observables: decays, production at each energy, and signal strengths."""

import functools
from collections.abc import Callable
from typing import Any

from ewfit.physics.effects.shifts import FIRST_ORDER, SHIFTS
from ewfit.physics.higgs.catalogue import MASS_RANGE, RATES, decay_quantities, rate_quantity
from ewfit.physics.higgs.decays import Decays, decays
from ewfit.physics.higgs.names import parse_rate
from ewfit.physics.higgs.production import (
    Branching,
    CrossSection,
    Production,
    production_at,
    signal_strength,
)
from ewfit.physics.sector import FormulaSector, Part, Record, Sector, TableSector
from ewfit.physics.standard_model.scheme import INPUT_VALUES


def from_shifts(function: Callable[..., Any], kind: Any, prefix: str) -> FormulaSector:
    """Its fields for the Standard Model and the kappas are those that first order leaves alone."""
    result = Record.of(kind, prefix)
    steady = [name for name in kind._fields if name.startswith(("standard", "scaled", "ratio"))]
    return FormulaSector(
        function,
        (INPUT_VALUES, SHIFTS),
        result,
        linear_in=SHIFTS.named(FIRST_ORDER),
        steady=result.named(steady),
        domain=MASS_RANGE,
    )


@functools.cache
def decay_sectors() -> tuple[Sector, ...]:
    observables = list(decay_quantities())
    sources = {each.name: f"decays.{each.name}" for each in observables}
    return (
        from_shifts(decays, Decays, "decays."),
        TableSector.passing(sources, observables=observables),
    )


@functools.cache
def production_sector(sqrt_s: float) -> Sector:
    return from_shifts(production_at(sqrt_s), Production, f"{sqrt_s:g}TeV.")


@functools.cache
def summed_modes(sqrt_s: float, modes: tuple[str, ...]) -> Sector:
    """Gives the `CrossSection` of these production modes."""
    return TableSector.of(
        {
            f"{sqrt_s:g}TeV.{'+'.join(modes)}.{part}": {
                f"{sqrt_s:g}TeV.{part}_{mode}": 1.0 for mode in modes
            }
            for part in CrossSection._fields
        }
    )


@functools.cache
def rate_sectors(name: str) -> tuple[Sector, ...]:
    """For a name like ``mu_ttH+tH_bb`` or ``sigma_ggF_8TeV``; none for any other."""
    rate = parse_rate(name)
    if rate is None:
        return ()
    sums, observables = summed_modes(rate.sqrt_s, rate.modes), [rate_quantity(name, rate)]
    _, scaled, linear = sums.gives
    last: Sector
    if rate.channels:
        ratio, decay_linear = f"decays.ratio_{rate.decay}", f"decays.linear_{rate.decay}"
        last = FormulaSector(
            signal_strength,
            (Record(CrossSection, sums.gives), Record(Branching, (ratio, decay_linear))),
            Record.number(name),
            linear_in=[linear, decay_linear],
            observables=observables,
        )
    else:
        last = TableSector.of({name: {scaled: 1.0, linear: 1.0}}, observables=observables)
    return production_sector(rate.sqrt_s), sums, last


HIGGS = Part(lambda _: decay_sectors(), rate_sectors, RATES)

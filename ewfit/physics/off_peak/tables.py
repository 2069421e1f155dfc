"""The observables away from the Z pole as sectors."""

import functools
from collections.abc import Mapping
from typing import Any

from ewfit.physics.effects.gaps import LEP2_GAP
from ewfit.physics.off_peak.amplitudes import LinearForm, term
from ewfit.physics.off_peak.catalogue import OFF_PEAK_QUANTITIES
from ewfit.physics.off_peak.fermion_pairs import BOTTOM_SQUARES, fermion_pair_rows
from ewfit.physics.off_peak.low_energy import low_energy_rows
from ewfit.physics.off_peak.w_pairs import w_pair_rows
from ewfit.physics.sector import Sector, TableSector
from ewfit.physics.standard_model.constants import DALPHA_LEPTONS
from ewfit.physics.standard_model.scheme import TABULATED_DALPHA, TODAY


def table(rows: Mapping[str, tuple[float, LinearForm]], **declarations: Any) -> TableSector:
    return TableSector.of(
        {name: form for name, (_, form) in rows.items()},
        {name: base for name, (base, _) in rows.items()},
        observables=[OFF_PEAK_QUANTITIES[name] for name in rows],
        **declarations,
    )


@functools.cache
def low_energy_sectors() -> dict[str, Sector]:
    """Each has its own, since a plug-in may define an observable of the same name."""
    return {name: table({name: row}) for name, row in low_energy_rows().items()}


def through_alpha(name: str, standard: float, form: LinearForm) -> LinearForm:
    """The change of a tabulated value with alpha, which the mW scheme predicts.

    A cross section is G_F^2 times a function of alpha / G_F, and dG lowers G_F alone.
    """
    slope = 2 * standard * name.startswith("sigma") + form["shifts.dG"]
    change = term("dalpha_had5") - term(TABULATED_DALPHA)
    return slope / (1 - DALPHA_LEPTONS - TODAY.dalpha_had5) * change


@functools.cache
def lep2_sectors() -> tuple[Sector, ...]:
    rows = dict([*fermion_pair_rows(), *w_pair_rows()])
    rows = {
        name: (base, form + through_alpha(name, base, form) + {LEP2_GAP: 0.0})
        for name, (base, form) in rows.items()
    }
    return BOTTOM_SQUARES, table(rows, domain={LEP2_GAP: (0.0, 0.0)})

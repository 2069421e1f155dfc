"""The sectors from any values that the coefficients at mZ are linear in, to all their effects."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from ewfit.arrays import Floats
from ewfit.physics.effects.context import CONTEXT
from ewfit.physics.eft.higgsstrahlung import higgsstrahlung
from ewfit.physics.eft.one_loop import changes
from ewfit.physics.eft.reference_point import reference_point
from ewfit.physics.eft.tree_level import (
    Bosonic,
    ObliqueShifts,
    higgs_shifts,
    higgs_shifts_at_mW,
    oblique_shifts,
    vertex_shifts,
)
from ewfit.physics.eft.warsaw import NAMES
from ewfit.physics.higgs.lepton_collider import ZH_EFFECTS
from ewfit.physics.new_physics.sectors import CHANGE
from ewfit.physics.scenario import HIGGS_COUPLINGS, OBLIQUE, TOP_COUPLING, ZBB
from ewfit.physics.sector import FormulaSector, Record, Sector, Setting, TableSector

Order = Literal["tree", "one_loop"]
# Goes before the WCxf name of a coefficient at mZ, which a part may take as an effect.
AT_MZ = "warsaw."
COVERS = (OBLIQUE, ZBB, HIGGS_COUPLINGS, TOP_COUPLING)
CANNOT_PREDICT = {
    "*_1.96TeV": "its Higgs coefficients are for the LHC, with none for the Tevatron",
    "sin2_0": "contact terms make the angle at low energy depend on the process; use weak charges",
}


def effect_sectors(
    needs: Sequence[str], at_mZ: Floats, order: Order, setting: Setting
) -> Iterator[Sector]:
    """`at_mZ` has a row for each of `NAMES`, and a column for each of `needs`."""
    c, scheme = dict(zip(NAMES, at_mZ, strict=True)), setting.theory.scheme
    rates = higgs_shifts(c) if scheme == "alpha" else higgs_shifts_at_mW(c, reference_point()[1].s2)
    shifts = vertex_shifts(c) | rates
    effects = {AT_MZ + name: row for name, row in c.items()}
    for energy, name in ZH_EFFECTS.items():
        effects[name] = higgsstrahlung(c, energy, scheme, reference_point()[1])
    if order == "one_loop":
        effects |= {CHANGE + name: row for name, row in changes(c, scheme).items()}
    rows = dict(zip(setting.shifts.named(shifts), shifts.values(), strict=True))
    rows |= {setting.prefix + name: row for name, row in effects.items()}
    yield TableSector(tuple(needs), tuple(rows), np.array([*rows.values()]), np.zeros(len(rows)))

    bosonic = Record.of(Bosonic, setting.prefix + AT_MZ)
    result = Record(ObliqueShifts, setting.shifts.named(ObliqueShifts._fields))
    yield FormulaSector(oblique_shifts, (bosonic, CONTEXT), result, linear_in=bosonic.names)

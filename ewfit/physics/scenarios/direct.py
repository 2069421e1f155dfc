"""Shifts of the observables themselves, such as mW, for those who compute them elsewhere."""

from collections.abc import Iterator

from ewfit.physics.effects.direct_shifts import DIRECT
from ewfit.physics.new_physics.shift_quantities import DIRECT_QUANTITIES
from ewfit.physics.quantity import Parameter
from ewfit.physics.sector import Sector, Setting, TableSector

parameters = [
    Parameter(each.name, each.tex, each.unit, each.description)
    for each in DIRECT_QUANTITIES.values()
]
has_direct_sectors = True


def sectors(setting: Setting) -> Iterator[Sector]:
    names = (setting.prefix + name for name in DIRECT.names)
    yield TableSector.passing(dict(zip(names, DIRECT_QUANTITIES, strict=True)))

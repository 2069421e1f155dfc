"""A dark photon: a boson that couples only through kinetic mixing with hypercharge."""

import math
from collections.abc import Iterator

from ewfit.physics.off_peak.amplitudes import C2
from ewfit.physics.off_peak.new_boson import GAPS, NO_W_PAIRS, Charges, boson_mass, boson_sectors
from ewfit.physics.quantity import Parameter
from ewfit.physics.sector import Sector, Setting, TableSector

parameters = [
    boson_mass("M_{A'}", default=30.0),
    Parameter(
        "epsilon",
        tex=r"\epsilon",
        description="Kinetic mixing with the photon: cos(theta_W) times that with hypercharge",
        low=-1.0,
        high=1.0,
    ),
]
formula_gaps = GAPS
cannot_predict = NO_W_PAIRS


def sectors(setting: Setting) -> Iterator[Sector]:
    yield TableSector.of({f"{setting.prefix}z_{each}": {} for each in Charges._fields})
    yield from boson_sectors(setting, {"theta_m": {}, "k": {"epsilon": 1 / math.sqrt(C2)}})

"""A Z' boson with one of six sets of charges, and with mass and kinetic mixing."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from ewfit.physics.off_peak.amplitudes import C2, GZ2, S2
from ewfit.physics.off_peak.new_boson import (
    GAPS,
    HYPERCHARGES,
    ISOSPINS,
    NO_W_PAIRS,
    Charges,
    boson_mass,
    boson_sectors,
)
from ewfit.physics.quantity import Parameter
from ewfit.physics.sector import Sector, Setting, TableSector

COUPLING = Parameter(
    "g",
    "g_{B-L}",
    description="Gauge coupling, for charges = B-L",
    low=-4 * math.pi,
    high=4 * math.pi,
    unsupported="the coupling is taken as perturbative",
)
parameters = [
    boson_mass("M_{Z'}", default=1e6),  # decoupled, so the defaults are the Standard Model
    Parameter("theta_m", r"\theta_m", description="Angle of the mass mixing with the Z"),
    Parameter("k", "k", description="Kinetic mixing with hypercharge", low=-1.0, high=1.0),
    COUPLING,
]
formula_gaps = GAPS
cannot_predict = NO_W_PAIRS | {
    "sin2_0": "contact terms make the angle at low energy depend on the process"
}


@dataclass(frozen=True)
class Options:
    charges: Literal["chi", "psi", "eta", "LR", "B-L", "sequential"] = "chi"


options = Options

# The couplings z_f, in the order of `Charges`, as in arXiv:0906.2435. Those of B-L are per unit g.
G_PRIME = math.sqrt(GZ2 * S2)
G_E6 = math.sqrt(5 / 3) * G_PRIME
RATIO_LR = math.sqrt(C2 / S2 - 1)
Y, T3 = np.array(HYPERCHARGES), np.array(ISOSPINS)
B_L = np.array([-3, -3, -3, 1, 1, 1, 1]) / 3
CHI = G_E6 / (2 * math.sqrt(10)) * np.array([3, 3, 1, -1, 1, -1, -3])
PSI = G_E6 / (2 * math.sqrt(6)) * np.array([1, 1, -1, 1, -1, 1, -1])
COUPLINGS = {
    "chi": CHI,
    "psi": PSI,
    "eta": math.sqrt(3 / 8) * CHI - math.sqrt(5 / 8) * PSI,
    "LR": G_PRIME * (RATIO_LR * (Y - B_L / 2) - B_L / (2 * RATIO_LR)),
    "B-L": B_L,
    "sequential": math.sqrt(GZ2) * (T3 - (T3 + Y) * S2),
}


def variant(chosen: Options) -> dict[str, Any]:
    if chosen.charges == "B-L":
        return {"parameters": parameters, "unlisted": {}}
    reason = f"charges = {chosen.charges} fixes the coupling; only charges = B-L has a free one"
    absent = replace(COUPLING, low=0.0, high=0.0, unsupported=reason)
    return {"parameters": [*parameters[:-1], absent], "unlisted": {"g": 0.0}}


def sectors(setting: Setting) -> Iterator[Sector]:
    names = [f"{setting.prefix}z_{each}" for each in Charges._fields]
    couplings = dict(zip(names, COUPLINGS[setting.options.charges].tolist(), strict=True))
    if setting.options.charges == "B-L":
        yield TableSector.of({n: {"g": z} for n, z in couplings.items()})
    else:
        yield TableSector.of({}, couplings)
    yield from boson_sectors(setting, {"theta_m": {"theta_m": 1.0}, "k": {"k": 1.0}})

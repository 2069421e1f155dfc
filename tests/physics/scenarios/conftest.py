"""A rounded Standard Model point, at which the reference figures were worked out independently."""

import math

import pytest

from ewfit.physics.effects.context import CONTEXT, VEV, Context
from ewfit.physics.effects.shifts import SHIFTS, Shifts
from ewfit.physics.new_physics.shifted import shifted
from ewfit.physics.scenario import no_shifts, shipped_scenario
from ewfit.physics.sector import Setting, TableSector
from ewfit.physics.standard_model.electroweak import Electroweak
from ewfit.physics.theory import Theory
from ewfit.prediction.plan import arguments_of

ANGLES = dict.fromkeys(["l", "e", "mu", "tau", "nu"], 0.23154)
ANGLES |= {"u": 0.23144, "c": 0.23144, "d": 0.23131, "s": 0.23131, "b": 0.23274}
WIDTHS_MEV = {"nu": 167.16, "l": 83.97, "e": 83.97, "mu": 83.97, "tau": 83.78}
WIDTHS_MEV |= {"u": 299.93, "c": 299.86, "d": 382.78, "s": 382.78, "b": 375.76}


def observables():
    width = {f: value / 1000 for f, value in WIDTHS_MEV.items()}
    had = sum(width[q] for q in "udscb")
    total = had + 3 * width["nu"] + 2 * width["e"] + width["tau"]
    o = {"mW": 80.356, "Gamma_W": 2.0897, "BR_W_had": 1 - 3 * 0.1083, "R_Wc": 0.5}
    o |= {"R_W_mu_e": 1.0, "R_W_tau_mu": 1.0, "Gamma_Z": total, "Gamma_had": had}
    o["Gamma_inv"] = 3 * width["nu"]
    o["sigma_had"] = 389379.372 * 12 * math.pi * width["e"] * had / (91.188 * total) ** 2
    for f, angle in ANGLES.items():
        o |= {f"sin2_{f}": angle, f"Gamma_{f}": width[f]}
        if f == "nu":
            continue
        is_quark = f in tuple("udscb")
        ratio = 1 - 4 * angle * (1 if not is_quark else 2 / 3 if f in "uc" else 1 / 3)
        o[f"A_{f}"] = 2 * ratio / (1 + ratio**2)
        o[f"AFB_{f}"] = 0.75 * o["A_l"] * o[f"A_{f}"]
        o |= {f"R_{f}": width[f] / had} if is_quark else {f"R_{f}": had / width[f]}
        o |= {} if is_quark else {f"BR_W_{f}": 0.1083}
    o |= {"R_uc": (o["R_u"] + o["R_c"]) / 2, "R_l_averaged": (2 * o["R_e"] + o["R_tau"]) / 3}
    return Electroweak(**o)


class CheckPoint:
    def __init__(self, alpha=1 / 128.95, mZ=91.188, mH=125.2):
        s2 = (1 - math.sqrt(1 - 4 * math.pi * alpha * VEV**2 / mZ**2)) / 2
        self.sm = Context(mZ, mH, 172.57, 0.118, 0.0276, 80.356, alpha, VEV, s2, 1 - s2)
        self.standard = observables()

    def shifts(self, name, **values):
        scenario = shipped_scenario(name)
        defaults = {each.name: each.default for each in scenario.parameters}
        if scenario.shifts is no_shifts:
            return self.shifts_of_sectors(scenario, defaults | values)
        return scenario.shifts(scenario.record(**defaults | scenario.unlisted | values), self.sm)

    def shifts_of_sectors(self, scenario, values):
        values |= dict(zip(CONTEXT.names, self.sm, strict=True))
        options = scenario.options and scenario.options()
        for sector in scenario.sectors(Setting(options, Theory(), SHIFTS, "")):
            if isinstance(sector, TableSector):
                given = sector.base + sector.matrix @ [values[name] for name in sector.needs]
            else:
                given = sector.function(*arguments_of(sector, values))
                given = given if sector.result.kind else [given]
            values.update(zip(sector.gives, given, strict=True))
        return Shifts(*map(values.get, SHIFTS.names, Shifts()))

    def predict(self, name, **values):
        return shifted(self.standard, self.sm, self.shifts(name, **values))

    def change(self, name, **values):
        """Each observable less its Standard Model value."""
        pairs = zip(Electroweak._fields, self.predict(name, **values), self.standard, strict=True)
        return {field: new - old for field, new, old in pairs}


@pytest.fixture(scope="session")
def point():
    return CheckPoint()


@pytest.fixture(scope="session")
def point_with():
    return CheckPoint

"""Higgs couplings over their SM values, and the S and T that kV induces."""

import math
from typing import Any

from ewfit.compiled.formula import formula, log
from ewfit.physics.effects.context import Context
from ewfit.physics.effects.shifts import RESOLVED, Shifts
from ewfit.physics.quantity import Parameter
from ewfit.physics.scenario import HIGGS_COUPLINGS, TOP_COUPLING


def coupling(name: str, subscript: str, description: str) -> Parameter:
    return Parameter(name, tex=rf"\kappa_{{{subscript}}}", description=description, default=1.0)


def branching_ratio(kind: str, description: str) -> Parameter:
    tex = rf"\mathcal{{B}}_\mathrm{{{kind}}}"
    return Parameter(f"BR_{kind}", tex=tex, description=description, default=0.0, low=0.0, high=1.0)


parameters = [
    coupling("kV", "V", "Higgs coupling to W and Z; also induces S and T"),
    coupling("kF", "F", "Higgs coupling to all fermions"),
    coupling("kW", "W", "Higgs coupling to the W"),
    coupling("kZ", "Z", "Higgs coupling to the Z"),
    coupling("kt", "t", "Higgs coupling to the top quark"),
    coupling("kb", "b", "Higgs coupling to the b and s quarks"),
    coupling("ktau", r"\tau", "Higgs coupling to the tau"),
    coupling("kc", "c", "Higgs coupling to the c quark; if not listed, that to the top"),
    coupling("kmu", r"\mu", "Higgs coupling to the muon; if not listed, that to the tau"),
    coupling("kg", "g", "Effective coupling to gluons; if not listed, the loop is resolved"),
    coupling("kgam", r"\gamma", "Effective coupling to photons; if not listed, resolved"),
    coupling("kZgam", r"Z\gamma", "Effective coupling to Z gamma; if not listed, resolved"),
    branching_ratio("inv", "Branching ratio of the Higgs boson to new invisible states"),
    branching_ratio("und", "Branching ratio of the Higgs boson to new undetected states"),
    Parameter(
        "cutoff",
        tex=r"\Lambda",
        unit="GeV",
        description="Cut-off of the S and T from kV; if not listed, 4 pi v / sqrt|1 - kV^2|",
        default=3000.0,
        low=200.0,
        unsupported="the leading logarithm needs a cut-off well above mH",
    ),
]
FOLLOWS = math.inf
unlisted = dict.fromkeys(["kg", "kgam", "kZgam"], RESOLVED)
unlisted |= dict.fromkeys(["kc", "kmu", "cutoff"], FOLLOWS)
includes = {"kV": ["kW", "kZ"], "kF": ["kt", "kb", "kc", "ktau", "kmu"]}
covers = [HIGGS_COUPLINGS, TOP_COUPLING]


@formula
def allowed(p: Any, sm: Context) -> bool:
    """BR_inv + BR_und must be below 1."""
    return bool(p.BR_inv + p.BR_und < 1)


@formula
def shifts(p: Any, sm: Context) -> Shifts:
    deficit = 1 - p.kV**2
    cutoff2 = (4 * math.pi * sm.v) ** 2 / max(abs(deficit), 1e-300)
    cutoff2 = cutoff2 if p.cutoff == FOLLOWS else p.cutoff**2
    leading_log = deficit * log(cutoff2 / sm.mH**2)
    kt, kb, ktau = p.kF * p.kt, p.kF * p.kb, p.kF * p.ktau
    return Shifts(
        S=leading_log / (12 * math.pi),
        T=-3 * leading_log / (16 * math.pi * sm.c2),
        kW=p.kV * p.kW,
        kZ=p.kV * p.kZ,
        kt=kt,
        kb=kb,
        kc=kt if p.kc == FOLLOWS else p.kc,
        ks=kb,
        ktau=ktau,
        kmu=ktau if p.kmu == FOLLOWS else p.kmu,
        kg=p.kg,
        kgam=p.kgam,
        kZgam=p.kZgam,
        BR_inv=p.BR_inv,
        BR_und=p.BR_und,
    )

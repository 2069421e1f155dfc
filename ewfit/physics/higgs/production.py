"""Higgs cross sections with modified couplings, and signal strengths."""

import functools
import itertools
import math
from collections.abc import Callable
from typing import NamedTuple

from ewfit.compiled.formula import exp, formula
from ewfit.physics.effects.shifts import RESOLVED, Shifts
from ewfit.physics.higgs.cross_section_tables import LHC, MASSES, TEVATRON_AT_125
from ewfit.physics.higgs.names import TEVATRON
from ewfit.physics.standard_model.parameters import Inputs

Coefficients = tuple[float, ...]

# The kappa polynomials of the LHC Higgs Cross Section Working Group, as CMS Combine has them, by
# energy. The terms are those of `production`, in order.
POLYNOMIALS: dict[str, dict[float, Coefficients]] = {
    "ggF": {
        7: (1.043, 0.002, -0.041, -0.005, 0.0006, 0.00002),
        8: (1.042, 0.002, -0.040, -0.005, 0.0005, 0.00002),
        13: (1.040, 0.002, -0.038, -0.005, 0.0004, 0.00002),
        14: (1.039, 0.002, -0.037, -0.005, 0.0004, 0.00002),
    },
    "VBF": {7: (0.946, 0.333), 8: (1.220, 0.432), 13: (2.882, 1.049), 14: (3.260, 1.191)},
    "ggZH": {
        7: (2.256, 0.349, -1.595, -0.015, 0.004, 0.0005),
        8: (2.302, 0.372, -1.663, -0.013, 0.003, 0.0004),
        13: (2.455, 0.456, -1.902, -0.011, 0.003, 0.0004),
        14: (2.475, 0.468, -1.935, -0.010, 0.003, 0.0004),
    },
    "tHq": {
        7: (3.099, 3.980, -6.078),
        8: (2.984, 3.886, -5.870),
        13: (2.633, 3.578, -5.211),
        14: (2.582, 3.538, -5.120),
    },
    "tHW": {
        7: (2.306, 1.697, -3.003),
        8: (2.426, 1.818, -3.244),
        13: (2.909, 2.310, -4.220),
        14: (2.988, 2.397, -4.385),
    },
}
# The energies that have no polynomials of their own, as mixtures of those that do.
MIXTURES = {TEVATRON: {7: 1.0}, 13.6: {13: 0.4, 14: 0.6}}


class EnergyTables(NamedTuple):
    """The tables of one energy: each process's `mass_curve`, then the normalised polynomials."""

    ggF: Coefficients
    VBF: Coefficients
    WH: Coefficients
    ZH: Coefficients
    ggZH: Coefficients
    ttH: Coefficients
    bbH: Coefficients
    tHq: Coefficients
    tHb: Coefficients
    tHW: Coefficients
    ggF_terms: Coefficients
    VBF_terms: Coefficients
    ggZH_terms: Coefficients
    tHq_terms: Coefficients
    tHW_terms: Coefficients


class Production(NamedTuple):
    """For each mode, in pb: the Standard Model's, that with the kappas, and the linear shift.

    All three add up over modes.
    """

    standard_ggF: float
    scaled_ggF: float
    linear_ggF: float
    standard_VBF: float
    scaled_VBF: float
    linear_VBF: float
    standard_WH: float
    scaled_WH: float
    linear_WH: float
    standard_ZH: float
    scaled_ZH: float
    linear_ZH: float
    standard_ttH: float
    scaled_ttH: float
    linear_ttH: float
    standard_tH: float
    scaled_tH: float
    linear_tH: float
    standard_bbH: float
    scaled_bbH: float
    linear_bbH: float


def mass_curve(process: str, sqrt_s: float) -> Coefficients:
    """The cross section at the first of `MASSES`, then its logarithm's slope in each interval."""
    if sqrt_s == TEVATRON:
        return (TEVATRON_AT_125.get(process, 0.0), *[0.0] * (len(MASSES) - 1))
    values = LHC[sqrt_s][process]
    intervals = itertools.pairwise(zip(MASSES, values, strict=True))
    return (values[0], *(math.log(y1 / y0) / (x1 - x0) for (x0, y0), (x1, y1) in intervals))


def polynomial(process: str, sqrt_s: float) -> Coefficients:
    """The coefficients at this energy, scaled to give 1 in the Standard Model."""
    columns = POLYNOMIALS[process]
    parts = [
        [weight * term / sum(columns[energy]) for term in columns[energy]]
        for energy, weight in MIXTURES.get(sqrt_s, {sqrt_s: 1.0}).items()
    ]
    return tuple(map(sum, zip(*parts, strict=True)))


@formula
def distances(mH: float) -> Coefficients:
    """How much of each interval of `MASSES` lies below mH."""
    m = MASSES
    return (
        min(mH, m[1]) - m[0],
        min(max(mH, m[1]), m[2]) - m[1],
        min(max(mH, m[2]), m[3]) - m[2],
        min(max(mH, m[3]), m[4]) - m[3],
        min(max(mH, m[4]), m[5]) - m[4],
        min(max(mH, m[5]), m[6]) - m[5],
        max(mH, m[6]) - m[6],
    )


@formula
def interpolate(c: Coefficients, d: Coefficients) -> float:
    """Linear in the logarithm. It is a sum over intervals, as a look-up would not vectorise."""
    low = c[1] * d[0] + c[2] * d[1] + c[3] * d[2]
    return c[0] * exp(low + c[4] * d[3] + c[5] * d[4] + c[6] * d[5] + c[7] * d[6])


@formula
def interfering(c: Coefficients, a: float, b: float) -> float:
    """The terms of a polynomial in two couplings."""
    return c[0] * a**2 + c[1] * b**2 + c[2] * a * b


@formula
def mode(standard: float, ratio: float, delta: float) -> tuple[float, float, float]:
    """The three fields of `Production` that belong to one mode."""
    return standard, standard * ratio, standard * delta


@formula
def production(tables: EnergyTables, mH: float, k: Shifts) -> Production:
    d = distances(mH)

    c, kt = tables.ggF_terms, k.kt + k.dkt_loop
    resolved = interfering(c, kt, k.kb) + k.kc * (c[3] * kt + c[4] * k.kb + c[5] * k.kc)
    ggF_ratio = resolved if k.kg == RESOLVED else k.kg**2
    VBF_ratio = tables.VBF_terms[0] * k.kW**2 + tables.VBF_terms[1] * k.kZ**2

    c = tables.ggZH_terms
    ggZH_ratio = interfering(c, k.kZ, k.kt) + k.kb * (c[3] * k.kZ + c[4] * k.kt + c[5] * k.kb)
    ZH, ggZH = interpolate(tables.ZH, d), interpolate(tables.ggZH, d)
    ZH_ratio = k.kZ**2 + ggZH / ZH * (ggZH_ratio - k.kZ**2)

    tHq, tHW = interpolate(tables.tHq, d) + interpolate(tables.tHb, d), interpolate(tables.tHW, d)
    tHq_scaled = tHq * interfering(tables.tHq_terms, k.kt, k.kW)
    tHW_scaled = tHW * interfering(tables.tHW_terms, k.kt, k.kW)
    return Production(
        *mode(interpolate(tables.ggF, d), ggF_ratio, k.delta_ggF),
        *mode(interpolate(tables.VBF, d), VBF_ratio, k.delta_VBF),
        *mode(interpolate(tables.WH, d), k.kW**2, k.delta_WH),
        *mode(ZH, ZH_ratio, k.delta_ZH),
        *mode(interpolate(tables.ttH, d), k.kt**2, k.delta_ttH),
        *(tHq + tHW, tHq_scaled + tHW_scaled, 0.0),
        *mode(interpolate(tables.bbH, d), k.kb**2, 0.0),
    )


@functools.cache
def production_at(sqrt_s: float) -> Callable[[Inputs, Shifts], Production]:
    """The formula for the cross sections at an energy in TeV."""
    curves = [mass_curve(process, sqrt_s) for process in LHC[13]]
    tables = EnergyTables(*curves, *(polynomial(process, sqrt_s) for process in POLYNOMIALS))

    def at_this_energy(inputs: Inputs, shifts: Shifts) -> Production:
        return production(tables, inputs.mH, shifts)

    at_this_energy.__qualname__ += f"_{sqrt_s:g}"  # which names it in the cache
    return formula(at_this_energy)


class CrossSection(NamedTuple):
    """The three fields of `Production`, summed over some modes."""

    standard: float
    scaled: float
    linear: float


class Branching(NamedTuple):
    """The fields of `Decays` that change one branching ratio."""

    ratio: float
    linear: float


@formula
def signal_strength(sigma: CrossSection, decay: Branching) -> float:
    """Linear shifts stay linear."""
    return (sigma.scaled * decay.ratio + sigma.linear) / sigma.standard + decay.linear

"""Higgs widths and branching ratios, in the Standard Model and with modified couplings.

The figures are from the LHC Higgs Cross Section Working Group's Yellow Report 4 (arXiv:1610.07922).
"""

from typing import NamedTuple

from ewfit.compiled.formula import exp, formula
from ewfit.physics.effects.shifts import RESOLVED, Shifts
from ewfit.physics.standard_model.parameters import Inputs

# Our smooth fit to the report's table, good to 0.07 %: the width at 125 GeV in MeV, and the terms
# of its logarithm in x, x² and x³, x = (mH - 125 GeV) / 5 GeV. Then the report's change in percent
# for steps of 0.0015 in alpha_s and of 1 GeV in mt; ss borrows that of cc.
BB = (2.3802, 0.03133, -0.00067, 0.0, -1.4, 0.0)
TAUTAU = (0.25633, 0.03938, -0.00086, 0.0, 0.0, 0.0)
MUMU = (0.0008893, 0.03920, -0.00067, 0.0, 0.0, 0.0)
CC = (0.11817, 0.03167, -0.00051, 0.0, -1.9, 0.0)
SS = (0.0010153, 0.03303, 0.00020, 0.0, -1.9, 0.0)
GG = (0.33463, 0.11873, -0.00202, 0.0, 3.0, -0.1)
GAMGAM = (0.0092768, 0.17118, 0.00075, 0.0, 0.0, 0.0)
ZGAM = (0.0062648, 0.44684, -0.02829, 0.00378, 0.0, 0.0)
WW = (0.87348, 0.54746, -0.01736, 0.00218, 0.0, 0.0)
ZZ = (0.10703, 0.62669, -0.02968, 0.00132, 0.0, 0.0)

# The loops, as coefficients of kW², kt², kb², ktau², kt kW, kb kW, ktau kW, kt kb, kt ktau and
# kb ktau.
# fmt: off
GG_LOOP = (0.0, 1.11139, 0.01156, 0.0, 0.0, 0.0, 0.0, -0.12295, 0.0, 0.0)
GAMGAM_LOOP = (1.5887, 0.071482, 0.000019, 0.000023, -0.67400, 0.008350, 0.009014, -0.001767,
               -0.001908, 0.000043)
ZGAM_LOOP = (1.1180, 0.003469, 0.000003, 0.0, -0.12455, 0.003176, 0.000095, -0.000177, -0.000005,
             0.0)
# fmt: on


class Decays(NamedTuple):
    """Widths in GeV and branching ratios, then the parts of the signal strengths.

    A branching ratio is the Standard Model's times ``ratio + linear``: the first holds the kappas
    to all orders, and the second the shifts that are kept to first order.
    """

    Gamma_H: float
    Gamma_H_bb: float
    BR_H_bb: float
    ratio_bb: float
    linear_bb: float
    Gamma_H_tautau: float
    BR_H_tautau: float
    ratio_tautau: float
    linear_tautau: float
    Gamma_H_mumu: float
    BR_H_mumu: float
    ratio_mumu: float
    linear_mumu: float
    Gamma_H_cc: float
    BR_H_cc: float
    ratio_cc: float
    linear_cc: float
    Gamma_H_ss: float
    BR_H_ss: float
    ratio_ss: float
    linear_ss: float
    Gamma_H_gg: float
    BR_H_gg: float
    ratio_gg: float
    linear_gg: float
    Gamma_H_gamgam: float
    BR_H_gamgam: float
    ratio_gamgam: float
    linear_gamgam: float
    Gamma_H_Zgam: float
    BR_H_Zgam: float
    ratio_Zgam: float
    linear_Zgam: float
    Gamma_H_WW: float
    BR_H_WW: float
    ratio_WW: float
    linear_WW: float
    Gamma_H_ZZ: float
    BR_H_ZZ: float
    ratio_ZZ: float
    linear_ZZ: float
    ratio_VV: float
    linear_VV: float
    ratio_all: float
    linear_all: float


@formula
def standard_width(c: tuple[float, ...], inputs: Inputs) -> float:
    """One partial width in GeV."""
    x = (inputs.mH - 125) / 5
    percent = c[4] * ((inputs.alpha_s - 0.118) / 0.0015) + c[5] * (inputs.mt - 172.5)
    return 1e-3 * c[0] * exp(x * (c[1] + x * (c[2] + x * c[3])) + 0.01 * percent)


@formula
def loop_polynomial(c: tuple[float, ...], kW: float, kt: float, kb: float, ktau: float) -> float:
    # fmt: off
    return (c[0] * kW**2 + c[1] * kt**2 + c[2] * kb**2 + c[3] * ktau**2 + c[4] * kt * kW
            + c[5] * kb * kW + c[6] * ktau * kW + c[7] * kt * kb + c[8] * kt * ktau
            + c[9] * kb * ktau)
    # fmt: on


@formula
def loop_ratio(c: tuple[float, ...], effective: float, k: Shifts) -> float:
    """A loop-induced width over the Standard Model's."""
    resolved = loop_polynomial(c, k.kW, k.kt + k.dkt_loop, k.kb, k.ktau)
    normalised = resolved / loop_polynomial(c, 1.0, 1.0, 1.0, 1.0)
    return normalised if effective == RESOLVED else effective**2


class Channel(NamedTuple):
    """A Standard Model width, with the factor from the kappas and the first-order shift."""

    standard: float
    ratio: float
    linear: float


@formula
def joined(a: Channel, b: Channel) -> Channel:
    """Two channels taken as one."""
    standard = a.standard + b.standard
    return Channel(
        standard,
        (a.standard * a.ratio + b.standard * b.ratio) / standard,
        (a.standard * a.linear + b.standard * b.linear) / standard,
    )


@formula
def outcome(channel: Channel, total: Channel) -> tuple[float, float, float, float]:
    """The four fields of `Decays` that belong to one channel."""
    width = channel.standard * (channel.ratio + channel.linear)
    # A Higgs boson that couples to nothing has no rates.
    ratio = channel.ratio / total.ratio if total.ratio != 0 else 0.0
    linear = channel.linear - total.linear
    return width, channel.standard / total.standard * (ratio + linear), ratio, linear


@formula
def decays(inputs: Inputs, k: Shifts) -> Decays:
    bb = Channel(standard_width(BB, inputs), k.kb**2, k.delta_bb)
    tautau = Channel(standard_width(TAUTAU, inputs), k.ktau**2, k.delta_tautau)
    mumu = Channel(standard_width(MUMU, inputs), k.kmu**2, k.delta_mumu)
    cc = Channel(standard_width(CC, inputs), k.kc**2, k.delta_cc)
    ss = Channel(standard_width(SS, inputs), k.ks**2, 0.0)
    gg = Channel(standard_width(GG, inputs), loop_ratio(GG_LOOP, k.kg, k), k.delta_gg)
    gamgam = Channel(
        standard_width(GAMGAM, inputs), loop_ratio(GAMGAM_LOOP, k.kgam, k), k.delta_gamgam
    )
    Zgam = Channel(standard_width(ZGAM, inputs), loop_ratio(ZGAM_LOOP, k.kZgam, k), k.delta_Zgam)
    ww = Channel(standard_width(WW, inputs), k.kW**2, k.delta_WW)
    zz = Channel(standard_width(ZZ, inputs), k.kZ**2, k.delta_ZZ)

    vv = joined(ww, zz)
    fermions = joined(joined(bb, joined(cc, ss)), joined(tautau, mumu))
    seen = joined(joined(fermions, vv), joined(gg, joined(gamgam, Zgam)))
    total = Channel(seen.standard, seen.ratio / (1 - k.BR_inv - k.BR_und), seen.linear)
    return Decays(
        total.standard * (total.ratio + total.linear),
        *outcome(bb, total),
        *outcome(tautau, total),
        *outcome(mumu, total),
        *outcome(cc, total),
        *outcome(ss, total),
        *outcome(gg, total),
        *outcome(gamgam, total),
        *outcome(Zgam, total),
        *outcome(ww, total),
        *outcome(zz, total),
        *outcome(vv, total)[2:],
        *outcome(seen, total)[2:],
    )

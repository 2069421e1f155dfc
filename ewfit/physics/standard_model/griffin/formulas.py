"""A fit to the output of GRIFFIN (Chen, Freitas, arXiv:2211.16272), as one set of formulas.

GRIFFIN has the two-loop results and the fermionic three-loop terms of arXiv:2002.05845 and
arXiv:2012.08605. The polynomials are never extrapolated: beyond their box, a value is that at the
nearest point of the box, plus the change of the published formula from there.
"""

from math import pi

from ewfit.compiled.formula import formula, log
from ewfit.physics.standard_model import z_pole
from ewfit.physics.standard_model.griffin import coefficients as c
from ewfit.physics.standard_model.griffin.terms import (
    Eleven,
    Polynomials,
    clipped,
    clipped_log,
    terms,
)
from ewfit.physics.standard_model.parameters import Inputs
from ewfit.physics.standard_model.published import Fitted, published, remote_higgs
from ewfit.physics.standard_model.w_boson import w_mass

NANOBARN = 389379.3721  # (hbar c)^2, in nb GeV^2


@formula
def group_sum(a: Eleven, x: Eleven) -> float:
    # fmt: off
    return (a[0] * x[0] + a[1] * x[1] + a[2] * x[2] + a[3] * x[3] + a[4] * x[4] + a[5] * x[5]
            + a[6] * x[6] + a[7] * x[7] + a[8] * x[8] + a[9] * x[9] + a[10] * x[10])
    # fmt: on


@formula
def polynomial(a: tuple[Eleven, ...], x: tuple[Eleven, ...]) -> float:
    low = group_sum(a[0], x[0]) + group_sum(a[1], x[1])
    return low + (group_sum(a[2], x[2]) + group_sum(a[3], x[3]))


@formula
def beyond_box(inputs: Inputs, log_mH: float) -> Polynomials:
    """The change of the published formulas from the nearest point of the box. Inside it is zero."""
    near, near_log = clipped(inputs), clipped_log(log_mH)
    a = published(inputs, log_mH, remote_higgs(inputs, log_mH))
    b = published(near, near_log, remote_higgs(near, near_log))
    # Exactly zero, however the two are rounded.
    gap = abs(inputs.mZ - near.mZ) + abs(inputs.mH - near.mH) + abs(inputs.mt - near.mt)
    gap += abs(inputs.alpha_s - near.alpha_s) + abs(inputs.dalpha_had5 - near.dalpha_had5)
    w = 1.0 if gap > 0 else 0.0
    # fmt: off
    return Polynomials(
        w * (a.mW - b.mW), w * (a.sin2_l - b.sin2_l), w * (a.sin2_b - b.sin2_b),
        w * (a.sin2_u - b.sin2_u), w * (a.sin2_d - b.sin2_d), w * (a.Gamma_e - b.Gamma_e),
        w * (a.Gamma_tau - b.Gamma_tau), w * (a.Gamma_nu - b.Gamma_nu), w * (a.Gamma_u - b.Gamma_u),
        w * (a.Gamma_c - b.Gamma_c), w * (a.Gamma_d - b.Gamma_d), w * (a.Gamma_b - b.Gamma_b),
    )
    # fmt: on


@formula
def griffin_w_mass(inputs: Inputs) -> float:
    """The mW of `griffin` alone."""
    log_mH = log(inputs.mH)
    beyond = w_mass(inputs, log_mH) - w_mass(clipped(inputs), clipped_log(log_mH))
    return polynomial(c.MW, terms(inputs, log_mH)) + beyond


@formula
def griffin(inputs: Inputs, log_mH: float, beyond: Polynomials) -> Fitted:
    """`beyond` is `beyond_box`, which most fits never need to compute."""
    x = terms(inputs, log_mH)
    angle, electron = polynomial(c.SIN2_L, x), polynomial(c.GAMMA_E, x)
    up = polynomial(c.GAMMA_U, x)
    Gamma_e, Gamma_u = electron + beyond.Gamma_e, up + beyond.Gamma_u
    Gamma_tau = electron + group_sum(c.GAMMA_TAU[0], x[0]) + beyond.Gamma_tau
    Gamma_c = up + group_sum(c.GAMMA_C[0], x[0]) + beyond.Gamma_c
    Gamma_nu = polynomial(c.GAMMA_NU, x) + beyond.Gamma_nu
    Gamma_d = polynomial(c.GAMMA_D, x) + beyond.Gamma_d
    Gamma_b = polynomial(c.GAMMA_B, x) + beyond.Gamma_b
    Gamma_had = Gamma_u + Gamma_c + 2 * Gamma_d + Gamma_b
    Gamma_Z = Gamma_had + 2 * Gamma_e + Gamma_tau + 3 * Gamma_nu
    # fmt: off
    return Fitted(
        mW=polynomial(c.MW, x) + beyond.mW,
        sin2_l=angle + beyond.sin2_l,
        sin2_b=polynomial(c.SIN2_B, x) + beyond.sin2_b,
        sin2_u=angle + group_sum(c.SIN2_U[0], x[0]) + beyond.sin2_u,
        sin2_d=angle + group_sum(c.SIN2_D[0], x[0]) + beyond.sin2_d,
        # GRIFFIN defines none, and no other observable depends on it.
        sin2_nu=z_pole.light_angle_fit(z_pole.NEUTRINOS, inputs, log_mH),
        Gamma_e=Gamma_e, Gamma_tau=Gamma_tau, Gamma_nu=Gamma_nu, Gamma_u=Gamma_u, Gamma_c=Gamma_c,
        Gamma_d=Gamma_d, Gamma_b=Gamma_b, Gamma_Z=Gamma_Z,
        sigma_had=12 * pi * NANOBARN * Gamma_e * Gamma_had / (inputs.mZ * Gamma_Z) ** 2,
        R_c=Gamma_c / Gamma_had, R_b=Gamma_b / Gamma_had,
    )
    # fmt: on

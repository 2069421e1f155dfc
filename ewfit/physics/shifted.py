"""The one step from a scenario's shifts to the W and Z observables.

The couplings follow Ciuchini, Franco, Mishima and Silvestrini, arXiv:1306.4644. The tree-level
angle is used for them throughout, which keeps the flat directions of the SMEFT exactly flat; the
observables are then expanded about the best Standard Model predictions.
"""

from typing import NamedTuple

from ewfit.compiled.formula import formula
from ewfit.physics.context import Context
from ewfit.physics.shifts import Shifts
from ewfit.physics.standard_model.electroweak import Electroweak

# Weak isospin and charge.
NEUTRINO = (0.5, 0.0)
LEPTON = (-0.5, -1.0)
UP = (0.5, 2 / 3)
DOWN = (-0.5, -1 / 3)


class Universal(NamedTuple):
    """What shifts all Z couplings: the changes of their strength and of the weak angle."""

    drho: float
    ds2: float
    s2: float


class Response(NamedTuple):
    """The first-order changes for one fermion, and its couplings with them."""

    width: float  # relative
    asymmetry: float
    sin2: float
    gL: float
    gR: float


@formula
def response(
    fermion: tuple[float, float], sin2: float, DL: float, DR: float, universal: Universal
) -> Response:
    """For a fermion whose Standard Model effective angle is `sin2`."""
    T3, Q = fermion
    common = -Q * (universal.drho / 2 * universal.s2 + universal.ds2)
    dgL, dgR = common + universal.drho / 2 * T3 + DL, common + DR
    gL, gR = T3 - Q * sin2, -Q * sin2
    inverse_norm = 1 / (gL**2 + gR**2)
    rotation = gR * dgL - gL * dgR
    return Response(
        2 * (gL * dgL + gR * dgR) * inverse_norm,
        4 * gL * gR * rotation * inverse_norm**2,
        0.0 if Q == 0 else 2 * rotation / abs(Q),  # no coupling depends on a neutrino's angle
        gL + dgL,
        gR + dgR,
    )


@formula
def bottom_couplings(gL: float, gR: float) -> tuple[float, float, float]:
    """gL^2 + gR^2, the asymmetry and the effective angle of a b quark with these couplings."""
    norm = gL**2 + gR**2
    return norm, (gL**2 - gR**2) / norm, 1.5 * gR / (gR - gL)


@formula
def w_boson(standard: Electroweak, sm: Context, shifts: Shifts) -> tuple[float, ...]:
    """The fields of `Electroweak` from mW to R_W_tau_mu."""
    oblique = sm.alpha * (sm.c2 * shifts.T / 2 - shifts.S / 4) - sm.s2 * shifts.dG / 2
    mass = oblique / (sm.c2 - sm.s2) + sm.alpha * shifts.U / (8 * sm.s2)
    e, mu, tau = 2 * shifts.DW_e, 2 * shifts.DW_mu, 2 * shifts.DW_tau
    u, c = 2 * shifts.DW_u, 2 * shifts.DW_c
    leptons, quarks = (e + mu + tau) / 3, (u + c) / 2
    total = 3 * standard.BR_W_l * leptons + standard.BR_W_had * quarks
    return (
        standard.mW * (1 + mass),
        standard.Gamma_W * (1 + (3 * mass - shifts.dG + total)),
        standard.BR_W_l * (1 + (leptons - total)),
        standard.BR_W_e * (1 + (e - total)),
        standard.BR_W_mu * (1 + (mu - total)),
        standard.BR_W_tau * (1 + (tau - total)),
        standard.BR_W_had * (1 + (quarks - total)),
        standard.R_Wc * (1 + (c - quarks)),
        standard.R_W_mu_e * (1 + (mu - e)),
        standard.R_W_tau_mu * (1 + (tau - mu)),
    )


@formula
def forward_backward(A_f: float, f: Response, A_e: float, e: Response) -> float:
    """The first-order change of 3/4 A_e A_f."""
    return 0.75 * (A_f * e.asymmetry + A_e * f.asymmetry)


@formula
def shifted(o: Electroweak, sm: Context, shifts: Shifts) -> Electroweak:
    """The Standard Model's observables `o` with new physics. The index l means the electron.

    All is kept to first order, except dgL_b, dgR_b and N_nu, which act in full on the result.
    """
    drho = sm.alpha * shifts.T - shifts.dG
    ds2 = (sm.alpha * shifts.S / 4 - sm.s2 * sm.c2 * drho) / (sm.c2 - sm.s2)
    universal = Universal(drho, ds2, sm.s2)
    DL_nu = (shifts.DL_nu_e + shifts.DL_nu_mu + shifts.DL_nu_tau) / 3
    nu = response(NEUTRINO, o.sin2_nu, DL_nu, 0.0, universal)
    e = response(LEPTON, o.sin2_e, shifts.DL_e, shifts.DR_e, universal)
    mu = response(LEPTON, o.sin2_mu, shifts.DL_mu, shifts.DR_mu, universal)
    tau = response(LEPTON, o.sin2_tau, shifts.DL_tau, shifts.DR_tau, universal)
    u = response(UP, o.sin2_u, shifts.DL_u, shifts.DR_u, universal)
    c = response(UP, o.sin2_c, shifts.DL_c, shifts.DR_c, universal)
    d = response(DOWN, o.sin2_d, shifts.DL_d, shifts.DR_d, universal)
    s = response(DOWN, o.sin2_s, shifts.DL_s, shifts.DR_s, universal)
    b = response(DOWN, o.sin2_b, shifts.DL_b, shifts.DR_b, universal)

    d_light = o.Gamma_u * u.width + o.Gamma_c * c.width + o.Gamma_d * d.width + o.Gamma_s * s.width
    d_hadrons = d_light + o.Gamma_b * b.width
    d_leptons = o.Gamma_e * e.width + o.Gamma_mu * mu.width + o.Gamma_tau * tau.width
    d_total = d_hadrons + d_leptons + o.Gamma_inv * nu.width
    had = d_hadrons / o.Gamma_had
    Gamma_had, Gamma_Z = o.Gamma_had + d_hadrons, o.Gamma_Z + d_total
    Gamma_b, Gamma_nu = o.Gamma_b * (1 + b.width), o.Gamma_nu * (1 + nu.width)
    sigma_had = o.sigma_had * (1 + (e.width + had - 2 * d_total / o.Gamma_Z))

    # What is kept to all orders: the mirror solution in gR needs it.
    norm, A_b, sin2_b = bottom_couplings(b.gL, b.gR)
    full_norm, full_A_b, full_sin2_b = bottom_couplings(b.gL + shifts.dgL_b, b.gR + shifts.dgR_b)
    standard_norm = (o.sin2_b / 3 - 0.5) ** 2 + (o.sin2_b / 3) ** 2
    more_b = o.Gamma_b * (full_norm - norm) / standard_norm
    more_A_b = full_A_b - A_b
    more_total = more_b + (shifts.N_nu - 3) * Gamma_nu
    had_factor = 1 + more_b / Gamma_had
    per_had = 1 / had_factor

    R_e = o.R_e * (1 + (had - e.width)) * had_factor
    R_mu = o.R_mu * (1 + (had - mu.width)) * had_factor
    R_tau = o.R_tau * (1 + (had - tau.width)) * had_factor
    R_u = o.R_u * (1 + (u.width - had)) * per_had
    R_c = o.R_c * (1 + (c.width - had)) * per_had
    A_e, sin2_e, Gamma_e = o.A_e + e.asymmetry, o.sin2_e + e.sin2, o.Gamma_e * (1 + e.width)
    AFB_e = o.AFB_e + forward_backward(o.A_e, e, o.A_e, e)
    w = w_boson(o, sm, shifts)
    # fmt: off
    return Electroweak(
        mW=w[0], Gamma_W=w[1], BR_W_l=w[2], BR_W_e=w[3], BR_W_mu=w[4], BR_W_tau=w[5],
        BR_W_had=w[6], R_Wc=w[7], R_W_mu_e=w[8], R_W_tau_mu=w[9],
        Gamma_Z=Gamma_Z + more_total, Gamma_had=Gamma_had + more_b,
        Gamma_inv=shifts.N_nu * Gamma_nu, Gamma_nu=Gamma_nu, Gamma_l=Gamma_e, Gamma_e=Gamma_e,
        Gamma_mu=o.Gamma_mu * (1 + mu.width), Gamma_tau=o.Gamma_tau * (1 + tau.width),
        Gamma_u=o.Gamma_u * (1 + u.width), Gamma_c=o.Gamma_c * (1 + c.width),
        Gamma_d=o.Gamma_d * (1 + d.width), Gamma_s=o.Gamma_s * (1 + s.width),
        Gamma_b=Gamma_b + more_b,
        sigma_had=sigma_had * had_factor / (1 + more_total / Gamma_Z) ** 2,
        R_l=R_e, R_l_averaged=(R_e + R_mu + R_tau) / 3, R_e=R_e, R_mu=R_mu, R_tau=R_tau,
        R_u=R_u, R_c=R_c, R_uc=(R_u + R_c) / 2,
        R_d=o.R_d * (1 + (d.width - had)) * per_had, R_s=o.R_s * (1 + (s.width - had)) * per_had,
        R_b=o.R_b * (1 + (b.width - had)) * (1 + more_b / Gamma_b) * per_had,
        A_l=A_e, A_e=A_e, A_mu=o.A_mu + mu.asymmetry, A_tau=o.A_tau + tau.asymmetry,
        A_u=o.A_u + u.asymmetry, A_c=o.A_c + c.asymmetry, A_d=o.A_d + d.asymmetry,
        A_s=o.A_s + s.asymmetry, A_b=o.A_b + b.asymmetry + more_A_b,
        AFB_l=AFB_e, AFB_e=AFB_e,
        AFB_mu=o.AFB_mu + forward_backward(o.A_mu, mu, o.A_e, e),
        AFB_tau=o.AFB_tau + forward_backward(o.A_tau, tau, o.A_e, e),
        AFB_u=o.AFB_u + forward_backward(o.A_u, u, o.A_e, e),
        AFB_c=o.AFB_c + forward_backward(o.A_c, c, o.A_e, e),
        AFB_d=o.AFB_d + forward_backward(o.A_d, d, o.A_e, e),
        AFB_s=o.AFB_s + forward_backward(o.A_s, s, o.A_e, e),
        AFB_b=o.AFB_b + forward_backward(o.A_b, b, o.A_e, e) + 0.75 * A_e * more_A_b,
        sin2_l=sin2_e, sin2_e=sin2_e, sin2_mu=o.sin2_mu + mu.sin2, sin2_tau=o.sin2_tau + tau.sin2,
        sin2_nu=o.sin2_nu + nu.sin2, sin2_u=o.sin2_u + u.sin2, sin2_c=o.sin2_c + c.sin2,
        sin2_d=o.sin2_d + d.sin2, sin2_s=o.sin2_s + s.sin2,
        sin2_b=o.sin2_b + b.sin2 + (full_sin2_b - sin2_b),
    )
    # fmt: on

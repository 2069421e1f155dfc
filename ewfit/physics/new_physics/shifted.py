"""The one step from a scenario's shifts to the W and Z observables.

The couplings follow Ciuchini, Franco, Mishima and Silvestrini, arXiv:1306.4644. The tree-level
angle is used for them throughout, which keeps the flat directions of the SMEFT exactly flat; the
observables are then expanded about the best Standard Model predictions.
"""

from typing import Any, NamedTuple

from ewfit.compiled.formula import formula
from ewfit.physics.effects.context import Context
from ewfit.physics.effects.shifts import Shifts
from ewfit.physics.standard_model.constants import DALPHA_LEPTONS
from ewfit.physics.standard_model.electroweak import (
    Electroweak,
    WBoson,
    ZBoson,
    ZDecay,
    by_flavour,
    fields_of,
)
from ewfit.physics.standard_model.published import Fitted

# Weak isospin and charge.
NEUTRINO = (0.5, 0.0)
LEPTON = (-0.5, -1.0)
UP = (0.5, 2 / 3)
DOWN = (-0.5, -1 / 3)

E, MU, TAU, U, C, D, S, B = map(fields_of, ["e", "mu", "tau", "u", "c", "d", "s", "b"])
# The shifts that are not expanded.
IN_FULL = ("dgL_b", "dgR_b", "N_nu")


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
def mass_change(sm: Context, shifts: Shifts) -> float:
    """The relative change of mW, for a given alpha."""
    oblique = sm.alpha * (sm.c2 * shifts.T / 2 - shifts.S / 4) - sm.s2 * shifts.dG / 2
    return oblique / (sm.c2 - sm.s2) + sm.alpha * shifts.U / (8 * sm.s2)


@formula
def w_boson(standard: Electroweak, shifts: Shifts, mass: float) -> tuple[float, ...]:
    """The fields of `Electroweak` from mW to R_W_tau_mu, if mW changes by the share `mass`."""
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


class CommonChanges(NamedTuple):
    """What the changes of all fermions' observables share."""

    A_e: float  # in the Standard Model
    dA_e: float
    had: float  # the relative change of Gamma_had, to first order
    had_factor: float  # what is kept in full multiplies Gamma_had by this


@formula
def moved(f: ZDecay, change: Response, R: float, common: CommonChanges) -> tuple[float, ...]:
    """The fields of a fermion's `ZDecay` with new physics. AFB is 3/4 A_e A_f, to first order."""
    AFB = f.AFB + 0.75 * (f.A * common.dA_e + common.A_e * change.asymmetry)
    return f.Gamma * (1 + change.width), R, f.A + change.asymmetry, AFB, f.sin2 + change.sin2


@formula
def lepton(f: ZDecay, change: Response, common: CommonChanges) -> tuple[float, ...]:
    return moved(f, change, f.R * (1 + (common.had - change.width)) * common.had_factor, common)


@formula
def quark(f: ZDecay, change: Response, common: CommonChanges) -> tuple[float, ...]:
    R = f.R * (1 + (change.width - common.had)) * (1 / common.had_factor)
    return moved(f, change, R, common)


@formula
def shifted_by(o: Electroweak, sm: Context, shifts: Shifts, ds2: float, mass: float) -> Electroweak:
    """The Standard Model's observables `o` with new physics. The index l means the electron.

    All is kept to first order, except dgL_b, dgR_b and N_nu, which act in full on the result.
    """
    universal = Universal(sm.alpha * shifts.T - shifts.dG, ds2, sm.s2)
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
    Gamma_nu = o.Gamma_nu * (1 + nu.width)
    sigma_had = o.sigma_had * (1 + (e.width + had - 2 * d_total / o.Gamma_Z))

    # What is kept to all orders: the mirror solution in gR needs it.
    norm, A_b, sin2_b = bottom_couplings(b.gL, b.gR)
    full_norm, full_A_b, full_sin2_b = bottom_couplings(b.gL + shifts.dgL_b, b.gR + shifts.dgR_b)
    standard_norm = (o.sin2_b / 3 - 0.5) ** 2 + (o.sin2_b / 3) ** 2
    more_b = o.Gamma_b * (full_norm - norm) / standard_norm
    more_A_b = full_A_b - A_b
    more_total = more_b + (shifts.N_nu - 3) * Gamma_nu
    common = CommonChanges(o.A_e, e.asymmetry, had, 1 + more_b / Gamma_had)

    fields: Any = o  # mypy cannot tell the length of a slice
    electron = lepton(ZDecay(*fields[E]), e, common)
    muon, tauon = lepton(ZDecay(*fields[MU]), mu, common), lepton(ZDecay(*fields[TAU]), tau, common)
    up, charm = quark(ZDecay(*fields[U]), u, common), quark(ZDecay(*fields[C]), c, common)
    down, strange = quark(ZDecay(*fields[D]), d, common), quark(ZDecay(*fields[S]), s, common)
    first = ZDecay(*quark(ZDecay(*fields[B]), b, common))
    bottom = (
        first.Gamma + more_b,
        first.R * (1 + more_b / first.Gamma),
        first.A + more_A_b,
        first.AFB + 0.75 * (o.A_e + e.asymmetry) * more_A_b,
        first.sin2 + (full_sin2_b - sin2_b),
    )
    totals = (
        Gamma_Z + more_total,
        Gamma_had + more_b,
        shifts.N_nu * Gamma_nu,
        Gamma_nu,
        o.sin2_nu + nu.sin2,
        sigma_had * common.had_factor / (1 + more_total / Gamma_Z) ** 2,
        (ZDecay(*electron).R + ZDecay(*muon).R + ZDecay(*tauon).R) / 3,
        (ZDecay(*up).R + ZDecay(*charm).R) / 2,
    )
    leptons, quarks = electron + electron + muon + tauon, up + charm + down + strange + bottom
    return Electroweak(*w_boson(o, shifts, mass) + totals + leptons + quarks)


@formula
def shifted(o: Electroweak, sm: Context, shifts: Shifts) -> Electroweak:
    """In the alpha scheme."""
    drho = sm.alpha * shifts.T - shifts.dG
    ds2 = (sm.alpha * shifts.S / 4 - sm.s2 * sm.c2 * drho) / (sm.c2 - sm.s2)
    return shifted_by(o, sm, shifts, ds2, mass_change(sm, shifts))


@formula
def in_alpha_scheme(w: WBoson, z: ZBoson, f: Fitted, sm: Context, shifts: Shifts) -> Electroweak:
    return shifted(by_flavour(w, z, f), sm, shifts)


@formula
def in_mW_scheme(w: WBoson, z: ZBoson, f: Fitted, sm: Context, shifts: Shifts) -> Electroweak:
    """It keeps the tree-level angle from alpha, so that the schemes agree."""
    ds2 = sm.alpha * (sm.c2 * shifts.T - shifts.S / 4 + sm.c2 * shifts.U / (4 * sm.s2))
    return shifted_by(by_flavour(w, z, f), sm, shifts, ds2, 0.0)


@formula
def shifted_dalpha(sm: Context, shifts: Shifts) -> float:
    """dalpha_had5 in the mW scheme: alpha changes by what undoes `mass_change`."""
    relative = 2 * (sm.c2 - sm.s2) / sm.s2 * mass_change(sm, shifts)
    return sm.dalpha_had5 + (1 - DALPHA_LEPTONS - sm.dalpha_had5) * relative


SHIFTED = {"alpha": in_alpha_scheme, "mW": in_mW_scheme}

"""All the electroweak precision observables, from the inputs and the theory errors."""

from typing import NamedTuple

from ewfit.compiled.formula import formula, log
from ewfit.physics.standard_model.parameters import Inputs, TheoryErrors
from ewfit.physics.standard_model.published import Fitted, published, remote_higgs
from ewfit.physics.standard_model.w_boson import w_decays


class Electroweak(NamedTuple):
    """Masses and widths are in GeV, and sigma_had is in nb. The catalogue describes each field."""

    mW: float
    Gamma_W: float
    BR_W_l: float
    BR_W_e: float
    BR_W_mu: float
    BR_W_tau: float
    BR_W_had: float
    R_Wc: float
    R_W_mu_e: float
    R_W_tau_mu: float
    Gamma_Z: float
    Gamma_had: float
    Gamma_inv: float
    Gamma_nu: float
    sin2_nu: float
    sigma_had: float
    R_l_averaged: float
    R_uc: float
    Gamma_l: float
    R_l: float
    A_l: float
    AFB_l: float
    sin2_l: float
    Gamma_e: float
    R_e: float
    A_e: float
    AFB_e: float
    sin2_e: float
    Gamma_mu: float
    R_mu: float
    A_mu: float
    AFB_mu: float
    sin2_mu: float
    Gamma_tau: float
    R_tau: float
    A_tau: float
    AFB_tau: float
    sin2_tau: float
    Gamma_u: float
    R_u: float
    A_u: float
    AFB_u: float
    sin2_u: float
    Gamma_c: float
    R_c: float
    A_c: float
    AFB_c: float
    sin2_c: float
    Gamma_d: float
    R_d: float
    A_d: float
    AFB_d: float
    sin2_d: float
    Gamma_s: float
    R_s: float
    A_s: float
    AFB_s: float
    sin2_s: float
    Gamma_b: float
    R_b: float
    A_b: float
    AFB_b: float
    sin2_b: float


class ZDecay(NamedTuple):
    """The five fields that `Electroweak` has, side by side, for each charged fermion."""

    Gamma: float
    R: float
    A: float
    AFB: float
    sin2: float


def fields_of(fermion: str) -> slice:
    """Where `Electroweak` holds the `ZDecay` of this fermion."""
    first = Electroweak._fields.index(f"Gamma_{fermion}")
    return slice(first, first + len(ZDecay._fields))


@formula
def vector_over_axial(sin2: float, charge: float) -> float:
    """gV / gA of a fermion with this effective angle."""
    return 1 - 4 * abs(charge) * sin2


@formula
def asymmetry(sin2: float, charge: float) -> float:
    """A_f of a fermion with this effective angle."""
    ratio = vector_over_axial(sin2, charge)
    return 2 * ratio / (1 + ratio**2)


class WBoson(NamedTuple):
    """The W observables that differ from each other without new physics."""

    mW: float
    Gamma_W: float
    BR_W_l: float
    BR_W_had: float


class ZBoson(NamedTuple):
    """The same for the Z, less what is in `Fitted`. Storing each value once is quicker."""

    Gamma_Z: float
    Gamma_had: float
    Gamma_inv: float
    sigma_had: float
    R_l: float
    R_tau: float
    R_l_averaged: float
    R_u: float
    R_c: float
    R_uc: float
    R_d: float
    R_b: float
    sin2_l: float
    sin2_u: float
    sin2_d: float
    sin2_b: float
    A_l: float
    A_u: float
    A_d: float
    A_b: float
    AFB_l: float
    AFB_u: float
    AFB_d: float
    AFB_b: float


@formula
def w_observables(inputs: Inputs, f: Fitted, theory: TheoryErrors) -> WBoson:
    mW = f.mW + theory.theory_mW
    Gamma_W, BR_W_l = w_decays(mW, inputs)
    return WBoson(mW, Gamma_W, BR_W_l, 1 - 3 * BR_W_l)


@formula
def z_observables(f: Fitted, theory: TheoryErrors) -> ZBoson:
    sin2_l, sin2_b = f.sin2_l + theory.theory_sin2_l, f.sin2_b + theory.theory_sin2_b
    sin2_u, sin2_d = f.sin2_u + theory.theory_sin2_q, f.sin2_d + theory.theory_sin2_q
    A_l, A_b = asymmetry(sin2_l, -1.0), asymmetry(sin2_b, -1 / 3)
    A_u, A_d = asymmetry(sin2_u, 2 / 3), asymmetry(sin2_d, -1 / 3)
    beam = 0.75 * A_l

    # Gamma_Z's theory error stays out of Gamma_had: the ratios have errors of their own.
    Gamma_had = f.Gamma_Z - 2 * f.Gamma_e - f.Gamma_tau - 3 * f.Gamma_nu
    R_l = Gamma_had / f.Gamma_e + theory.theory_R_l
    R_tau = Gamma_had / f.Gamma_tau + theory.theory_R_l
    R_u, R_c = f.Gamma_u / Gamma_had, f.R_c + theory.theory_R_c
    # fmt: off
    return ZBoson(
        Gamma_Z=f.Gamma_Z + theory.theory_Gamma_Z, Gamma_had=Gamma_had, Gamma_inv=3 * f.Gamma_nu,
        sigma_had=f.sigma_had + theory.theory_sigma_had,
        R_l=R_l, R_tau=R_tau, R_l_averaged=(2 * R_l + R_tau) / 3,
        R_u=R_u, R_c=R_c, R_uc=(R_u + R_c) / 2, R_d=f.Gamma_d / Gamma_had,
        R_b=f.R_b + theory.theory_R_b,
        sin2_l=sin2_l, sin2_u=sin2_u, sin2_d=sin2_d, sin2_b=sin2_b,
        A_l=A_l, A_u=A_u, A_d=A_d, A_b=A_b,
        AFB_l=beam * A_l, AFB_u=beam * A_u, AFB_d=beam * A_d, AFB_b=beam * A_b,
    )
    # fmt: on


@formula
def by_flavour(w: WBoson, z: ZBoson, f: Fitted) -> Electroweak:
    """Says which observables are equal. It computes nothing, so it serves for names as well."""
    lepton = (f.Gamma_e, z.R_l, z.A_l, z.AFB_l, z.sin2_l)
    tau = (f.Gamma_tau, z.R_tau, z.A_l, z.AFB_l, z.sin2_l)
    up = (f.Gamma_u, z.R_u, z.A_u, z.AFB_u, z.sin2_u)
    charm = (f.Gamma_c, z.R_c, z.A_u, z.AFB_u, z.sin2_u)
    down = (f.Gamma_d, z.R_d, z.A_d, z.AFB_d, z.sin2_d)
    bottom = (f.Gamma_b, z.R_b, z.A_b, z.AFB_b, z.sin2_b)
    decays = (w.BR_W_l, w.BR_W_l, w.BR_W_l, w.BR_W_l, w.BR_W_had, 0.5, 1.0, 1.0)
    totals = (z.Gamma_Z, z.Gamma_had, z.Gamma_inv, f.Gamma_nu, f.sin2_nu, z.sigma_had)
    means = (z.R_l_averaged, z.R_uc)
    fermions = lepton + lepton + lepton + tau + up + charm + down + down + bottom
    return Electroweak(w.mW, w.Gamma_W, *decays + totals + means + fermions)


def electroweak(inputs: Inputs, theory: TheoryErrors) -> Electroweak:
    """The predictions of the published formulas, in one call."""
    log_mH = log(inputs.mH)
    f = published(inputs, log_mH, remote_higgs(inputs, log_mH))
    return by_flavour(w_observables(inputs, f, theory), z_observables(f, theory), f)

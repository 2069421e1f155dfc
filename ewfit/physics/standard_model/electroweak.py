"""All the electroweak precision observables, from the inputs and the theory errors."""

from typing import NamedTuple

from ewfit.compiled.formula import formula
from ewfit.physics.standard_model.parameters import Inputs, TheoryErrors
from ewfit.physics.standard_model.published import Fitted, heavy_higgs_gains, published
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


@formula
def observables(inputs: Inputs, fitted: Fitted, theory: TheoryErrors) -> Electroweak:
    """The Standard Model's predictions, from those of a set of formulas."""
    mW = fitted.mW + theory.theory_mW
    Gamma_W, BR_W_l = w_decays(mW, inputs)

    sin2_l, sin2_b = fitted.sin2_l + theory.theory_sin2_l, fitted.sin2_b + theory.theory_sin2_b
    sin2_u, sin2_d = fitted.sin2_u + theory.theory_sin2_q, fitted.sin2_d + theory.theory_sin2_q
    A_l, A_b = asymmetry(sin2_l, -1.0), asymmetry(sin2_b, -1 / 3)
    A_u, A_d = asymmetry(sin2_u, 2 / 3), asymmetry(sin2_d, -1 / 3)
    beam = 0.75 * A_l

    Gamma_e, Gamma_tau = fitted.Gamma_e, fitted.Gamma_tau
    Gamma_u, Gamma_d = fitted.Gamma_u, fitted.Gamma_d
    Gamma_nu, Gamma_Z = fitted.Gamma_nu, fitted.Gamma_Z
    # Gamma_Z's theory error stays out of Gamma_had: the ratios have errors of their own.
    Gamma_had = Gamma_Z - 2 * Gamma_e - Gamma_tau - 3 * Gamma_nu
    R_e = Gamma_had / Gamma_e + theory.theory_R_l
    R_tau = Gamma_had / Gamma_tau + theory.theory_R_l
    R_u, R_d = Gamma_u / Gamma_had, Gamma_d / Gamma_had
    R_c = fitted.R_c + theory.theory_R_c

    # fmt: off
    return Electroweak(
        mW=mW, Gamma_W=Gamma_W,
        BR_W_l=BR_W_l, BR_W_e=BR_W_l, BR_W_mu=BR_W_l, BR_W_tau=BR_W_l, BR_W_had=1 - 3 * BR_W_l,
        R_Wc=0.5, R_W_mu_e=1.0, R_W_tau_mu=1.0,
        Gamma_Z=Gamma_Z + theory.theory_Gamma_Z, Gamma_had=Gamma_had, Gamma_inv=3 * Gamma_nu,
        Gamma_l=Gamma_e, Gamma_e=Gamma_e, Gamma_mu=Gamma_e, Gamma_tau=Gamma_tau, Gamma_nu=Gamma_nu,
        Gamma_u=Gamma_u, Gamma_d=Gamma_d, Gamma_s=Gamma_d,
        Gamma_c=fitted.Gamma_c, Gamma_b=fitted.Gamma_b,
        sigma_had=fitted.sigma_had + theory.theory_sigma_had,
        R_l=R_e, R_l_averaged=(2 * R_e + R_tau) / 3, R_e=R_e, R_mu=R_e, R_tau=R_tau,
        R_u=R_u, R_d=R_d, R_s=R_d, R_c=R_c, R_b=fitted.R_b + theory.theory_R_b,
        R_uc=(R_u + R_c) / 2,
        A_l=A_l, A_e=A_l, A_mu=A_l, A_tau=A_l, A_u=A_u, A_d=A_d, A_s=A_d, A_c=A_u, A_b=A_b,
        AFB_l=beam * A_l, AFB_e=beam * A_l, AFB_mu=beam * A_l, AFB_tau=beam * A_l,
        AFB_u=beam * A_u, AFB_d=beam * A_d, AFB_s=beam * A_d, AFB_c=beam * A_u, AFB_b=beam * A_b,
        sin2_l=sin2_l, sin2_e=sin2_l, sin2_mu=sin2_l, sin2_tau=sin2_l,
        sin2_nu=fitted.sin2_nu,
        sin2_u=sin2_u, sin2_d=sin2_d, sin2_s=sin2_d, sin2_c=sin2_u, sin2_b=sin2_b,
    )
    # fmt: on


def electroweak(inputs: Inputs, theory: TheoryErrors) -> Electroweak:
    """The predictions of the published formulas, in one call."""
    return observables(inputs, published(inputs, heavy_higgs_gains(inputs)), theory)

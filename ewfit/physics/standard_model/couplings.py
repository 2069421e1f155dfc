"""The Z's effective couplings, normalised to gA = T3 at tree level.

The two-loop formulas give widths and angles, so the couplings come from inverting
Gamma_f = Nc G_F mZ³ [(gV² + Im² gV) R_V + gA² R_A] / (6 √2 π). That holds with new physics too.
"""

from math import pi
from typing import NamedTuple

from ewfit.compiled.formula import formula, log, sqrt
from ewfit.physics.standard_model.constants import G_F, alpha_at_mZ
from ewfit.physics.standard_model.electroweak import Electroweak, vector_over_axial
from ewfit.physics.standard_model.parameters import Inputs
from ewfit.physics.standard_model.w_boson import massless_qcd_factor


class Fermion(NamedTuple):
    """Quantum numbers, the mass in GeV (running, at mZ, for a quark), and Im² gV."""

    isospin: float
    charge: float
    colours: float
    mass: float
    absorptive: float


# The absorptive parts are those of Cho, Hagiwara, Matsumoto, Nomura, arXiv:1104.1769.
NEUTRINO = Fermion(0.5, 0.0, 1.0, 0.0, 0.0)
LIGHT_LEPTON = Fermion(-0.5, -1.0, 1.0, 0.0, 3.68e-5)
TAU = Fermion(-0.5, -1.0, 1.0, 1.777, 3.68e-5)
UP = Fermion(0.5, 2 / 3, 3.0, 0.0, 1.46e-5)
CHARM = Fermion(0.5, 2 / 3, 3.0, 0.652, 1.46e-5)
DOWN = Fermion(-0.5, -1 / 3, 3.0, 0.0, 3.2e-6)
BOTTOM = Fermion(-0.5, -1 / 3, 3.0, 2.877, 2.6e-6)


class Couplings(NamedTuple):
    """Vector and axial couplings, with the running alpha."""

    gV_l: float
    gA_l: float
    gV_e: float
    gA_e: float
    gV_mu: float
    gA_mu: float
    gV_tau: float
    gA_tau: float
    gV_nu: float
    gA_nu: float
    gV_u: float
    gA_u: float
    gV_d: float
    gA_d: float
    gV_s: float
    gA_s: float
    gV_c: float
    gA_c: float
    gV_b: float
    gA_b: float
    alpha_mZ: float


class Radiation(NamedTuple):
    """The parts of the final-state radiation factors that all fermions share."""

    alpha_over_pi: float
    alpha_s_over_pi: float
    qcd: float
    singlet: float


@formula
def radiation(inputs: Inputs, alpha: float) -> Radiation:
    """The QCD series, with the top loops, and the axial singlet term."""
    a = inputs.alpha_s / pi
    x = (inputs.mZ / inputs.mt) ** 2
    L = log(x)
    qcd = massless_qcd_factor(a) + x * (44 / 675 - 2 / 135 * L) * a**2
    singlet = (
        (-37 / 12 + L + 7 / 81 * x + 0.0132 * x**2) * a**2
        + (-15.9877 + 67 / 18 * L + 23 / 12 * L**2) * a**3
        + (49.0309 - 17.6637 * L + 14.6597 * L**2 + 3.6736 * L**3) * a**4
    )
    return Radiation(alpha / pi, a, qcd, singlet)


@formula
def vector_and_axial(
    f: Fermion, width: float, sin2: float, mZ: float, shared: Radiation
) -> tuple[float, float]:
    """gV and gA of a fermion with this partial width and effective angle."""
    epsilon, a, qcd, singlet = shared
    if f.colours == 1:
        a, qcd, singlet = 0.0, 1.0, 0.0
    massless = qcd + f.charge**2 * epsilon * (3 - a) / 4
    y = (f.mass / mZ) ** 2
    R_V = massless + 12 * y * a
    R_A = massless - 2 * f.isospin * singlet - y * (6 + 22 * a)
    ratio = vector_over_axial(sin2, f.charge)
    strength = 6 * sqrt(2.0) * pi * width / (f.colours * G_F * mZ**3)
    gA = 2 * f.isospin * sqrt((strength - f.absorptive * R_V) / (R_A + ratio**2 * R_V))
    return ratio * gA, gA


@formula
def couplings(inputs: Inputs, ew: Electroweak) -> Couplings:
    """The couplings that give these widths and angles."""
    alpha, mZ = alpha_at_mZ(inputs), inputs.mZ
    shared = radiation(inputs, alpha)
    return Couplings(
        *vector_and_axial(LIGHT_LEPTON, ew.Gamma_l, ew.sin2_l, mZ, shared),
        *vector_and_axial(LIGHT_LEPTON, ew.Gamma_e, ew.sin2_e, mZ, shared),
        *vector_and_axial(LIGHT_LEPTON, ew.Gamma_mu, ew.sin2_mu, mZ, shared),
        *vector_and_axial(TAU, ew.Gamma_tau, ew.sin2_tau, mZ, shared),
        *vector_and_axial(NEUTRINO, ew.Gamma_nu, ew.sin2_nu, mZ, shared),
        *vector_and_axial(UP, ew.Gamma_u, ew.sin2_u, mZ, shared),
        *vector_and_axial(DOWN, ew.Gamma_d, ew.sin2_d, mZ, shared),
        *vector_and_axial(DOWN, ew.Gamma_s, ew.sin2_s, mZ, shared),
        *vector_and_axial(CHARM, ew.Gamma_c, ew.sin2_c, mZ, shared),
        *vector_and_axial(BOTTOM, ew.Gamma_b, ew.sin2_b, mZ, shared),
        alpha,
    )

"""The published fits to the two-loop results, as one set of formulas."""

from typing import NamedTuple

from ewfit.compiled.formula import formula, log
from ewfit.physics.standard_model import z_pole
from ewfit.physics.standard_model.parameters import Inputs
from ewfit.physics.standard_model.w_boson import BLEND_TO, SET_B, light_higgs_gain, w_mass_fit
from ewfit.physics.standard_model.z_pole import angle_fit, light_angle_fit, width_fit, width_gain

NEAR_HIGGS = (BLEND_TO, z_pole.HEAVY)


class Gains(NamedTuple):
    """What is added for a Higgs mass far from the measured one, in GeV and nb."""

    mW: float
    Gamma_e: float
    Gamma_tau: float
    Gamma_nu: float
    Gamma_u: float
    Gamma_c: float
    Gamma_d: float
    Gamma_b: float
    Gamma_Z: float
    sigma_had: float
    R_c: float
    R_b: float


class Fitted(NamedTuple):
    """What a set of formulas gives, without theory errors. All else follows from it."""

    mW: float
    sin2_l: float
    sin2_b: float
    sin2_u: float
    sin2_d: float
    sin2_nu: float
    Gamma_e: float
    Gamma_tau: float
    Gamma_nu: float
    Gamma_u: float
    Gamma_c: float
    Gamma_d: float
    Gamma_b: float
    Gamma_Z: float
    sigma_had: float
    R_c: float
    R_b: float


@formula
def higgs_logarithm(inputs: Inputs) -> float:
    """It has a stage of its own, as the long sums would otherwise wait for it."""
    return log(inputs.mH)


@formula
def remote_higgs(inputs: Inputs, log_mH: float) -> Gains:
    """The terms that are zero for an mH within `NEAR_HIGGS`."""
    x = z_pole.deviations(inputs, log_mH)
    # fmt: off
    return Gains(
        light_higgs_gain(inputs, log_mH),
        width_gain(z_pole.GAMMA_E, x), width_gain(z_pole.GAMMA_TAU, x),
        width_gain(z_pole.GAMMA_NU, x), width_gain(z_pole.GAMMA_U, x),
        width_gain(z_pole.GAMMA_C, x), width_gain(z_pole.GAMMA_D, x),
        width_gain(z_pole.GAMMA_B, x), width_gain(z_pole.GAMMA_Z, x),
        width_gain(z_pole.SIGMA_HAD, x), width_gain(z_pole.R_C, x), width_gain(z_pole.R_B, x),
    )
    # fmt: on


@formula
def published(inputs: Inputs, log_mH: float, gains: Gains) -> Fitted:
    """`gains` are those of `remote_higgs`, which most fits never need to compute."""
    x = z_pole.deviations(inputs, log_mH)
    held = z_pole.held_at_heavy(x)
    return Fitted(
        mW=w_mass_fit(SET_B, inputs, log_mH) + gains.mW,
        sin2_l=angle_fit(z_pole.LEPTONS, x),
        sin2_b=angle_fit(z_pole.BOTTOM, x),
        sin2_u=light_angle_fit(z_pole.UP_TYPE, inputs, log_mH),
        sin2_d=light_angle_fit(z_pole.DOWN_TYPE, inputs, log_mH),
        sin2_nu=light_angle_fit(z_pole.NEUTRINOS, inputs, log_mH),
        Gamma_e=width_fit(z_pole.GAMMA_E, held) + gains.Gamma_e,
        Gamma_tau=width_fit(z_pole.GAMMA_TAU, held) + gains.Gamma_tau,
        Gamma_nu=width_fit(z_pole.GAMMA_NU, held) + gains.Gamma_nu,
        Gamma_u=width_fit(z_pole.GAMMA_U, held) + gains.Gamma_u,
        Gamma_c=width_fit(z_pole.GAMMA_C, held) + gains.Gamma_c,
        Gamma_d=width_fit(z_pole.GAMMA_D, held) + gains.Gamma_d,
        Gamma_b=width_fit(z_pole.GAMMA_B, held) + gains.Gamma_b,
        Gamma_Z=width_fit(z_pole.GAMMA_Z, held) + gains.Gamma_Z,
        sigma_had=width_fit(z_pole.SIGMA_HAD, held) + gains.sigma_had,
        R_c=width_fit(z_pole.R_C, held) + gains.R_c,
        R_b=width_fit(z_pole.R_B, held) + gains.R_b,
    )

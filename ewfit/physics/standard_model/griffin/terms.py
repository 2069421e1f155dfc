"""The form of the polynomials that are fitted to GRIFFIN's output, and the box where they hold."""

from typing import NamedTuple

from ewfit.compiled.formula import formula, log
from ewfit.physics.standard_model.parameters import Inputs

# The range of GRIFFIN's own tables.
LOW = Inputs(91.15, 25.1, 156.0, 0.105, 0.0255)
HIGH = Inputs(91.23, 224.8, 194.0, 0.132, 0.0295)
LOW_LOG, CENTRE_LOG, HIGH_LOG = log(LOW.mH), log(125.2), log(HIGH.mH)

Eleven = tuple[float, ...]


class Polynomials(NamedTuple):
    """What has a polynomial. Masses and widths are in GeV."""

    mW: float
    sin2_l: float
    sin2_b: float
    sin2_u: float
    sin2_d: float
    Gamma_e: float
    Gamma_tau: float
    Gamma_nu: float
    Gamma_u: float
    Gamma_c: float
    Gamma_d: float
    Gamma_b: float


# Each of these is a close relative plus a short polynomial, in the first group of terms alone.
RELATIVES = {"sin2_u": "sin2_l", "sin2_d": "sin2_l", "Gamma_tau": "Gamma_e", "Gamma_c": "Gamma_u"}


@formula
def clipped(x: Inputs) -> Inputs:
    """The nearest point of the box."""
    return Inputs(
        min(max(x.mZ, LOW.mZ), HIGH.mZ),
        min(max(x.mH, LOW.mH), HIGH.mH),
        min(max(x.mt, LOW.mt), HIGH.mt),
        min(max(x.alpha_s, LOW.alpha_s), HIGH.alpha_s),
        min(max(x.dalpha_had5, LOW.dalpha_had5), HIGH.dalpha_had5),
    )


@formula
def clipped_log(log_mH: float) -> float:
    return min(max(log_mH, LOW_LOG), HIGH_LOG)


@formula
def terms(inputs: Inputs, log_mH: float) -> tuple[Eleven, Eleven, Eleven, Eleven]:
    """Those 44 of the 126 terms up to fourth order that lower the residuals most, in four groups.

    They are taken at the nearest point of the box.
    """
    x = clipped(inputs)
    Z, L, T = (x.mZ - 91.1876) / 0.04, clipped_log(log_mH) - CENTRE_LOG, (x.mt - 172.6) / 20
    S, E = (x.alpha_s - 0.118) / 0.013, (x.dalpha_had5 - 0.0276) / 0.002
    LL, TT, LT, TS, SS, ZL = L * L, T * T, L * T, T * S, S * S, Z * L
    LLL = LL * L
    # fmt: off
    return (
        (1.0, Z, L, T, S, E, LL, TT, LT, TS, SS),
        (Z * Z, ZL, Z * T, Z * S, Z * E, L * S, L * E, T * E, S * E, E * E, LLL),
        (LL * T, LL * S, LL * E, TT * L, TT * T, TT * S, TT * E, SS * Z, SS * T, SS * S, LT * E),
        (LL * LL, LLL * Z, LLL * T, LLL * S, LL * TT, LL * TS, LT * TS, ZL * TS, TT * TT, TT * TS,
         TT * SS),
    )
    # fmt: on

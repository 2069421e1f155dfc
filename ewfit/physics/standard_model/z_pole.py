"""The two-loop fitting formulas for the Z pole: effective angles, widths and ratios.

Every coefficient is written as a float, because compiled code needs tuples of one type.
"""

from typing import NamedTuple

from ewfit.compiled.formula import formula, log
from ewfit.physics.standard_model.constants import delta_alpha
from ewfit.physics.standard_model.parameters import Inputs

# fmt: off
# Dubovyk, Freitas, Gluza, Riemann, Usovitsch, arXiv:1906.08815, table 3: s0 and d1 to d10, in 1e-4.
LEPTONS = (2314.64, 4.616, 0.539, -0.0737, 206.0, -25.71, 4.0, 0.288, 3.88, -6.49, -6560.0)
BOTTOM = (2327.04, 4.638, 0.558, -0.07, 207.0, -9.554, 3.83, 0.179, 2.41, -8.24, -6630.0)

# Awramik, Czakon, Freitas, hep-ph/0608099: s0 and d1 to d10.
NEUTRINOS = (0.2308772, 0.0004713, 0.0000205, 0.00000385, -0.00000185, 0.0206, -0.00285, 0.000182,
             -0.00000971, 0.000396, -0.654)
UP_TYPE = (0.2311395, 0.0004726, 0.0000207, 0.00000385, -0.00000185, 0.0207, -0.002853, 0.000183,
           -0.00000973, 0.000398, -0.655)
DOWN_TYPE = (0.2310286, 0.000472, 0.0000206, 0.00000385, -0.00000185, 0.0207, -0.002848, 0.000181,
             -0.00000973, 0.000397, -0.655)

# First arXiv:1906.08815, table 1: X0 and a1 to a16. Then the coefficients that involve mH in the
# wide-range fit of Freitas, arXiv:1401.2447: those of L, L², H, H², T L, T L², S L and E L. Widths
# are in MeV, the cross section in pb, and the ratios in 1e-3 (the papers have them in 1e-5).
GAMMA_E = (
    (83.983, -0.1202, -0.06919, 0.00383, 0.0597, 0.8037, -0.015, -0.0195, 0.0032, -0.0956, -0.0078,
     -0.0095, 0.25, -1.08, 0.056, -0.37, 286.0),
    (-0.1017, -0.06352, 0.055, -0.00145, -0.017, 0.0066, -0.015, 0.064),
)
GAMMA_TAU = (
    (83.793, -0.12, -0.06905, 0.00382, 0.0596, 0.8023, -0.015, -0.0195, 0.0032, -0.0954, -0.0078,
     -0.0094, 0.25, -1.08, 0.056, -0.37, 285.0),
    (-0.1016, -0.06339, 0.05488, -0.00145, -0.017, 0.0066, -0.015, 0.064),
)
GAMMA_NU = (
    (167.176, -0.1752, -0.1249, 0.00595, 0.1046, 1.253, -0.11, -0.0232, 0.0064, -0.187, -0.014,
     -0.014, 0.37, -0.085, 0.054, -0.3, 503.0),
    (-0.1567, -0.1194, 0.1031, -0.00269, -0.02, 0.0133, -0.021, 0.064),
)
GAMMA_U = (
    (299.994, -0.6152, -0.2771, 0.0174, 0.2341, 4.051, -0.467, -0.0676, 0.017, 14.26, 1.6, -0.046,
     1.82, -11.1, 0.16, -1.0, 1253.0),
    (-0.5681, -0.2636, 0.2334, -0.00592, -0.058, 0.0352, -0.081, 0.19),
)
GAMMA_C = (
    (299.918, -0.6152, -0.2771, 0.0174, 0.234, 4.051, -0.467, -0.0676, 0.017, 14.26, 1.6, -0.046,
     1.82, -11.1, 0.16, -1.0, 1252.0),
    (-0.568, -0.2635, 0.2334, -0.00592, -0.058, 0.0352, -0.081, 0.19),
)
GAMMA_D = (
    (382.829, -0.6685, -0.3322, 0.0193, 0.2792, 3.792, -0.18, -0.0706, 0.02, 10.2, -2.4, -0.052,
     0.71, -10.1, 0.16, -0.92, 1469.0),
    (-0.6199, -0.3182, 0.28, -0.00711, -0.06, 0.042, -0.083, 0.19),
)
GAMMA_B = (
    (375.89, -0.6017, -0.3158, 0.019, 0.227, -2.174, 0.042, -0.027, 0.021, 10.53, -2.4, -0.056, 1.2,
     -10.1, 0.15, -0.95, 1458.0),
    (-0.5744, -0.3074, 0.2725, -0.00703, -0.013, 0.0428, -0.088, 0.19),
)
GAMMA_Z = (
    (2494.75, -4.055, -2.117, 0.122, 1.746, 19.68, -1.63, -0.432, 0.12, 58.61, -4.0, -0.32, 8.1,
     -56.1, 1.1, -6.8, 9267.0),
    (-3.725, -2.019, 1.773, -0.04554, -0.36, 0.257, -0.53, 1.3),
)
SIGMA_HAD = (
    (41489.6, 0.408, -0.32, 0.0424, 1.32, 60.17, 16.3, -2.31, -0.19, -579.58, 38.0, 0.01, 7.5, 85.2,
     9.1, -68.0, -85957.0),
    (3.88, 0.829, -0.911, 0.0076, -2.0, -0.59, -0.26, 9.5),
)
R_C = (
    (172.222, -0.04049, -0.00749, 0.000832, 0.0108, 0.98956, -0.151, -0.00761, 0.0008, 2.309, 1.25,
     0.00045, 0.369, -1.2, 0.012, -0.062, 36.67),
    (-0.034, -0.0058, 0.0054, -0.00012, -0.0074, 0.00091, -0.0013, 0.014),
)
R_B = (
    (215.85, 0.04904, 0.009149, -0.000535, -0.02676, -2.9221, 0.2, 0.0197, -0.0011, -1.319, -0.84,
     -0.0027, 0.044, 0.719, -0.0077, -0.044, -17.9),
    (0.036, 0.0057, -0.0044, 6.2e-05, 0.02, -0.00036, -0.0019, -0.011),
)
# fmt: on

# In GeV: where the first fit ends. It would make Gamma_Z turn upward past 600 GeV.
HEAVY = 225.0
HEAVY_LOG, HEAVY_HIGGS = log(HEAVY / 125.7), HEAVY / 125.7 - 1


class Deviations(NamedTuple):
    """The inputs' distances from the reference point of arXiv:1906.08815."""

    log_higgs: float
    higgs: float
    top: float
    strong: float
    alpha: float
    z_mass: float


@formula
def deviations(inputs: Inputs, log_mH: float) -> Deviations:
    """The variables of arXiv:1906.08815, eqs. (2.9) and (3.6)."""
    return Deviations(
        log_mH - log(125.7),
        inputs.mH / 125.7 - 1,
        (inputs.mt / 173.2) ** 2 - 1,
        inputs.alpha_s / 0.1184 - 1,
        delta_alpha(inputs) / 0.059 - 1,
        inputs.mZ / 91.1876 - 1,
    )


@formula
def angle_fit(d: tuple[float, ...], x: Deviations) -> float:
    """sin²θ_eff of the charged leptons or the b quark: arXiv:1906.08815, eq. (3.6)."""
    L, _, T, S, E, Z = x
    # fmt: off
    return 1e-4 * (d[0] + d[1] * L + d[2] * L**2 + d[3] * L**4 + d[4] * E + d[5] * T + d[6] * T**2
                   + d[7] * (T * L) + d[8] * S + d[9] * (S * T) + d[10] * Z)
    # fmt: on


@formula
def light_angle_fit(d: tuple[float, ...], inputs: Inputs, log_mH: float) -> float:
    """sin²θ_eff of the neutrinos or the light quarks: hep-ph/0608099."""
    L = log_mH - log(100.0)
    h = inputs.mH / 100
    t = (inputs.mt / 178.0) ** 2 - 1
    s = inputs.alpha_s / 0.117 - 1
    e = delta_alpha(inputs) / 0.05907 - 1
    z = inputs.mZ / 91.1876 - 1
    # fmt: off
    return (d[0] + d[1] * L + d[2] * L**2 + d[3] * L**4 + d[4] * (h**2 - 1) + d[5] * e + d[6] * t
            + d[7] * t**2 + d[8] * (t * (h - 1)) + d[9] * s + d[10] * z)
    # fmt: on


Fits = tuple[tuple[float, ...], tuple[float, ...]]


@formula
def held_at_heavy(x: Deviations) -> Deviations:
    L, H = min(x.log_higgs, HEAVY_LOG), min(x.higgs, HEAVY_HIGGS)
    return Deviations(L, H, x.top, x.strong, x.alpha, x.z_mass)


@formula
def width_fit(fits: Fits, held: Deviations) -> float:
    """A width in GeV, the cross section in nb, or a ratio: arXiv:1906.08815, eq. (2.9)."""
    a = fits[0]
    L, H, T, S, E, Z = held
    # The brackets let all the fits share their products. Short sums do not wait for each other.
    # fmt: off
    higgs = (a[1] * L + a[2] * L**2 + a[3] * L**4 + a[4] * H + a[7] * (T * L) + a[8] * (T * L**2)
             + a[11] * (S * H) + a[14] * (E * H))
    rest = (a[0] + a[5] * T + a[6] * T**2 + a[9] * S + a[10] * S**2 + a[12] * (S * T) + a[13] * E
            + a[15] * (E * T) + a[16] * Z)
    # fmt: on
    return 1e-3 * (rest + higgs)


@formula
def width_gain(fits: Fits, x: Deviations) -> float:
    """What is added to `width_fit` above `HEAVY`: the change of the wide-range fit from there."""
    b, held = fits[1], held_at_heavy(x)
    T, S, E = x.top, x.strong, x.alpha
    dL, dH = x.log_higgs - held.log_higgs, x.higgs - held.higgs
    dL2, dH2 = dL * (x.log_higgs + held.log_higgs), dH * (x.higgs + held.higgs)
    # fmt: off
    return 1e-3 * (b[0] * dL + b[1] * dL2 + b[2] * dH + b[3] * dH2 + b[4] * (T * dL)
                   + b[5] * (T * dL2) + b[6] * (S * dL) + b[7] * (E * dL))
    # fmt: on

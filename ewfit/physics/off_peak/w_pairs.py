"""The total cross section of e+e- to W+W- at LEP 2, over the Standard Model's.

The slopes are those of the tree-level amplitude for on-shell W bosons, with the shift of mW in the
phase space. Without that they equal those of flavio.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ewfit.physics.off_peak.amplitudes import ALPHA, C2, PER_TEV2, S2, V2, LinearForm, shift, term
from ewfit.physics.off_peak.catalogue import AtEnergy, energies_of

V2_TEV2 = V2 * PER_TEV2


class Slopes(NamedTuple):
    """d ln sigma per TeV^-2 of a Warsaw coefficient. W is the triple-gauge operator."""

    phiWB: float
    phiD: float
    W: float
    ll_1221: float
    phil1_11: float
    phil3_11: float
    phie_11: float
    # U has no operator at dimension 6. This is per relative shift of mW by U, which scales the
    # W e nu vertex alike and the W's magnetic moments twice as much.
    U: float


SLOPES = (
    Slopes(-0.0296, -0.0173, -0.0016, 0.0648, -0.0088, 0.1176, -0.0088, 0.954),
    Slopes(-0.0606, -0.0322, -0.0021, 0.0691, -0.0111, 0.1107, -0.0104, 1.674),
    Slopes(-0.0713, -0.0373, -0.0024, 0.0706, -0.0123, 0.1086, -0.0111, 1.929),
    Slopes(-0.0819, -0.0425, -0.0027, 0.0721, -0.0137, 0.1068, -0.0119, 2.190),
    Slopes(-0.0902, -0.0467, -0.0031, 0.0733, -0.0152, 0.1057, -0.0127, 2.399),
    Slopes(-0.0938, -0.0484, -0.0033, 0.0738, -0.0159, 0.1053, -0.0131, 2.491),
    Slopes(-0.0985, -0.0508, -0.0036, 0.0745, -0.0171, 0.1050, -0.0137, 2.616),
    Slopes(-0.1006, -0.0519, -0.0037, 0.0748, -0.0177, 0.1049, -0.0140, 2.673),
)


def relative_shift(slopes: Slopes) -> LinearForm:
    """Each shift acts as the operators that would give it. These are in units of 1/v^2."""
    W, Y = term("universal.W"), term("universal.Y")
    # W and Y act as operators of their own, so their shares of S, T, U and DW are taken out.
    alpha_S = ALPHA * shift("S") + 4 * S2 * (W + Y)
    alpha_T = ALPHA * shift("T") + W + S2 / C2 * Y
    mass_by_U = ALPHA / (8 * S2) * shift("U") - 1 / 2 * W
    triplet = shift("DW_e") + 1 / 2 * W
    phiD_of_Y = -2 * S2 / C2 * Y

    phil3 = triplet - W
    dG = shift("dG") - W
    operators = (
        slopes.phiWB / (4 * math.sqrt(S2 * C2)) * alpha_S
        + slopes.phiD * (phiD_of_Y - 2 * alpha_T)
        + slopes.phil3_11 * phil3
        + 2 * slopes.ll_1221 * (phil3 - dG)  # phil3_22 acts as -2 ll_1221, through dG alone
        + slopes.phil1_11 * (-2 * shift("DL_e") - triplet - 1 / 2 * phiD_of_Y)
        + slopes.phie_11 * (-2 * shift("DR_e") - phiD_of_Y)
    )
    return 1 / V2_TEV2 * operators + slopes.U * mass_by_U + slopes.W * term("warsaw.W")


def w_pair_rows() -> Iterator[tuple[str, tuple[float, LinearForm]]]:
    """Each observable as a constant and a linear form."""
    for sqrt_s, slopes in zip(energies_of("sigma_WW"), SLOPES, strict=True):
        form = relative_shift(slopes) + term("theory_sigma_WW")
        yield AtEnergy("sigma_WW", sqrt_s).name, (1.0, form)

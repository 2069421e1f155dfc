"""e+e- to a pair of fermions at LEP 2, for sqrt(s'/s) > 0.85.

The Standard Model's values are the ZFITTER predictions of arXiv:1302.3415, which the inputs' errors
move by 3e-4 of themselves at most. New physics acts on them as it does on the Born values, which is
good to 5 to 10 % of its effect.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ewfit.compiled.formula import formula
from ewfit.physics.off_peak.amplitudes import (
    Chiral,
    LinearForm,
    amplitude,
    amplitude_shift,
    shift,
    term,
    z_propagator,
)
from ewfit.physics.off_peak.catalogue import ENERGIES, AtEnergy
from ewfit.physics.sector import FormulaSector, Record

# At each of `ENERGIES`, with cross sections in pb. Those of sigma_qq, the asymmetries below 180 GeV
# and that of taus at 191.6 GeV are checked only against Born values and HEPfit's fit formulas.
# fmt: off
STANDARD_VALUES = {
    "sigma_mumu": (8.455, 7.292, 4.610, 3.950, 3.444, 3.207, 3.096, 2.961, 2.833, 2.766, 2.673,
                   2.628),
    "sigma_tautau": (8.452, 7.290, 4.610, 3.950, 3.444, 3.206, 3.096, 2.961, 2.832, 2.765, 2.672,
                     2.628),
    "sigma_qq": (83.090, 66.787, 35.234, 28.775, 24.215, 22.184, 21.259, 20.148, 19.105, 18.569,
                 17.832, 17.482),
    "AFB_mumu": (0.705, 0.684, 0.610, 0.591, 0.576, 0.569, 0.566, 0.562, 0.558, 0.556, 0.553,
                 0.552),
    "AFB_tautau": (0.705, 0.684, 0.610, 0.591, 0.576, 0.569, 0.565, 0.561, 0.558, 0.556, 0.553,
                   0.552),
}
# fmt: on
FINAL_STATES = {"mumu": ["mu"], "tautau": ["tau"], "qq": ["u", "d", "s", "c", "b"]}


class Hands(NamedTuple):
    L: float
    R: float


@formula
def squares(x: Hands) -> Hands:
    return Hands(x.L**2, x.R**2)


# The mirror solution of the b quark's couplings is far from the Standard Model's.
BOTTOM_SQUARES = FormulaSector(
    squares, (Record(Hands, ("shifts.dgL_b", "shifts.dgR_b")),), Record.of(Hands, "dg_b_squared.")
)


def squared_amplitudes(final_state: str, sqrt_s: float) -> Iterator[tuple[int, float, LinearForm]]:
    """For each pair of chiralities: its sign in the asymmetry, A^2, and the change of that."""
    for fermion in FINAL_STATES[final_state]:
        for first, second in ("LL", "LR", "RL", "RR"):
            e, f = Chiral("e", first), Chiral(fermion, second)
            A = amplitude(e, f, sqrt_s)
            change = 2 * A * amplitude_shift(e, f, sqrt_s)
            if fermion == "b":
                slope = e.g * z_propagator(sqrt_s)
                change += 2 * A * slope * shift(f"dg{second}_b")
                change += slope**2 * term(f"dg_b_squared.{second}")
            yield 1 if first == second else -1, A**2, change


def fermion_pair_rows() -> Iterator[tuple[str, tuple[float, LinearForm]]]:
    """Each observable as a constant and a linear form."""
    for final_state in FINAL_STATES:
        sigma, AFB = f"sigma_{final_state}", f"AFB_{final_state}"
        for k, sqrt_s in enumerate(ENERGIES):
            parts = list(squared_amplitudes(final_state, sqrt_s))
            N = sum(square for _, square, _ in parts)
            dN = sum((change for *_, change in parts), LinearForm())
            standard = STANDARD_VALUES[sigma][k]
            yield AtEnergy(sigma, sqrt_s).name, (standard, standard / N * dN)
            if AFB in STANDARD_VALUES:
                F = sum(sign * square for sign, square, _ in parts)
                dF = sum((sign * change for sign, _, change in parts), LinearForm())
                moved = 0.75 / N * (dF - F / N * dN)
                yield AtEnergy(AFB, sqrt_s).name, (STANDARD_VALUES[AFB][k], moved)

"""One-loop running of the coefficients down to mZ, with all logarithms summed.

The anomalous dimensions are those of arXiv:1308.2627, 1310.4838 and 1312.2014. The evolution is
tabulated at `SCALES` (see tables/NOTICE), and is a cubic spline in ln(scale) between them.
"""

import functools
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from ewfit.arrays import Floats
from ewfit.compiled.formula import formula, log
from ewfit.physics.eft.warsaw import INDEX, NAMES

REFERENCE = (
    "Jenkins, Manohar, Trott, arXiv:1308.2627; Jenkins, Manohar, Trott, arXiv:1310.4838; "
    "Alonso, Jenkins, Manohar, Trott, arXiv:1312.2014; Aebischer, Kumar, Straub, arXiv:1804.05033"
)
SCALES = (91.1876, 125.0, 326.0, 500.0, 1e3, 2e3, 5e3, 1e4, 1e5, 1e6)  # GeV
# Every value of mZ in use counts as the lower end.
LOWEST, HIGHEST = 91.18, SCALES[-1]
KNOTS = tuple(float(np.log(scale / 1e3)) for scale in SCALES[2:-2])


class SplineTerms(NamedTuple):
    """A not-a-knot cubic spline through `SCALES` is a sum of these ten functions."""

    constant: float
    linear: float
    square: float
    cube: float
    past_326: float
    past_500: float
    past_1000: float
    past_2000: float
    past_5000: float
    past_10000: float


@formula
def cube_past(x: float, knot: float) -> float:
    return max(x - knot, 0.0) ** 3


@formula
def spline_terms(scale: float, size: float) -> SplineTerms:
    """Each at `scale`, times `size`."""
    x = log(scale / 1e3)
    # fmt: off
    return SplineTerms(
        size, size * x, size * x**2, size * x**3,
        size * cube_past(x, KNOTS[0]), size * cube_past(x, KNOTS[1]), size * cube_past(x, KNOTS[2]),
        size * cube_past(x, KNOTS[3]), size * cube_past(x, KNOTS[4]), size * cube_past(x, KNOTS[5]),
    )
    # fmt: on


@functools.cache
def spline_fit() -> Floats:
    """Takes values at `SCALES` to the coefficients of `SplineTerms`."""
    return np.asarray(np.linalg.inv([spline_terms(scale, 1.0) for scale in SCALES]))


def interpolated(values: Floats, scale: float) -> Any:
    """From values whose first axis runs over `SCALES`."""
    return np.tensordot(np.array(spline_terms(scale, 1.0)) @ spline_fit(), values, 1)


@functools.cache
def stored(name: str) -> dict[str, Any]:
    """The arrays of a file in tables/, with names as lists of text."""
    with (files(__package__) / "tables" / name).open("rb") as file, np.load(file) as arrays:
        return {k: a.astype(str).tolist() if a.dtype.kind == "S" else a for k, a in arrays.items()}


@functools.cache
def evolutions() -> Floats:
    """As (scale, coefficient at mZ, coefficient at that scale).

    The rows of coefficients that no observable needs at mZ are empty.
    """
    table = stored("running.npz")
    index = np.array([INDEX[name] for name in table["names"]])
    matrices = np.zeros((len(SCALES), len(NAMES), len(NAMES)))
    matrices[0] = np.identity(len(NAMES))
    matrices[1:, index[table["target"]], index[table["source"]]] = table["entries"]
    return matrices


def evolution(scale: float) -> Floats:
    """The matrix that takes the coefficients from `scale`, in GeV, to mZ."""
    return interpolated(evolutions(), scale)


def couplings() -> dict[str, Floats]:
    """At `SCALES`: g_s, the quartic ``lambda``, and Yukawa couplings such as the top's ``y_u3``."""
    table = stored("running.npz")
    return dict(zip(table["coupling_names"], table["couplings"].astype(float), strict=True))

"""Errors on errors: a variance has a factor with an Inverse-Gamma(ν/2, ν/2) prior."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special


def student_dof(error_on_error: float) -> float:
    """ν of the Student-t that remains when the factor is integrated out."""
    return 1 / (2 * error_on_error**2)


def inflation(squares: ArrayLike, shape: float, scale: float, size: int = 1) -> float:
    """The posterior mean of the root of a variance with an Inverse-Gamma prior.

    `squares` are draws of the sum of squares of the `size` residuals that have that variance. The
    mean given each is known, so any sampler's draws serve, whether or not it drew the variance.
    """
    roots = np.sqrt(scale + np.asarray(squares) / 2)
    return float(roots.mean() / special.poch(shape + (size - 1) / 2, 0.5))


def error_inflation(pulls: ArrayLike, error_on_error: float) -> float:
    """The mean factor on an error, from draws of the residual in units of the stated error."""
    if not error_on_error:
        return 1.0
    half = student_dof(error_on_error) / 2
    return inflation(np.square(pulls), half, half)

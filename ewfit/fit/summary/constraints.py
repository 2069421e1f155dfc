"""What the data say of many coefficients: the combinations that they bound, and each one alone."""

from dataclasses import dataclass

import numpy as np

from ewfit.arrays import Floats
from ewfit.fit.density.posterior import Posterior
from ewfit.physics.standard_model.parameters import is_new_physics

# With fewer new-physics parameters than this, their own rows say it all.
FEWEST_COEFFICIENTS = 16
# A direction is constrained if the posterior along it has under this share of the prior's width.
CONSTRAINED = 0.5
# These fix a constrained direction to a degree or so.
ENOUGH_POINTS = 2**14
SMALLEST_COMPONENT = 1e-3


@dataclass(frozen=True)
class Direction:
    """A sum of coefficients, whose components have a sum of squares of 1."""

    components: dict[str, float]
    """The largest first. Those under a thousandth are left out here, but not from the sum."""
    mean: float
    sd: float
    prior_sd: float


@dataclass(frozen=True)
class Constraints:
    directions: tuple[Direction, ...]
    """Uncorrelated, and the most narrowed first."""
    narrowing: dict[str, float]
    """Each coefficient's standard deviation over its prior's, the smallest first."""


def constraints_on(posterior: Posterior, points: Floats) -> Constraints | None:
    """From the principal axes of the draws, in units of the priors' widths."""
    own = [k for k, name in enumerate(posterior.names) if is_new_physics(name)]
    if len(own) < FEWEST_COEFFICIENTS:
        return None
    names = [posterior.names[k] for k in own]
    widths = np.array([posterior.prior.marginal(name).sd for name in names])
    some = points[:: -(-len(points) // ENOUGH_POINTS), own]
    triangle = np.linalg.qr((some - some.mean(axis=0)) / widths, mode="r")
    _, lengths, axes = np.linalg.svd(triangle, full_matrices=False)
    # With few draws for each coefficient, the narrowest axes would be narrow by chance.
    is_constrained = (lengths < CONSTRAINED * np.sqrt(len(some))) & (len(some) > 16 * len(own))

    directions = []
    for axis in axes[is_constrained][::-1] / widths:
        order = np.argsort(-np.abs(axis))
        unit, weights = axis * np.sign(axis[order[0]]) / np.linalg.norm(axis), 0 * points[0]
        weights[own] = unit
        values = points @ weights
        parts = {names[k]: float(unit[k]) for k in order if abs(unit[k]) > SMALLEST_COMPONENT}
        prior_sd = float(np.linalg.norm(unit * widths))
        directions.append(Direction(parts, float(values.mean()), float(values.std()), prior_sd))
    shares = some.std(axis=0) / widths
    return Constraints(tuple(directions), {names[k]: float(shares[k]) for k in np.argsort(shares)})

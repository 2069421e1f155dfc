"""The parameters of an experiment with their priors: where to differentiate, and to average."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Floats
from ewfit.errors import InputError, unknown_name
from ewfit.stats.fisher import Experiment
from ewfit.stats.priors.base import BlockPrior, Prior
from ewfit.stats.priors.flat import Flat, LogFlat
from ewfit.stats.priors.joint import JointPrior, Key, names_of
from ewfit.stats.priors.placeholders import DeclaredPrior, JointJeffreys, Placeholder
from ewfit.stats.priors.tabulate import spans_decades
from ewfit.stats.quadrature import spread_points

Priors = Mapping[Key, DeclaredPrior] | Mapping[str, DeclaredPrior]

STEP = 1e-5  # in units of a parameter's scale
CHUNK = 2048


class ParameterSpace:
    """`stand_in` is the prior, with a flat or log-flat one for each that has no shape yet."""

    def __init__(self, priors: Priors) -> None:
        self.rules: dict[Key, Placeholder | JointJeffreys] = {}
        factors: dict[Key, Prior | BlockPrior] = {}
        for key, prior in priors.items():
            if not isinstance(prior, Placeholder | JointJeffreys):
                factors[key] = prior
                continue
            if len(names_of(key)) != prior.dimension:
                raise InputError(f"{prior} is for {prior.dimension} parameters, not for {key}")
            self.rules[key] = prior
            for name, ends in zip(names_of(key), prior.ranges, strict=True):
                factors[name] = LogFlat(*ends) if spans_decades(*ends) else Flat(*ends)
        self.stand_in = JointPrior(factors)
        self.names = tuple(name for key in priors for name in names_of(key))
        if self.names != self.stand_in.names:
            raise InputError(f"a parameter has two priors among {', '.join(self.names)}; keep one")
        self.marginals = [self.stand_in.marginal(name) for name in self.names]
        self.scales = np.array([prior.sd for prior in self.marginals])
        self.constraints = self.stand_in.information
        self.lower, self.upper = self.stand_in.lower, self.stand_in.upper

    def axes(self, key: Key) -> list[int]:
        for name in names_of(key):
            if name not in self.names:
                raise unknown_name("sampled parameter", name, self.names)
        return [self.names.index(name) for name in names_of(key)]

    def spread(self, n: int) -> Floats:
        """n points that represent `stand_in`, the same in every run."""
        cube = spread_points(n, len(self.names))
        points = np.column_stack(
            [each.ppf(q) for each, q in zip(self.marginals, cube.T, strict=True)]
        )
        for key, prior in self.stand_in.items():
            if isinstance(prior, BlockPrior):
                points[:, self.axes(key)] = prior.sample(np.random.default_rng(0), n)
        return points

    def steps(self, points: Floats, axes: Sequence[int]) -> tuple[Floats, Floats, Floats]:
        """Neighbours below and above, as (axis, point, parameter), and the lengths between."""
        lower, upper = self.lower, self.upper
        # A positive parameter may matter on the scale of its own size.
        sizes = STEP * np.where(lower > 0, np.minimum(points, self.scales), self.scales)
        moves = np.eye(len(self.names))[list(axes), None] * sizes
        below, above = np.maximum(points - moves, lower), np.minimum(points + moves, upper)
        return below, above, (above - below).sum(axis=-1, keepdims=True)

    def fisher(self, experiment: Experiment, points: Floats, axes: Sequence[int]) -> Floats:
        """The Fisher matrix of these axes at each point. NaN where the model has no prediction."""
        matrices = np.empty((len(points), len(axes), len(axes)))
        for start in range(0, len(points), CHUNK):
            chunk = points[start : start + CHUNK]
            below, above, lengths = self.steps(chunk, axes)
            with np.errstate(all="ignore"):
                scores = np.moveaxis(experiment.changes(chunk, below, above) / lengths, 0, 1)
                matrices[start : start + CHUNK] = scores @ scores.mT
        matrices[~np.isfinite(matrices).all(axis=(1, 2))] = np.nan
        return matrices + self.constraints[np.ix_(axes, axes)]


def fisher_matrix(experiment: Experiment, priors: Priors, point: ArrayLike) -> Floats:
    """The Fisher matrix at a point. A Gaussian prior counts as the measurement it stands for.

    `priors` name the parameters, in order, and give their ranges.
    """
    space, point = ParameterSpace(priors), np.array(point, float, ndmin=1)
    lower, upper = space.lower, space.upper
    if point.shape != lower.shape or not ((lower <= point) & (point <= upper)).all():
        raise InputError(f"the point needs a value within each range of {', '.join(space.names)}")
    matrix = space.fisher(experiment, point[None], range(len(point)))[0]
    if np.isnan(matrix).any():
        raise InputError(f"the model has no prediction around {point.tolist()}")
    return matrix

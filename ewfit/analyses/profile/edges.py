"""Where Newton's steps stop: at an edge of what a model allows, and far from the posterior."""

import functools
from collections.abc import Mapping

import numpy as np

from ewfit.arrays import Booleans, Floats
from ewfit.fit.chi2.minimiser import Minimiser
from ewfit.fit.chi2.walls import along_walls
from ewfit.fit.density.posterior import Posterior
from ewfit.inputs.data import Data
from ewfit.inputs.measurement import Measurement

NEAR = 1e-3  # in posterior widths


class Edges:
    """For chi2 with a Gaussian penalty, of a centre and a width, on each of some observables."""

    def __init__(
        self, posterior: Posterior, widths: Floats, penalties: Mapping[str, tuple[float, float]]
    ) -> None:
        self.posterior, self.widths, self.penalties = posterior, widths, penalties

    @functools.cached_property
    def minimiser(self) -> Minimiser:
        problem = self.posterior.problem
        held = [
            Measurement(name, centre, width, width, label="profiled")
            for name, (centre, width) in self.penalties.items()
        ]
        data = Data.join([problem.data, Data(tuple(held))])
        return Minimiser(problem.replace(data=data, priors=dict(self.posterior.prior.items())))

    def touches(self, points: Floats, free: Booleans) -> Booleans:
        """Whether a small step in a free parameter leaves what the model allows."""
        density, steps = self.posterior.density, NEAR * np.diag(self.widths)[free]
        beside = (points[:, None] + np.vstack([steps, -steps])).clip(density.lower, density.upper)
        is_out = np.isinf(self.posterior.chi2(beside)).any(axis=1)
        return is_out & np.isfinite(self.posterior.chi2(points))

    def follow(self, points: Floats, free: Booleans, centres: Floats) -> tuple[Floats, Booleans]:
        """The lowest points along the edge, and which of the searches have settled."""
        values = np.tile(self.minimiser.terms.values, (len(points), 1))
        first = len(self.posterior.problem.data)
        values[:, first : first + centres.shape[1]] = centres
        inputs = np.hstack([points, values])
        ends, _, settled = along_walls(self.minimiser, inputs, np.flatnonzero(free))
        return ends[:, : points.shape[1]], settled

"""The posterior of one Wilson coefficient, with the others at zero, without sampling."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats
from ewfit.fit.chi2.minimiser import Minimiser
from ewfit.fit.summary.flat_directions import FLAT
from ewfit.inputs.problem import Problem
from ewfit.physics.standard_model.parameters import is_new_physics
from ewfit.stats.priors.base import Prior
from ewfit.stats.priors.flat import Flat

# In standard deviations: how far a likelihood is followed, and how far the priors must let the
# inputs move.
REACH, ROOM = 7.0, 4.0
# chi2 is a parabola but for asymmetric errors, so a few values fix it.
NODES = np.cos(np.linspace(np.pi, 0, 11))
CELLS = 1500


class QuadratureMarginal(NamedTuple):
    mean: float
    sd: float
    central68: tuple[float, float]
    central95: tuple[float, float]
    prior_driven: bool
    converged: bool


class Quadrature:
    """Integrates one coefficient's posterior on a grid, which takes a thousandth of a refit.

    It needs the other parameters to be Gaussian and to act linearly, as measured inputs and theory
    errors do: to integrate over them is then to minimise chi2. `applies` says whether that holds.
    """

    def __init__(self, standard: Problem, names: Sequence[str]) -> None:
        """`standard` has all the coefficients fixed at zero."""
        self.applies = bool(standard.priors) and not any(map(is_new_physics, standard.sampled))
        if not self.applies:
            return
        self.fit = fit = Minimiser(standard, names)
        count, best = len(standard.sampled), fit.best_fit.points
        assert fit.slopes is not None
        units = np.linalg.norm(fit.slopes[:count], axis=1).clip(1e-100)
        nuisances = fit.slopes[:count] / units[:, None]
        inverse = np.linalg.pinv(nuisances)
        room = np.minimum(best - fit.lower, fit.upper - best)[:count] * units
        self.applies = bool(
            np.linalg.matrix_rank(nuisances) == count
            and (room > ROOM * np.linalg.norm(inverse, axis=0)).all()
            and not (fit.is_curved[:count].any() or fit.terms.flat.any())
            and not any(each.flat_error or each.error_on_error for each in standard.data)
            and all(each.is_constraint or type(each) is Flat for each in fit.prior.values())
        )
        slopes = fit.slopes[count:] - fit.slopes[count:] @ inverse @ nuisances
        self.curvatures = dict(zip(names, np.sum(slopes**2, axis=1), strict=True))
        self.gradients = dict(zip(names, slopes @ fit.residuals(best), strict=True))

    def support(self, name: str, prior: Prior) -> tuple[float, float]:
        """Where the posterior is not negligible, if the likelihood is Gaussian."""
        curvature, gradient = self.curvatures[name], self.gradients[name]
        x = prior.ppf(np.linspace(1e-9, 1 - 1e-9, CELLS))
        if curvature * prior.sd**2 > 1e-6:
            low, high = -gradient / curvature + np.array([-REACH, REACH]) / np.sqrt(curvature)
            # The product of two peaks lies between them.
            between = np.linspace(min(low, x[0]), max(high, x[-1]), CELLS)
            x = np.concatenate([x, np.linspace(low, high, CELLS), between])
        x = np.unique(x.clip(prior.low, prior.high))
        log_density = prior.log_density(x) - x * (gradient + curvature * x / 2)
        notable = np.flatnonzero(log_density > log_density.max() - REACH**2 / 2)
        return x[max(notable[0] - 1, 0)], x[min(notable[-1] + 1, len(x) - 1)]

    def marginal(self, name: str, prior: Prior) -> QuadratureMarginal:
        low, high = self.support(name, prior)
        nodes = (low + high) / 2 + (high - low) / 2 * NODES
        found = self.fit.minimise({name: nodes})
        chi2 = np.polynomial.Chebyshev.fit(nodes, found.chi2, len(nodes) - 1)
        # The prior's own quantiles resolve any peak of its own.
        quantiles = prior.ppf(np.linspace(0, 1, CELLS)).clip(low, high)
        edges = np.union1d(np.linspace(low, high, CELLS), quantiles)
        x = (edges[1:] + edges[:-1]) / 2
        log_density = prior.log_density(x) - chi2(x) / 2
        weights = np.exp(log_density - log_density.max()) * np.diff(edges)
        weights /= weights.sum()
        mean = float(weights @ x)

        def central(tail: float) -> tuple[float, float]:
            ends: Floats = np.interp([tail, 1 - tail], np.append(0, weights.cumsum()), edges)
            return float(ends[0]), float(ends[1])

        # An end of the prior within the densest 99 % moves a 95 % interval by a tenth of sd.
        at_ends = log_density[[0, -1]][[low == prior.low, high == prior.high]]
        is_cut = any(weights[log_density > each].sum() < 0.99 for each in at_ends)
        is_flat = self.curvatures[name] * prior.sd**2 < FLAT
        sd = float(np.sqrt(weights @ (x - mean) ** 2))
        flags = bool(is_cut or is_flat), bool(found.converged.all())
        return QuadratureMarginal(mean, sd, central(0.158655), central(0.025), *flags)

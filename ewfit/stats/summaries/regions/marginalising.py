"""The marginal density of two parameters, from a joint density that can be evaluated.

It is the mean of the conditional densities of the two, given the other parameters at a few of the
draws (Gelfand and Smith, JASA 85 (1990) 398). Unlike a smoothed histogram, it has every wall, spike
and edge in its place, also where the draws are few.
"""

from collections.abc import Callable, Sequence

import numpy as np

from ewfit.arrays import Floats
from ewfit.stats.summaries.regions.shape import evenly, whiten
from ewfit.stats.summaries.regions.tracing import PlaneDensity

# The numbers of conditionals to try, each with the relative error of their mean that it may leave
# at nine draws in ten. A few do only where the other parameters hardly matter.
TRIALS = ((4, 0.005), (16, 0.03))
# The error at which the most that can be afforded still do better than smoothing.
MOST_ERROR = 0.1
# One draw in a hundred may have this many times that error, which a missed mode would exceed.
IN_THE_TAILS = 4
PILOT_DRAWS = 2000
NORMALISING_STEPS = 30
# Another parameter moves with the two if they explain more than this share of its variance.
EXPLAINED = 0.005
# In standard deviations. A trend stays level beyond the first that will do: carried into a spike
# with few draws, it would lower the density there.
TREND_REACHES = (2.5, 5.0)


def marginalised_density(
    log_density: Callable[[Floats], Floats], draws: Floats, pair: Sequence[int], most: int
) -> PlaneDensity | None:
    """Of the columns `pair` of the draws, which are (point, parameter).

    None if the mean of at `most` so many conditionals is too noisy.
    """
    trials = (_with_trend(log_density, draws, list(pair), most, each) for each in TREND_REACHES)
    return next(filter(None, trials), None)


def _with_trend(
    log_density: Callable[[Floats], Floats], draws: Floats, pair: list[int], most: int, reach: float
) -> PlaneDensity | None:
    trend, residuals = _trend(draws, pair, reach)

    def conditionals(places: Floats, given: Floats) -> Floats:
        """Unnormalised logarithms, as (conditional, place)."""
        points = trend(places)
        return np.array([log_density(points + each) for each in given])

    pilot = evenly(draws, PILOT_DRAWS)[:, pair]
    typical = _typical(evenly(residuals, PILOT_DRAWS), most)
    for count, tolerance in [*(each for each in TRIALS if each[0] < most), (most, MOST_ERROR)]:
        given = typical[:count]
        log_norms, errors = _normalised(conditionals(pilot, given))
        usual, rare = np.quantile(errors, [0.9, 0.99], method="higher")
        if usual < tolerance and rare < IN_THE_TAILS * tolerance:
            return _mean_of(conditionals, given, log_norms)
    return None


def _typical(points: Floats, count: int) -> Floats:
    """Some of the points, in an order in which the first few have the means and variances of all.

    A mean over them errs far less than one over a random few (herding: Welling, ICML 2009).
    """
    spreads = points.std(axis=0)
    z = (points - points.mean(axis=0))[:, spreads > 0] / spreads[spreads > 0]
    features = np.hstack([z, (z * z - 1) / 2])
    sizes, total, chosen = (features**2).sum(axis=1), np.zeros(features.shape[1]), []
    for _ in range(count):
        chosen.append(best := int((sizes + 2 * features @ total).argmin()))
        total += features[best]
        sizes[best] = np.inf
    return points[chosen]


def _mean_of(
    conditionals: Callable[[Floats, Floats], Floats], given: Floats, log_norms: Floats
) -> PlaneDensity:
    return lambda places: np.logaddexp.reduce(conditionals(places, given) - log_norms[:, None])


def _trend(
    draws: Floats, pair: list[int], reach: float
) -> tuple[Callable[[Floats], Floats], Floats]:
    """All parameters as a quadratic function of the two, and what that leaves of each draw.

    Holding these residuals fixed, in place of the other parameters, has a Jacobian of one. So any
    trend gives the right marginal, and a good one makes the conditionals alike.
    """
    centre, axes, _ = whiten(draws[:, pair])
    inverse = np.linalg.inv(axes)

    def terms(places: Floats) -> Floats:
        u, v = (inverse @ (places - centre).T).clip(-reach, reach)
        return np.column_stack([np.ones(len(u)), u, v, u * u, u * v, v * v])

    at_draws, offsets = terms(draws[:, pair]), draws - draws.mean(axis=0)
    slopes = np.linalg.lstsq(at_draws, offsets)[0]
    slopes *= (at_draws @ slopes).var(axis=0) > EXPLAINED * offsets.var(axis=0)

    def trend(places: Floats) -> Floats:
        points = terms(places) @ slopes
        points[:, pair] = places
        return points

    return trend, draws - trend(draws[:, pair])


def _normalised(at_draws: Floats) -> tuple[Floats, Floats]:
    """The logarithm of each conditional's integral, and their mean's relative error at each draw.

    The integrals are importance sums over the draws, whose density is that same mean.
    """
    peaks = at_draws.max(axis=1, initial=-1e300)
    values = np.exp(at_draws - peaks[:, None])
    norms = np.ones(len(values))
    for _ in range(NORMALISING_STEPS):
        means = (values / norms[:, None]).mean(axis=0) + 1e-300
        norms = (values / means).mean(axis=1) + 1e-300
    values /= norms[:, None]
    means = values.mean(axis=0)
    spreads = values.std(axis=0, ddof=1) / np.sqrt(len(values))
    errors = np.divide(spreads, means, out=np.full(len(means), np.inf), where=means > 0)
    return np.where(values.any(axis=1), peaks + np.log(norms), np.inf), errors

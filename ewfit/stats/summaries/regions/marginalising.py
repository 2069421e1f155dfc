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
TRIALS = ((4, 0.005), (16, 0.04), (64, 0.1))
# One draw in a hundred may have this many times that error, which a missed mode would exceed.
IN_THE_TAILS = 4
PILOT_DRAWS = 2000
NORMALISING_STEPS = 30
# Another parameter moves with the two if they explain more than this share of its variance.
EXPLAINED = 0.005
# In standard deviations. Further out, the fitted trend would only be extrapolated.
TREND_REACH = 5


def marginalised_density(
    log_density: Callable[[Floats], Floats], draws: Floats, pair: Sequence[int], most: int
) -> PlaneDensity | None:
    """Of the columns `pair` of the draws, which are (point, parameter).

    None if the mean of at `most` so many conditionals is too noisy.
    """
    trend, residuals = _trend(draws, list(pair))

    def conditionals(places: Floats, given: Floats) -> Floats:
        """Unnormalised logarithms, as (conditional, place)."""
        points = trend(places)
        return np.array([log_density(points + each) for each in given])

    pilot = evenly(draws, PILOT_DRAWS)[:, pair]
    for count, tolerance in TRIALS:
        if count > most:
            break
        given = residuals[np.linspace(0, len(draws) - 1, count).astype(int)]
        log_norms, errors = _normalised(conditionals(pilot, given))
        usual, rare = np.quantile(errors, [0.9, 0.99], method="higher")
        if usual < tolerance and rare < IN_THE_TAILS * tolerance:
            return _mean_of(conditionals, given, log_norms)
    return None


def _mean_of(
    conditionals: Callable[[Floats, Floats], Floats], given: Floats, log_norms: Floats
) -> PlaneDensity:
    return lambda places: np.logaddexp.reduce(conditionals(places, given) - log_norms[:, None])


def _trend(draws: Floats, pair: list[int]) -> tuple[Callable[[Floats], Floats], Floats]:
    """All parameters as a quadratic function of the two, and what that leaves of each draw.

    Holding these residuals fixed, in place of the other parameters, has a Jacobian of one. So any
    trend gives the right marginal, and a good one makes the conditionals alike.
    """
    centre, axes, _ = whiten(draws[:, pair])
    inverse = np.linalg.inv(axes)

    def terms(places: Floats) -> Floats:
        u, v = (inverse @ (places - centre).T).clip(-TREND_REACH, TREND_REACH)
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

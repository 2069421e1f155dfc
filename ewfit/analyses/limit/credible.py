"""Credible intervals: by quadrature where the other parameters are Gaussian, and else by a fit."""

import dataclasses
import math

import numpy as np

from ewfit.analyses.limit.result import End, Piece
from ewfit.analyses.limit.tested import Tested
from ewfit.arrays import Floats, Integers
from ewfit.fit.chi2.integral import Integrator
from ewfit.stats.chains import Lengths
from ewfit.stats.family.curves import ABSENT, Curve, crossings, first_nodes, trace

TOLERANCE = 0.004  # in -2 ln of the density
# Where the data do not disfavour the end of the range by this much, its place moves the limit.
FELT_RANGE = 9.0
BLOCKS = 8
FIRST_DRAWS, LENGTHENINGS = 25_000, 3


class NotGaussian(Exception):
    """The other parameters cannot be integrated out quickly."""


def likelihoods(tested: Tested, values: Floats, tolerance: float = TOLERANCE) -> list[Curve]:
    """-2 ln L for each set of data. It holds the parameter's own prior only if that is Gaussian."""
    minimiser, name = tested.minimiser, tested.name
    is_alone = name in minimiser.prior or minimiser.prior.marginal(name).is_constraint
    if not is_alone or minimiser.is_curved[minimiser.free_beside([name])].any():
        raise NotGaussian
    integrator = Integrator(minimiser, (name,))
    best = minimiser.minimise({}, values)

    def height(sets: Integers, x: Floats) -> Floats:
        lowest = tested.at(x, values[sets])
        found = integrator.roughly(lowest, values[sets], best.chi2[sets])
        if not found.reliable.all():
            raise NotGaussian
        return -2 * found.values

    nodes = first_nodes(best.points[:, tested.k], minimiser.scales[tested.k], tested.nodes)
    return trace(height, nodes, tolerance)


def region(tested: Tested, likelihood: Curve, level: float) -> tuple[Piece, ...]:
    """From the SM to a quantile if the range ends there, and else the highest density."""
    x, y = fine = Curve(likelihood.x, likelihood.y - likelihood.y.min()).subdivided()
    prior = tested.minimiser.prior.marginal(tested.name)
    masses = np.exp(fine.log_areas(None if prior.is_constraint else prior.cdf))
    if not prior.is_constraint:
        y = y - 2 * prior.log_density(x).clip(-300, 300)
    below = np.append(0, masses.cumsum() / masses.sum())
    first, last = np.flatnonzero(np.isfinite(likelihood.y))[[0, -1]].tolist()
    low, high = (End(float(likelihood.x[k]), tested.cause_at(k, likelihood)) for k in (first, last))

    def quantile(share: float) -> End:
        return End(float(np.interp(share, below, x)), "data")

    if side := tested.bounded_side:
        return ((low, quantile(level)),) if side > 0 else ((quantile(1 - level), high),)
    middles = (y[1:] + y[:-1]) / 2
    order = middles.argsort()
    shares = (masses[order].cumsum() - masses[order] / 2) / masses.sum()
    least, cut = np.interp([0.01, level], shares, middles[order])
    if cut - least < 0.01:  # on a flat density any region is as good as another
        return ((quantile((1 - level) / 2), quantile((1 + level) / 2)),)
    excess = Curve(x, np.where(y < ABSENT / 100, y - cut, np.inf))
    return tested.pieces(excess, crossings(None, [excess])[0])


def region_of_draws(tested: Tested, draws: Floats, level: float) -> tuple[Piece, ...]:
    from ewfit.stats.summaries.diagnostics import diagnose
    from ewfit.stats.summaries.intervals import Shape

    low, high = tested.minimiser.lower[tested.k], tested.minimiser.upper[tested.k]
    ess, side = diagnose(draws).ess, tested.bounded_side

    def ends(part: Floats) -> Floats:
        if side:
            limit = np.quantile(part, level if side > 0 else 1 - level)
            return np.array([low, limit] if side > 0 else [limit, high])
        shape = Shape(np.sort(part, axis=None), low, high, ess * part.size / draws.size)
        return np.ravel(shape.highest_density(level))

    found, blocks = ends(draws), [*map(ends, np.array_split(draws.ravel(), BLOCKS))]
    nearest = [each[np.abs(each - found[:, None]).argmin(axis=1)] for each in blocks]
    errors = np.std(nearest, axis=0, ddof=1) / math.sqrt(BLOCKS)
    causes = {low: "range" if low == tested.stated[0] else "model"}
    causes[high] = "range" if high == tested.stated[1] else "model"
    marked = [
        End(x, causes.get(x, "data"), error)  # type: ignore[arg-type]
        for x, error in zip(found.tolist(), errors.tolist(), strict=True)
    ]
    return tuple(zip(marked[::2], marked[1::2], strict=True))


def sampled_region(
    tested: Tested, values: Floats, level: float, precision: float, seed: int
) -> tuple[tuple[Piece, ...], bool]:
    """From a fit to these values of the terms, and whether it has converged."""
    from ewfit.analyses.common.refit import quick_fit

    minimiser, name = tested.minimiser, tested.name
    problem = tested.terms.moved(minimiser.problem, values).replace(seed=seed, observables=())
    ends = float(minimiser.lower[tested.k]), float(minimiser.upper[tested.k])
    if ends != tested.stated and name in problem.priors:
        problem = problem.with_prior(name, problem.priors[name].truncated(*ends))
    lengths = Lengths(chains=4, draws=FIRST_DRAWS, burn_in=500)
    for _ in range(LENGTHENINGS):
        fit, converged = quick_fit(problem, lengths)
        pieces = region_of_draws(tested, fit.draws(name), level)
        shortfall = tested.relative_error(pieces) / precision
        if shortfall < 1 or not converged:
            break
        lengths = dataclasses.replace(lengths, draws=4 * lengths.draws)
    return pieces, converged and shortfall < 1


def judged(
    tested: Tested, pieces: tuple[Piece, ...], curve: Curve, threshold: float
) -> tuple[tuple[Piece, ...], bool]:
    """Marks an end beyond which chi2 excludes nothing. Also says if the prior's range is felt."""
    is_finite = np.isfinite(curve.y)
    rise = curve.y - curve.y.min()
    outermost = np.flatnonzero(is_finite)[[0, -1]].tolist()

    def checked(end: End, upper: bool) -> End:
        beyond = is_finite & (curve.x > end.value if upper else curve.x < end.value)
        if end.cause != "data" or (rise[beyond] > threshold).any():
            return end
        is_cut = tested.cause_at(outermost[upper], curve) == "model"
        return end._replace(cause="model" if is_cut else "prior")

    # A range that starts exactly at the SM value is physics; any other end is a choice.
    is_felt = any(
        rise[k] < FELT_RANGE and not (tested.has_sm_value and curve.x[k] == tested.standard)
        for k in outermost
    )
    return tuple((checked(low, False), checked(high, True)) for low, high in pieces), is_felt

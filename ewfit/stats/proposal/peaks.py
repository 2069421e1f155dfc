"""Finds a density's peaks from scattered starts, and the Gaussian that describes each."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ewfit.arrays import Booleans, Floats, Integers
from ewfit.errors import InputError
from ewfit.stats.density import Density
from ewfit.stats.optimise import Maxima, maximise
from ewfit.stats.proposal.mixture import Mixture

# These miss a basin of a tenth of the prior one time in thirty. Fresh starts check them later.
FIRST_STARTS = 32
# Where there are two peaks, a third is likely.
STARTS_FOR_SEVERAL_PEAKS = 128
# What these limits leave out, the fresh starts find.
MOST_STARTS, MOST_PEAKS = 512, 128
# In floats. It bounds the search for starts where the density is zero over most of the prior.
MOST_PRIOR_DRAWS = 2**20
# A smooth peak takes about ten.
NEWTON_STEPS = 50
# From the peak of one blurred form of a density to that of the next.
SHARPENING_STEPS = 3
# In ln, over three steps. Creeping on along a level ridge would take most of the search's time.
CREEP = 0.01
# How far the log-density may dip below the lower end of a straight path.
VALLEY_DEPTH = 1.0
# Coarse to fine, so that most closed paths are dropped at the first point.
PATH_FRACTIONS = (1 / 2, 1 / 4, 3 / 4, 1 / 8, 3 / 8, 5 / 8, 7 / 8, 1 / 16, 15 / 16)
# A peak on a ridge has a straight path to one of so many nearest higher ones.
NEIGHBOURS = 8
# In standard deviations, and in ln. Climbs that end this close need no Gaussian each.
SAME_POINT = 0.01
# A peak with less than exp(-NEGLIGIBLE) of the largest mass is dropped.
NEGLIGIBLE = 20.0
# In ln, for each parameter: no peak makes up for its height by being over 10^11 times as wide.
WIDTH_ALLOWANCE = 25
# A peak with this share of its range's variance is 4.5 standard deviations from either end.
WELL_INSIDE = 0.15


class Peak(NamedTuple):
    """A local maximum, the Gaussian around it, and the number of climbs that ended there."""

    point: Floats
    value: float
    mean: Floats
    covariance: Floats
    log_mass: float
    arrivals: int = 1


def stratified(points: Floats, count: int, rng: np.random.Generator) -> Floats:
    """A Latin hypercube of `count` points: one in each equal share of every coordinate."""
    ranks = ((np.arange(count) + 0.5) * len(points) / count).astype(int)
    return rng.permuted(np.sort(points, axis=0)[ranks], axis=0)


def scattered_starts(density: Density, rng: np.random.Generator, count: int) -> Floats:
    """Up to `count` points of non-zero density: from the prior, or at all scales round `start`."""
    size = 16 * count
    while True:
        if density.prior is not None:
            points = density.prior.sample(rng, size)
        else:
            start = np.asarray(density.start)
            radii = np.maximum(np.abs(start), 1) * 10 ** rng.uniform(-1, 1.5, (size, 1))
            points = start + radii * rng.standard_normal((size, density.dimension))
            width = density.upper - density.lower
            inside = np.isfinite(width)
            points[:, inside] = density.lower[inside] + width[inside] * rng.random(
                (size, inside.sum())
            )
        points = np.vstack([stratified(points, count, rng), points])
        points = points[density(points) > -np.inf]
        if len(points) >= count or size * density.dimension >= MOST_PRIOR_DRAWS:
            return points[:count]
        size *= 8


def gaussian_at(density: Density, maxima: Maxima, k: int) -> Peak:
    """Laplace's approximation, kept inside the bounds where the curvature does not do so."""
    point, slope = maxima.points[k], maxima.gradients[k]
    width = density.upper - density.lower
    bounded = np.isfinite(width)
    # A range acts as a Gaussian of its variance, and a slope at a bound as an exponential law.
    from_range = 12 / np.where(bounded, width, 1e6 * (1 + np.abs(point))) ** 2
    middle = np.where(bounded, np.where(bounded, density.lower, 0) + width / 2, point)
    unit = 1 / np.sqrt(np.abs(np.diagonal(maxima.curvatures[k])) + from_range + slope**2)
    area = np.outer(unit, unit)
    eigenvalues, vectors = np.linalg.eigh(maxima.curvatures[k] * area)
    own = (vectors * np.abs(eigenvalues)) @ vectors.T + np.diag((slope * unit) ** 2 + 1e-11)
    # A range that is much wider than the peak does not narrow it at all.
    filled = np.diagonal(np.linalg.inv(own + np.diag(from_range * unit**2))) * from_range * unit**2
    from_range *= np.minimum(filled / WELL_INSIDE, 1) ** 2
    precision = own + np.diag(from_range * unit**2)
    covariance = np.linalg.inv(precision) * area
    mean = point + covariance @ (from_range * (middle - point) - slope)
    log_mass = maxima.values[k] + np.log(unit).sum() - np.linalg.slogdet(precision)[1] / 2
    return Peak(point, maxima.values[k], mean, (covariance + covariance.T) / 2, log_mass)


def distances_from(peak: Peak, points: Floats) -> Floats:
    """Squared, in the peak's standard deviations."""
    widths = np.sqrt(np.diagonal(peak.covariance))
    offsets = (points - peak.point) / widths
    precision = np.linalg.inv(peak.covariance / np.outer(widths, widths))
    return np.vecdot(offsets @ precision, offsets)


def is_same_peak(first: Peak, second: Peak) -> bool:
    """Whether each Gaussian's centre lies well inside the other."""
    offset = first.mean - second.mean
    return all(offset @ np.linalg.solve(peak.covariance, offset) < 1 for peak in (first, second))


def merged(peaks: list[Peak]) -> list[Peak]:
    """The distinct peaks that matter, highest first."""
    least_mass = max(peak.log_mass for peak in peaks) - NEGLIGIBLE
    highest = max(peak.value for peak in peaks)
    distinct: list[Peak] = []
    for peak in sorted(peaks, key=lambda peak: -peak.value):
        # A very sharp peak may stand on a broad base, so height alone also keeps one.
        if peak.log_mass < least_mass and peak.value < highest - NEGLIGIBLE / 2:
            continue
        for k, other in enumerate(distinct):
            if is_same_peak(peak, other):
                distinct[k] = other._replace(arrivals=other.arrivals + peak.arrivals)
                break
        else:
            distinct.append(peak)
    return distinct[:MOST_PEAKS]


def climb(density: Density, starts: Floats, steps: int = NEWTON_STEPS) -> Maxima:
    """The search takes derivatives nowhere else."""
    if density.softer:
        # The curvature at a sharp edge would say nothing of the peak's width.
        widest = maxima = climb(density.softer[0], starts, steps)
        for each in (*density.softer[1:], replace(density, softer=())):
            maxima = climb(each, maxima.points, SHARPENING_STEPS)
        return widest._replace(points=maxima.points, values=maxima.values)
    bounds = density.lower, density.upper
    return maximise(lambda points, _: density(points), starts, *bounds, steps, CREEP)


def are_joined(density: Density, points: Floats, i: Integers, j: Integers) -> Booleans:
    """For each pair of the points, whether the straight path between them crosses no valley."""
    values, is_open = density(points), np.ones(len(i), bool)
    lowest = np.minimum(values[i], values[j]) - VALLEY_DEPTH
    for fraction in PATH_FRACTIONS:
        start, end = points[i[is_open]], points[j[is_open]]
        is_open[is_open] = density(start + fraction * (end - start)) > lowest[is_open]
    return is_open


def arrivals_by_hill(density: Density, peaks: list[Peak]) -> list[int]:
    """The climbs that ended on each separate hill, for peaks given highest first.

    On a level ridge every climb ends at a new peak, but all are on one hill.
    """
    if len(peaks) == 1:
        return [peaks[0].arrivals]
    points, pairs = np.array([peak.point for peak in peaks]), []
    for k, peak in enumerate(peaks):
        nearest = np.argsort(distances_from(peak, points[:k]))[:NEIGHBOURS]
        pairs += [(k, higher) for higher in nearest]
    links, hills = np.array(pairs), np.arange(len(peaks))
    for k, higher in links[are_joined(density, points, *links.T)]:
        hills[hills == hills[k]] = hills[higher]
    return [int(n) for n in np.bincount(hills, [peak.arrivals for peak in peaks]) if n]


def lowest_that_matters(highest: float, dimension: int) -> float:
    """Beside a peak of this height, one below the result is negligible at any width."""
    return highest - NEGLIGIBLE - WIDTH_ALLOWANCE * dimension


def climb_from(density: Density, starts: Floats) -> list[Peak]:
    """The peaks above the starts, leaving out those that are too low to matter at any width."""
    maxima = climb(density, starts)
    lowest = lowest_that_matters(maxima.values.max(), density.dimension)
    peaks, is_left = [], maxima.values > lowest
    for k in sorted(np.flatnonzero(is_left).tolist(), key=lambda k: -maxima.values[k]):
        if is_left[k]:
            peak = gaussian_at(density, maxima, k)
            is_same = is_left & (distances_from(peak, maxima.points) < SAME_POINT**2)
            is_same &= maxima.values > peak.value - SAME_POINT
            peaks.append(peak._replace(arrivals=int(is_same.sum())))
            is_left &= ~is_same
    return peaks


def find_peaks(density: Density, rng: np.random.Generator, hints: Floats | None) -> list[Peak]:
    """Climb from ever more starts, for as long as some hill has been reached only once.

    Such hills measure the chance that another start finds a new one (Good, Biometrika 40 (1953)
    237).
    """
    known = [np.atleast_2d(points) for points in (density.start, hints) if points is not None]
    starts = np.vstack([*known, scattered_starts(density, rng, FIRST_STARTS)])
    starts = starts[density(starts) > -np.inf]
    if not len(starts):
        raise InputError(
            "the posterior is zero at every point tried; move the priors (or the starting point) "
            "to a region that the model and the data allow"
        )
    peaks, tried = merged(climb_from(density, starts)), FIRST_STARTS
    while tried < MOST_STARTS and len(peaks) < MOST_PEAKS:
        arrivals = arrivals_by_hill(density, peaks)
        if (len(arrivals) == 1 or tried >= STARTS_FOR_SEVERAL_PEAKS) and min(arrivals) > 1:
            break
        if len(starts := scattered_starts(density, rng, tried)):
            peaks = merged(peaks + climb_from(density, starts))
        tried *= 2
    return peaks


def mixture_of(peaks: list[Peak]) -> Mixture:
    """One component for each peak, none so light that it is never tried."""
    log_masses = np.array([peak.log_mass for peak in peaks])
    return Mixture.from_covariances(
        np.exp(log_masses - log_masses.max()) + 0.02 / len(peaks),
        np.array([peak.mean for peak in peaks]),
        np.array([peak.covariance for peak in peaks]),
    )

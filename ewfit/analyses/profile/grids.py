"""Profile likelihoods: Delta chi2 in one or two quantities, minimised over all the parameters."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ewfit.analyses.posteriors.derived import holding
from ewfit.analyses.posteriors.marginals import marginal_of
from ewfit.analyses.profile.profiler import Minima, Profiler
from ewfit.analyses.profile.result import THRESHOLDS, Curve, Profile, Profile2D, Surface
from ewfit.analyses.refit import FOR_SHAPES, dropped_with, refit
from ewfit.arrays import Floats
from ewfit.errors import warn
from ewfit.fit.posterior import Posterior
from ewfit.fit.result import Result, ResultOrFile, opened
from ewfit.inputs.input_priors import priors_as_measurements
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS
from ewfit.stats.summaries.intervals import Interval

POINTS = 101
# A scan reaches at least this Delta chi2 at each end, unless a bound comes first.
REACH = 10.0
MOST_WIDENINGS = 8
# While most of a grid lies beyond that reach, as between modes, its points are moved inside.
MOST_FOCUSINGS, SHARE_OUTSIDE = 4, 0.1
# The step of the grid in which an interval ends is scanned again at this many points.
REFINEMENT = 33
MOST_MODES = 6
STARTING_DRAWS = 2000


class Setting(NamedTuple):
    """A fit, compiled again."""

    result: Result
    posterior: Posterior
    left_out: tuple[str, ...]

    def profilers(self, names: Sequence[str]) -> list[Profiler]:
        """With the theory errors and, if there are any, without."""
        parameters = self.posterior.names
        draws = self.result.points(parameters, STARTING_DRAWS)
        peaks = self.result.summary.modes[:MOST_MODES]
        modes = np.array([[peak.point[name] for name in parameters] for peak in peaks])
        theory = [name for name in parameters if name in THEORY_PARAMETERS and name not in names]
        held = [(), theory] if theory else [()]
        return [Profiler(self.posterior, names, draws, modes, at_zero) for at_zero in held]


def prepare(result: Result, names: Sequence[str], without: Sequence[str]) -> Setting:
    result = holding(result, names)
    result.warn_if_not_converged()
    named = priors_as_measurements(result.problem).data.names_found(without) if without else []
    left_out = dropped_with(result.problem, named)
    if left_out:
        result = refit(result, left_out, names, FOR_SHAPES).result
    return Setting(result, Posterior(result.problem), left_out)


def scan_range(profiler: Profiler, draws: Floats, bounds: Interval) -> Floats:
    """Ends that hold the draws and the minima, moved outwards until Delta chi2 is large there."""
    known = np.append(draws, profiler.values(profiler.modes.points))
    ends = np.array([known.min(), known.max()])
    for _ in range(MOST_WIDENINGS):
        is_low = profiler.scan(ends[:, None]).chi2 < profiler.modes.chi2.min() + REACH
        wider = np.clip(ends + is_low * np.array([-0.25, 0.25]) * np.ptp(ends), *bounds)
        if np.array_equal(wider, ends):
            break
        ends = wider
    return ends


def scan_grid(profiler: Profiler, ends: Floats) -> Floats:
    """Evenly spaced, unless that would leave the minima with few points."""
    grid, modes = np.linspace(ends[0], ends[1], POINTS), profiler.modes
    for _ in range(MOST_FOCUSINGS):
        values = np.append(grid, profiler.values(modes.points))
        chi2, order = np.append(profiler.scan(grid[:, None]).chi2, modes.chi2), values.argsort()
        is_low = chi2[order] < chi2.min() + REACH
        matters, lengths = is_low[1:] | is_low[:-1], np.diff(values[order])
        if matters.mean() > 0.4:
            break
        inside, outside = lengths * matters, lengths * ~matters
        shares = np.cumsum([0, *(inside / inside.sum() + SHARE_OUTSIDE * outside / outside.sum())])
        grid = np.interp(np.linspace(0, shares[-1], POINTS), shares, values[order])
    return grid


def with_modes(profiler: Profiler, scan: Minima) -> Minima:
    """The scan followed by the unconstrained minima, one of which may be lower than all of it."""
    start = scan.points[[scan.chi2.argmin()]]
    polished = profiler.minimise([], np.empty((1, 0)), start)
    return Minima._make(map(np.concatenate, zip(scan, profiler.modes, polished, strict=True)))


def has_converged(minima: Minima) -> bool:
    """Wherever it matters for an interval or a contour."""
    return bool(minima.converged[minima.chi2 < minima.chi2.min() + REACH].all())


def intervals(
    profiler: Profiler, values: Floats, chi2: Floats, threshold: float
) -> tuple[tuple[Interval, ...], tuple[float, ...]]:
    """Where chi2 is within `threshold` of its minimum, and the ends that are not crossings."""
    lowest = chi2.min()
    inside = np.concatenate([[False], chi2 - lowest <= threshold, [False]])
    ends, open_ends = [], []
    for k in np.flatnonzero(inside[1:] != inside[:-1]):
        inner, outer = (k, k - 1) if inside[k + 1] else (k - 1, k)
        if not 0 <= outer < len(values):
            ends.append(float(values[inner]))
            open_ends.append(ends[-1])
            continue
        fine = np.linspace(values[inner], values[outer], REFINEMENT)
        between = profiler.scan(fine[1:-1, None]).chi2
        excess = np.concatenate([[chi2[inner]], between, [chi2[outer]]]) - lowest
        last = int(np.argmax(excess > threshold)) - 1
        # Between a finite and an infinite value, this gives the last point within reach.
        ends.append(float(np.interp(threshold, excess[last : last + 2], fine[last : last + 2])))
        if np.isinf(excess[last + 1]):
            open_ends.append(ends[-1])
    return tuple(zip(ends[::2], ends[1::2], strict=True)), tuple(open_ends)


def curve(profiler: Profiler, grid: Floats) -> tuple[Curve, bool]:
    """The profile over a grid, and whether its minimisations converged."""
    minima = with_modes(profiler, profiler.scan(grid[:, None]))
    values = np.append(grid, profiler.values(minima.points[len(grid) :]))
    chi2_min, order = float(minima.chi2.min()), values.argsort()
    (interval68, _), (interval95, open_ends) = (
        intervals(profiler, values[order], minima.chi2[order], level) for level in THRESHOLDS[1]
    )
    best, delta_chi2 = float(values[minima.chi2.argmin()]), minima.chi2[: len(grid)] - chi2_min
    found = Curve(chi2_min, best, delta_chi2, interval68, interval95, open_ends)
    if profiler.touches_wall(minima.points[minima.chi2 < chi2_min + REACH]):
        warn(
            f"the profile of {profiler.names[0]} runs along the edge of what the model allows, "
            "where Delta chi2 may come out too high; compare it with the posterior"
        )
    # A value out of reach between two within it is far likelier a failed search than a true gap.
    has_gap = bool((np.diff(np.flatnonzero(np.isfinite(delta_chi2))) > 1).any())
    return found, has_converged(minima) and not has_gap


def profile_in(setting: Setting, name: str) -> Profile:
    result = setting.result
    draws, bounds = result.draws(name), result.bounds(name)
    profilers = setting.profilers([name])
    grid = scan_grid(profilers[0], scan_range(profilers[0], draws, bounds))
    curves, converged = zip(*(curve(profiler, grid) for profiler in profilers), strict=True)
    return Profile(
        **vars(curves[0]),
        name=result.problem.name,
        title=result.problem.title,
        quantity=result.quantity(name),
        values=grid,
        without_theory=curves[1] if len(curves) > 1 else None,
        bayesian=marginal_of(result, name),
        left_out=setting.left_out,
        converged=all(converged) and result.summary.converged,
    )


def profile(
    result: ResultOrFile,
    name: str,
    *,
    without: Sequence[str] = (),
) -> Profile:
    """The profile of a parameter or observable, optionally `without` some measurements.

    chi2 counts the measurements and the Gaussian priors. Other priors only bound the parameters.
    """
    result = opened(result)
    return profile_in(prepare(result, [name], without), name)


def profile_2d(
    result: ResultOrFile,
    x: str,
    y: str,
    *,
    without: Sequence[str] = (),
    progress: Callable[[float], None] | None = None,
) -> Profile2D:
    """The profile of two quantities together, and of each alone."""
    result = opened(result)
    setting = prepare(result, [x, y], without)
    first, second = profile_in(setting, x), profile_in(setting, y)
    xs, ys = first.values[::2], second.values[::2]
    targets = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    surfaces: list[Surface] = []
    converged = first.converged and second.converged
    profilers = setting.profilers([x, y])
    for profiler in profilers:
        if progress:
            progress((len(surfaces) + 1) / (len(profilers) + 1))
        minima = with_modes(profiler, profiler.scan(targets))
        chi2_min = float(minima.chi2.min())
        best_x, best_y = profiler.values(minima.points[[minima.chi2.argmin()]])[0].tolist()
        delta_chi2 = minima.chi2[: len(targets)].reshape(len(ys), len(xs)) - chi2_min
        surfaces.append(Surface(chi2_min, (best_x, best_y), delta_chi2))
        converged &= has_converged(minima)
    return Profile2D(
        **vars(surfaces[0]),
        name=first.name,
        title=first.title,
        x=xs,
        y=ys,
        levels=THRESHOLDS[2],
        without_theory=surfaces[1] if len(surfaces) > 1 else None,
        profiles=(first, second),
        converged=converged,
    )

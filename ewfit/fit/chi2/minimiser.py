"""The lowest chi2 with some parameters held, for many points or many sets of data at once."""

import copy
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Booleans, Floats, Integers
from ewfit.errors import InputError
from ewfit.fit.chi2.surface import SearchEnds, Surface, standard_parameters
from ewfit.fit.chi2.walls import along_walls
from ewfit.fit.chi2.windows import Windows
from ewfit.inputs.problem import Problem
from ewfit.prediction.plugin_stages import POINTS_PER_COMPARISON
from ewfit.stats.family.least_squares import AT_WALL, CONVERGED, SEARCHING
from ewfit.stats.family.members import spread_out
from ewfit.stats.optimise import maximise

PRIOR_DRAWS = 2048
# Candidates for a start, of which a row's searches take the first and the lowest that it allows.
CANDIDATES, LOWEST_CANDIDATES = 64, 2
STARTS_PER_CURVED, MOST_STARTS = 4, 24
# Shares of a prior's width, among which a parameter's scale is looked for.
SCALE_LADDER = 10.0 ** np.arange(-10, -0.9, 0.5)
# A search that was stopped this far above a row's minimum is not carried on.
HOPELESS = 100.0
NEAR_MEASUREMENT = 4.0  # in units of a parameter's scale
LARGEST_BATCH = 2**21  # floats


class Lowest(NamedTuple):
    """For each row. chi2 is infinite where the model allows no point with the held values."""

    chi2: Floats
    points: Floats
    converged: Booleans


class Minimiser(Surface):
    """Minimises within the priors' ranges, from starts that are spread over the priors."""

    def __init__(self, problem: Problem, also: Sequence[str] = ()) -> None:
        super().__init__(problem, also)
        self.windows = Windows(self) if any(each.is_window for each in problem.data) else None
        count = len(self.prior.names)
        self.draws = np.tile(self.default, (PRIOR_DRAWS, 1))
        # The starts are a property of the problem, not of a run.
        self.draws[:, :count] = self.prior.sample(np.random.default_rng(0), PRIOR_DRAWS)
        self.draws = self.draws.clip(self.lower, self.upper)
        self.check_plugins(self.draws[:16], every=1)
        self.start = self.default.copy()
        """Where the searches begin in the parameters that are not curved."""
        self.starts_per_curved = STARTS_PER_CURVED
        self.candidates: dict[bytes, Floats] = {}
        self.slopes: Floats | None = None
        self.responses: dict[bytes, Floats] = {}
        allowed = self.draws[np.isfinite(self.chi2(self.draws))]
        spread = (
            np.where(self.is_curved, allowed[0], self.default) if len(allowed) else self.default
        )
        self.scales = self.scales_at(spread)
        self.best = Lowest._make(each[0] for each in self.minimise({}))
        """The best fit, with the parameters that are not sampled at their fixed values."""
        if np.isfinite(self.best.chi2):
            self.start, self.scales = self.best.points, self.scales_at(self.best.points)
            steps = 1e-3 * self.scales * np.where(self.start + self.scales < self.upper, 1, -1)
            rises = self.residuals(self.start + np.diag(steps)) - self.residuals(self.start)
            self.slopes = np.nan_to_num(rises / steps[:, None])

    def scales_at(self, point: Floats) -> Floats:
        # A mass that decouples may stand at infinity, where any finite step does nothing.
        draws, size = (np.where(np.isinf(x), 0, x) for x in (self.draws, np.abs(point)))
        low, high = np.quantile(draws, [0.16, 0.84], axis=0)
        widths = np.where(high > low, high - low, 1 + size)
        sizes = np.outer(SCALE_LADDER, widths * np.where(point < (low + high) / 2, 1, -1))
        probes = point + sizes[:, :, None] * np.eye(len(point))
        moves = np.linalg.norm(self.in_errors(probes) - self.in_errors(point), axis=-1)
        return np.where(moves > 1, np.abs(sizes), SCALE_LADDER[-1] * widths).min(axis=0)

    def in_errors(self, points: Floats) -> Floats:
        """The residuals, but for a window the prediction over its half-width."""
        found = self.residuals(points)
        if self.windows:
            which = self.windows.indices
            found[..., which] = self.expected(points)[..., which] / self.windows.half_widths
        return found

    def descend(self, inputs: Floats, free: Integers, with_curvatures: bool = False) -> SearchEnds:
        if self.windows and not with_curvatures:
            return self.windows.descend(self, inputs, free)
        return super().descend(inputs, free, with_curvatures)

    def within(self, k: int, low: float, high: float) -> "Minimiser":
        """The same, with the searches in parameter k kept to this part of its range."""
        other = copy.copy(self)
        other.lower, other.upper = self.lower.copy(), self.upper.copy()
        low, high = other.lower[k], other.upper[k] = (
            max(low, self.lower[k]),
            min(high, self.upper[k]),
        )
        if low < high:
            other.draws, other.candidates = self.draws.copy(), {}
            shares = self.prior.marginal(self.names[k]).cdf([low, high])
            ranks = (self.draws[:, k].argsort().argsort() + 0.5) / PRIOR_DRAWS
            drawn = self.prior.marginal(self.names[k]).ppf(shares[0] + ranks * np.ptp(shares))
            other.draws[:, k], other.start = drawn.clip(low, high), self.start.copy()
            other.start[k] = np.clip(self.start[k], low, high)
            if other.start[k] != self.start[k]:
                other.best = Lowest._make(each[0] for each in other.minimise({}))
        return other

    def free_beside(self, held: Sequence[str]) -> Integers:
        return np.flatnonzero([name not in held for name in self.prior.names])

    def minimise(
        self,
        held: Mapping[str, ArrayLike],
        values: Floats | None = None,
        hints: Floats | None = None,
        progress: Callable[[float], None] | None = None,
        ceiling: float = np.inf,
    ) -> Lowest:
        """For each row of the `held` parameters, the `values` of the terms, and the `hints`.

        These broadcast as (row,), (row, term) and (row, parameter). A hint is one more start.
        A search that stops short with chi2 above the `ceiling` is left so, as not converged.
        """
        columns = [self.names.index(name) for name in held]
        given = [np.atleast_1d(each) for each in held.values()]
        tables = [np.atleast_2d(each)[:, 0] for each in (values, hints) if each is not None]
        (count,) = np.broadcast_shapes((1,), *(each.shape for each in [*given, *tables]))
        size, free = len(self.names), self.free_beside(list(held))
        hints = None if hints is None else np.broadcast_to(hints, (count, size))
        inputs = np.empty((count, size + (0 if values is None else len(self.terms))))
        inputs[:, :size] = self.start
        if values is not None:
            inputs[:, size:] = values
        for column, each in zip(columns, given, strict=True):
            inputs[:, column] = each

        found = Lowest(np.full(count, np.inf), inputs[:, :size].copy(), np.ones(count, bool))
        inside = np.flatnonzero(self.is_inside(inputs))
        each_row = CANDIDATES if self.is_curved[free].any() else 4
        batch = max(1, LARGEST_BATCH // (each_row * max(1, inputs.shape[1])))
        for first in range(0, len(inside), batch):
            rows = inside[first : first + batch]
            part = self.lowest(inputs[rows], free, None if hints is None else hints[rows], ceiling)
            found.chi2[rows], found.points[rows], found.converged[rows] = part
            if progress:
                progress(min(1, (first + batch) / len(inside)))
        self.check_plugins(found.points[inside], POINTS_PER_COMPARISON)
        return found

    def lowest(
        self, inputs: Floats, free: Integers, hints: Floats | None, ceiling: float
    ) -> Lowest:
        size = len(self.names)
        if not len(free):
            return Lowest(self.chi2(inputs), inputs[:, :size], np.ones(len(inputs), bool))
        starts = self.starts(inputs, free, hints)
        found = self.settled(starts, free, ceiling)
        if len(barred := np.flatnonzero(np.isinf(found.chi2))):
            again = self.settled(self.any_allowed(inputs[barred], free), free, ceiling)
            for kept, new in zip(found, again, strict=True):
                kept[barred] = new
        return found

    def starts(self, inputs: Floats, free: Integers, hints: Floats | None) -> Floats:
        """As (row, start, column)."""
        curved = free[self.is_curved[free]]
        starts = inputs[:, None]
        if len(curved):
            trials = np.repeat(starts, CANDIDATES, axis=1)
            trials[:, :, curved] = self.spread_over(curved)
            chi2 = self.chi2(trials)
            lowest = chi2.argsort(axis=1)[:, :LOWEST_CANDIDATES]
            rank = np.where(np.isinf(chi2), CANDIDATES, np.arange(CANDIDATES))
            np.put_along_axis(rank, lowest, -1, axis=1)
            count = LOWEST_CANDIDATES + min(self.starts_per_curved * len(curved), MOST_STARTS)
            starts = np.take_along_axis(trials, rank.argsort(axis=1)[:, :count, None], axis=1)
        elif self.slopes is not None and not self.windows:
            starts = self.first_guess(inputs, free)[:, None]
        if hints is not None and len(curved):
            starts = np.concatenate([starts, inputs[:, None]], axis=1)
            starts[:, -1, free] = hints[:, free].clip(self.lower[free], self.upper[free])
        return starts

    def first_guess(self, inputs: Floats, free: Integers) -> Floats:
        """One step with the slopes at the best fit, which saves an iteration."""
        assert self.slopes is not None
        if (key := free.tobytes()) not in self.responses:
            scaled = self.slopes[free] * self.scales[free, None]
            self.responses[key] = np.linalg.pinv(scaled, rtol=1e-5) * self.scales[free]
        guess = inputs.copy()
        guess[:, free] -= np.nan_to_num(self.residuals(inputs)) @ self.responses[key]
        guess[:, free] = guess[:, free].clip(self.lower[free], self.upper[free])
        return guess

    def spread_over(self, curved: Integers) -> Floats:
        """Values of the curved parameters: the start's, and then draws that lie far apart."""
        if (key := curved.tobytes()) not in self.candidates:
            draws = self.draws[:, curved]
            self.candidates[key] = draws[spread_out(draws, CANDIDATES - 1)]
        return np.vstack([self.start[curved], self.candidates[key]])

    def any_allowed(self, inputs: Floats, free: Integers) -> Floats:
        """A start for rows whose usual ones are ruled out: the lowest of many prior draws."""
        count = PRIOR_DRAWS if self.is_curved[free].any() else CANDIDATES // 2
        starts, batch = inputs.copy(), max(1, LARGEST_BATCH // (count * inputs.shape[1]))
        draws = np.vstack([self.start, self.draws[: count - 1]])
        # Measured inputs are drawn near their measurements, and not from their wide priors.
        is_pinned = np.isin(self.names, [*standard_parameters(self.problem)]) & ~self.is_curved
        offsets = NEAR_MEASUREMENT * np.random.default_rng(0).uniform(-1, 1, draws.shape)
        offsets[::2] = 0.0
        near = np.clip(self.start + offsets * self.scales, self.lower, self.upper)
        draws = np.where(is_pinned, near, draws)
        for first in range(0, len(inputs), batch):
            trials = np.repeat(inputs[first : first + batch, None], count, axis=1)
            trials[:, :, free] = draws[:, free]
            best = self.chi2(trials).argmin(axis=1)
            starts[first : first + batch] = trials[np.arange(len(best)), best]
        return starts[:, None]

    def settled(self, starts: Floats, free: Integers, ceiling: float) -> Lowest:
        """The lowest of each row's searches, after those that stopped short are carried on."""
        count, each, columns = starts.shape
        ends, chi2, outcomes, _ = self.descend(starts.reshape(-1, columns), free)
        by_row, firsts = chi2.reshape(count, each), each * np.arange(count)
        for outcome, carry_on in ((SEARCHING, self.by_newton), (AT_WALL, self.by_walls)):
            if (is_short := outcomes == outcome).any():
                short = np.where(is_short, chi2, np.inf).reshape(count, each)
                has_hope = short.min(axis=1) < np.minimum(by_row.min(axis=1) + HOPELESS, ceiling)
                which = (firsts + short.argmin(axis=1))[has_hope]
                ends[which], chi2[which], is_done = carry_on(ends[which], free)
                outcomes[which[is_done]] = CONVERGED
        is_done = (outcomes == CONVERGED) | np.isinf(chi2)
        best = firsts + (chi2 - 1e-5 * is_done).reshape(count, each).argmin(axis=1)
        return Lowest(chi2[best], ends[best, : len(self.names)], is_done[best])

    def by_walls(self, inputs: Floats, free: Integers) -> tuple[Floats, Floats, Booleans]:
        return along_walls(self, inputs, free) if len(inputs) else self.by_newton(inputs, free)

    def by_newton(self, inputs: Floats, free: Integers) -> tuple[Floats, Floats, Booleans]:
        """With the whole Hessian, which a curved valley far from the data needs."""

        def height(varied: Floats, which: Integers) -> Floats:
            moved = inputs[which]
            moved[:, free] = varied
            return -self.chi2(moved) / 2

        found = maximise(height, inputs[:, free], self.lower[free], self.upper[free])
        inputs[:, free] = found.points
        return inputs, -2 * found.values, found.converged

    @property
    def best_fit(self) -> Lowest:
        """`best`, for a caller that cannot do without one."""
        if not np.isfinite(self.best.chi2):
            raise InputError(
                f"the model rules out all of {PRIOR_DRAWS} points drawn from the priors; "
                "move the priors, or the fixed values, into the region that it allows"
            )
        return self.best

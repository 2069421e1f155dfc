"""The parameter that a limit is set on: its range, its curves of chi2, and where the SM lies."""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ewfit.analyses.likelihood.status import Judge
from ewfit.analyses.limit.result import Cause, End, Piece
from ewfit.arrays import Booleans, Floats, Integers
from ewfit.fit.chi2.integral import spanning_nodes
from ewfit.fit.chi2.minimiser import Lowest, Minimiser
from ewfit.fit.chi2.standard_model import standard_fit
from ewfit.fit.chi2.surface import standard_parameters
from ewfit.inputs.problem import Problem
from ewfit.stats.family.curves import LADDER, Curve, crossings, first_nodes, trace

TOLERANCE = 0.03  # in chi2; the ends of intervals are then found exactly
# Minima that differ by less than this are equally good, as mirror solutions are.
TIE = 1e-4
# So far above the minimum, a search need not follow an edge of what the model allows.
IRRELEVANT = 300.0

Threshold = Callable[[Floats], Floats]
"""At each value, the root of the largest t that does not exclude it."""


class Profiles(NamedTuple):
    """chi2 along the parameter for sets of data, as (set, term), and each one's `best_fits`."""

    values: Floats
    curves: list[Curve]
    lowest: Floats
    best: Floats


class Tested:
    """`problem` has the other parameter of an exclusion curve fixed."""

    def __init__(self, problem: Problem, name: str) -> None:
        self.name, self.parameter = name, problem.model.parameters[name]
        self.minimiser = minimiser = Minimiser(problem)
        self.k = k = minimiser.names.index(name)
        self.stated = float(minimiser.prior.lower[k]), float(minimiser.prior.upper[k])
        self.judge = Judge(minimiser)
        valid = self.judge.scenario.low[k], self.judge.scenario.high[k]
        if valid[0] > minimiser.lower[k] or valid[1] < minimiser.upper[k]:
            self.minimiser = minimiser.within(k, *valid)
        self.terms = minimiser.terms
        self.is_input = name in standard_parameters(problem)
        self.has_sm_value = self.parameter.has_sm_value and not self.is_input
        self.converged = True
        """Whether every search on the real data that mattered has reached its minimum."""

    @functools.cached_property
    def nodes(self) -> Floats:
        minimiser = self.minimiser
        nodes = spanning_nodes(minimiser, self.name)
        near = self.parameter.default + minimiser.scales[self.k] * LADDER * self.has_sm_value
        return np.unique(np.append(nodes, near.clip(nodes.min(), nodes.max())))

    def at(self, x: Floats, values: Floats, ceiling: float = math.inf) -> Lowest:
        return self.minimiser.minimise({self.name: x}, values, ceiling=ceiling)

    @functools.cached_property
    def halves(self) -> list[Minimiser]:
        """For the range below the SM value and above it, if each may hold a minimum."""
        minimiser, k, middle = self.minimiser, self.k, self.parameter.default
        is_split = minimiser.is_curved[k] and minimiser.lower[k] < middle < minimiser.upper[k]
        ranges = [(-math.inf, middle), (middle, math.inf)] * bool(is_split and self.has_sm_value)
        halves = [minimiser.within(k, low, high) for low, high in ranges]
        for half in halves:
            half.starts_per_curved //= 2
        return halves

    def best_fits(self, values: Floats, hints: Floats | None = None) -> tuple[Lowest, Floats]:
        """The minima, and the parameter there, as (set, 2).

        Of equally good ones the nearer to the SM counts. The two of an even coupling both do.
        """
        if not self.halves:
            found = self.minimiser.minimise({}, values, hints)
            return found, found.points[:, [self.k] * 2]
        below, above = (half.minimise({}, values, hints) for half in self.halves)
        chi2 = np.column_stack([below.chi2, above.chi2])
        places = np.column_stack([below.points[:, self.k], above.points[:, self.k]])
        is_best = chi2 <= chi2.min(axis=1, keepdims=True) + TIE
        away = np.where(is_best, np.abs(places - self.parameter.default), np.inf)
        counts = away <= 1.05 * away.min(axis=1, keepdims=True)
        for kept, other in zip(above, below, strict=True):
            kept[~counts[:, 1]] = other[~counts[:, 1]]
        return above, np.where(counts, places, places[:, ::-1])

    def is_beyond(self, places: Floats, x: Floats | float) -> Booleans:
        """Whether a best fit lies beyond x, seen from the SM."""
        low, high = places.T
        return (np.minimum(low, self.standard) <= x) & (x <= np.maximum(high, self.standard))

    def profiles(self, values: Floats) -> Profiles:
        best, places = self.best_fits(values)

        def chi2(sets: Integers, x: Floats) -> Floats:
            held, ceiling = {self.name: x}, best.chi2.max() + IRRELEVANT
            found = self.minimiser.minimise(held, values[sets], best.points[sets], None, ceiling)
            matters = ~found.converged & (found.chi2 < best.chi2[sets] + 50)
            self.converged &= len(values) > 1 or not matters.any()
            return found.chi2

        scale = self.minimiser.scales[self.k]
        curves = trace(chi2, first_nodes(best.points[:, self.k], scale, self.nodes), TOLERANCE)
        lowest = np.minimum(best.chi2, [curve.y.min() for curve in curves])
        # Where the traced curve dips below the minimiser's result, its lowest node is the best fit.
        for index in np.flatnonzero(lowest < best.chi2 - 10 * TIE):
            places[index] = curves[index].x[curves[index].y.argmin()]
        return Profiles(values, curves, lowest, places)

    @functools.cached_property
    def observed(self) -> Profiles:
        return self.profiles(self.terms.values[None])

    @functools.cached_property
    def standard_values(self) -> Floats:
        """Data that lie on the Standard Model, with its inputs at their best fit."""
        return standard_fit(self.minimiser).expected

    @functools.cached_property
    def on_standard(self) -> Profiles:
        return self.profiles(self.standard_values[None])

    @functools.cached_property
    def asimov(self) -> Curve:
        """The root of t for data on the Standard Model: how far off each value is from them."""
        (curve,), (lowest,) = self.on_standard.curves, self.on_standard.lowest
        return Curve(curve.x, np.sqrt(curve.y - lowest))

    @functools.cached_property
    def nearest_to_standard(self) -> Floats:
        """The expectations at the best fit to those data, which a fixed parameter may spoil."""
        return self.direction(self.on_standard.best[0, 1], self.standard_values, np.zeros(1))

    @functools.cached_property
    def standard(self) -> float:
        """Its SM value or, as for a mass that decouples, where it comes nearest to the SM."""
        if self.has_sm_value:
            return self.parameter.default
        x, distance = self.asimov
        is_nearest = distance <= distance.min() + math.sqrt(TIE)
        return float(x[-1] if is_nearest[-1] else x[0] if is_nearest[0] else x[distance.argmin()])

    @property
    def bounded_side(self) -> int:
        """+1 if the range lies above the SM, -1 if below, and 0 if on both sides."""
        if self.is_input:
            return 0
        return int(self.standard <= self.nodes[0]) - int(self.standard >= self.nodes[-1])

    def direction(self, x: float, values: Floats, origin: Floats) -> Floats:
        """From the expectations `origin` to those at x, with the rest fitted to `values`."""
        return self.minimiser.expected(self.at(np.array([x]), values).points[0]) - origin

    @functools.cached_property
    def signal(self) -> Floats:
        """How the expectations move between the SM and a typical limit."""
        x, distance = self.asimov
        is_finite = np.isfinite(distance)
        miss = np.abs(distance[is_finite] - 2)
        # Of mirror solutions, the one on the SM's own branch.
        near = x[is_finite][miss < miss.min() + 0.3]
        typical = near[np.abs(near - self.standard).argmin()]
        return self.direction(typical, self.standard_values, self.nearest_to_standard)

    def cause_at(self, index: int, curve: Curve) -> Cause:
        """Why a curve that ends at this node does."""
        is_outermost = index in (0, len(curve.x) - 1)
        cut = (self.minimiser.lower[self.k], self.minimiser.upper[self.k])[bool(index)]
        return "range" if is_outermost and cut == self.stated[bool(index)] else "model"

    def is_at_edge(self, point: Floats) -> bool:
        """Whether chi2 has risen here only as the inputs were pulled to keep the point allowed."""
        minimiser = self.minimiser
        standard = standard_parameters(minimiser.problem)
        own = [k for k, name in enumerate(minimiser.names) if name not in standard or k == self.k]
        beside = np.tile(point, (2, 1))
        beside[:, self.k] += np.array([-1e-3, 1e-3]) * minimiser.scales[self.k]
        if np.isfinite(minimiser.chi2(beside.clip(minimiser.lower, minimiser.upper))).all():
            return False
        # An edge among the scenario's own parameters leaves those free to follow it.
        at_rest = minimiser.start.copy()
        at_rest[own] = point[own]
        return bool(np.isinf(minimiser.chi2(at_rest)))

    def roots(
        self, profiles: Profiles, sets: Integers, x: Floats, chi2: Floats, cls: bool
    ) -> Floats:
        """The root of t. For `cls` it is zero where a best fit lies beyond x, seen from the SM."""
        roots = np.sqrt(np.maximum(chi2 - profiles.lowest[sets], 0))
        if cls:
            roots[self.is_beyond(profiles.best[sets], x) & np.isfinite(chi2)] = 0.0
        return roots

    def allowed(
        self, profiles: Profiles, threshold: Threshold, cls: bool = False
    ) -> list[tuple[Piece, ...]]:
        """For each set of data, the intervals in which t does not exceed its threshold."""

        def excess(sets: Integers, x: Floats, chi2: Floats | None = None) -> Floats:
            ceiling = profiles.lowest.max() + IRRELEVANT
            chi2 = self.at(x, profiles.values[sets], ceiling).chi2 if chi2 is None else chi2
            return self.roots(profiles, sets, x, chi2, cls) - threshold(x)

        sizes = [len(curve.x) for curve in profiles.curves]
        sets = np.repeat(np.arange(len(sizes)), sizes)
        x, chi2 = map(np.concatenate, zip(*profiles.curves, strict=True))
        heights = np.split(excess(sets, x, chi2), np.cumsum(sizes)[:-1])
        curves = [Curve(c.x, y) for c, y in zip(profiles.curves, heights, strict=True)]
        return list(map(self.pieces, curves, crossings(excess, curves)))

    def pieces(self, curve: Curve, zeros: dict[int, float]) -> tuple[Piece, ...]:
        """Where the curve is not above zero. `zeros` are its crossings, by the node before each."""
        steps = np.diff((curve.y <= 0).astype(int), prepend=0, append=0)

        def end(node: int, before: int) -> End:
            if before in zeros:
                # The CLs statistic jumps at the SM value, so an end found beside it lies on it.
                is_jump = abs(zeros[before] - self.parameter.default) < 1e-9 * np.ptp(
                    curve.x[before:][:2]
                )
                return End(self.parameter.default if is_jump else zeros[before], "data")
            return End(float(curve.x[node]), self.cause_at(node, curve))

        firsts, lasts = np.flatnonzero(steps > 0).tolist(), (np.flatnonzero(steps < 0) - 1).tolist()
        return tuple((end(a, a - 1), end(b, b)) for a, b in zip(firsts, lasts, strict=True))

    def relative_error(self, pieces: tuple[Piece, ...]) -> float:
        """The largest error, over the end's size or, if it lies near zero, that of its interval."""
        errors = [0.0]
        for low, high in pieces:
            half = (high.value - low.value) / 2 if low.cause == high.cause == "data" else 0.0
            for end in (low, high):
                size = min(abs(end.value), abs(end.value - self.standard) or math.inf)
                errors.append(end.error / max(size, half, 1e-300))
        return max(errors)

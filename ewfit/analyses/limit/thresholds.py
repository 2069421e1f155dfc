"""The value of t that excludes a point, by Feldman-Cousins or CLs, from pseudo-experiments.

That threshold changes slowly along the parameter. So it is computed at a few values, where the
observed t is near it, and between them as a correction to its asymptotic form.
"""

import functools
import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr, ndtri

from ewfit.analyses.limit.result import End, Piece
from ewfit.analyses.limit.tested import Tested
from ewfit.arrays import Floats
from ewfit.fit.chi2.lines import ToyLines

FIRST_LINES, MOST_LINES = 12, 4096
# So few lines may miss what is rare, unless they agree as they do for a linear model.
ENOUGH_LINES, NEGLIGIBLE_SCATTER = 48, 0.1
# The points of a line that are fitted, in standard deviations to either side.
NODES = np.concatenate(
    [np.arange(0, 4.1, 0.4), [4.6, 5.3], np.arange(6.2, 12), np.arange(13, 36, 2)]
)
# How near a computed threshold must be, in standard deviations along the parameter, to an end of an
# interval, and to a dip or a hump of t that comes within CLOSE_CALL of its threshold.
AT_END, AT_TURN, CLOSE_CALL = 0.015, 0.5, 0.8
MOST_ROUNDS = 12
# CLs excludes a value this near to the SM only if the data are over 25 standard deviations off.
INSENSITIVE = 0.12
MOST_UNCONVERGED = 0.01


def bisect(is_below: Callable[[Floats], Floats], high: Floats) -> Floats:
    """The root between zero and `high` of a function that is positive below it."""
    low = np.zeros_like(high)
    for _ in range(22):
        middle = (low + high) / 2
        below = is_below(middle) > 0
        low, high = np.where(below, middle, low), np.where(below, high, middle)
    return (low + high) / 2


def asymptotic_cls(distance: Floats, size: float, is_bounded: bool) -> Floats:
    """The root of the threshold at this distance from the SM: arXiv:1007.1727, eqs. 57 and 65."""
    distance = distance.clip(1e-3, 1e3)

    def excess(root: Floats) -> Floats:
        is_past = is_bounded & (root > distance)
        own = np.where(is_past, (root**2 + distance**2) / (2 * distance), root)
        return log_ndtr(-own) - log_ndtr(distance - own) - math.log(size)

    return bisect(excess, 8 - math.log(size) / distance)


class Knot(NamedTuple):
    """A threshold from pseudo-experiments, over the asymptotic one, and the error of its root."""

    place: float
    ratio: float
    error: float


class ToyThreshold:
    def __init__(self, tested: Tested, level: float, cls: bool, seed: int) -> None:
        self.tested, self.size, self.cls, self.seed = tested, 1 - level, cls, seed
        self.knots: list[Knot] = []
        self.noise = self.draw(FIRST_LINES)
        self.toys = self.unconverged = 0
        self.is_settled = True

    def draw(self, lines: int) -> Floats:
        # The same noise serves every tested value, which keeps a curve smooth.
        return self.tested.terms.draw_noise(np.random.default_rng([self.seed, lines]), lines)

    @functools.cached_property
    def places(self) -> tuple[Floats, Floats]:
        """Values, and the way to each in standard deviations, which is how knots are spaced."""
        (curve,), asimov = self.tested.observed.curves, self.tested.asimov
        x, way = np.union1d(curve.x, asimov.x), np.zeros(1)
        for nodes, roots in ((curve.x, np.sqrt(curve.y - curve.y.min())), asimov):
            steps = np.abs(np.diff(np.minimum(roots, 100), prepend=0))
            way = way + np.interp(x, nodes, steps.cumsum() / 2)
        return x, way

    def place(self, x: Floats | float) -> Floats:
        return np.asarray(np.interp(x, *self.places))

    @functools.cached_property
    def is_bounded(self) -> bool:
        """Whether the model cannot follow data that lie on the other side of the SM."""
        tested = self.tested
        opposite, least = (
            tested.nearest_to_standard - tested.signal,
            tested.terms.chi2(tested.signal) / 2,
        )
        return bool(tested.minimiser.minimise({}, opposite).chi2[0] > least)

    def distance(self, x: Floats) -> Floats:
        nodes, distances = self.tested.asimov
        # If even the SM's data are best fitted beyond x, nothing tells against x more than the SM.
        is_passed = self.tested.is_beyond(self.tested.on_standard.best[0], x)
        return np.where(is_passed, 0.0, np.interp(x, nodes, np.minimum(distances, 1e3)))

    def asymptotic(self, x: Floats) -> Floats:
        if not self.cls:
            return np.full(x.shape, ndtri(1 - self.size / 2))
        return asymptotic_cls(self.distance(x), self.size, self.is_bounded)

    def __call__(self, x: Floats) -> Floats:
        places, ratios, _ = np.transpose(sorted(self.knots) or [Knot(0, 1, 0)])
        return self.asymptotic(x) * np.interp(self.place(x), places, ratios)

    def statistic(self, x: float, lines: ToyLines, truth: Floats) -> Floats:
        """t along each line."""
        tested, values = self.tested, lines.values(truth)
        held = tested.at(np.array([x]), values)
        free, places = tested.best_fits(values, held.points)
        self.toys += len(values)
        self.unconverged += int((~(held.converged & free.converged)).sum())
        t = lines.on_edges(np.maximum(held.chi2 - free.chi2, 0), order=3)
        if not self.cls:
            return t
        is_beyond = tested.is_beyond(places, x)
        return np.where(lines.on_edges(is_beyond.astype(float), order=1) > 0.5, 0.0, t)

    def lines_at(self, x: float, guess: float) -> ToyLines:
        tested, reach = self.tested, max(4.6, guess + 2)
        if self.cls:
            direction = tested.direction(x, tested.standard_values, tested.nearest_to_standard)
            distance = float(self.distance(np.array(x)))
            if self.is_bounded and guess > distance:
                reach = max(reach, (guess**2 + distance**2) / distance)
            nodes = np.concatenate(
                [-NODES[reach + 2 > NODES][::-1], [0.4, 0.8, 1.4, 2.2, 3.2, 4.6]]
            )
        else:
            best = tested.minimiser.expected(tested.minimiser.best_fit.points)
            direction = tested.direction(x, tested.terms.values, best)
            nodes = np.union1d(*np.outer([-1, 1], NODES[reach + 0.1 > NODES]))
        return ToyLines(tested.terms, self.noise, direction, nodes)

    def knot_at(self, x: float) -> Knot:
        tested, guess = self.tested, float(self.asymptotic(np.array([x]))[0])
        lines = self.lines_at(x, guess)
        truth = tested.direction(x, tested.terms.values, np.zeros(1))
        own = self.statistic(x, lines, truth)
        standard = self.statistic(x, lines, tested.standard_values) if self.cls else None

        def excess(root: float) -> Floats:
            """Its mean over the lines is positive while this root would exclude too much."""
            wanted = 1.0 if standard is None else lines.above(standard, root**2)
            return lines.above(own, root**2) - self.size * wanted

        root = float(bisect(lambda r: excess(float(r)).mean(), np.sqrt(np.array(own.max()))))
        step = 0.1 / max(root, 2)
        slope = (excess(max(root - step, 0)) - excess(root + step)).mean() / (2 * step)
        error = excess(root).std(ddof=1) / math.sqrt(len(self.noise)) / max(abs(slope), 1e-300)
        return Knot(float(self.place(x)), max(root, 1e-3) / guess, float(error))

    def cover(self, values: Iterable[float], tolerance: float) -> bool:
        """Compute the threshold at those values that have no knot so near. Says if any had none."""
        before = len(self.knots)
        for x in values:
            is_needed = not self.cls or self.distance(np.array(x)) > INSENSITIVE
            # A nearer knot would gain less than the error of those that there are.
            gaps = (abs(k.place - self.place(x)) - min(2 * k.error, AT_TURN) for k in self.knots)
            if is_needed and all(gap > tolerance for gap in gaps):
                self.knots.append(self.knot_at(x))
        return len(self.knots) > before

    def close_calls(self) -> Floats:
        """The dips, humps and ends of t that a better threshold might put on its other side."""
        observed = self.tested.observed
        x, chi2 = observed.curves[0]
        roots = self.tested.roots(observed, np.zeros(len(x), int), x, chi2, self.cls)
        margin = np.minimum(roots - self(x), 1e3)
        size = np.pad(np.abs(margin), 1, constant_values=np.inf)
        is_turn = (size[1:-1] <= size[:-2]) & (size[1:-1] <= size[2:])
        sides = np.pad(margin > 0, 1, mode="edge")
        # At a boundary the threshold falls far below its asymptotic value, and rises for many dips.
        is_close = (np.abs(margin) < CLOSE_CALL) & (roots > 0.05)
        return x[is_turn & is_close & (sides[:-2] == sides[2:])]

    def ends(self, pieces: tuple[Piece, ...]) -> list[float]:
        """Those that depend on the threshold."""
        limits = [end.value for piece in pieces for end in piece if end.cause == "data"]
        return [x for x in limits if not (self.cls and x == self.tested.standard)]

    def intervals(self) -> tuple[Piece, ...]:
        tested = self.tested
        for _ in range(MOST_ROUNDS):
            (pieces,) = tested.allowed(tested.observed, self, self.cls)
            if not (
                self.cover(self.ends(pieces), AT_END)
                or self.cover(self.close_calls().tolist(), AT_TURN)
            ):
                break
        else:
            self.is_settled = False
        return tuple((self.with_error(low), self.with_error(high)) for low, high in pieces)

    def with_error(self, end: End) -> End:
        if not (self.knots and self.ends(((end, end),))):
            return end
        tested, place = self.tested, float(self.place(end.value))
        knot = min(self.knots, key=lambda each: abs(each.place - place))
        x = np.interp([place - 0.02, place + 0.02], self.places[1], self.places[0])
        chi2 = tested.at(x, tested.terms.values).chi2
        roots = tested.roots(tested.observed, np.zeros(2, int), x, chi2, False)
        # The ratio's own slope is left out: between close knots it is mostly noise.
        rise = abs(float(np.diff(roots - knot.ratio * self.asymptotic(x))[0]))
        return end._replace(error=knot.error * float(np.ptp(x)) / max(rise, 1e-6))

    def precise_intervals(self, precision: float) -> tuple[Piece, ...]:
        """With as many lines as it takes. The aim is lower, since the error is only an estimate."""
        while True:
            pieces, lines = self.intervals(), len(self.noise)
            shortfall = self.tested.relative_error(pieces) / (0.8 * precision)
            is_trusted = lines >= ENOUGH_LINES or shortfall < NEGLIGIBLE_SCATTER
            if (shortfall < 1 and is_trusted) or lines == MOST_LINES:
                self.is_settled &= shortfall < 1 / 0.8
                return pieces
            wanted = max(ENOUGH_LINES, lines * min(1.5 * shortfall**2, 8) + 1)
            self.noise, self.is_settled = self.draw(min(round(wanted), MOST_LINES)), True
            self.knots = []
            self.cover(self.ends(pieces), AT_END)

    @property
    def converged(self) -> bool:
        return self.is_settled and self.unconverged <= MOST_UNCONVERGED * self.toys

"""The minimum of chi2 at given values of some quantities, for a whole grid of them at once."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from ewfit.analyses.profile.edges import Edges
from ewfit.arrays import Booleans, Floats, Integers
from ewfit.fit.density.posterior import Posterior
from ewfit.fit.density.windows import softened
from ewfit.stats.optimise import maximise
from ewfit.stats.summaries.intervals import Interval

# An observable is held by a Gaussian penalty this many posterior widths wide. Its centre is then
# moved until the observable is on target (the method of multipliers), so that no bias is left.
PENALTY_WIDTH = 0.02
ON_TARGET = 1e-3  # of the penalty's width
MOST_ROUNDS = 12
MOST_RETRIES = 4
# Only what lies within this Delta chi2 bears on an interval or a contour.
REACH = 10.0
# A higher mode is followed too while there are no more than these.
FEW_MODES = 6


class Minima(NamedTuple):
    """chi2 is infinite where the target is out of reach."""

    chi2: Floats
    points: Floats
    converged: Booleans

    @property
    def is_low(self) -> Booleans:
        return self.chi2 < self.chi2.min() + REACH


def joined(*parts: Minima) -> Minima:
    return Minima._make(map(np.concatenate, zip(*parts, strict=True)))


class Profiler:
    """Profiles the named quantities, with the parameters `at_zero` held there.

    `draws` of the posterior give scales and starting points, and every one of the `modes` that
    matters is followed. Both are (point, parameter).
    """

    def __init__(
        self,
        posterior: Posterior,
        names: Sequence[str],
        draws: Floats,
        modes: Floats,
        at_zero: Collection[str] = (),
    ) -> None:
        self.posterior, self.names = posterior, names
        self.softened = softened(posterior)
        density = posterior.density
        self.zeroed = np.array([name in at_zero for name in posterior.names])
        zero = np.clip(0.0, density.lower, density.upper)
        self.draws = np.where(self.zeroed, zero, draws)
        self.draw_values = self.values(self.draws)
        self.scales = self.values(draws).std(axis=0)
        self.widths = draws.std(axis=0)
        self.edges_by_name: dict[tuple[str, ...], Edges] = {}
        found = self.descend(np.where(self.zeroed, zero, modes))
        is_followed = found.is_low | (np.arange(len(modes)) < FEW_MODES)
        self.modes = Minima._make(each[is_followed] for each in found)

    def values(self, points: Floats) -> Floats:
        """The quantities, as (point, name)."""
        return self.posterior.predict(points, self.names).T

    def descend(self, starts: Floats) -> Minima:
        """The minima without a constraint: a scan of no quantity."""
        return self.minimise([], np.empty((len(starts), 0)), starts)

    def edges(self, observables: Sequence[str]) -> Edges:
        if (key := tuple(observables)) not in self.edges_by_name:
            centres, columns = self.draw_values[0], map(self.names.index, key)
            penalties = {
                self.names[k]: (centres[k], PENALTY_WIDTH * self.scales[k]) for k in columns
            }
            self.edges_by_name[key] = Edges(self.posterior, self.widths, penalties)
        return self.edges_by_name[key]

    def faults(self, minima: Minima) -> list[str]:
        """Why these minima cannot be trusted, where they matter for an interval or a contour."""
        is_settled = minima.converged[minima.is_low].all()
        return [] if is_settled else ["has minimisations that did not converge"]

    def misses_draws(self, pieces: Sequence[Interval], level: float) -> bool:
        """Whether a draw has a chi2 clearly below `level`, and yet lies in none of the pieces."""
        values = self.draw_values[self.posterior.chi2(self.draws) < level - 0.1]
        low, high = np.transpose(pieces) + np.array([[-1], [1]]) * 0.01 * self.scales[0]
        return not ((low <= values) & (values <= high)).any(axis=1).all()

    def minimise(self, names: Sequence[str], targets: Floats, starts: Floats) -> Minima:
        """From each start, with the quantities held at that row of `targets`."""
        for posterior in self.softened:
            starts = self._minimise(posterior, names, targets, starts).points
        return self._minimise(self.posterior, names, targets, starts)

    def _minimise(
        self, posterior: Posterior, names: Sequence[str], targets: Floats, starts: Floats
    ) -> Minima:
        points, free = starts.copy(), ~self.zeroed
        derived = [k for k, name in enumerate(names) if name not in posterior.names]
        for k, name in enumerate(names):
            if k not in derived:
                points[:, posterior.names.index(name)] = targets[:, k]
                free[posterior.names.index(name)] = False
        observables, widths = [names[k] for k in derived], PENALTY_WIDTH * self.scales[derived]
        targets = targets[:, derived]
        centres, active = targets.copy(), np.arange(len(points))

        def objective(varied: Floats, which: Integers) -> Floats:
            full = points[active[which]]
            full[:, free] = varied
            chi2 = posterior.chi2(full)
            if observables:
                offsets = posterior.predict(full, observables).T - centres[active[which]]
                chi2 = chi2 + ((offsets / widths) ** 2).sum(axis=1)
            return np.where(np.isnan(chi2), -np.inf, -chi2 / 2)

        converged, miss = np.zeros(len(points), bool), np.full(len(points), np.inf)
        lower, upper = posterior.density.lower[free], posterior.density.upper[free]
        for _ in range(MOST_ROUNDS):
            found = maximise(objective, points[active][:, free], lower, upper)
            points[np.ix_(active, free)], converged[active] = found.points, found.converged
            if posterior is self.posterior and posterior.problem.models and free.any():
                edges = self.edges(observables)
                if len(stuck := active[edges.touches(points[active], free)]):
                    followed = edges.follow(points[stuck], free, centres[stuck])
                    points[stuck], converged[stuck] = followed
            shortfall = targets[active] - posterior.predict(points[active], observables).T
            centres[active] += shortfall
            before, miss[active] = miss[active], np.abs(shortfall / widths).max(axis=1, initial=0)
            active = active[(miss[active] > ON_TARGET) & (miss[active] < 0.9 * before)]
            if not len(active):
                break
        chi2 = np.where(miss < 100 * ON_TARGET, posterior.chi2(points), np.inf)
        return Minima(chi2, points, converged)

    def scan(self, targets: Floats) -> Minima:
        """The lowest minimum found at each row of `targets`."""
        count = len(targets)
        best = Minima(
            np.full(count, np.inf), np.zeros((count, len(self.zeroed))), np.zeros(count, bool)
        )

        def attempt(which: Integers, starts: Floats) -> bool:
            found = self.minimise(self.names, targets[which], starts)
            better = found.chi2 < best.chi2[which] + np.where(found.converged, 1e-6, -1e-6)
            for kept, new in zip(best, found, strict=True):
                kept[which[better]] = new[better]
            return bool(better.any())

        # Modes that differ only in what the scan holds would all give the same start.
        is_held = np.isin(self.posterior.names, self.names)
        starts = np.where(is_held, 0, self.modes.points)
        for k in np.sort(np.unique(starts, axis=0, return_index=True)[1]):
            attempt(np.arange(count), np.tile(self.modes.points[k], (count, 1)))
        # A start from a mode can lie in a region that the model rules out. Failures start again
        # from the nearest draw or success, which creeps along the region that it allows.
        for _ in range(MOST_RETRIES):
            solved = best.converged & np.isfinite(best.chi2)
            known = np.vstack([self.draw_values, targets[solved]])
            failed = np.flatnonzero(~solved)
            nearest = [(((known - t) / self.scales) ** 2).sum(1).argmin() for t in targets[failed]]
            starts = np.vstack([self.draws, best.points[solved]])[nearest]
            if not len(failed) or not attempt(failed, starts):
                break
        # Where the allowed region narrows, no known point is a start. For a whole plane of such
        # targets, only compiled code can afford to look for one.
        if self.posterior.problem.models and (
            len(self.names) == 1 or self.posterior.density.pipeline.is_compiled
        ):
            self.search_widely(best, targets, np.flatnonzero(np.isinf(best.chi2)))
        return best

    def search_widely(self, best: Minima, targets: Floats, which: Integers) -> None:
        """Improve some rows by starts from all over the priors, if only parameters are held."""
        parameters = self.posterior.names
        if len(which) and set(self.names) <= set(parameters):
            held = {parameters[k]: self.draws[0, k] for k in np.flatnonzero(self.zeroed)}
            held |= dict(zip(self.names, targets[which].T, strict=True))
            found = self.edges([]).minimiser.minimise(held)
            better = found.chi2 < best.chi2[which] + np.where(found.converged, 1e-4, -1e-4)
            for kept, new in zip(best, found, strict=True):
                kept[which[better]] = new[better]

    def reach(self, targets: Floats) -> Minima:
        """The same for targets that may be far from every mode, or outside a parameter's prior."""
        best = self.scan(targets)
        self.search_widely(best, targets, np.arange(len(targets)))
        return best

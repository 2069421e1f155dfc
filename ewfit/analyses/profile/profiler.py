"""The minimum of chi2 at given values of some quantities, for a whole grid of them at once."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from ewfit.arrays import Booleans, Floats, Integers
from ewfit.fit.posterior import Posterior
from ewfit.stats.optimise import maximise
from ewfit.stats.summaries.intervals import Interval

# An observable is held by a Gaussian penalty this many posterior widths wide. Its centre is then
# moved until the observable is on target (the method of multipliers), so that no bias is left.
PENALTY_WIDTH = 0.02
ON_TARGET = 1e-3  # of the penalty's width
MOST_ROUNDS = 12
MOST_RETRIES = 4
WALL_DISTANCE = 1e-3  # in posterior widths
# chi2 presses against a wall if it falls towards it by this much for each posterior width.
WALL_SLOPE = 0.1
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
        density = posterior.density
        self.zeroed = np.array([name in at_zero for name in posterior.names])
        zero = np.clip(0.0, density.lower, density.upper)
        self.draws = np.where(self.zeroed, zero, draws)
        self.draw_values = self.values(self.draws)
        self.scales = self.values(draws).std(axis=0)
        found = self.descend(np.where(self.zeroed, zero, modes))
        is_followed = found.is_low | (np.arange(len(modes)) < FEW_MODES)
        self.modes = Minima._make(each[is_followed] for each in found)

    def values(self, points: Floats) -> Floats:
        """The quantities, as (point, name)."""
        return self.posterior.predict(points, self.names).T

    def descend(self, starts: Floats) -> Minima:
        """The minima without a constraint: a scan of no quantity."""
        return self.minimise([], np.empty((len(starts), 0)), starts)

    def is_stuck_on_wall(self, points: Floats) -> bool:
        """Whether chi2 presses on a slanted edge of what a scenario allows: no search slides there.

        An edge that only one free parameter crosses acts as a bound, which the search does follow.
        """
        posterior, density = self.posterior, self.posterior.density
        is_free = ~self.zeroed & ~np.isin(posterior.names, self.names)
        steps = WALL_DISTANCE * np.diag(self.draws.std(axis=0))[is_free]
        beside = points[:, None, None] + np.stack([steps, -steps])
        beside = beside.clip(density.lower, density.upper).reshape(-1, points.shape[1])
        shape = len(points), 2, len(steps)
        is_out = ~posterior.is_allowed(beside).reshape(shape)
        rises = posterior.chi2(beside).reshape(shape) - posterior.chi2(points)[:, None, None]
        presses = (is_out & (rises[:, ::-1] > WALL_SLOPE * WALL_DISTANCE)).any(axis=(1, 2))
        # An observable that is held ties the parameters together, which slants any edge.
        least = 2 if set(self.names) <= set(posterior.names) else 1
        return bool((presses & (is_out.any(axis=1).sum(axis=1) >= least)).any())

    def faults(self, minima: Minima) -> list[str]:
        """Why these minima cannot be trusted, where they matter for an interval or a contour."""
        found = []
        if not minima.converged[minima.is_low].all():
            found.append("has minimisations that did not converge")
        if self.is_stuck_on_wall(minima.points[minima.is_low]):
            found.append(
                "runs along an edge of what the model allows, where Delta chi2 may come out too "
                "high; use the posterior, or parameters in which that edge is a prior's bound"
            )
        return found

    def misses_draws(self, pieces: Sequence[Interval], level: float) -> bool:
        """Whether a draw has a chi2 clearly below `level`, and yet lies in none of the pieces."""
        values = self.draw_values[self.posterior.chi2(self.draws) < level - 0.1]
        low, high = np.transpose(pieces) + np.array([[-1], [1]]) * 0.01 * self.scales[0]
        return not ((low <= values) & (values <= high)).any(axis=1).all()

    def minimise(self, names: Sequence[str], targets: Floats, starts: Floats) -> Minima:
        """From each start, with the quantities held at that row of `targets`."""
        posterior, points, free = self.posterior, starts.copy(), ~self.zeroed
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
        return best

"""The minimum of chi2 at given values of some quantities, for a whole grid of them at once."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from ewfit.arrays import Booleans, Floats, Integers
from ewfit.fit.posterior import Posterior
from ewfit.stats.optimise import maximise

# An observable is held by a Gaussian penalty this many posterior widths wide. Its centre is then
# moved until the observable is on target (the method of multipliers), so that no bias is left.
PENALTY_WIDTH = 0.02
ON_TARGET = 1e-3  # of the penalty's width
MOST_ROUNDS = 12
MOST_RETRIES = 4
WALL_DISTANCE = 1e-3  # in posterior widths


class Minima(NamedTuple):
    """chi2 is infinite where the target is out of reach."""

    chi2: Floats
    points: Floats
    converged: Booleans


class Profiler:
    """Profiles the named quantities, with the parameters `at_zero` held there.

    `draws` of the posterior give scales and starting points, and `modes` are all followed.
    Both are (point, parameter).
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
        # Every minimum without a constraint: a scan of no quantity.
        self.modes = self.minimise(
            [], np.empty((len(modes), 0)), np.where(self.zeroed, zero, modes)
        )

    def values(self, points: Floats) -> Floats:
        """The quantities, as (point, name)."""
        return self.posterior.predict(points, self.names).T

    def touches_wall(self, points: Floats) -> bool:
        """Whether any point is beside what a scenario rules out, along which no search slides."""
        steps = WALL_DISTANCE * np.diag(self.draws.std(axis=0))
        beside = (points[:, None] + np.vstack([steps, -steps])).reshape(-1, len(steps))
        density = self.posterior.density
        return not self.posterior.is_allowed(np.clip(beside, density.lower, density.upper)).all()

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

        for mode in self.modes.points:
            attempt(np.arange(count), np.tile(mode, (count, 1)))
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

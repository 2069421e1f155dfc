"""Which results of a fit need a mark: on a flat direction, or outside a formula's range."""

from dataclasses import dataclass

import numpy as np

from ewfit.arrays import Floats
from ewfit.fit.posterior import Posterior
from ewfit.fit.result import Result
from ewfit.fit.summary.flat_directions import FlatDirections, flat_directions
from ewfit.physics.catalogue import exceeded_ranges
from ewfit.physics.standard_model.parameters import INPUTS

# A smaller share of the posterior hardly moves a 95 % interval.
NOTABLE_SHARE = 0.01
# Enough draws to tell that share to a tenth of itself.
ENOUGH_POINTS = 2**14


@dataclass(frozen=True)
class Marks:
    """What must be said wherever a fit's numbers are shown."""

    flat: FlatDirections
    outside_range: dict[str, float]
    """The share of the posterior outside each range of validity that it leaves."""
    extrapolated: frozenset[str]
    """The quantities that rest on a formula outside its range, in a notable share of the draws."""
    warnings: tuple[str, ...]
    """One for each range that a notable share leaves."""

    @property
    def prior_driven(self) -> frozenset[str]:
        return self.flat.prior_driven


def marks_of(result: Result) -> Marks:
    """The marks of a fit, at a small part of the cost of its summary. This loads its model."""
    return marks_at(Posterior(result.problem), result, result.points(at_most=ENOUGH_POINTS))


def marks_at(posterior: Posterior, result: Result, points: Floats) -> Marks:
    """The same, from the fit's posterior and some of its draws, given as (draw, parameter)."""
    values = dict(result.problem.fixed) | dict(zip(result.ranges, points.T, strict=True))
    exceeded = exceeded_ranges(result.quantities.values(), {name: values[name] for name in INPUTS})
    measured = set(posterior.measured)
    shares, warnings = {}, []
    extrapolated: set[str] = set()
    for name, (low, high), is_outside, affected in exceeded:
        shares[f"{low:g} < {name} < {high:g}"] = share = float(np.mean(is_outside))
        if share > NOTABLE_SHARE:
            extrapolated.update([name, *affected])
            if measured.intersection(affected):
                # What has no measurement of its own is inferred through those formulas.
                extrapolated.update(set(result.names) - measured)
            warnings.append(
                f"{share:.0%} of the posterior has {name} outside {low:g} to {high:g}, "
                f"the range of the formulas for {', '.join(affected)}"
            )
    return Marks(
        flat_directions(posterior, points),
        shares,
        frozenset(extrapolated.intersection(result.names)),
        tuple(warnings),
    )

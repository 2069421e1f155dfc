"""Which results of a fit need a mark: on a flat direction, or outside a formula's range."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ewfit.arrays import Floats
from ewfit.fit.density.posterior import Posterior
from ewfit.fit.summary.flat_directions import FlatDirections, flat_directions
from ewfit.fit.summary.physical_bounds import open_directions
from ewfit.fit.summary.sampled_fit import SampledFit
from ewfit.physics.catalogue import exceeded_ranges
from ewfit.physics.quantity import Quantity
from ewfit.physics.standard_model.parameters import is_new_physics
from ewfit.physics.standard_model.scheme import formula_inputs

# A smaller share of the posterior hardly moves a 95 % interval.
NOTABLE_SHARE = 0.01
# Enough draws to tell that share to a tenth of itself.
ENOUGH_POINTS = 2**14


@dataclass(frozen=True)
class Excess:
    """The share of a posterior that has one input outside the range of some formulas."""

    name: str
    low: float
    high: float
    share: float
    affected: tuple[str, ...]

    @property
    def limits(self) -> str:
        return f"{self.low:g} < {self.name} < {self.high:g}"

    @property
    def warning(self) -> str:
        reason = f"the range of the formulas for {', '.join(self.affected)}"
        return (
            f"{self.share:.0%} of the posterior has {self.name} outside {self.low:g} to "
            f"{self.high:g}, {'where the expansion fails' if self.is_own else reason}"
        )

    @property
    def is_own(self) -> bool:
        """The range is that of a scenario's parameter, and so concerns all its predictions."""
        return self.affected == (self.name,) and is_new_physics(self.name)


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


def marks_of(result: SampledFit) -> Marks:
    """The marks of a fit, at a small part of the cost of its summary. This loads its model."""
    return marks_at(Posterior(result.problem), result, result.points(at_most=ENOUGH_POINTS))


def excesses(result: SampledFit, points: Floats) -> Iterator[Excess]:
    values = dict(result.problem.fixed) | dict(zip(result.ranges, points.T, strict=True))
    inputs = formula_inputs(result.problem.theory, values)
    # A scenario's parameter has its range even if it is fixed, and so is not among the quantities.
    shipped = [source.load() for source in result.problem.models if source.text is None]
    parameters: dict[str, Quantity] = {
        each.name: each for scenario in shipped for each in scenario.parameters if each.validity
    }
    exceeded = exceeded_ranges(
        (parameters | dict(result.quantities)).values(), {**values, **inputs}
    )
    for name, (low, high), is_outside, affected in exceeded:
        yield Excess(name, low, high, float(np.mean(is_outside)), tuple(affected))


def marks_at(posterior: Posterior, result: SampledFit, points: Floats) -> Marks:
    """As `marks_of`, from the fit's posterior and some of its draws, as (draw, parameter)."""
    found, measured = list(excesses(result, points)), set(posterior.measured)
    notable = [each for each in found if each.share > NOTABLE_SHARE]
    extrapolated: set[str] = set()
    for each in notable:
        extrapolated.update([each.name, *each.affected])
        if each.is_own or measured.intersection(each.affected):
            # What has no measurement of its own is inferred through those formulas.
            extrapolated.update(set(result.names) - measured)
    return Marks(
        open_directions(posterior, points, flat_directions(posterior, points)),
        {each.limits: each.share for each in found},
        frozenset(extrapolated.intersection(result.names)),
        tuple(each.warning for each in notable),
    )

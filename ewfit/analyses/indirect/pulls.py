"""Each measurement against its prediction from a refit without it."""

import functools
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

import numpy as np
from scipy import special

from ewfit.analyses.cautions import fit_warnings, issued, refit_warnings
from ewfit.analyses.indirect.outcomes import Outcome, outcome_of, reweighted
from ewfit.analyses.indirect.result import (
    PULL_DEFINITIONS,
    BlockPull,
    Indirect,
    IndirectEntry,
    PullConvention,
)
from ewfit.analyses.refit import dropped_with, refit
from ewfit.arrays import Floats
from ewfit.errors import InputError, unknown_name
from ewfit.fit.result import Result, ResultOrFile, opened
from ewfit.inputs.data import Data
from ewfit.inputs.input_priors import priors_as_measurements
from ewfit.inputs.measurement import Measurement
from ewfit.physics.standard_model.scheme import inputs_of

Names = tuple[str, ...]

# A measurement with less than this share of the weight of those of its quantity cannot decide
# between modes. The fit's own draws, reweighted, then serve as the fit without it.
MINOR_SHARE = 0.02
REWEIGHTED_DRAWS = 20_000


def error_towards(measurement: Measurement, value: float) -> float:
    """The measurement's error on the side of `value`, with any flat error."""
    if not measurement.is_asymmetric:
        return measurement.total_error
    return measurement.error_up if value > measurement.value else measurement.error_down


def correlated_blocks(data: Data, inputs: Collection[str]) -> list[Names]:
    """The correlated groups, less the measurements of inputs in them."""
    groups = [[data.measurements[k] for k in block] for block in data.blocks()]
    blocks = [tuple(m.name for m in group if m.quantity not in inputs) for group in groups]
    return [block for block in blocks if len(block) > 1]


class Omissions:
    """A fit, and the fits without some of its measurements."""

    def __init__(self, result: Result) -> None:
        self.result, self.data = result, priors_as_measurements(result.problem).data
        names = self.data.names
        self.block_of = {names[k]: block for block in self.data.blocks() for k in block}
        self.fit = outcome_of(result, self.quantities(names), result.summary.converged)
        self.weights: dict[str, float] = defaultdict(float)
        for each in self.data:
            self.weights[each.quantity] += each.total_error**-2
        self.ordered = functools.cache(
            lambda name: np.sort(result.points([name], REWEIGHTED_DRAWS)[:, 0])
        )

    def quantities(self, names: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(self.data.find(name).quantity for name in names))

    def is_minor(self, names: Names) -> bool:
        first = self.data.find(names[0])
        is_alone = len(names) == len(self.block_of[first.name]) == 1 and not first.is_bound
        return is_alone and first.total_error**-2 < MINOR_SHARE * self.weights[first.quantity]

    def left_out(self, names: Names) -> Names:
        return names if self.is_minor(names) else dropped_with(self.result.problem, names)

    def given(self, names: Names) -> Names:
        """The rest of their correlated blocks."""
        blocks = {k for name in names for k in self.block_of[name]}
        gone = set(self.left_out(names))
        return tuple(name for k in sorted(blocks) if (name := self.data.names[k]) not in gone)

    def without(self, names: Names, predicted: list[str] | None = None) -> Outcome:
        """By default, it predicts what these measurements and those `given` measure."""
        if predicted is None:
            predicted = self.quantities([*names, *self.given(names)])
            if self.is_minor(names):
                fit = self.fit.determinations[predicted[0]]
                if found := reweighted(self.ordered(predicted[0]), self.data.find(names[0]), fit):
                    return found
        refitted, converged = refit(self.result, names, predicted)
        return outcome_of(refitted, predicted, converged)

    def surprise(self, names: Names, outcome: Outcome) -> tuple[Floats, Floats]:
        """These measurements less their expectation in the fit without them, and its covariance.

        A correlated measurement that stays tells of the errors that it shares with them. So they
        are expected at their prediction plus the regression on its own residual.
        """
        n, indices = len(names), [self.data.index(name) for name in (*names, *self.given(names))]
        rows = [self.data.measurements[k] for k in indices]
        means = [outcome.determinations[each.quantity].mean for each in rows]
        places = [list(outcome.determinations).index(each.quantity) for each in rows]
        errors = np.array([error_towards(m, mean) for m, mean in zip(rows, means, strict=True)])
        correlation = self.data.block_correlation(indices)
        slopes = np.linalg.solve(correlation[n:, n:], correlation[n:, :n]).T
        contrast = np.hstack([np.eye(n), -slopes]) * errors[:n, None] / errors
        covariance = correlation * np.outer(errors, errors)
        covariance += outcome.covariance[np.ix_(places, places)]
        differences = np.array([each.value for each in rows]) - means
        return contrast @ differences, contrast @ covariance @ contrast.T

    def block_pull(self, names: Names, outcome: Outcome) -> BlockPull:
        differences, covariance = self.surprise(names, outcome)
        chi2 = float(differences @ np.linalg.solve(covariance, differences))
        p_value = float(special.chdtrc(len(names), chi2))
        sigmas = abs(float(special.ndtri(p_value / 2)))
        fits = [outcome.determinations[name] for name in self.quantities(names)]
        outside = {limits: share for each in fits for limits, share in each.outside_range.items()}
        return BlockPull(names, chi2, len(names), p_value, sigmas, fits[0].converged, outside)

    def pulls(self, measurement: Measurement, omitted: Names, outcome: Outcome) -> dict[str, float]:
        differences, covariance = self.surprise(omitted, outcome)
        k, fit = omitted.index(measurement.name), self.fit.determinations[measurement.quantity]
        return {
            "indirect": float(differences[k] / math.sqrt(covariance[k, k])),
            "fit": (fit.mean - measurement.value) / error_towards(measurement, fit.mean),
        }


def is_converged(outcome: Outcome) -> bool:
    return all(each.converged for each in outcome.determinations.values())


def outcome_warnings(omitted: str, outcome: Outcome) -> list[str]:
    return [
        warning
        for each in outcome.determinations.values()
        for warning in refit_warnings(
            f"the fit without {omitted}", each.converged, each.outside_range
        )
    ]


def indirect(
    result: ResultOrFile,
    *,
    blocks: bool = False,
    pulls: PullConvention = "indirect",
    full: bool = False,
    progress: Callable[[float], None] | None = None,
) -> Indirect:
    """Refit without each measurement or, with `blocks`, without its whole correlated block.

    Inputs are always left out singly, and a Gaussian prior on one counts as its measurement.
    `pulls` chooses which of the two conventions is reported as the pull. `full` adds the fit
    without any measurement of an input, and the fit with those alone.
    """
    result = opened(result)
    if pulls not in PULL_DEFINITIONS:
        raise unknown_name("pull convention", pulls, PULL_DEFINITIONS)
    problem = result.problem
    if not priors_as_measurements(problem).data:
        raise InputError("this fit has no measurements to leave out; add some under [data]")
    omissions = Omissions(result)
    data, input_names = omissions.data, inputs_of(problem.theory)
    inputs = tuple(each.name for name in input_names for each in data if each.quantity == name)
    others = tuple(each.name for each in data if each.quantity not in input_names)
    groups = correlated_blocks(data, input_names)
    left_out: dict[str, Names] = {name: (name,) for name in (*inputs, *others)}
    if blocks:
        left_out |= {name: group for group in groups for name in group}

    wanted = dict.fromkeys((*left_out.values(), *groups))
    outcomes, warnings = {}, fit_warnings(result)
    for done, names in enumerate(wanted, 1):
        outcomes[names] = omissions.without(names)
        # What only repeats the fit's own marks needs no warning of its own.
        fails_alone = result.summary.converged and not is_converged(outcomes[names])
        if fails_alone or not omissions.is_minor(names):
            omitted = names[0] if len(names) == 1 else f"the block of {names[0]}"
            warnings += outcome_warnings(omitted, outcomes[names])
        if progress:
            progress(done / (len(wanted) + 2 * full))
    full_fits = []
    for names, omitted in ((inputs, "the inputs"), (others, "the observables")) if full else ():
        everything = list(omissions.fit.determinations)
        full_fits.append(omissions.without(names, everything) if names else omissions.fit)
        warnings += outcome_warnings(omitted, full_fits[-1])

    def entry(measurement: Measurement) -> IndirectEntry:
        name, omitted = measurement.quantity, left_out[measurement.name]
        both = omissions.pulls(measurement, omitted, outcomes[omitted])
        return IndirectEntry(
            **vars(outcomes[omitted].determinations[name]),
            quantity=problem.model.quantity(name),
            label=measurement.label,
            value=measurement.value,
            error_up=error_towards(measurement, math.inf),
            error_down=error_towards(measurement, -math.inf),
            bound=measurement.value_text() if measurement.is_bound else "",
            is_input=name in input_names,
            left_out=omissions.left_out(omitted),
            given=omissions.given(omitted),
            fit=omissions.fit.determinations[name],
            full_indirect=full_fits[0].determinations[name] if full else None,
            full_prediction=full_fits[1].determinations[name] if full else None,
            pull=both[pulls],
            pull_indirect=both["indirect"],
            pull_fit=both["fit"],
        )

    return Indirect(
        name=problem.name,
        title=problem.title,
        by_block=blocks,
        pull_convention=pulls,
        pull_definition=PULL_DEFINITIONS[pulls],
        indirect={name: entry(data.find(name)) for name in left_out},
        blocks=tuple(omissions.block_pull(group, outcomes[group]) for group in groups),
        converged=all(map(is_converged, (omissions.fit, *outcomes.values(), *full_fits))),
        warnings=issued(warnings),
    )

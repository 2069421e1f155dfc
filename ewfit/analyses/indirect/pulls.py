"""Each measurement against its prediction from a refit without it."""

import math
from collections.abc import Callable, Collection

import numpy as np

from ewfit.analyses.common.cautions import fit_warnings, issued
from ewfit.analyses.indirect.omissions import Names, Omissions
from ewfit.analyses.indirect.outcomes import Outcome
from ewfit.analyses.indirect.result import (
    PULL_DEFINITIONS,
    BlockPull,
    Indirect,
    IndirectEntry,
    PullConvention,
)
from ewfit.arrays import Floats
from ewfit.errors import InputError, unknown_name
from ewfit.fit.result import ResultOrFile, opened
from ewfit.inputs.data import Data
from ewfit.inputs.input_priors import priors_as_measurements
from ewfit.inputs.measurement import Measurement
from ewfit.physics.standard_model.scheme import inputs_of
from ewfit.stats.significance import tail_and_sigma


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


class Pulls(Omissions):
    """The measurements against the fits without them."""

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
        p_value, sigmas = tail_and_sigma(chi2, len(names))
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
    if not problem.sampled:
        raise InputError("this fit samples no parameter, so its summary has the predictions")
    omissions = Pulls(result)
    data, input_names = omissions.data, inputs_of(problem.theory)
    inputs = tuple(each.name for name in input_names for each in data if each.quantity == name)
    others = tuple(each.name for each in data if each.quantity not in input_names)
    groups = correlated_blocks(data, input_names)
    left_out: dict[str, Names] = {name: (name,) for name in (*inputs, *others)}
    if blocks:
        left_out |= {name: group for group in groups for name in group}

    wanted = list(dict.fromkeys((*left_out.values(), *groups)))
    requests = [(names, omissions.predicted(names)) for names in wanted]
    everything = omissions.quantities(data.names)
    requests += [(inputs, everything), (others, everything)] * full
    found = omissions.without(requests, progress)
    outcomes, full_fits = dict(zip(wanted, found, strict=False)), found[len(wanted) :]
    warnings = fit_warnings(result)
    subjects = [""] * len(wanted) + ["the inputs", "the observables"] * full
    for (names, _), outcome, subject in zip(requests, found, subjects, strict=True):
        warnings += omissions.warnings(names, outcome, subject)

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
            last_place=measurement.last_place,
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
        converged=all(each.converged for each in (omissions.fit, *found)),
        warnings=issued(warnings),
    )

"""Combines the measurements of one observable, whether or not they agree."""

import logging
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import optimize, special

from ewfit.analyses.average import models
from ewfit.analyses.average.error_parts import ErrorParts, split_errors
from ewfit.analyses.average.result import Average, AveragedMeasurement, AverageValue
from ewfit.analyses.average.selection import measurements_of
from ewfit.analyses.average.sources import Source, correlated_outside, joined, refuse_shared_results
from ewfit.analyses.average.weights import error_by_source, shared_shifts, weights_of
from ewfit.analyses.common.cautions import issued
from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.inputs.data import Data
from ewfit.inputs.measurement import Measurement
from ewfit.stats.chains import Lengths
from ewfit.stats.errors_on_errors import error_inflation, inflation, student_dof
from ewfit.stats.gibbs.conjugate import check_positive
from ewfit.stats.sampling import run_kernel
from ewfit.stats.summaries.diagnostics import diagnose
from ewfit.stats.summaries.intervals import LEVEL_68

logger = logging.getLogger(__name__)

DEFAULT_ERROR_ON_ERROR = 0.2
# With this prior, data that scatter just as their errors predict get the weighted average's error.
DEFAULT_SCALE_PRIOR = (2.0, 1.0)
LENGTHS = Lengths(burn_in=256)


def average(
    data: Source | Sequence[Source],
    observable: str | None = None,
    *,
    exclude: str | Sequence[str] = (),
    error_on_error: float | None = None,
    common_systematic: float = 0.0,
    scale_prior: tuple[float, float] = DEFAULT_SCALE_PRIOR,
    seed: int = 1,
) -> Average:
    """Average the measurements of `observable`, in one or more data files or shipped sets.

    `exclude` leaves out rows, by name or by label.
    `error_on_error` is given to every measurement. Without it they keep their own, and if none has
    one, all get 0.2. It acts on the independent part of a correlated error. `common_systematic` is
    one more error, which they all share and which is never inflated. `scale_prior` holds the shape
    and the scale of the Inverse-Gamma prior on the common variance factor.
    """
    if not 0 <= common_systematic < math.inf:
        raise InputError(f"the common systematic must be 0 or positive, not {common_systematic:g}")
    if seed < 0:
        raise InputError(f"the seed must be 0 or positive, not {seed}")
    everything, source_of = joined(
        [data] if isinstance(data, Data | str | Path) else data,
        [exclude] if isinstance(exclude, str) else exclude,
    )
    data, unit = measurements_of(everything, observable)
    refuse_shared_results(data, source_of)
    data, warnings = as_gaussian(data)
    parts = with_errors_on_errors(data, error_on_error)
    dof, (shape, scale) = len(data) - 1, scale_prior
    common_model = models.common_scale_model(data, shape, scale)
    mean, sd, chi2 = weighted_mean(data)
    scale_factor, scale_warnings = pdg_scale_factor(data, mean)

    common = run_kernel(common_model, LENGTHS, seed).draws(models.MEAN)
    samples = run_kernel(models.hierarchical_model(parts), LENGTHS, seed)
    own = samples.draws(models.MEAN)
    converged = diagnose(common).converged and diagnose(own).converged
    own_dofs = [student_dof(m.error_on_error) if m.error_on_error else math.inf for m in parts.own]
    tail_dofs = dof + 2 * shape, dof + sum(own_dofs)
    common_scale = sampled_value(common, common_systematic, tail_dofs[0])
    hierarchical = sampled_value(own, common_systematic, tail_dofs[1])
    warnings += scale_warnings + shape_warnings("common-scale", common_scale, tail_dofs[0])
    warnings += shape_warnings("hierarchical", hierarchical, tail_dofs[1])
    warnings += ["the chains of the Bayesian averages have not converged"] * (not converged)

    def averaged(whole: Measurement, part: Measurement, weight: float) -> AveragedMeasurement:
        if part.error == whole.error:
            factor = error_inflation((own - whole.value) / whole.error, part.error_on_error)
        else:
            excess = samples.draws(models.factor_name(part)) - 1
            factor = float(np.sqrt(1 + excess * (part.error / whole.error) ** 2).mean())
        errors = whole.error, part.error, part.error_on_error
        return AveragedMeasurement(
            whole.name, whole.label, whole.value, *errors, factor, weight, whole.last_place
        )

    weights = weights_of(data)
    rows = tuple(map(averaged, data, parts.own, weights.tolist()))
    inflated = weights_of(data, [each.inflation for each in rows])

    return Average(
        observable=data.measurements[0].quantity,
        unit=unit,
        measurements=rows,
        contains=tuple(dict.fromkeys(result for m in data for result in m.contains)),
        common_systematic=common_systematic,
        weighted=gaussian_value(mean, math.hypot(sd, common_systematic)),
        error_sources=error_by_source(data, weights, common_systematic),
        shared_errors=shared_shifts(data, weights),
        hierarchical_shared_errors=shared_shifts(data, inflated),
        correlated_with=correlated_outside(everything, data),
        chi2=chi2,
        dof=dof,
        p_value=float(special.chdtrc(dof, chi2)),
        scale_factor=scale_factor,
        pdg=gaussian_value(mean, math.hypot(scale_factor * sd, common_systematic)),
        common_scale=common_scale,
        common_inflation=inflation(chi2 + ((common - mean) / sd) ** 2, shape, scale, len(data)),
        hierarchical=hierarchical,
        converged=converged,
        warnings=issued(warnings),
    )


def weighted_mean(data: Data) -> tuple[float, float, float]:
    """The weighted mean, its error, and chi2."""
    (root_precision, projection), (_, misfit) = models.measured(data).rows.tolist()
    return projection / root_precision, 1 / abs(root_precision), misfit**2


def pdg_scale_factor(data: Data, mean: float) -> tuple[float, list[str]]:
    """Review of Particle Physics, Introduction, "Unconstrained averaging".

    A measurement whose error is over 3 sqrt(n) times the average's would lower chi2 for each degree
    of freedom, and yet has no say in the average. So it is left out of the factor.
    """
    errors = models.errors_of(data)
    kept = errors <= 3 * math.sqrt(len(data) / np.sum(errors**-2.0))
    if kept.sum() < 2:
        return 1.0, ["only one measurement is precise enough for the PDG's factor, so that is 1"]
    pulls = ((data.values - mean) / errors)[kept]
    chi2 = pulls @ np.linalg.solve(data.correlation[np.ix_(kept, kept)], pulls)
    return max(1.0, math.sqrt(chi2 / (len(pulls) - 1))), []


def as_gaussian(data: Data) -> tuple[Data, list[str]]:
    """The data with symmetric Gaussian errors, and what has been changed.

    As for the PDG, an asymmetric error is the lower one if the average lies below the measurement's
    interval, the upper one if above, and linear in the average between.
    """

    def errors_at(mean: float) -> Data:
        rows = []
        for each in data:
            down, up = each.error_down, each.error_up
            side = float(np.interp(mean - each.value, [-down, up], [down, up]))
            error = side if each.is_asymmetric else each.total_error
            rows.append(each.with_errors(error, error, 0.0))
        return Data(tuple(rows), data.correlated_pairs)

    if not (changed := [each.name for each in data if each.is_asymmetric or each.flat_error]):
        return data, []
    # Beyond these ends the errors no longer change, so the weighted mean does not either.
    reach = max(each.error_up + each.error_down for each in data)
    ends = [data.values.min() - reach, data.values.max() + reach]
    ends += [weighted_mean(errors_at(end))[0] for end in ends]
    mean = optimize.brentq(
        lambda mean: weighted_mean(errors_at(mean))[0] - mean,
        min(ends) - reach,
        max(ends) + reach,
        xtol=1e-9 * min(each.error for each in data),
    )
    found = errors_at(mean)
    return found, [
        f"{name} is averaged with a Gaussian error of {found.find(name).error:.3g}"
        for name in changed
    ]


def with_errors_on_errors(data: Data, error_on_error: float | None) -> ErrorParts:
    has_own = any(each.error_on_error for each in data)
    if error_on_error is None:
        if has_own:
            return ErrorParts(data, np.zeros((len(data), 0)))
        return split_errors(data, DEFAULT_ERROR_ON_ERROR)
    check_positive("the error on the error", error_on_error)
    if has_own:
        logger.info("An error on the error of %g replaces those in the data.", error_on_error)
    return split_errors(data, error_on_error)


def gaussian_value(mean: float, sd: float) -> AverageValue:
    return AverageValue(mean, sd, (mean - sd, mean + sd))


def sampled_value(draws: Floats, systematic: float, tail_dof: float) -> AverageValue:
    """From draws of a posterior whose tails are a Student-t's, and a further Gaussian error."""
    sd = math.hypot(draws.std(), systematic) if tail_dof > 2 else math.inf
    smeared = draws + np.random.default_rng(0).normal(0, systematic, draws.shape)
    low, high = np.quantile(smeared, [(1 - LEVEL_68) / 2, (1 + LEVEL_68) / 2]).tolist()
    return AverageValue(float(draws.mean()), sd, (low, high), has_several_peaks(smeared))


def has_several_peaks(draws: Floats) -> bool:
    """Whether the density halves and rises again between its 5 % and 95 % points."""
    low, high = np.quantile(draws, [0.05, 0.95])
    # The offset keeps the noise of nearly empty bins from counting.
    heights = np.histogram(draws, 64, (low, high))[0] + 50
    rim = np.minimum(np.maximum.accumulate(heights), np.maximum.accumulate(heights[::-1])[::-1])
    return bool((rim > 2 * heights).any())


def shape_warnings(name: str, found: AverageValue, tail_dof: float) -> list[str]:
    state = "is poorly determined" if tail_dof > 2 else "does not exist"
    tails = f"the {name} average has such heavy tails that its sd {state}; quote its interval"
    peaks = (
        f"the {name} posterior has separate peaks, since the data cannot tell which side is "
        "right; its mean lies between them, and is a poor summary"
    )
    return [tails] * (tail_dof <= 4) + [peaks] * found.has_several_peaks

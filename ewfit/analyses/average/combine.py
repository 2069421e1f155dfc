"""Combines the measurements of one observable, whether or not they agree."""

import dataclasses
import difflib
import logging
import math
from pathlib import Path

import numpy as np
from scipy import special

from ewfit.analyses.average import models as models
from ewfit.analyses.average.result import Average, AveragedMeasurement, Estimate
from ewfit.arrays import Floats
from ewfit.errors import InputError, unknown_name, warn
from ewfit.inputs.data import Data
from ewfit.inputs.datafiles.checks import check_measurements
from ewfit.inputs.datafiles.files import read_data
from ewfit.inputs.measurement import Measurement
from ewfit.physics.catalogue import find_quantity
from ewfit.physics.model import Model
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
MOST_MEASUREMENTS = 200
LENGTHS = Lengths(burn_in=256)


def average(
    data: Data | str | Path,
    observable: str | None = None,
    *,
    error_on_error: float | None = None,
    common_systematic: float = 0.0,
    scale_prior: tuple[float, float] = DEFAULT_SCALE_PRIOR,
    seed: int = 1,
) -> Average:
    """Average the measurements of `observable`, in a data file or a shipped set.

    `error_on_error` is given to every measurement. Without it they keep their own, and if none has
    one, the uncorrelated ones get 0.2. `common_systematic` is one more error, which they all share
    and which is never inflated. `scale_prior` holds the shape and the scale of the Inverse-Gamma
    prior on the common variance factor.
    """
    if not 0 <= common_systematic < math.inf:
        raise InputError(f"the common systematic must be 0 or positive, not {common_systematic:g}")
    if seed < 0:
        raise InputError(f"the seed must be 0 or positive, not {seed}")
    data = measurements_of(data if isinstance(data, Data) else read_data(data), observable)
    data = with_errors_on_errors(as_gaussian(data), error_on_error)
    dof, (shape, scale) = len(data) - 1, scale_prior
    common_model = models.common_scale_model(data, shape, scale)

    (root_precision, projection), (_, misfit) = models.measured(data).rows
    mean, sd, chi2 = projection / root_precision, 1 / abs(root_precision), misfit**2
    scale_factor = max(1.0, math.sqrt(chi2 / dof))
    weighted = gaussian_estimate(mean, math.hypot(sd, common_systematic))

    common = run_kernel(common_model, LENGTHS, seed).draws(models.MEAN)
    own = run_kernel(models.hierarchical_model(data, mean, sd), LENGTHS, seed).draws(models.MEAN)
    own_dofs = [student_dof(m.error_on_error) if m.error_on_error else math.inf for m in data]
    if not (converged := diagnose(common).converged and diagnose(own).converged):
        warn("the chains of the Bayesian averages have not converged; do not rely on them")
    warn_of_several_peaks(data, own)
    return Average(
        observable=data.measurements[0].quantity,
        measurements=tuple(
            AveragedMeasurement(
                m.name,
                m.label,
                m.value,
                m.error,
                m.error_on_error,
                error_inflation((own - m.value) / m.error, m.error_on_error),
            )
            for m in data
        ),
        contains=tuple(dict.fromkeys(result for m in data for result in m.contains)),
        common_systematic=common_systematic,
        weighted=weighted,
        chi2=float(chi2),
        dof=dof,
        p_value=float(special.chdtrc(dof, chi2)),
        scale_factor=scale_factor,
        pdg=gaussian_estimate(mean, math.hypot(scale_factor * sd, common_systematic)),
        common_scale=sampled_estimate("common-scale", common, common_systematic, dof + 2 * shape),
        common_inflation=inflation(chi2 + ((common - mean) / sd) ** 2, shape, scale, len(data)),
        hierarchical=sampled_estimate("hierarchical", own, common_systematic, dof + sum(own_dofs))
        if any(m.error_on_error for m in data)
        else weighted,
        converged=converged,
    )


def measurements_of(data: Data, observable: str | None) -> Data:
    """Two or more measurements of one quantity, with their correlations among themselves."""
    observables = dict.fromkeys(each.observable for each in data)
    chosen = [each for each in data if observable in (None, each.observable, each.quantity)]
    if not chosen:
        raise unknown_name("observable", observable or "", observables)
    if len(mixed := dict.fromkeys(each.quantity for each in chosen)) > 1:
        raise InputError(
            f"an average is of one observable, and these data mix {', '.join(mixed)}; name one",
            chosen[0].location,
        )
    if len(chosen) == 1:
        others = ", ".join(name for name in observables if name != chosen[0].observable)
        raise InputError(
            f"there is only one measurement of {chosen[0].observable}, and an average needs two or "
            f"more, with different labels{f'; the others are of {others}' if others else ''}",
            chosen[0].location,
        )
    if len(chosen) > MOST_MEASUREMENTS:
        raise InputError(
            f"there are {len(chosen)} measurements, and the limit is {MOST_MEASUREMENTS}; "
            "average them in groups",
            chosen[0].location,
        )
    if find_quantity(chosen[0].quantity):
        check_units(chosen)
    warn_of_misspellings(data, chosen[0].observable)
    names = {each.name for each in chosen}
    return data.dropping(name for name in data.names if name not in names)


def check_units(measurements: list[Measurement]) -> None:
    """Refuse mixed units. If all are in the same wrong one, their average still stands."""
    errors = []
    for each in measurements:
        try:
            check_measurements([each], Model())
        except InputError as error:
            errors.append(error)
    if len(errors) == len(measurements):
        warn(f"the averages are not in the unit that a fit needs: {errors[0]}")
    elif errors:
        raise errors[0]


def warn_of_misspellings(data: Data, observable: str) -> None:
    """An observable of any name can be averaged, so a slip of the pen would just drop its row."""
    for each in data:
        is_unknown = each.observable != observable and not find_quantity(each.quantity)
        if is_unknown and difflib.get_close_matches(each.observable.lower(), [observable.lower()]):
            warn(f"{each.name} is left out of the average; did you mean {observable!r}?")


def as_gaussian(data: Data) -> Data:
    """The data with symmetric Gaussian errors."""
    for each in data:
        if each.is_asymmetric or each.flat_error:
            warn(f"{each.name} is averaged with a Gaussian error of {each.total_error:.3g}")
            data = data.replace(each.name, error=each.total_error, flat_error=0.0)
    return data


def with_errors_on_errors(data: Data, error_on_error: float | None) -> Data:
    has_own = any(each.error_on_error for each in data)
    if error_on_error is not None:
        check_positive("the error on the error", error_on_error)
        if has_own:
            logger.info("An error on the error of %g replaces those in the data.", error_on_error)
        # Data itself refuses one that is in a correlated block.
        given = (dataclasses.replace(each, error_on_error=error_on_error) for each in data)
        return Data(tuple(given), data.correlated_pairs)
    if has_own:
        return data
    correlated = [data.names[k] for block in data.blocks() if len(block) > 1 for k in block]
    if correlated:
        warn(
            f"{', '.join(correlated)} are correlated, so they cannot carry errors on errors: "
            "the hierarchical average takes their errors as they are"
        )
    for name in data.names:
        if name not in correlated:
            data = data.replace(name, error_on_error=DEFAULT_ERROR_ON_ERROR)
    return data


def gaussian_estimate(mean: float, sd: float) -> Estimate:
    return Estimate(float(mean), float(sd), (float(mean - sd), float(mean + sd)))


def sampled_estimate(name: str, draws: Floats, systematic: float, tail_dof: float) -> Estimate:
    """From draws of a posterior whose tails are a Student-t's, and a further Gaussian error."""
    sd = math.hypot(draws.std(), systematic) if tail_dof > 2 else math.inf
    if tail_dof <= 4:
        state = "is poorly determined" if tail_dof > 2 else "does not exist"
        warn(f"the {name} average has such heavy tails that its sd {state}; quote its interval")
    shifts = np.random.default_rng(0).normal(0, systematic, draws.shape)
    low, high = np.quantile(draws + shifts, [(1 - LEVEL_68) / 2, (1 + LEVEL_68) / 2])
    return Estimate(float(draws.mean()), sd, (float(low), float(high)))


def warn_of_several_peaks(data: Data, draws: Floats) -> None:
    """Warn if a valley lies between the posterior's 5 % and 95 % points."""
    low, high = np.quantile(draws, [0.05, 0.95])
    grid = np.linspace(low, high, 1024)
    heights = models.marginal_posterior(data)(grid[:, None])
    rim = np.minimum(np.maximum.accumulate(heights), np.maximum.accumulate(heights[::-1])[::-1])
    if (rim - heights).max() > math.log(2):
        warn(
            "the hierarchical posterior has separate peaks, since the data cannot tell which side "
            "is right; its mean lies between them, and is a poor summary"
        )

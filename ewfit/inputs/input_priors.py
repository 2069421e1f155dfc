"""A Gaussian prior on an input stands for its measurement. This rewrites it as one."""

from collections.abc import Collection

import numpy as np

from ewfit.inputs.data import Data
from ewfit.inputs.measurement import Measurement
from ewfit.inputs.problem import Problem
from ewfit.stats.priors.correlated import CorrelatedGaussian
from ewfit.stats.priors.flat import Flat
from ewfit.stats.priors.gaussian import Gaussian, SplitGaussian
from ewfit.stats.priors.gaussian_flat import GaussianFlat
from ewfit.stats.priors.joint import names_of

# Those of configs/sm.cfg, for an input that is sampled without being listed.
FLAT_RANGES = {
    "mZ": (90.0, 92.5),
    "mH": (10.0, 1000.0),
    "mt": (100.0, 250.0),
    "alpha_s": (0.05, 0.2),
    "dalpha_had5": (0.02, 0.035),
    "mW": (79.5, 81.5),  # in the mW scheme
}
# The flat prior in place of a Gaussian: wide enough for what the other data give without it.
WIDE_RANGES = FLAT_RANGES | {"dalpha_had5": (0.0, 0.06)}
# HEPfit confines a parameter to its flat half-width plus this many Gaussian errors.
HEPFIT_CUT = 5
LEAST_REACH = 20  # in units of the error


def as_data(names: tuple[str, ...], prior: object, taken: Collection[str]) -> Data:
    """The measurements that a prior stands for, labelled if their observable is `taken`."""
    correlation, flat_error = np.eye(1), 0.0
    match prior:
        case Gaussian():
            numbers = [(prior.mu, prior.sigma, prior.sigma)]
        case GaussianFlat():
            numbers, flat_error = [(prior.mu, prior.sigma, prior.sigma)], prior.half_width
        case SplitGaussian():
            numbers = [(prior.mode, prior.up, prior.down)]
        case CorrelatedGaussian():
            numbers = list(zip(prior.mu, prior.sigma, prior.sigma, strict=True))
            correlation = np.array(prior.correlation)
        case _:
            return Data()
    measurements = [
        Measurement(name, *each, label="prior" if name in taken else "", flat_error=flat_error)
        for name, each in zip(names, numbers, strict=True)
    ]
    return Data.from_matrix(measurements, correlation)


def is_hepfit_cut(measurement: Measurement, low: float, high: float) -> bool:
    """Such a cut is part of the measurement and leaves with it, unlike a physical limit."""
    reach = measurement.flat_error + HEPFIT_CUT * measurement.error
    return np.allclose([measurement.value - low, high - measurement.value], reach, 1e-6, 0)


def priors_as_measurements(problem: Problem, only: Collection[str] | None = None) -> Problem:
    """The same fit, with Gaussian priors on inputs among the data, and flat priors in their place.

    With `only`, just the priors that stand for measurements of these names are moved.
    """
    taken = {measurement.observable for measurement in problem.data}
    priors, parts = {}, [problem.data]
    for key, prior in problem.priors.items():
        names = names_of(key)
        data = as_data(names, prior, taken) if FLAT_RANGES.keys() & names else Data()
        if not any(only is None or name in only for name in data.names):
            priors[key] = prior
            continue
        parts.append(data)
        for measurement, (low, high) in zip(data, prior.ranges, strict=True):
            name, value = measurement.observable, measurement.value
            if is_hepfit_cut(measurement, low, high):
                low, high = -np.inf, np.inf
            reach = LEAST_REACH * measurement.total_error
            ends = [*WIDE_RANGES.get(name, ()), value - reach, value + reach]
            physical = problem.model.parameters[name]
            priors[name] = Flat(
                max(min(ends), low, physical.low), min(max(ends), high, physical.high)
            )
    return problem.replace(priors=priors, data=Data.join(parts)) if len(parts) > 1 else problem

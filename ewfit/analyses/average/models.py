"""The Bayesian models of an average, as Gibbs samplers. The mean has a flat prior in both."""

import numpy as np

from ewfit.analyses.average.error_parts import ErrorParts
from ewfit.arrays import Floats
from ewfit.compiled.pipeline import Pipeline
from ewfit.compiled.table import FIRST_FREE_ROW
from ewfit.fit.density.likelihood import Likelihood, standardise, whiten
from ewfit.inputs.data import Data
from ewfit.inputs.measurement import Measurement
from ewfit.stats.density import Density
from ewfit.stats.errors_on_errors import student_dof
from ewfit.stats.gibbs.conjugate import InverseGammaBlock, LinearTerm, NormalBlock
from ewfit.stats.gibbs.engine import Block, Gibbs, Start
from ewfit.stats.gibbs.metropolis import IndependenceBlock
from ewfit.stats.proposal.mixture import Mixture

MEAN = "mean"


def errors_of(data: Data) -> Floats:
    return np.array([each.error for each in data])


def measured(data: Data, variance: str | None = None) -> LinearTerm:
    """The measurements, about their common mean."""
    covariance = data.correlation * np.outer(errors_of(data), errors_of(data))
    return LinearTerm(MEAN, np.ones(len(data)), data.values, variance, covariance)


def from_the_measurements(data: Data, blocks: list[Block]) -> Gibbs:
    """A sampler whose chains start in turn at the lowest value and the highest."""
    others = {name: 1.0 for block in blocks for name in block.names}

    def start(_: np.random.Generator, chain: int) -> Start:
        return others | {MEAN: data.values.max() if chain % 2 else data.values.min()}

    return Gibbs(blocks, start)


def common_scale_model(data: Data, shape: float, scale: float) -> Gibbs:
    """One factor, with an Inverse-Gamma prior, multiplies the whole covariance."""
    terms = [measured(data, "the common factor")]
    factor = InverseGammaBlock("the common factor", terms, shape, scale)
    return from_the_measurements(data, [factor, NormalBlock(MEAN, terms)])


def coefficients(parts: ErrorParts) -> list[str]:
    """The mean, and each shared source in units of its standard deviation."""
    return [MEAN, *(f"source_{k}" for k in range(parts.shifts.shape[1]))]


def factor_name(measurement: Measurement) -> str:
    return f"variance_factor.{measurement.name}"


def marginal_posterior(parts: ErrorParts) -> Density:
    """The density of the coefficients with the variance factors integrated out."""
    (own, shifts), names = parts, coefficients(parts)
    rows = FIRST_FREE_ROW + np.arange(len(names))
    expected = rows[-1] + 1 + np.arange(len(own))
    pairs = np.argwhere(shifts)
    # The likelihood's own row operations: copy the mean, and then add each source's shift.
    stages = [
        standardise([(rows[0], row) for row in expected], [(0, 1)] * len(own)),
        whiten(
            np.column_stack([expected[pairs[:, 0]], rows[1 + pairs[:, 1]]]),
            np.column_stack([np.ones(len(pairs)), shifts[shifts != 0]]),
        ),
    ]
    priors = Data(tuple(Measurement("shared error", 0, 1, 1, label=name) for name in names[1:]))
    likelihood, first_free = Likelihood(Data.join([own, priors])), int(expected[-1]) + 1
    stages += likelihood.stages([*expected, *rows[1:]], first_free, likelihood.data.values)
    unbounded = np.full(len(names), np.inf)
    pipeline = Pipeline(stages, first_free + likelihood.n_rows)
    return Density(tuple(names), pipeline, rows, -unbounded, unbounded)


def jump_proposal(parts: ErrorParts) -> Mixture:
    """The posterior if every measurement is right, and one if each alone is."""
    own, shifts = parts
    design = np.column_stack([np.ones(len(own)), shifts]) / errors_of(own)[:, None]
    values, prior = own.values / errors_of(own), np.diag([0.0, *[1.0] * shifts.shape[1]])
    subsets = [slice(None), *(slice(k, k + 1) for k in range(len(own)))]
    covariances = np.array([np.linalg.inv(design[k].T @ design[k] + prior) for k in subsets])
    means = [c @ design[k].T @ values[k] for c, k in zip(covariances, subsets, strict=True)]
    return Mixture.from_covariances(np.ones(len(means)), np.array(means), covariances)


def hierarchical_model(parts: ErrorParts) -> Gibbs:
    """Each error on an error gives its measurement's own error a variance factor.

    The conjugate draws alone would stay with one side of a sharp disagreement for ever. So each
    step starts with a jump under the marginal density, after which the factors are drawn anew.
    """
    (own, shifts), names = parts, coefficients(parts)
    density = marginal_posterior(parts)
    blocks: list[Block] = [IndependenceBlock(names, density, jump_proposal(parts))]
    exact = own.dropping(each.name for each in own if each.error_on_error)
    terms = [measured(exact)] if len(exact) else []
    terms += [LinearTerm.prior(names[1:], 0, 1)] if names[1:] else []
    for each, row in zip(own, shifts, strict=True):
        if each.error_on_error:
            factor, half = factor_name(each), student_dof(each.error_on_error) / 2
            terms.append(LinearTerm(names, [[1, *row]], each.value, factor, each.error**2))
            blocks.append(InverseGammaBlock(factor, terms, half, half))
    return from_the_measurements(own, [*blocks, NormalBlock(names, terms)])

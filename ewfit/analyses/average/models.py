"""The Bayesian models of an average, as Gibbs samplers. The mean has a flat prior in both."""

import numpy as np

from ewfit.arrays import Floats
from ewfit.compiled.pipeline import Pipeline
from ewfit.compiled.table import FIRST_FREE_ROW
from ewfit.fit.likelihood import Likelihood
from ewfit.inputs.data import Data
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
    factors = {name: 1.0 for block in blocks for name in block.names}

    def start(_: np.random.Generator, chain: int) -> Start:
        return factors | {MEAN: data.values.max() if chain % 2 else data.values.min()}

    return Gibbs(blocks, start)


def common_scale_model(data: Data, shape: float, scale: float) -> Gibbs:
    """One factor, with an Inverse-Gamma prior, multiplies the whole covariance."""
    terms = [measured(data, "the common factor")]
    factor = InverseGammaBlock("the common factor", terms, shape, scale)
    return from_the_measurements(data, [factor, NormalBlock(MEAN, terms)])


def marginal_posterior(data: Data) -> Density:
    """The density of the mean with the variance factors integrated out: the fit's likelihood."""
    likelihood, row = Likelihood(data), FIRST_FREE_ROW
    stages = likelihood.stages([row] * len(data), row + 1, data.values)
    pipeline = Pipeline(stages, row + 1 + likelihood.n_rows)
    return Density((MEAN,), pipeline, np.array([row]), np.array([-np.inf]), np.array([np.inf]))


def hierarchical_model(data: Data, weighted_mean: float, weighted_sd: float) -> Gibbs:
    """Each error on an error gives its measurement a variance factor.

    The conjugate draws alone would stay with one side of a sharp disagreement for ever. So each
    step starts with a jump under the marginal density, after which the factors are drawn anew.
    """
    means, sds = np.append(data.values, weighted_mean), np.append(errors_of(data), weighted_sd)
    jumps = Mixture.from_covariances(np.ones(len(means)), means[:, None], sds[:, None, None] ** 2)
    blocks: list[Block] = [IndependenceBlock(MEAN, marginal_posterior(data), jumps)]
    uncertain = [each for each in data if each.error_on_error]
    exact = data.dropping(each.name for each in uncertain)
    terms = [measured(exact)] if len(exact) else []
    for each in uncertain:
        factor, half = f"variance_factor.{each.name}", student_dof(each.error_on_error) / 2
        terms.append(measured(Data((each,)), factor))
        blocks.append(InverseGammaBlock(factor, terms, half, half))
    return from_the_measurements(data, [*blocks, NormalBlock(MEAN, terms)])

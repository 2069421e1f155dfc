"""A model with no sampled parameter, such as a null hypothesis. Its one point is its one draw."""

import math
from dataclasses import asdict, dataclass

import numpy as np

from ewfit.arrays import Floats
from ewfit.compiled.table import BLOCK
from ewfit.errors import InputError
from ewfit.fit.density.posterior import Posterior
from ewfit.fit.prior_cuts import prior_cuts
from ewfit.fit.result import Result
from ewfit.fit.sampling.sampler import Sampler, Start
from ewfit.fit.storage.draws import POSTERIOR, SAMPLE_STATS, Group
from ewfit.fit.summary.descriptions import describe_result
from ewfit.fit.summary.marks import marks_at
from ewfit.fit.summary.summarise import quantities_at, summarise_quantities
from ewfit.fit.summary.values import EvidenceSummary, ModeSummary, Summary
from ewfit.stats.chains import STATISTICS, Chain, Lengths, Seeds
from ewfit.stats.significance import tail_and_sigma

ONE_DRAW = Lengths(chains=1, draws=1, burn_in=0)
POINT = np.empty((1, 0))


@dataclass(frozen=True)
class PointKernel:
    log_likelihood: float
    names: tuple[str, ...] = ()

    def initial_state(self, rng: np.random.Generator, chain: int) -> Floats:
        return POINT[0]

    def advance(
        self, state: Floats, rng: np.random.Generator, draws: Floats, thin: int, adapt: bool
    ) -> None:
        draws[:] = [[0.0], [self.log_likelihood], [1.0]]


class PointSampler(Sampler):
    """It has nothing to tune."""

    def __init__(self, posterior: Posterior) -> None:
        self.posterior, self.lengths = posterior, posterior.problem.lengths
        self.tuning, self.fingerprint = {}, []
        self.is_compiled, self.longest_call = True, BLOCK
        if not math.isfinite(height := float(posterior.density(POINT)[0])):
            raise InputError("the model has no prediction for the data at these fixed values")
        self.kernel = PointKernel(height)
        shape = self.lengths.chains, self.lengths.draws
        self.layout = {
            POSTERIOR: Group(posterior.stored, shape),
            SAMPLE_STATS: Group(STATISTICS, shape),
        }


def start_of(posterior: Posterior) -> Start:
    """`Start.afresh`, which needs a parameter, for any posterior."""
    if posterior.names:
        return Start.afresh(posterior)
    seeds, sampler = Seeds.given_or_new(posterior.problem.seed), PointSampler(posterior)
    indices = range(sampler.lengths.chains)
    return Start(seeds.seed, sampler, [Chain.start(sampler.kernel, seeds, k) for k in indices])


def point_summary(posterior: Posterior, result: Result) -> Summary:
    """The evidence is the likelihood itself."""
    problem, draws = result.problem, describe_result(result, 1)
    marks, values = marks_at(posterior, result, POINT), quantities_at(posterior, POINT[0])
    chi2, dof = float(posterior.chi2(POINT)[0]), sum(not each.is_window for each in problem.data)
    conventions = problem.conventions
    return Summary(
        name=problem.name,
        title=problem.title,
        models=tuple(source.name for source in problem.models),
        method=problem.method,
        seed=result.seed,
        **asdict(problem.lengths),
        resumed_from=0,
        converged=True,
        warnings=marks.warnings,
        acceptance=math.nan,
        parameters=(),
        fixed=dict(problem.fixed),
        quantities=summarise_quantities(result, draws, marks),
        correlation=draws.correlation,
        chi2_min=chi2,
        dof=dof,
        p_value=tail_and_sigma(chi2, dof)[0] if dof else math.nan,
        map_point=values,
        ml_point=values,
        ln_evidence=EvidenceSummary(float(posterior.density(POINT)[0]), 0.0, True),
        modes=(ModeSummary(values, 1.0, (1.0,) * problem.lengths.chains),),
        jumps=0,
        flat_directions=(),
        outside_range=marks.outside_range,
        prior_cuts=prior_cuts(problem.models),
        theory=problem.theory,
        conventions=dict(conventions.values) if conventions else None,
        conventions_text=conventions.sentence if conventions else "",
    )

"""A problem as a density: its prior, then its predictions, then its likelihood."""

import functools
import hashlib
import math
from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Booleans, Floats, Integers
from ewfit.compiled.pipeline import Pipeline, stage
from ewfit.compiled.table import LOG_PRIOR
from ewfit.errors import InputError
from ewfit.fit.density.likelihood import Likelihood
from ewfit.inputs.problem import Problem
from ewfit.prediction.plugin_stages import check_compiled
from ewfit.prediction.predictor import Predictor
from ewfit.stats.density import Density
from ewfit.stats.priors.joint import JointPrior
from ewfit.stats.proposal.log_scale import LogScale

# The share of the prior that a scenario allows is counted until its logarithm is this precise.
ALLOWED_SHARE_ERROR = 0.002
MOST_PRIOR_DRAWS = 2**21
PRIOR_BATCH = 2**13
# Draws from the prior at which a compiled plug-in must agree with its Python.
PLUGIN_PROBES = 16

allowed_shares: dict[Hashable, tuple[float, float]] = {}


@stage
def raise_prior(table: Floats, n: int, _: Integers, amount: Floats) -> None:
    for lane in range(n):
        table[LOG_PRIOR, lane] += amount[0, 0]


def predictor_for(
    problem: Problem, names: Sequence[str], measured: Sequence[str] = (), hold: bool = False
) -> Predictor:
    return Predictor(problem.model, names, problem.fixed, measured=measured, hold=hold)


class Posterior:
    """The compiled form of a `Problem`. Points have a last axis that runs over `names`.

    `prior` replaces the problem's own, which saves working out its objective priors again.
    """

    def __init__(self, problem: Problem, prior: JointPrior | None = None) -> None:
        # Objective priors are themselves made from a posterior's likelihood.
        from ewfit.fit.density.objective_priors import resolve_priors

        self.problem = problem
        self.prior = resolve_priors(problem) if prior is None else prior
        self.names = self.prior.names
        self.measured = tuple(measurement.quantity for measurement in problem.data)
        wanted = dict.fromkeys((*self.measured, *problem.observables))
        self.stored = tuple(name for name in wanted if name not in self.names)
        """The observables that a result holds besides the sampled parameters."""
        self.predictor = predictor_for(problem, self.measured, self.measured, hold=True)
        self.likelihood = Likelihood(problem.data)
        self.rows = np.array([self.predictor.rows[name] for name in self.names], np.int64)
        self.residual_rows = self.predictor.n_rows + np.arange(len(problem.data))
        """Where the density's table holds the whitened residuals."""
        self.predictors: dict[tuple[str, ...], Predictor] = {}
        if any(scenario.file for scenario in problem.model.scenarios):
            probes = self.prior.sample(np.random.default_rng(0), PLUGIN_PROBES)
            check_compiled(self.predictor.pipeline, self.names, self.rows, probes, every=1)

        self.log_prior_norm, self.log_prior_norm_error = self.allowed_share()
        """The logarithm of the share of `prior` that the scenarios allow, and its error."""
        self.density = self.assemble()

    @functools.cached_property
    def scale(self) -> LogScale:
        """The coordinates in which the chains move, and in which their tuning is given."""
        return LogScale.of(self.density)

    @functools.cached_property
    def linear(self) -> tuple[str, ...]:
        """The sampled parameters in which all measured predictions are linear, given the others."""
        linear = self.problem.model.linear_in(self.measured)
        return tuple(name for name in linear if name in self.names)

    def slopes(self, point: Floats, steps: ArrayLike = 1.0) -> Floats:
        """The Jacobian of the measured predictions, as (measurement, parameter of `linear`).

        A secant is exact here, whatever the `steps`. A step that the model rules out gives NaN.
        """
        sizes = np.broadcast_to(np.asarray(steps, float), len(self.linear))
        points = np.tile(point, (len(sizes) + 1, 1)).astype(float)
        points[1 + np.arange(len(sizes)), [self.names.index(n) for n in self.linear]] += sizes
        values = self.predict(points, self.measured)
        return (values[:, 1:] - values[:, :1]) / sizes

    def bounds(self) -> tuple[Floats, Floats]:
        """The priors' ranges, cut to where the measured quantities are predicted."""
        lower, upper = self.prior.lower.copy(), self.prior.upper.copy()
        for name, (low, high) in self.predictor.domain.items():
            if name in self.names:
                k = self.names.index(name)
                lower[k], upper[k] = max(lower[k], low), min(upper[k], high)
                is_covered = lower[k] < upper[k]
            else:
                is_covered = low <= self.predictor.values[name] <= high
            if not is_covered:
                model = self.problem.model
                bound = [each for each in self.measured if name in model.domain([each])]
                ends = f"{low:g} to {high:g} {model.parameters[name].unit}".rstrip()
                raise InputError(
                    f"{bound[0]} and data of its kind are predicted only for {name} from {ends}; "
                    f"let {name} reach that range, or remove those data"
                )
        return lower, upper

    def assemble(self) -> Density:
        predictor, data = self.predictor, self.problem.data
        sources = [predictor.rows[name] for name in self.measured]
        stages = [
            *self.prior.stages(self.rows.tolist()),
            *([raise_prior((), [-self.log_prior_norm])] if self.log_prior_norm else []),
            *predictor.stages,
            *self.likelihood.stages(sources, predictor.n_rows, data.values),
        ]
        pipeline = Pipeline(stages, predictor.n_rows + self.likelihood.n_rows, predictor.constants)
        lower, upper = self.bounds()
        today = [self.problem.model.parameters[name].default for name in self.names]
        start = np.clip(today, lower, upper)
        is_shipped = all(source.text is None for source in self.problem.models)
        return Density(
            self.names,
            pipeline,
            self.rows,
            lower,
            upper,
            self.prior,
            start,
            predictor.explain,
            is_shipped,
        )

    def is_allowed(self, points: Floats) -> Booleans:
        """Whether the scenarios allow each of the points, given as (point, parameter)."""
        return self.predictor.pipeline.evaluate(self.rows, points.T, [LOG_PRIOR])[0] != -math.inf

    def allowed_share(self) -> tuple[float, float]:
        if all(scenario.allowed is None for scenario in self.problem.model.scenarios):
            return 0.0, 0.0
        # Refits with other data have the same share. The probes tell their priors and cuts apart.
        probes, problem = self.prior.sample(np.random.default_rng(0), PRIOR_BATCH), self.problem
        digest = hashlib.sha256(probes.tobytes() + self.is_allowed(probes).tobytes()).digest()
        key = problem.models, self.names, tuple(problem.fixed.items()), repr(problem.theory), digest
        if key not in allowed_shares:
            allowed_shares[key] = self.count_allowed()
        return allowed_shares[key]

    def count_allowed(self) -> tuple[float, float]:
        rng = np.random.default_rng(0)  # the share is a property of the problem, not of a run
        most = MOST_PRIOR_DRAWS if self.predictor.pipeline.is_compiled else 8 * PRIOR_BATCH
        allowed, error = 0, math.inf
        for drawn in range(PRIOR_BATCH, most + 1, PRIOR_BATCH):
            allowed += int(self.is_allowed(self.prior.sample(rng, PRIOR_BATCH)).sum())
            error = math.sqrt(1 / allowed - 1 / drawn) if allowed else math.inf
            if error < ALLOWED_SHARE_ERROR:
                break
        if not allowed:
            raise InputError(
                f"the model rules out all of {drawn} points drawn from the priors; "
                "move the priors, or the fixed values, into the region that it allows"
            )
        return math.log(allowed / drawn), error

    def sample_prior(self, rng: np.random.Generator, n: int) -> Floats:
        """Draws from the prior, less what the scenarios rule out, as (point, parameter)."""
        batches, wanted = [], n
        while wanted > 0:
            size = min(math.ceil(wanted * math.exp(-self.log_prior_norm)), 2**18)
            points = self.prior.sample(rng, size)
            batches.append(points[self.is_allowed(points)][:wanted])
            wanted -= len(batches[-1])
        return np.vstack(batches)

    def predict(self, points: ArrayLike, names: Sequence[str]) -> Floats:
        """Parameters and observables at each point, as (name, ...). NaN where there is none."""
        key = tuple(names)
        if key not in self.predictors:
            self.predictors[key] = predictor_for(self.problem, key, hold=True)
        predictor, points = self.predictors[key], np.asarray(points, float)
        inputs = points.reshape(math.prod(points.shape[:-1]), len(self.names)).T
        values = predictor.at(self.names, inputs)
        if len(values) < len(key):
            values = values[[predictor.quantities.index(name) for name in key]]
        return values.reshape(len(key), *points.shape[:-1])

    def stored_at(self, draws: Floats) -> Floats:
        """The stored observables, as (name, draw). A plug-in's must exist at every draw."""
        values, own = self.predict(draws, self.stored), self.problem.model.own_observables
        for name, row in zip(self.stored, values, strict=True):
            if name in own and not (is_finite := np.isfinite(row)).all():
                point = draws[is_finite.argmin()].tolist()
                self.predictor.explain(dict(zip(self.names, point, strict=True)))
        return values

    def residuals(self, points: ArrayLike) -> Floats:
        """The measurements' whitened residuals, as (measurement, ...), inside the prior."""
        return self.density.read(points, self.residual_rows)

    def chi2(self, points: ArrayLike) -> Floats:
        """Of the measurements and the Gaussian priors. Infinite where the posterior is zero."""
        log_likelihood = self.density.parts(points)[1]
        return 2 * (self.likelihood.log_norm - log_likelihood) + self.prior.chi2(points)

"""The p-value of chi2_min, by pseudo-experiments at the best fit."""

import functools
import math
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ewfit.analyses.common.cautions import fit_warnings, issued
from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.fit.chi2.minimiser import Minimiser
from ewfit.fit.parallel.campaign import open_campaign, task_key
from ewfit.fit.parallel.executors import Scheduler
from ewfit.fit.result import ResultOrFile, opened
from ewfit.inputs.problem import Problem
from ewfit.physics.scenario import Conventions
from ewfit.serialise import jsonable

TOYS, MOST_TOYS = 10_000, 10**7
BATCH, PILOT = 1000, 40
KEPT = ("chi2", "converged")
# A mean excess of chi2 moves a p-value by a tenth of itself or less.
HARMLESS_EXCESS = 0.005
# A search that stops short gives too high a chi2, and so too high a p-value, by at most this.
MOST_UNCONVERGED = 0.002


class Share(NamedTuple):
    value: float
    error: float


@dataclass(frozen=True, eq=False)
class Goodness:
    """`p_value` is the share of the `toys` whose minimum of chi2 is at least the observed one."""

    name: str
    title: str
    chi2_min: float
    p_value: Share
    upper_limit: float | None
    """At 95 % confidence, if no pseudo-experiment reached the observed chi2."""
    asymptotic_p_value: float
    dof: int
    toys: int
    mean_chi2: float
    """Of the pseudo-experiments. Where the asymptotic p-value holds, it equals `dof`."""
    conventions: Conventions | None
    seed: int
    converged: bool
    warnings: tuple[str, ...]
    minima: Floats = field(repr=False)

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        shown = {key: value for key, value in vars(self).items() if key != "minima"}
        stated = self.conventions and dict(self.conventions.values)
        return jsonable(shown | {"p_value": self.p_value._asdict(), "conventions": stated})


def fit_toys(problem: Problem, truth: Floats, seed: int, batch: tuple[int, int]) -> dict[str, Any]:
    """`batch` is its number and its size."""
    minimiser, rng = Minimiser(problem), np.random.default_rng([seed, batch[0]])
    values = minimiser.expected(truth) - minimiser.terms.draw_noise(rng, batch[1])
    pilot, usual = minimiser.minimise({}, values[:PILOT], truth), minimiser.starts_per_curved
    # Fewer starts serve for the rest, if they find the same minima here.
    minimiser.starts_per_curved = 1
    if (minimiser.minimise({}, values[:PILOT], truth).chi2 - pilot.chi2).mean() > HARMLESS_EXCESS:
        minimiser.starts_per_curved = usual
    rest = minimiser.minimise({}, values[PILOT:], truth)
    return {key: np.append(*(getattr(x, key) for x in (pilot, rest))) for key in KEPT}


def goodness(
    result: ResultOrFile,
    toys: int = TOYS,
    *,
    campaign: str | os.PathLike[str] | None = None,
    scheduler: Scheduler = None,
    threads: int | None = None,
    progress: Callable[[float], None] | None = None,
) -> Goodness:
    """Draw all measurements, and the centres of Gaussian priors, around the best fit, and refit.

    Finished pseudo-experiments are kept in the file `campaign`, and so resume.
    """
    result = opened(result)
    problem, summary = result.problem, result.summary
    if not 1 <= toys <= MOST_TOYS:
        raise InputError(f"toys must be from 1 to {MOST_TOYS:,}, not {toys:,}")
    if problem.is_projection:
        raise InputError("a projection's data lie on its model, so it has no goodness of fit")
    minimiser = Minimiser(problem)
    if not len(minimiser.terms):
        raise InputError("this fit has no data, so it has no goodness of fit")
    best = minimiser.minimise({}, hints=np.array([summary.ml_point[n] for n in minimiser.names]))
    chi2_min, truth = float(best.chi2[0]), best.points[0]
    if threads is None and not minimiser.is_curved.any() and toys <= 30 * TOYS:
        threads = 1  # done before a worker would have started

    batches = [(k, min(BATCH, toys - first)) for k, first in enumerate(range(0, toys, BATCH))]
    key = task_key("goodness", problem, truth.tolist(), result.seed)
    with open_campaign(campaign, scheduler, threads) as running:
        work = functools.partial(fit_toys, problem, truth, result.seed)
        done = list(running.run(work, batches, lambda batch: f"{key}{batch}", progress))
    minima, reached = (np.concatenate([each[k] for each in done]) for k in KEPT)

    # With nothing left over to fit, every minimum is zero but for rounding.
    worse = int((minima >= chi2_min - 1e-6).sum())
    # The error is that of a flat prior on the share, which stays honest at none and at all.
    error = math.sqrt((worse + 1) * (toys - worse + 1) / (toys + 3)) / (toys + 2)
    warnings, is_reached = fit_warnings(result), (~reached).mean() <= MOST_UNCONVERGED
    if not is_reached:
        warnings.append(f"{(~reached).sum()} pseudo-experiments did not reach their minimum")
    return Goodness(
        problem.name,
        problem.title,
        chi2_min,
        Share(worse / toys, error),
        None if worse else 1 - 0.05 ** (1 / toys),
        summary.p_value,
        summary.dof,
        toys,
        float(minima.mean()),
        problem.conventions,
        result.seed,
        bool(is_reached and summary.converged),
        issued(warnings),
        minima,
    )

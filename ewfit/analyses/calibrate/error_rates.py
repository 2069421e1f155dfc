"""How often the decision between two models is wrong, from pseudo-experiments under each."""

import functools
import math
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ewfit.analyses.calibrate.result import ARRAYS, HYPOTHESES, Calibration, Hypothesis
from ewfit.analyses.compare.comparable import distinct, require_same_data
from ewfit.errors import InputError, warn
from ewfit.files.kinds import CALIBRATION
from ewfit.files.writing import check_output
from ewfit.fit.checks.acceptance import accepted
from ewfit.fit.parallel.campaign import open_campaign, task_key
from ewfit.fit.parallel.campaign_file import Arrays
from ewfit.fit.parallel.executors import Scheduler
from ewfit.fit.result import Result
from ewfit.fit.run import run_unchecked
from ewfit.fit.storage.output import claimed
from ewfit.fit.toys.experiments import ToyModel
from ewfit.inputs.config.editable import Source, load_problem
from ewfit.inputs.problem import Problem
from ewfit.physics.standard_model.parameters import is_new_physics
from ewfit.stats.chains import Seeds
from ewfit.stats.evidence.decisions import DecisionRule, Estimate

TOYS, MOST_TOYS = 1000, 10**8
TYPE_1_RATES = (0.05, 0.01, 0.001)
# Each batch has its own random stream, so that no result depends on how they are shared out.
BATCH = 100
# Under each model. More would only queue at the scheduler, which takes milliseconds for each.
MOST_TASKS = 4096
TOY_STREAM = 3

Task = tuple[int, int, int]
"""Which model is true, and the numbers of the first toy and of the one after the last."""


@dataclass(frozen=True)
class Pair:
    """Two problems, known by a hash of both."""

    key: str
    problems: tuple[Problem, ...] = field(compare=False)


@functools.lru_cache(maxsize=1)
def models_of(pair: Pair) -> list[ToyModel]:
    """A worker sets the models up once for all its tasks."""
    return [ToyModel(problem) for problem in pair.problems]


def tasks_for(toys: int) -> list[Task]:
    """Sizes double, so that a somewhat larger calibration finds the tasks of a smaller one."""
    size = BATCH
    while size * MOST_TASKS < toys:
        size *= 2
    return [
        (index, first, min(first + size, toys))
        for first in range(0, toys, size)
        for index in range(len(HYPOTHESES))
    ]


def run_batch(
    models: Sequence[ToyModel], true_model: ToyModel, size: int, rng: np.random.Generator
) -> dict[str, Any]:
    truths, values = true_model.draw(rng, size)
    below, above = (
        model.evidences(
            values[:, [true_model.data.index(name) for name in model.data.names]],
            rng,
            truths if model is true_model else None,
        )
        for model in models
    )
    both = list(zip(below, above, strict=True))
    ln_b = np.array([one.value - zero.value for zero, one in both])
    return {
        # If neither model reaches the data, it is a tie, which goes to H0.
        "ln_bayes_factor": np.where(np.isnan(ln_b), -np.inf, ln_b),
        "error": [math.hypot(zero.error, one.error) for zero, one in both],
        "reliable": [zero.reliable and one.reliable for zero, one in both],
        "truths": truths[:, [is_new_physics(name) for name in true_model.posterior.names]],
    }


def run_toys(pair: Pair, seed: int, task: Task) -> Arrays:
    index, start, stop = task
    models, batches = models_of(pair), []
    for first in range(start, stop, BATCH):
        rng = Seeds(seed).stream(TOY_STREAM, index, first // BATCH)
        batches.append(run_batch(models, models[index], min(BATCH, stop - first), rng))
    return {name: np.concatenate([each[name] for each in batches]) for name in batches[0]}


def gathered(tasks: Sequence[Task], results: Iterable[Arrays], toys: int) -> list[Arrays]:
    """The arrays of each hypothesis. They are filled in place, since they may take gigabytes."""
    wholes: list[Arrays] = [{} for _ in HYPOTHESES]
    for (index, start, stop), arrays in zip(tasks, results, strict=True):
        for name, part in arrays.items():
            if start == 0:
                wholes[index][name] = np.empty((toys, *part.shape[1:]), part.dtype)
            wholes[index][name][start:stop] = part
    return wholes


def observe(models: Sequence[ToyModel], seed: int) -> tuple[Estimate, bool]:
    """ln B of the real data, and whether it is reliable."""
    rng = Seeds(seed).evidence()
    zero, one = (model.observed_evidence(rng) for model in models)
    if not math.isfinite(one.value - zero.value):
        raise InputError("a model does not reach the real data; see what ewfit run says of each")
    ln_b = Estimate(one.value - zero.value, math.hypot(zero.error, one.error))
    return ln_b, zero.reliable and one.reliable


def problem_of(source: Source | Result) -> Problem:
    if isinstance(source, Result):
        problem = source.problem
    else:
        problem = accepted(load_problem(source), run_unchecked)
    return problem.replace(models=tuple(model.travelling() for model in problem.models))


def check_settings(toys: int, type_1_rates: Sequence[float], seed: int | None) -> None:
    if not (1 <= toys <= MOST_TOYS and toys == int(toys)):
        raise InputError(f"toys must be a whole number from 1 to {MOST_TOYS:,}, not {toys}")
    if wrong := [rate for rate in type_1_rates if not 0 < rate < 1]:
        raise InputError(f"a Type I rate lies between 0 and 1, like 0.05; {wrong[0]:g} does not")
    if seed is not None and seed < 0:
        raise InputError(f"the seed must be zero or positive, not {seed}")


def hypothesis(label: str, problem: Problem, arrays: Arrays) -> Hypothesis:
    truths = dict(zip(filter(is_new_physics, problem.sampled), arrays["truths"].T, strict=True))
    return Hypothesis(label, problem, **{name: arrays[name] for name in ARRAYS}, truths=truths)


def calibrate(
    h0: Source | Result,
    h1: Source | Result,
    toys: int = TOYS,
    *,
    prior_odds: float = 1.0,
    cost_10: float = 1.0,
    cost_01: float = 1.0,
    type_1_rates: Sequence[float] = TYPE_1_RATES,
    test_inputs: bool = False,
    seed: int | None = None,
    output: str | os.PathLike[str] | None = None,
    scheduler: Scheduler = None,
    threads: int | None = None,
    force: bool = False,
    progress: Callable[[float], None] | None = None,
) -> Calibration:
    """The error rates of the decision that `compare` takes, from `toys` under each model.

    The models are configs, problems or results. The seed is by default the first that they give.
    With an `output`, the toys are written there as HDF5, and an unfinished calibration resumes.
    """
    rule = DecisionRule(prior_odds, cost_10, cost_01)
    check_settings(toys, type_1_rates, seed)
    path = None if output is None else check_output(output, CALIBRATION)
    problems = problem_of(h0), problem_of(h1)
    labels = distinct([problem.name for problem in problems])
    remarks = list(require_same_data(*problems, (labels[0], labels[1]), test_inputs=test_inputs))
    if not len(problems[0].data):
        raise InputError("these fits have no measurements to draw; give them the same [data]")
    pair = Pair(task_key("calibrate", *problems), problems)
    models = models_of(pair)
    remarks += [
        f"{label} has no prediction in {model.unpredicted:.2%} of its prior; "
        "its toys come from the rest"
        for label, model in zip(labels, models, strict=True)
        if model.unpredicted
    ]
    seeds = (each for each in (seed, problems[0].seed, problems[1].seed) if each is not None)
    tasks = tasks_for(int(toys))

    with ExitStack() as stack:
        if path:
            stack.enter_context(claimed(path))
        checkpoint = path and f"{path}.campaign"
        campaign = stack.enter_context(open_campaign(checkpoint, scheduler, threads, force))
        seed = campaign.seed(next(seeds, None))
        observed = observe(models, seed)
        work = functools.partial(run_toys, pair, seed)
        results = campaign.run(work, tasks, lambda task: f"{pair.key}/{seed}/{task}", progress)
        under_h0, under_h1 = gathered(tasks, results, int(toys))
        calibration = Calibration(
            hypothesis(labels[0], problems[0], under_h0),
            hypothesis(labels[1], problems[1], under_h1),
            rule,
            tuple(type_1_rates),
            *observed,
            seed,
            tuple(remarks),
        )
        if path:
            calibration.save(path, force)
    for text in calibration.warnings:
        warn(text)
    return calibration

"""Finds the largest mass at which each field raises chi2 above the Standard Model's by 3.84.

Every field is a curve in the space of the coefficients at mZ, so one model serves for all.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ewfit.analyses.common.cautions import issued
from ewfit.analyses.reach.result import ExcludedMass, Reach
from ewfit.arrays import Booleans, Floats
from ewfit.errors import InputError
from ewfit.fit.checks.universality import FLAVOURS, TOLERATED, flavours_of, splits
from ewfit.fit.chi2.minimiser import Minimiser
from ewfit.fit.result import Result
from ewfit.inputs.config.editable import Source, load_problem
from ewfit.inputs.plugins.sources import ModelSource
from ewfit.inputs.problem import Problem
from ewfit.inputs.projections.future_data import collider_title
from ewfit.physics.eft.fields import FIELDS, run_down
from ewfit.physics.eft.running import HIGHEST, spline_terms
from ewfit.physics.eft.validity import LIGHTEST, STRONGEST, TOO_LIGHT, TOO_STRONG
from ewfit.physics.eft.warsaw import NAMES
from ewfit.physics.standard_model.parameters import is_new_physics
from ewfit.prediction.predictor import Predictor
from ewfit.stats.priors.joint import names_of

Configs = Source | Result | Sequence[Source | Result] | Mapping[str, Source | Result]
"""One config or result, several, or a mapping from labels to them."""

SIGMAS = 1.959964
THRESHOLD = SIGMAS**2
# Ten to a decade, over which chi2 is smooth. Two rounds of `SECTIONS` then leave 1.5 % between
# neighbours, and interpolation less than 1e-4.
MASSES = np.geomspace(LIGHTEST, HIGHEST, 36)
SECTIONS, ROUNDS = np.linspace(0, 1, 5), 2
CASES = [
    (name, generation)
    for name, field in FIELDS.items()
    for generation in ((1, 2, 3) if field.has_generations else (None,))
]


def in_the_smeft(problem: Problem) -> tuple[Problem, list[str]]:
    """The problem's data and inputs with the SMEFT at mZ, less the data that it cannot predict."""
    for key in problem.priors:
        if len(set(map(is_new_physics, names_of(key)))) > 1:
            raise InputError(
                f"in {problem.name}, {', '.join(key)} share a prior, but reach replaces the "
                "config's model; give the inputs priors of their own"
            )
    smeft = problem.replace(
        models=(ModelSource("smeft"),),
        options={"smeft": {"order": "one_loop"}},
        priors={
            k: each for k, each in problem.priors.items() if not is_new_physics(names_of(k)[0])
        },
        fixed={name: x for name, x in problem.fixed.items() if not is_new_physics(name)},
        observables=(),
    )
    model = smeft.model
    foreign = [
        each.name
        for each in problem.data
        if not model.predicts(each.quantity) and is_new_physics(each.quantity)
    ]
    return (smeft.replace(data=smeft.data.dropping(foreign)) if foreign else smeft), foreign


def coefficients(curves: Floats, masses: Floats, coupling: float) -> dict[str, Floats]:
    """At mZ, for masses given as (curve, mass), in one row."""
    terms = [[spline_terms(M, (1000 * coupling / M) ** 2) for M in row] for row in masses.tolist()]
    values = np.einsum("cnt,cmt->ncm", curves, np.array(terms), optimize=True)
    return dict(zip(NAMES, values.reshape(len(NAMES), -1), strict=True))


def crossings(problem: Problem, curves: Floats, coupling: float) -> tuple[Floats, Booleans]:
    """For each curve: the mass, which is NaN if there is none, and whether its fits converged."""
    fit = Minimiser(problem, NAMES)
    standard, rows = fit.best_fit, np.arange(len(curves))
    masses, converged = np.tile(MASSES, (len(curves), 1)), np.full(len(curves), standard.converged)
    for round_ in range(ROUNDS + 1):
        found = fit.minimise(coefficients(curves, masses, coupling))
        excess = found.chi2.reshape(masses.shape) - standard.chi2 - THRESHOLD
        last = masses.shape[1] - 1 - np.argmax(excess[:, ::-1] > 0, axis=1)
        ends = rows[:, None], np.minimum(last, masses.shape[1] - 2)[:, None] + [0, 1]
        converged &= found.converged.reshape(masses.shape)[ends].all(axis=1)
        if round_ == 0:
            is_excluded, is_beyond = (excess > 0).any(axis=1), excess[:, -1] > 0
        (low, high), (above, below) = masses[ends].T, excess[ends].T
        masses = low[:, None] * (high / low)[:, None] ** SECTIONS
    with np.errstate(all="ignore"):
        between = low * (high / low) ** np.nan_to_num(above / (above - below)).clip(0, 1)
    return np.where(is_beyond, HIGHEST, np.where(is_excluded, between, np.nan)), converged


def broken_rows(
    problem: Problem, curves: Floats, masses: Floats, coupling: float
) -> list[frozenset[str]]:
    """For each curve: the data for alike leptons whose flavours it parts, by the rule of a fit."""
    rows = [each for each in problem.data if each.observable in FLAVOURS]
    if not rows:
        return [frozenset()] * len(curves)
    names = flavours_of(rows)
    at_limit = coefficients(curves, np.nan_to_num(masses, nan=HIGHEST)[:, None], coupling)
    predicted = Predictor(problem.model, names).evaluate(at_limit)
    spreads = splits(rows, names, np.array([predicted[name] for name in names]).T).T / SIGMAS
    return [
        frozenset(r.name for r, x in zip(rows, each, strict=True) if x > TOLERATED * r.total_error)
        for each in spreads
    ]


def excluded_masses(
    label: str, problem: Problem, curves: Floats, coupling: float
) -> list[ExcludedMass]:
    masses, converged = crossings(problem, curves, coupling)
    left_out = [frozenset[str]()] * len(curves)
    if not problem.assume_universality:
        # All go together: without some the limit is weaker, and the field then parts more of them.
        universal = frozenset(each.name for each in problem.data if each.observable in FLAVOURS)
        broken = broken_rows(problem, curves, masses, coupling)
        if which := [k for k, each in enumerate(broken) if each]:
            rest = problem.replace(data=problem.data.dropping(universal))
            masses[which], converged[which] = crossings(rest, curves[which], coupling)
            left_out = [universal if each else each for each in broken]

    def remark(mass: float) -> str:
        if np.isnan(mass):
            return f"no bound: {TOO_LIGHT}"
        return "the running ends here; heavier fields are excluded too" * bool(mass == HIGHEST)

    return [
        ExcludedMass(
            label, *case, None if np.isnan(M) else M, remark(M), tuple(sorted(rows)), is_done
        )
        for case, M, rows, is_done in zip(
            CASES, masses.tolist(), left_out, converged.tolist(), strict=True
        )
    ]


def labelled_problems(
    configs: Configs, overrides: Iterable[str] | Mapping[str, Any]
) -> dict[str, Problem]:
    def loaded(each: Source | Result) -> Problem:
        return load_problem(each.problem if isinstance(each, Result) else each, overrides)

    if isinstance(configs, Mapping):
        return {label: loaded(each).replace(title=label) for label, each in configs.items()}
    if isinstance(configs, Sequence) and not isinstance(configs, str):
        problems = [loaded(each) for each in configs]
    else:
        problems = [loaded(configs)]
    names = [each.name for each in problems]
    if len(set(names)) < len(names):
        names = [f"{name} {number}" for number, name in enumerate(names, 1)]
    return dict(zip(names, problems, strict=True))


def reach(
    configs: Configs,
    *,
    coupling: float = 1.0,
    overrides: Iterable[str] | Mapping[str, Any] = (),
    progress: Callable[[float], None] | None = None,
) -> Reach:
    """The mass, in GeV, below which each config's data exclude each heavy field at 95 %.

    A config gives its data, inputs and theory errors. Its own model of new physics is not used.
    """
    if not 0 < coupling <= STRONGEST:
        raise InputError(f"the coupling must be above 0, and {TOO_STRONG}")
    problems = labelled_problems(configs, overrides)
    if not problems:
        raise InputError("give at least one config, such as sm_by_flavour")
    curves = np.array([run_down(FIELDS[name], generation) for name, generation in CASES])
    found: list[ExcludedMass] = []
    warnings: list[str] = []
    for done, (label, problem) in enumerate(problems.items(), 1):
        smeft, foreign = in_the_smeft(problem)
        warnings += problem.warnings
        if foreign:
            warnings.append(
                f"{label}: left out, as the SMEFT cannot predict them: {', '.join(foreign)}"
            )
        found += excluded_masses(label, smeft, curves, coupling)
        if progress:
            progress(done / len(problems))
    return Reach(
        tuple(found),
        coupling,
        {label: each.title or label for label, each in problems.items()},
        {label: each.theory.scheme for label, each in problems.items()},
        all(each.converged for each in found),
        issued(warnings),
        colliders={k: title for k, each in problems.items() if (title := collider_title(each))},
    )

"""chi2 of a problem at any points, for its own data or others, and its local minima."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ewfit.arrays import Booleans, Floats, Integers
from ewfit.compiled.pipeline import Pipeline, run_blocks
from ewfit.compiled.table import LOG_LIKELIHOOD, LOG_PRIOR
from ewfit.fit.chi2.terms import Terms
from ewfit.fit.density.objective_priors import resolve_priors
from ewfit.inputs.problem import Problem
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS
from ewfit.physics.standard_model.scheme import inputs_of
from ewfit.prediction.plugin_stages import check_compiled
from ewfit.prediction.predictor import Predictor
from ewfit.stats.family.least_squares import CHI2, OUTCOME, Search, least_squares


def standard_parameters(problem: Problem) -> set[str]:
    """The inputs and the theory errors: the parameters that no scenario brings."""
    return {*inputs_of(problem.theory), *THEORY_PARAMETERS}


class SearchEnds(NamedTuple):
    """Where each search ended, and how: one of the outcomes of `least_squares`."""

    inputs: Floats
    chi2: Floats
    outcomes: Floats
    curvatures: Floats


class Surface:
    """chi2 as in ``chi2_min``, but not cut by the priors' ranges.

    Points have a last axis over `names`: the sampled parameters, then those fixed ones that are
    `also` to be varied. *Inputs* are points, or points with the values of the `terms` after them.
    """

    def __init__(self, problem: Problem, also: Sequence[str] = ()) -> None:
        self.problem, self.prior = problem, resolve_priors(problem)
        model, sampled = problem.model, self.prior.names
        self.names = tuple(dict.fromkeys([*sampled, *also]))
        self.parameters = [model.parameter(name) for name in self.names]
        self.terms = Terms(problem.data, self.prior)
        measured = self.terms.quantities[: len(problem.data)]
        self.fixed = {name: x for name, x in problem.fixed.items() if name not in self.names}
        self.predictor = predictor = Predictor(
            model, measured, self.fixed, measured=measured, hold=True
        )
        self.expected_rows = [predictor.rows[name] for name in self.terms.quantities]
        value_rows = range(predictor.n_rows, predictor.n_rows + len(self.terms))
        self.first_term = value_rows.stop
        self.pipeline = Pipeline(
            [
                *predictor.stages,
                *self.terms.stages(self.expected_rows, value_rows, value_rows.stop),
            ],
            self.first_term + self.terms.n_rows,
            predictor.constants | dict(zip(value_rows, self.terms.values.tolist(), strict=True)),
        )
        self.rows = np.array([*map(predictor.rows.get, self.names), *value_rows], np.int64)
        self.tables = threading.local()

        self.limits = np.reshape([(each.low, each.high) for each in self.parameters], (-1, 2)).T
        """Outside these ranges, as (end, parameter), the formulas have no meaning."""
        for name, (low, high) in predictor.domain.items():
            if name in self.names:
                ends = self.limits[:, self.names.index(name)]
                ends[:] = max(ends[0], low), min(ends[1], high)
        self.lower, self.upper = self.limits.copy()
        """Where a search may go: for a sampled parameter, the range of its prior as well."""
        self.lower[: len(sampled)] = np.maximum(self.lower[: len(sampled)], self.prior.lower)
        self.upper[: len(sampled)] = np.minimum(self.upper[: len(sampled)], self.prior.upper)
        stated = [problem.fixed.get(each.name, each.default) for each in self.parameters]
        self.default = np.clip(stated, self.lower, self.upper)

        pinned = standard_parameters(problem).intersection(self.terms.quantities)
        straight = {*model.linear_in(measured), *pinned, *THEORY_PARAMETERS}
        self.is_curved = np.array([name not in straight for name in self.names], bool)
        """In these parameters, chi2 may have several minima."""
        self.scales = np.ones(len(self.names))
        """About the distance in each parameter that moves a prediction by its error."""

    def table(self, columns: int) -> Floats:
        """This thread's table. Inputs with values get another, to spare the observed ones."""
        kept, has_values = vars(self.tables), str(columns > len(self.names))
        if has_values not in kept:
            kept[has_values] = self.pipeline.new_table()
        return kept[has_values]

    def read(self, inputs: Floats, rows: Sequence[int]) -> tuple[Floats, Floats]:
        """chi2, and these rows of the table as (..., row). Infinite and NaN where there is none."""
        shape, columns = inputs.shape[:-1], inputs.shape[-1]
        flat = inputs.reshape(int(np.prod(shape)), columns)
        is_inside = self.is_inside(flat)
        # A user's own formulas are never called outside the ranges that they declare.
        flat = flat if is_inside.all() else flat[is_inside]
        wanted = np.array([LOG_PRIOR, LOG_LIKELIHOOD, *rows], np.int64)
        found = np.empty((len(wanted), len(flat)))
        given = np.require(flat.T, float, ["C", "W"])
        run_blocks(
            self.pipeline.program, self.table(columns), self.rows[:columns], given, wanted, found
        )
        chi2, values = np.full(len(is_inside), np.inf), np.empty((len(is_inside), len(rows)))
        chi2[is_inside] = np.fmin(-2 * (found[0] + found[1]), np.inf)
        values[is_inside], values[chi2 == np.inf] = found[2:].T, np.nan
        return chi2.reshape(shape), values.reshape(*shape, len(rows))

    def is_inside(self, inputs: Floats) -> Booleans:
        points = inputs[:, : len(self.names)]
        return ((points >= self.limits[0]) & (points <= self.limits[1])).all(axis=1)

    def chi2(self, inputs: Floats) -> Floats:
        """Infinite where the model rules the point out, or has no prediction."""
        return self.read(inputs, [])[0]

    def expected(self, points: Floats) -> Floats:
        """What each term's value would be without noise, as (..., term)."""
        return self.read(points, self.expected_rows)[1]

    def residuals(self, inputs: Floats) -> Floats:
        """Their squares add up to chi2. As (..., term)."""
        return self.read(inputs, range(self.first_term, self.first_term + len(self.terms)))[1]

    def check_plugins(self, points: Floats, every: int) -> None:
        """Refuse a plug-in whose compiled code differs from its Python at some of the points."""
        if any(scenario.file for scenario in self.problem.model.scenarios):
            rows = self.rows[: len(self.names)]
            check_compiled(self.predictor.pipeline, self.names, rows, points, every)

    def descend(self, inputs: Floats, free: Integers, with_curvatures: bool = False) -> SearchEnds:
        """From each row of `inputs`, which are inside the `limits`, to the nearest minimum."""
        inputs = np.array(inputs, float, order="C")
        count, columns = inputs.shape
        search = Search(
            self.pipeline.program,
            self.table(columns),
            self.rows[:columns],
            self.first_term,
            len(self.terms),
            free,
            np.column_stack([self.lower, self.upper, self.scales, self.is_curved])[free],
            inputs,
            np.empty((count, OUTCOME + 1)),
            np.zeros((count * with_curvatures, len(free), len(free))),
        )
        least_squares(search)
        return SearchEnds(
            inputs, search.state[:, CHI2], search.state[:, OUTCOME], search.curvatures
        )

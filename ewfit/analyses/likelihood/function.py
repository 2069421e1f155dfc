"""A config's likelihood, as a function for a user's own scanner, minimiser or sampler."""

import functools
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ewfit.analyses.likelihood import status
from ewfit.arrays import Floats, Integers
from ewfit.errors import warn
from ewfit.fit.checks.acceptance import Check, accepted
from ewfit.fit.checks.domain_cut import cut_by_domain
from ewfit.fit.checks.universality import broken_universality
from ewfit.fit.chi2.integral import Integrator
from ewfit.fit.chi2.minimiser import Lowest, Minimiser
from ewfit.fit.chi2.standard_model import standard_fit
from ewfit.inputs.config.editable import Source, load_problem
from ewfit.inputs.points.point import numbers
from ewfit.inputs.problem import Problem

Points = Mapping[str, ArrayLike]
"""Values by parameter, which broadcast. A DataFrame will do."""


@dataclass(frozen=True, eq=False)
class ProfiledPoints:
    """`status` is ``ok``, or why not. `parameters` has the profiled ones too, at each minimum."""

    chi2: Floats
    status: NDArray[np.str_]
    parameters: dict[str, Floats]


class LikelihoodFunction:
    """Takes values of any parameters, whatever their priors. It can be pickled.

    The others keep their fixed values or, if they are sampled, are profiled or integrated out.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._judges: dict[tuple[str, ...], status.Judge] = {}
        self._integrators: dict[tuple[str, ...], Integrator] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.problem,)

    def __repr__(self) -> str:
        return f"<likelihood of {self.problem.name}: {', '.join(self.sampled)}>"

    @functools.cached_property
    def sampled(self) -> tuple[str, ...]:
        """The parameters that are profiled or integrated out unless they are given."""
        return self.problem.sampled

    @property
    def chi2_min(self) -> float:
        """The minimum of chi2 within the priors' ranges."""
        return float(self._judge(()).minimiser.best_fit.chi2)

    @property
    def best_fit(self) -> dict[str, float]:
        """The sampled parameters at `chi2_min`."""
        point = self._judge(()).minimiser.best_fit.points
        return dict(zip(self.sampled, point.tolist(), strict=True))

    @functools.cached_property
    def chi2_sm(self) -> float:
        """The Standard Model's minimum of chi2, on the same data."""
        return standard_fit(self._judge(()).minimiser).chi2

    def chi2(self, points: Points) -> Floats:
        """chi2 as in ``chi2_min``, minimised over the sampled parameters that are not given.

        It is infinite where the model does not allow a point, and NaN outside its formulas' range.
        """
        lowest, statuses, shape, _ = self._lowest(points, None)
        _warn_of(statuses)
        return lowest.chi2.reshape(shape)[()]

    def profile(
        self, points: Points, progress: Callable[[float], None] | None = None
    ) -> ProfiledPoints:
        """`chi2`, with each point's status and the profiled parameters."""
        lowest, statuses, shape, names = self._lowest(points, progress)
        columns = np.where(np.isfinite(lowest.chi2), lowest.points.T, np.nan)
        return ProfiledPoints(
            lowest.chi2.reshape(shape),
            np.array(status.STATUSES)[statuses].reshape(shape),
            {name: each.reshape(shape) for name, each in zip(names, columns, strict=True)},
        )

    def log_likelihood(
        self, points: Points, progress: Callable[[float], None] | None = None
    ) -> Floats:
        """The normalised ln L, integrated over the priors of the parameters that are not given.

        It holds no prior of those that are. It is minus infinity wherever chi2 is not finite.
        """
        held, shape = _flattened(points)
        judge, key = self._judge(held), tuple(held)
        if key not in self._integrators:
            self._integrators[key] = Integrator(judge.minimiser, key)
        lowest = judge.minimiser.minimise(held)
        statuses = judge.statuses(lowest)
        lowest.chi2[statuses == status.OUTSIDE_RANGE] = np.inf
        found = self._integrators[key].above(lowest, progress)
        _warn_of(statuses)
        if not found.reliable.all():
            warn("at some points the integral over the other parameters failed, so ln L is NaN")
        return np.where(found.reliable, found.values, np.nan).reshape(shape)[()]

    def _judge(self, given: Iterable[str]) -> status.Judge:
        also = tuple(name for name in given if name not in self.sampled)
        if also not in self._judges:
            problem = self.problem
            # A model refuses unknown names, and parameters that set the same thing.
            _ = problem.replace(fixed={**problem.fixed, **dict.fromkeys(also, math.nan)}).model
            self._judges[also] = status.Judge(Minimiser(problem, also))
        return self._judges[also]

    def _lowest(
        self, points: Points, progress: Callable[[float], None] | None
    ) -> tuple[Lowest, Integers, tuple[int, ...], tuple[str, ...]]:
        held, shape = _flattened(points)
        judge = self._judge(held)
        lowest = judge.minimiser.minimise(held, progress=progress)
        statuses = judge.statuses(lowest)
        lowest.chi2[statuses == status.OUTSIDE_RANGE] = np.nan
        return lowest, statuses, shape, judge.minimiser.names


def _flattened(points: Points) -> tuple[dict[str, Floats], tuple[int, ...]]:
    given = numbers(points)
    arrays = np.broadcast_arrays(*given.values())
    shape = arrays[0].shape if arrays else ()
    return {name: each.ravel() for name, each in zip(given, arrays, strict=True)}, shape


def _warn_of(statuses: Integers) -> None:
    for kind in (status.EXTRAPOLATED, status.NOT_CONVERGED) if statuses.any() else ():
        if (statuses == kind).any():
            warn(f"some points {status.MEANINGS[kind]}; profile() says which")


def checked_problem(problem: Problem, *more_checks: Check) -> Problem:
    """Refuses data that do not suit the model. Gaps in its formulas are marked point by point."""

    def fit(problem: Problem) -> Any:
        from ewfit.fit.run import run_unchecked  # few checks need a fit, and samplers load slowly

        return run_unchecked(problem)

    return accepted(problem, fit, (*more_checks, cut_by_domain, broken_universality))


def likelihood(
    source: Source, overrides: Iterable[str] | Mapping[str, Any] = ()
) -> LikelihoodFunction:
    """The likelihood of a problem, a config or a config's path. `overrides` are as ``--set``."""
    return LikelihoodFunction(checked_problem(load_problem(source, overrides)))

"""Each parameter without each measurement: what drives a result."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ewfit.analyses.common.cautions import fit_warnings, issued
from ewfit.analyses.indirect.omissions import Omissions
from ewfit.analyses.indirect.result import Determination
from ewfit.analyses.posteriors.derived import holding
from ewfit.errors import InputError
from ewfit.fit.result import ResultOrFile, opened
from ewfit.inputs.input_priors import priors_as_measurements
from ewfit.physics.quantity import Quantity
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS, is_new_physics
from ewfit.serialise import jsonable


@dataclass(frozen=True)
class Impact(Determination):
    """The posterior of one quantity without one measurement."""

    shift: float
    """Its mean less the full fit's, in the full fit's standard deviations."""
    widening: float
    """Its standard deviation over the full fit's."""

    @property
    def size(self) -> float:
        """The distance between two Gaussians of these moments (Wasserstein's), for ranking."""
        return math.hypot(self.shift, self.widening - 1)


@dataclass(frozen=True)
class Omitted:
    """A measurement, and any others that cannot stay without it."""

    quantity: Quantity
    label: str
    left_out: tuple[str, ...]


@dataclass(frozen=True)
class Impacts:
    """What `impacts` returns."""

    name: str
    title: str
    impacts: dict[str, dict[str, Impact]]
    """By measurement, and then by parameter."""
    fit: dict[str, Determination]
    """With every measurement."""
    shown: tuple[str, ...]
    """The quantities of the tables: those asked for, the new physics, or else the inputs."""
    quantities: dict[str, Quantity]
    measurements: dict[str, Omitted]
    converged: bool
    warnings: tuple[str, ...]

    def ranked(self, name: str) -> dict[str, Impact]:
        """The impacts on one quantity by measurement, the largest first."""
        found = {measurement: each[name] for measurement, each in self.impacts.items()}
        return dict(sorted(found.items(), key=lambda item: -item[1].size))

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        return jsonable(self)


def impact(without: Determination, fit: Determination) -> Impact:
    shift, widening = (without.mean - fit.mean) / fit.sd, without.sd / fit.sd
    return Impact(**vars(without), shift=shift, widening=widening)


def impacts(
    result: ResultOrFile,
    names: Sequence[str] = (),
    *,
    progress: Callable[[float], None] | None = None,
) -> Impacts:
    """The posterior of each parameter, and of any further `names`, without each measurement.

    A Gaussian prior on an input counts as its measurement. Correlated partners stay in the fit.
    """
    names = [names] if isinstance(names, str) else list(names)
    result = holding(opened(result), names)
    problem = result.problem
    if not problem.sampled:
        raise InputError("this fit samples no parameter, so no measurement has an impact")
    if not priors_as_measurements(problem).data:
        raise InputError("this fit has no measurements to leave out; add some under [data]")
    wanted = list(dict.fromkeys([*problem.sampled, *names]))
    omissions = Omissions(result, names)
    fit, data = {name: omissions.fit.determinations[name] for name in wanted}, omissions.data
    if stuck := [name for name in wanted if not fit[name].sd]:
        raise InputError(f"{stuck[0]} has not moved in this fit; run it again with more draws")
    outcomes = omissions.without([((name,), wanted) for name in data.names], progress)
    by_name = dict(zip(data.names, outcomes, strict=True))
    warnings = [
        text for name, each in by_name.items() for text in omissions.warnings((name,), each)
    ]
    inputs = [name for name in problem.sampled if name not in THEORY_PARAMETERS]
    return Impacts(
        name=problem.name,
        title=problem.title,
        impacts={
            measurement: {name: impact(each.determinations[name], fit[name]) for name in wanted}
            for measurement, each in by_name.items()
        },
        fit=fit,
        shown=tuple(names or [*filter(is_new_physics, problem.sampled)] or inputs or wanted),
        quantities={name: result.quantity(name) for name in wanted},
        measurements={
            each.name: Omitted(
                problem.model.quantity(each.quantity), each.label, omissions.left_out((each.name,))
            )
            for each in data
        },
        converged=all(each.converged for each in (omissions.fit, *outcomes)),
        warnings=issued([*fit_warnings(result), *warnings]),
    )

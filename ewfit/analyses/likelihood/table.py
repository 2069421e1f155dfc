"""chi2 for each row of a user's table of points."""

import math
import os
import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ewfit.analyses.common.cautions import issued
from ewfit.analyses.likelihood import status
from ewfit.analyses.likelihood.function import LikelihoodFunction, likelihood
from ewfit.arrays import Floats
from ewfit.errors import collected_warnings, warn
from ewfit.inputs.config.editable import Source
from ewfit.inputs.points.number_table import NumberTable, name_and_unit
from ewfit.inputs.points.point_table import read_points
from ewfit.physics.scenario import Conventions
from ewfit.serialise import jsonable

ROWS_AT_ONCE = 20_000


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`chi2`, `status` and `log_likelihood` have an entry for each row of the `table`."""

    name: str
    title: str
    table: NumberTable = field(repr=False)
    given: tuple[str, ...]
    profiled: tuple[str, ...]
    chi2: Floats
    status: NDArray[np.str_]
    log_likelihood: Floats | None
    chi2_min: float
    chi2_sm: float
    conventions: Conventions | None
    warnings: tuple[str, ...]

    @property
    def kept(self) -> list[str]:
        """The table's own columns, which have no effect on chi2."""
        return [title for title in self.table.titles if name_and_unit(title)[0] not in self.given]

    @property
    def converged(self) -> bool:
        return not (self.status == status.STATUSES[status.NOT_CONVERGED]).any()

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""

        def listed(values: Floats) -> list[float | None]:
            return [x if math.isfinite(x) else None for x in values.tolist()]

        found = {"chi2": listed(self.chi2), "status": [*map(sys.intern, map(str, self.status))]}
        if self.log_likelihood is not None:
            found["log_likelihood"] = listed(self.log_likelihood)
        names = ("chi2_sm", "chi2_min", "given", "profiled", "kept", "converged", "warnings")
        stated = {"conventions": self.conventions and dict(self.conventions.values)}
        return found | stated | {name: jsonable(getattr(self, name)) for name in names}


def in_batches(
    function: LikelihoodFunction,
    given: Mapping[str, Floats],
    progress: Callable[[float], None] | None,
) -> tuple[Floats, NDArray[np.str_]]:
    """chi2 and status. The profiled parameters of a long table would fill the memory."""
    count, chi2, statuses = len(next(iter(given.values()))), [], []
    for first in range(0, count, ROWS_AT_ONCE):

        def advance(share: float, first: int = first) -> None:
            if progress:
                progress((first + share * min(ROWS_AT_ONCE, count - first)) / count)

        rows = slice(first, first + ROWS_AT_ONCE)
        found = function.profile({name: x[rows] for name, x in given.items()}, advance)
        chi2.append(found.chi2)
        statuses.append(found.status)
    return np.concatenate(chi2), np.concatenate(statuses)


def evaluate(
    source: Source,
    points: str | os.PathLike[str],
    *,
    keep: Collection[str] = (),
    log_likelihood: bool = False,
    overrides: Iterable[str] | Mapping[str, Any] = (),
    progress: Callable[[float], None] | None = None,
) -> Evaluation:
    """chi2 of each row of the CSV file `points`, profiled in the parameters that it lacks.

    `keep` names columns of the table's own that would be taken for parameters, or misspelt ones.
    """
    with collected_warnings() as messages:
        function = likelihood(source, overrides)
        table, given = read_points(Path(points), function.problem, keep)
        chi2, statuses = in_batches(function, given, progress)
        for kind, meaning in status.MEANINGS.items():
            if len(rows := np.flatnonzero(statuses == status.STATUSES[kind])):
                first = table.lines[rows[0]]
                warn(f"{len(rows)} of {len(table)} points {meaning} (the first is on line {first})")
        integrated = function.log_likelihood(given, progress) if log_likelihood else None
    return Evaluation(
        function.problem.name,
        function.problem.title,
        table,
        tuple(given),
        tuple(name for name in function.sampled if name not in given),
        chi2,
        statuses,
        integrated,
        function.chi2_min,
        function.chi2_sm,
        function.problem.conventions,
        (*function.problem.warnings, *issued(m for m in messages if "profile()" not in m)),
    )

"""Lets a stored result find its plug-ins, and refuses them if they now predict something else."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.fit.storage.draws import POSTERIOR
from ewfit.fit.storage.record import ResultRecord, dataset_name
from ewfit.inputs.problem import Problem

if TYPE_CHECKING:
    from ewfit.fit.storage.reader import Reader

COMPARED_DRAWS = 32
# Another CPU or library may round otherwise. So little of the posterior's width shows nowhere.
SHARE_OF_WIDTH = 1e-5
ROUNDING = 1e-11


@dataclass(eq=False)
class StoredPredictions:
    """A few draws of a fit's parameters, and of the observables that it stored for them."""

    problem: Problem
    draws: Mapping[str, Floats]
    is_checked: bool = False

    def __call__(self) -> None:
        if self.is_checked:
            return
        from ewfit.fit.density.posterior import predictor_for

        sampled = self.problem.sampled
        names = [name for name in self.draws if name not in sampled]
        now = predictor_for(self.problem, names).evaluate({n: self.draws[n] for n in sampled})
        for name in names:
            then = self.draws[name]
            width = np.ptp(then[np.isfinite(then)]) if np.isfinite(then).any() else 0.0
            same = np.isclose(now[name], then, ROUNDING, SHARE_OF_WIDTH * width, equal_nan=True)
            if not same.all():
                k = same.argmin()
                plugins = " or ".join(each.name for each in self.problem.models if each.text)
                raise InputError(
                    f"the model has changed since the fit: at one of its draws {name} was "
                    f"{then[k]:.10g}, and is now {now[name][k]:.10g}. Restore the tables and "
                    f"modules that {plugins} loads, name an intact copy with --plugin, "
                    "or run the fit again"
                )
        self.is_checked = True


def with_plugins_located(reader: "Reader", record: ResultRecord) -> Problem:
    """The record's problem. No plug-in is looked for, or run, until its model is needed."""
    problem, folder = record.problem, reader.absolute.parent
    searches = [source.search for source in problem.models if source.search]
    if not searches:
        return problem
    for search in searches:
        search.folders = (folder, *search.folders, folder.parent)
    step = -(-problem.lengths.chains * problem.lengths.draws // COMPARED_DRAWS)
    with reader.opened() as file:
        group = file[POSTERIOR]
        draws = {name: group[dataset_name(name)][:, ::step].ravel() for name in record.quantities}
    verify = StoredPredictions(problem, draws)
    return problem.replace(
        models=tuple(dataclasses.replace(each, verify=verify) for each in problem.models)
    )

"""The draws of any quantity of a fit's model, whether or not its result stores them."""

import dataclasses
import functools
from collections.abc import Sequence

import numpy as np

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.fit.density.posterior import Posterior
from ewfit.fit.result import Result
from ewfit.fit.storage.draws import SAMPLE_STATS

PIECE = 2**16


def holding(result: Result, names: Sequence[str]) -> Result:
    """The result with these quantities too. Its summary stays as it is.

    A name that is unknown, constant or given twice is refused.
    """
    problem = result.problem
    for name in names:
        if name in problem.fixed:
            raise InputError(
                f"{name} is fixed at {problem.fixed[name]:g} in {result.path or problem.name}; "
                "give it a prior and run the fit again"
            )
        if names.count(name) > 1:
            raise InputError(f"{name} is given twice; name different quantities")
    # Only now is the model loaded, so that showing what is stored runs no plug-in.
    added = {name: problem.model.quantity(name) for name in names if name not in result.names}
    held = result
    if added:
        predicted = functools.cache(functools.partial(_predicted, result, Posterior(problem)))
        held = dataclasses.replace(
            result,
            quantities={**result.quantities, **added},
            read=lambda group, name: (
                predicted(group, name)
                if name in added and group != SAMPLE_STATS
                else result.read(group, name)
            ),
            summarise=lambda _: result.summary,
        )
    for name in names:
        _require_spread(name, held.draws(name))
    return held


def _predicted(result: Result, posterior: Posterior, group: str, name: str) -> Floats:
    parameters = [result.read(group, each) for each in posterior.names]
    flat = [draws.ravel() for draws in parameters]
    pieces = (
        posterior.predict(np.column_stack([draws[k : k + PIECE] for draws in flat]), [name])[0]
        for k in range(0, len(flat[0]), PIECE)
    )
    return np.concatenate(list(pieces)).reshape(parameters[0].shape)


def _require_spread(name: str, draws: Floats) -> None:
    if np.isnan(draws).any():
        raise InputError(f"{name} has no formula over part of this posterior; narrow the priors")
    if np.ptp(draws) <= 1e-13 * np.abs(draws).max():
        raise InputError(
            f"{name} is {draws.flat[0]:g} throughout this fit; choose a quantity that varies"
        )

"""Which errors limit each quantity of a projected fit."""

from collections.abc import Collection, Sequence

import numpy as np

from ewfit.analyses.common.error_sources import solved, variances_by_source
from ewfit.analyses.projection.result import ErrorShare
from ewfit.fit.result import Result
from ewfit.inputs.data import Data
from ewfit.inputs.input_priors import as_data
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS
from ewfit.physics.standard_model.theory_errors import THEORY_SCENARIOS
from ewfit.stats.priors.joint import names_of

LEAST_SHARE = 0.01
MOST_DRAWS = 50_000


def limiting_errors(
    result: Result, names: Sequence[str], future: Collection[str]
) -> dict[str, tuple[ErrorShare, ...]]:
    """Each quantity's variance by source. `future` names the collider's measurements.

    The posterior mean of q moves with the data y by Cov(q, prediction) C^-1 dy, where a Gaussian
    prior counts as one more measurement. With these weights the errors are propagated one by one.
    For a Gaussian posterior the shares add up to 1.
    """
    problem = result.problem
    observables = {each.observable for each in problem.data}
    priors = [as_data(names_of(key), prior, observables) for key, prior in problem.priors.items()]
    terms = Data.join([problem.data, *priors])
    if not names or not terms:
        return {}
    draws = result.points([*names, *(each.quantity for each in terms)], MOST_DRAWS)
    draws = draws - draws.mean(axis=0)
    own, predicted = draws[:, : len(names)], draws[:, len(names) :]
    found = variances_by_source(terms, solved(terms, predicted.T @ own / len(draws)))

    def kind_of(name: str) -> str:
        if name in problem.data.names:
            return "collider" if name in future else "today"
        return "prediction" if name in THEORY_PARAMETERS else "prior"

    sources = [(name, kind_of(name)) for name in terms.names]
    of_future = {s for each in terms if each.name in future for s, _ in each.shared_errors}
    extraction = {THEORY_SCENARIOS["none"].extraction_error(each)[0] for each in observables}
    for name in found.shared:
        kind = "collider" if name in of_future else "today"
        sources.append((name, "extraction" if name in extraction else kind))
    variances = np.vstack([found.own, *found.shared.values()])
    # Monte Carlo noise can take the sum a little past the whole.
    shares = variances / np.maximum(own.var(axis=0), variances.sum(axis=0))
    return {
        name: tuple(
            ErrorShare(sources[k][0], sources[k][1], float(column[k]))
            for k in np.argsort(-column)
            if column[k] >= LEAST_SHARE
        )
        for name, column in zip(names, shares.T, strict=True)
    }

"""Softer edges for windows. No Newton step slides along a sharp one, so a search starts here."""

from ewfit.fit.density.posterior import Posterior
from ewfit.inputs.data import Data
from ewfit.inputs.measurement import Measurement

# As shares of the half-width, down towards a window's own edge.
SOFT_EDGES = (0.5, 0.15, 0.04, 0.012, 0.003)


def softened(posterior: Posterior) -> list[Posterior]:
    """The posterior with each of the softer edges, or nothing if it has no window."""
    problem, data = posterior.problem, posterior.problem.data
    if not any(each.is_window for each in data):
        return []
    softer = (
        Data(tuple(_with_edge(each, edge) for each in data), data.correlated_pairs)
        for edge in SOFT_EDGES
    )
    return [Posterior(problem.replace(data=each), posterior.prior) for each in softer]


def _with_edge(measurement: Measurement, edge: float) -> Measurement:
    if not measurement.is_window:
        return measurement
    error = edge * measurement.flat_error
    return measurement.with_errors(error, error, measurement.flat_error)

"""How much a fit inflates the errors that have errors of their own."""

from collections.abc import Callable

from ewfit.arrays import Floats
from ewfit.inputs.data import Data
from ewfit.stats.errors_on_errors import error_inflation


def error_inflations(data: Data, draws: Callable[[str], Floats]) -> dict[str, float]:
    """The posterior mean of the factor on each such error, by the measurement's name.

    ``draws(quantity)`` gives the posterior draws of a prediction, from any method.
    """
    return {
        each.name: error_inflation(
            (draws(each.quantity) - each.value) / each.error, each.error_on_error
        )
        for each in data
        if each.error_on_error
    }

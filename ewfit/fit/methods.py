"""The sampling method that a problem asks for."""

from ewfit.fit.posterior import Posterior
from ewfit.stats.chains import Method
from ewfit.stats.sampling import METHODS


def method_for(posterior: Posterior) -> Method:
    """Gibbs sampling needs to know the fit; the other methods work on any density."""
    return METHODS[posterior.problem.method]

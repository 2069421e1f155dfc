"""The sampling method that a problem asks for."""

from ewfit.fit.posterior import Posterior
from ewfit.stats.chains import Method
from ewfit.stats.proposal.log_scale import OnLogScale
from ewfit.stats.sampling import METHODS


def method_for(posterior: Posterior) -> Method:
    """Gibbs sampling needs to know the fit; the other methods work on any density."""
    if posterior.problem.method == "gibbs":
        from ewfit.fit.sampling.gibbs import (
            GibbsMethod,  # other fits are spared the time of its import
        )

        return OnLogScale(GibbsMethod(posterior))
    return OnLogScale(METHODS[posterior.problem.method])

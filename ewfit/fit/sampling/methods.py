"""The sampling method that a problem asks for, and the choice that `auto` makes."""

from dataclasses import dataclass

import numpy as np

from ewfit.fit.density.many_parameters import MOST_FOR_MIXTURE, has_many_parameters
from ewfit.fit.density.posterior import Posterior
from ewfit.stats.chains import Kernel, Method, Tuning
from ewfit.stats.density import Density
from ewfit.stats.linear.verdicts import is_linear, is_strained
from ewfit.stats.proposal.approximation import Approximation
from ewfit.stats.proposal.log_scale import OnLogScale
from ewfit.stats.sampling import METHODS

# Without many parameters, the linear kernel is tried if the mixture is this poor, and so many are
# linear.
POOR_EFFICIENCY, FEW_LINEAR = 0.15, 4
# Up to this many linear parameters, a mixture can still do better than a poor stand-in.
MOST_LINEAR_FOR_MIXTURE = 48


@dataclass(frozen=True)
class AutoChoice:
    """``method = auto``: a fitted mixture, or the linear kernel where that does better."""

    posterior: Posterior

    def linear(self) -> Method:
        from ewfit.fit.density.linearisation import (
            linear_method,  # other fits are spared its import
        )

        return linear_method(self.posterior)

    def tune(self, density: Density, rng: np.random.Generator) -> Tuning:
        posterior, mixture = self.posterior, METHODS["auto"]
        if has_many_parameters(posterior):
            tuning = self.linear().tune(density, rng)
            has_choice = len(posterior.linear) <= MOST_LINEAR_FOR_MIXTURE
            if is_strained(tuning) and has_choice and density.dimension <= MOST_FOR_MIXTURE:
                return mixture.tune(density, rng)
            return tuning
        tuning = mixture.tune(density, rng)
        efficiency = Approximation.from_tuning(tuning).efficiency
        if efficiency < POOR_EFFICIENCY and len(posterior.linear) >= FEW_LINEAR:
            other = self.linear().tune(density, rng)
            if not (is_strained(other) or other["curved"].any() or other["parts"] > 1):
                return other
        return tuning

    def kernel(self, density: Density, tuning: Tuning) -> Kernel:
        return (self.linear() if is_linear(tuning) else METHODS["auto"]).kernel(density, tuning)


def method_for(posterior: Posterior) -> Method:
    """`auto` and `gibbs` need to know the fit; the other methods work on any density."""
    if posterior.problem.method == "auto":
        return OnLogScale(AutoChoice(posterior))
    if posterior.problem.method == "gibbs":
        from ewfit.fit.sampling.gibbs import (
            GibbsMethod,  # other fits are spared the time of its import
        )

        return OnLogScale(GibbsMethod(posterior))
    return OnLogScale(METHODS[posterior.problem.method])

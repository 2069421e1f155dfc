"""dynesty (Speagle, arXiv:1904.02180) on ewfit's compiled likelihood."""

import dynesty
import numpy as np
from scipy.special import ndtri

from benchmarks.common import cpu_seconds
from ewfit.fit.density.posterior import Posterior
from ewfit.stats.priors.flat import Flat

LIVE_POINTS = 2500


def nested_evidence(posterior: Posterior) -> tuple[float, float, float]:
    """CPU seconds, ln Z and its error, for priors that are flat or Gaussian.

    Uniform draws in one ellipsoid are dynesty's quickest way for a nearly Gaussian posterior.
    """
    priors = [posterior.prior[name] for name in posterior.names]
    is_flat = np.array([isinstance(prior, Flat) for prior in priors])
    middle, upper = np.array([prior.ppf([0.5, 0.75]) for prior in priors]).T

    def standard(cube: np.ndarray) -> np.ndarray:
        return np.where(is_flat, cube - 0.5, ndtri(cube))

    scales = (upper - middle) / standard(np.full(len(priors), 0.75))

    def run() -> dynesty.results.Results:
        sampler = dynesty.NestedSampler(
            lambda point: float(posterior.density.parts(point)[1]),
            lambda cube: middle + scales * standard(cube),
            len(priors),
            nlive=LIVE_POINTS,
            bound="single",
            sample="unif",
            bootstrap=0,
            rstate=np.random.default_rng(1),
        )
        sampler.run_nested(print_progress=False)
        return sampler.results

    seconds, results = cpu_seconds(run)
    return seconds, results.logz[-1], results.logzerr[-1]

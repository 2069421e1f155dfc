"""The parts of a summary that need a fit's tuning: its best point, its evidence and its modes."""

from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats
from ewfit.fit.density.posterior import Posterior
from ewfit.fit.summary.best_fit import BestFit, best_fit
from ewfit.stats.chains import Seeds, Tuning
from ewfit.stats.evidence.bridge import Evidence, estimate_evidence
from ewfit.stats.proposal.approximation import Approximation
from ewfit.stats.proposal.modes import Visits, visits_of

# The minimiser starts from this many of the highest peaks, and from the best draw.
MOST_STARTS = 16


class Exploration(NamedTuple):
    best: BestFit
    evidence: Evidence
    visits: Visits
    efficiency: float


def explore_mixture(
    posterior: Posterior, tuning: Tuning, chains: Floats, best_draw: Floats, seeds: Seeds
) -> Exploration:
    """The chains are (chain, draw, parameter)."""
    approximation, scale = Approximation.from_tuning(tuning), posterior.scale
    starts = np.vstack([scale.back(approximation.modes[:MOST_STARTS]), best_draw])
    best = best_fit(posterior, starts, chains.reshape(-1, chains.shape[-1]))
    chains = scale.forth(chains)
    return Exploration(
        best,
        estimate_evidence(scale.density, approximation.mixture, seeds.evidence(), chains),
        visits_of(scale.density, approximation, chains, seeds.modes()),
        approximation.efficiency,
    )


def explore_linear(
    posterior: Posterior, tuning: Tuning, chains: Floats, best_draw: Floats, seeds: Seeds
) -> Exploration:
    """The same for the linear kernel, which does not tell modes apart."""
    # Other fits are spared these imports.
    from ewfit.fit.density.linearisation import linear_kernel
    from ewfit.fit.summary.linear_best_fit import linear_best_fit
    from ewfit.stats.linear.evidence import linear_evidence

    kernel, scale = linear_kernel(posterior, tuning), posterior.scale
    starts = scale.back(kernel.stand_in.centre[None])
    if kernel.stand_in.curved.any():  # otherwise chi2 is convex
        starts = np.vstack([starts, scale.back(kernel.landmarks[0]), best_draw])
    best = linear_best_fit(posterior, starts, chains.reshape(-1, chains.shape[-1]))
    return Exploration(
        best,
        linear_evidence(kernel, seeds.evidence(), scale.forth(chains)),
        Visits(scale.forth(best.map_point[None]), np.ones((1, len(chains))), 0, True),
        tuning["acceptance"].item() / kernel.parts,
    )

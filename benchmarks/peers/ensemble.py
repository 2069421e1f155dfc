"""emcee, vectorised over its walkers, calling ewfit's compiled density."""

import functools

import emcee
import numpy as np

from benchmarks.common import cpu_seconds, posterior_of, worst_ess
from ewfit.stats.sampling import sample

WALKERS = 256
STEPS = 6000
MOVES = {"stretch": emcee.moves.StretchMove, "differential evolution": emcee.moves.DEMove}


@functools.cache
def emcee_rate(config: str, move: str = "stretch") -> float:
    """ESS per CPU second. The walkers start from the posterior, so emcee pays for no burn-in."""
    density = posterior_of(config).density
    starts = sample(density, chains=1, draws=WALKERS, thin=200, seed=1).points[0]
    sampler = emcee.EnsembleSampler(
        WALKERS, density.dimension, density, moves=MOVES[move](), vectorize=True
    )
    state = emcee.State(starts, random_state=np.random.RandomState(1).get_state())
    seconds, _ = cpu_seconds(lambda: sampler.run_mcmc(state, STEPS, skip_initial_state_check=True))
    return worst_ess(sampler.get_chain().T) / seconds

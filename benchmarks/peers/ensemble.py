"""emcee, vectorised over its walkers, calling ewfit's compiled density."""

import emcee
import numpy as np

from benchmarks.common import Timer, ess_timer, posterior_of
from ewfit.stats.sampling import sample

WALKERS = 256
STEPS = 6000
MOVES = {"stretch": emcee.moves.StretchMove, "differential evolution": emcee.moves.DEMove}


def emcee_timer(config: str, move: str = "stretch") -> Timer:
    """The walkers start from the posterior, so emcee pays for no burn-in."""
    density = posterior_of(config).density
    starts = sample(density, chains=1, draws=WALKERS, thin=200, seed=1).points[0]

    def run() -> emcee.EnsembleSampler:
        sampler = emcee.EnsembleSampler(
            WALKERS, density.dimension, density, moves=MOVES[move](), vectorize=True
        )
        state = emcee.State(starts.copy(), random_state=np.random.RandomState(1).get_state())
        sampler.run_mcmc(state, STEPS, skip_initial_state_check=True)
        return sampler

    return ess_timer(run, lambda sampler: sampler.get_chain().T)

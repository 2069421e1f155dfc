"""Compiles the default sampler, which is the same for every model, by running it on nothing."""

import numpy as np

from ewfit.compiled.pipeline import Pipeline
from ewfit.compiled.table import new_table
from ewfit.stats.density import Target
from ewfit.stats.proposal.mixture import Mixture
from ewfit.stats.samplers.auto import advance_auto


def precompile() -> None:
    """In the order in which a fit needs the kernels."""
    rng, pipeline = np.random.default_rng(0), Pipeline([], 3)
    mixture = Mixture(np.ones(1), np.zeros((1, 1)), np.ones((1, 1, 1)))
    mixture.sample(rng, 0)
    target = Target(pipeline.program, pipeline.new_table(), np.array([2], np.int64))
    state, draws = np.zeros(5), np.empty((4, 0))
    advance_auto(target, mixture.proposal(), (1, 1), 0.0, new_table(2), state, rng, draws, 1, False)


if __name__ == "__main__":
    precompile()

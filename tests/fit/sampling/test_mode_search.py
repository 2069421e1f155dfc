"""The mirror solutions of the Zbb couplings are found whatever the seed."""

import numpy as np
import pytest

from ewfit.fit.density.posterior import Posterior
from ewfit.inputs.config.editable import load_problem
from ewfit.stats.proposal.peaks import find_peaks


@pytest.mark.parametrize("seeds", [8, pytest.param(100, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("priors", "solutions"),
    [({"dgL_b": "flat(-1, 1)", "dgR_b": "flat(-1, 1)"}, 4), ({"dgR_b": "flat(-0.2, 1)"}, 2)],
)
def test_both_signs_of_each_coupling_are_found(priors, solutions, seeds):
    overrides = {f"parameters.{name}": prior for name, prior in priors.items()}
    density = Posterior(load_problem("zbb.cfg", overrides)).density
    found = [len(find_peaks(density, np.random.default_rng(seed), None)) for seed in range(seeds)]
    assert found == [solutions] * seeds

"""Degrees of freedom, counted by hand."""

import numpy as np
import pytest

from ewfit.fit.density.posterior import Posterior
from ewfit.fit.summary.best_fit import balanced_rank, constrained_directions
from ewfit.inputs.config.editable import load_problem


@pytest.mark.parametrize("error", [1e-2, 1.2e-5])
def test_one_more_row_is_one_more_degree_of_freedom_at_any_precision(run_cli, error):
    """26 rows, less five inputs and eight coefficients, leave 13 without it."""
    settings = [f"measurements.Gamma_Z.future=2.4955 +- {error}", "sampler.draws=300"]
    flags = [word for each in [*settings, "sampler.seed=1"] for word in ("--set", each)]
    assert run_cli("configs/smeft.cfg", *flags, "--json").json()["dof"] == 14


def test_flat_directions_take_no_degree_of_freedom():
    def constrained(*overrides):
        posterior = Posterior(load_problem("smeft.cfg", overrides))
        noise = np.random.default_rng(1).normal(0, 1e-4, (20, posterior.density.dimension))
        draws = posterior.density.start + noise
        return constrained_directions(posterior, list(posterior.measured), draws)

    assert constrained("parameters.phiWB=flat(-2, 2)", "parameters.phiD=flat(-2, 2)") == (
        constrained()
    )


def test_the_rank_does_not_depend_on_units():
    rng = np.random.default_rng(1)
    slopes = rng.normal(size=(30, 6)) @ rng.normal(size=(6, 10))
    units = 10 ** rng.uniform(-8, 8, (30, 1)) * 10 ** rng.uniform(-8, 8, 10)
    assert balanced_rank(slopes * units) == 6

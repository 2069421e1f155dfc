"""BlackJAX's HMC and NUTS on a JAX version of a Standard Model posterior with Gaussian data."""

import contextlib
import functools
from collections.abc import Callable
from unittest import mock

import blackjax
import jax
import jax.numpy as jnp
import numpy as np

from benchmarks.common import Timer, ess_timer
from ewfit.fit.density.posterior import Posterior
from ewfit.physics.standard_model import electroweak, published, w_boson, z_pole
from ewfit.physics.standard_model.parameters import Inputs, TheoryErrors
from ewfit.stats.proposal.approximation import approximate

jax.config.update("jax_enable_x64", True)

CHAINS = 256
STEPS = 1000
# The best of each grid counts. On a whitened Gaussian, the best trajectories are near pi / 2 long.
SETTINGS = {
    "HMC": [
        functools.partial(blackjax.hmc, step_size=step, num_integration_steps=count)
        for step, count in ((0.8, 2), (0.9, 2), (0.6, 3), (0.7, 3), (0.5, 4))
    ],
    "NUTS": [
        functools.partial(blackjax.nuts, step_size=step, max_num_doublings=3) for step in (0.6, 0.8)
    ],
}


@contextlib.contextmanager
def formulas_in_jax():
    """Lets JAX trace ewfit's own formulas, which have no branches."""
    functions = {"log": jnp.log, "sqrt": jnp.sqrt, "min": jnp.minimum, "max": jnp.maximum}
    with contextlib.ExitStack() as stack:
        for module in (electroweak, published, w_boson, z_pole):
            stack.enter_context(mock.patch.dict(vars(module), functions))
        yield


def jax_log_density(posterior: Posterior) -> Callable:
    """The log-posterior inside the priors' bounds, up to a constant."""
    data = posterior.problem.data
    errors = np.array([measurement.error for measurement in data])
    whitener = np.linalg.inv(np.linalg.cholesky(data.correlation)) / errors
    prior_precision = np.diagonal(posterior.prior.information)
    prior_means = np.array([posterior.prior.marginal(name).mean for name in posterior.names])

    def log_density(x):
        values = posterior.problem.fixed | dict(zip(posterior.names, x, strict=True))
        inputs, theory = (kind(*map(values.get, kind._fields)) for kind in (Inputs, TheoryErrors))
        with formulas_in_jax():
            values |= electroweak.electroweak(inputs, theory)._asdict()
        z = whitener @ (jnp.array([values[name] for name in posterior.measured]) - data.values)
        return -(z @ z + prior_precision @ (x - prior_means) ** 2) / 2

    return log_density


def blackjax_timers(posterior: Posterior) -> dict[str, list[Timer]]:
    """One for each setting, with whitening, tuning, burn-in and compilation given for free."""
    rng = np.random.default_rng(1)
    mixture = approximate(posterior.density, rng).mixture
    mean, factor = mixture.means[0], mixture.factors[0]
    log_density = jax_log_density(posterior)
    starts = rng.standard_normal((CHAINS, len(mean)))
    points = mean + starts @ factor.T
    mismatch = np.ptp(jax.vmap(log_density)(points) - posterior.density(points))
    if not mismatch < 1e-7:
        raise AssertionError(f"the JAX posterior differs from ewfit's by {mismatch}")

    def timer(algorithm) -> Timer:
        sampler = algorithm(
            lambda z: log_density(mean + factor @ z), inverse_mass_matrix=jnp.ones(len(mean))
        )

        def step(state, key):
            state, _ = sampler.step(key, state)
            return state, state.position

        def chain(start, key):
            return jax.lax.scan(step, sampler.init(start), jax.random.split(key, STEPS))[1]

        keys = jax.random.split(jax.random.key(1), CHAINS)
        run = jax.jit(jax.vmap(chain)).lower(starts, keys).compile()
        return ess_timer(
            lambda: run(starts, keys).block_until_ready(),
            lambda white: np.moveaxis(mean + np.asarray(white) @ factor.T, -1, 0),
        )

    return {name: list(map(timer, grid)) for name, grid in SETTINGS.items()}

"""BlackJAX's NUTS and dynesty, on posteriors that end at the walls of their priors."""

import blackjax
import dynesty
import jax
import numpy as np
from scipy.special import logit, ndtri

from benchmarks.common import cpu_seconds, worst_ess
from ewfit.fit.density.posterior import Posterior
from ewfit.stats.linear.boxed import BoxedGaussian
from ewfit.stats.priors.flat import Flat

jax.config.update("jax_enable_x64", True)

CHAINS, STEPS = 4, 100
# The best counts, for a mass matrix from the draws' covariance or from that of their gradients.
# The valleys are curved once the box is unfolded, so the trajectories take many steps.
STEP_SIZES, MOST_DOUBLINGS = {"draws": (0.001,), "gradients": (0.1, 0.2, 0.4)}, 11
# Chains whose trajectories diverge at once are quick, and still get an ESS of about their number.
LEAST_MOVING = 0.8
LIVE_POINTS = 64


def nuts_in_box(boxed: BoxedGaussian, draws: np.ndarray, judged: list[int]) -> float:
    """The worst ESS per CPU second. `draws` of the posterior give it its starts and mass matrix.

    The box is unfolded by logits, as in Stan. Tuning, burn-in and compilation are free.
    """
    widths = boxed.upper - boxed.lower
    unfolded = logit((draws - boxed.lower) / widths)
    flat, starts = unfolded.reshape(-1, len(widths)), unfolded[:CHAINS, -1]
    rows = np.linalg.norm(boxed.design * draws.std(axis=(0, 1)), axis=1) > 0.01  # not the vague

    def log_density(y):
        z = boxed.design[rows] @ (boxed.lower + widths * jax.nn.sigmoid(y)) + boxed.residuals[rows]
        return (jax.nn.log_sigmoid(y) + jax.nn.log_sigmoid(-y)).sum() - z @ z / 2

    def chain(start, key, step_size, metric):
        sampler = blackjax.nuts(log_density, step_size, metric, max_num_doublings=MOST_DOUBLINGS)

        def step(state, key):
            state, _ = sampler.step(key, state)
            return state, state.position

        return jax.lax.scan(step, sampler.init(start), jax.random.split(key, STEPS))[1]

    gradients = np.asarray(jax.jit(jax.vmap(jax.grad(log_density)))(flat))
    metrics = {"draws": np.cov(flat.T), "gradients": np.linalg.inv(np.cov(gradients.T))}
    keys = jax.random.split(jax.random.key(1), CHAINS)
    run = jax.jit(chain).lower(starts[0], keys[0], 0.1, metrics["draws"]).compile()

    def speed(*setting) -> float:
        seconds, chains = cpu_seconds(
            lambda: np.array([run(*each, *setting) for each in zip(starts, keys, strict=True)])
        )
        ess = worst_ess(np.moveaxis(chains, -1, 0)[judged])
        is_moving = np.diff(chains, axis=1).any(axis=-1).mean() > LEAST_MOVING
        return ess / seconds if is_moving else 0.0

    return max(speed(size, metrics[kind]) for kind, sizes in STEP_SIZES.items() for size in sizes)


def nested_in_box(posterior: Posterior) -> tuple[float, float, float]:
    """CPU seconds, ln Z and its error, with dynesty's own choice of method for the dimension."""
    priors = [posterior.prior[name] for name in posterior.names]
    is_flat = np.array([isinstance(prior, Flat) for prior in priors])
    middle, sd = np.array([(prior.mean, prior.sd) for prior in priors]).T

    def run() -> dynesty.results.Results:
        sampler = dynesty.NestedSampler(
            lambda point: max(float(posterior.density.parts(point)[1]), -1e300),
            lambda cube: middle + sd * np.where(is_flat, 12**0.5 * (cube - 0.5), ndtri(cube)),
            len(priors),
            nlive=LIVE_POINTS,
            rstate=np.random.default_rng(1),
        )
        sampler.run_nested(print_progress=False)
        return sampler.results

    seconds, results = cpu_seconds(run)
    return seconds, results.logz[-1], results.logzerr[-1]

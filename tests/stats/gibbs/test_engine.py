import math

import numpy as np
import pytest
from scipy import special, stats

from ewfit.errors import InputError
from ewfit.stats.chains import Chain, Lengths, Seeds, take_segment
from ewfit.stats.density import DensityError
from ewfit.stats.gibbs.conjugate import InverseGammaBlock, LinearTerm, NormalBlock
from ewfit.stats.gibbs.engine import Gibbs
from ewfit.stats.gibbs.metropolis import IndependenceBlock, RandomWalkBlock
from ewfit.stats.gibbs.user_blocks import ConditionalBlock
from ewfit.stats.models import density_from_function
from ewfit.stats.proposal.approximation import approximate
from ewfit.stats.sampling import run_kernel
from tests.stats.gibbs.checks import assert_law, run
from tests.stats.known_targets import (
    BANANA_WIDTH,
    CORRELATION,
    MEAN,
    SD,
    TARGETS,
    assert_follows,
    density_of,
)


def start_of(density):
    return dict(zip(density.names, density.start, strict=True))


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("order", ["fixed", "random"])
def test_walks_in_one_variable_at_a_time_sample_every_known_target(target, order):
    density = density_of(target)
    blocks = [RandomWalkBlock(name, density) for name in density.names]
    assert_follows(target, run(blocks, start_of(density), thin=4, order=order).points)


@pytest.mark.parametrize("target", TARGETS)
def test_independence_steps_with_carried_variables_sample_every_known_target(target):
    density = density_of(target)
    mixture = approximate(density, np.random.default_rng(1)).mixture
    first, *rest = density.names
    blocks = [
        IndependenceBlock(first, density, mixture, carried=rest),
        IndependenceBlock(density.names[-1], density, mixture),
        RandomWalkBlock(density.names, density),
    ]
    # Unthinned, chains stick in the banana's tails, which the ESS of ranks hardly shows.
    assert_follows(target, run(blocks, start_of(density), draws=5000, thin=30).points)


def mixed_blocks():
    density = density_of("gaussian")
    term = LinearTerm.prior(density.names, MEAN, CORRELATION * np.outer(SD, SD))
    return [NormalBlock(["x0", "x1"], [term]), RandomWalkBlock("x2", density)]


def test_exact_and_metropolis_blocks_mix_and_the_density_is_recorded():
    density = density_of("gaussian")
    samples = run(mixed_blocks(), start_of(density), density=density)
    assert_follows("gaussian", samples.points)
    assert samples.acceptance == pytest.approx((1 + 0.44) / 2, abs=0.05)
    np.testing.assert_allclose(samples.draws("log_likelihood"), density(samples.points))


def test_draws_do_not_depend_on_threads_thinning_or_checkpoints():
    kernel = Gibbs(mixed_blocks(), start_of(density_of("gaussian")), "random")
    lengths = Lengths(chains=2, draws=900, burn_in=300)
    whole = run_kernel(kernel, lengths, seed=7, threads=2).points
    thinned = run_kernel(kernel, Lengths(2, 300, 300, thin=3), seed=7, threads=1).points
    np.testing.assert_array_equal(thinned, whole[:, 2::3])

    chain, kept = Chain.start(kernel, Seeds(7), 1), []
    while chain.drawn < lengths.draws:
        chain = Chain.restore(chain.snapshot())
        if not (segment := take_segment(chain, kernel, lengths, 1)).is_burn_in:
            kept.append(segment.draws[:3].T)
    np.testing.assert_array_equal(np.vstack(kept), whole[1])


def across_the_banana(state, rng):
    if state[0] > 100:
        raise ValueError("too far out")
    return math.nan if state[0] < -100 else rng.normal(state[0] ** 2, BANANA_WIDTH)


ACROSS = ConditionalBlock("x1", across_the_banana)


def test_a_users_block_is_compiled(caplog):
    caplog.set_level("INFO")
    blocks = [ACROSS, RandomWalkBlock("x0", density_of("banana"))]
    assert_follows("banana", run(blocks, {"x0": 1, "x1": 0}, thin=4).points)
    assert "runs in Python" not in caplog.text


def test_faults_in_a_users_block_are_reported_with_the_point():
    blocks = [ACROSS, RandomWalkBlock("x0", density_of("banana"))]
    with pytest.raises(ValueError, match="too far out") as raised:
        run(blocks, {"x0": 101, "x1": 0})
    assert "x0 = 101" in raised.value.__notes__[0]
    with pytest.raises(InputError, match=r"x0 = -101.*finite"):
        run(blocks, {"x0": -101, "x1": 0})


def test_a_block_that_numba_cannot_compile_runs_in_python(caplog):
    caplog.set_level("INFO")
    block = ConditionalBlock("x", lambda state, rng: special.gammaincinv(3, rng.random()))
    samples = run_kernel(Gibbs([block], {"x": 1}), Lengths(draws=500, burn_in=0), seed=1)
    assert_law(samples.draws("x"), stats.gamma(3).cdf)
    assert caplog.text.count("runs in Python") == 1


def test_a_nan_is_an_error_that_shows_the_point():
    density = density_from_function(lambda x: math.nan if x[0] > 2 else -(x[0] ** 2) / 2, 0)
    with pytest.raises(DensityError) as raised:
        run([RandomWalkBlock("x0", density)], {"x0": 0})
    assert raised.value.point["x0"] > 2


def test_a_bad_start_is_named():
    with pytest.raises(InputError, match="density is zero at x0 = -1"):
        run([RandomWalkBlock("x0", density_of("exponential"))], {"x0": -1})
    terms = [LinearTerm("x", [1], [0], "v")]
    blocks = [NormalBlock("x", terms), InverseGammaBlock("v", terms, 1, 1)]
    with pytest.raises(InputError, match=r"v = -1.*variance is positive"):
        run(blocks, {"x": 0, "v": -1})


@pytest.mark.parametrize(
    ("start", "order", "message"),
    [
        ({"Mean": 0}, "fixed", "unknown variable 'mean'; did you mean 'Mean'"),
        ({"mean": 0, "other": 0}, "fixed", "no block updates other"),
        ({"mean": math.inf}, "fixed", "must be finite"),
        ({"mean": 0}, "randomly", "did you mean 'random'"),
    ],
)
def test_a_sampler_that_does_not_fit_its_blocks_is_refused(start, order, message):
    with pytest.raises(InputError, match=message):
        run([NormalBlock("mean", [LinearTerm.prior("mean", 0, 1)])], start, order=order)

import math

import numpy as np
import pytest
from scipy import special, stats

from ewfit.errors import InputError
from ewfit.stats.chains import Chain, Lengths, Seeds, take_segment
from ewfit.stats.density import DensityError
from ewfit.stats.models import density_from_function, density_from_likelihood
from ewfit.stats.priors.flat import Flat
from ewfit.stats.priors.joint import JointPrior
from ewfit.stats.proposal.approximation import Approximation
from ewfit.stats.proposal.mixture import Mixture
from ewfit.stats.samplers.auto import AutoKernel
from ewfit.stats.samplers.hastings import Hastings
from ewfit.stats.samplers.random_walk import RandomWalk
from ewfit.stats.sampling import METHODS, run_kernel, sample
from tests.stats.known_targets import MEAN, SD, TARGETS, assert_follows, density_of
from tests.stats.linear.boxes import rough_method


def drifting_step(x, rng):
    """Its mean is off centre, so a chain without the Hastings ratio drifts."""
    y = x.copy()
    for i in range(len(x)):
        y[i] += (rng.standard_normal() + 0.4) * (0.5 * SD[i] if len(x) == 3 else 1.0)
    return y


def log_drifting_step(y, x):
    total = 0.0
    for i in range(len(x)):
        total -= ((y[i] - x[i]) / (0.5 * SD[i] if len(x) == 3 else 1.0) - 0.4) ** 2 / 2
    return total


DRIFTING = Hastings(drifting_step, log_drifting_step)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("method", [*METHODS, pytest.param(DRIFTING, id="hastings")])
def test_every_kernel_samples_every_known_target(method, target):
    samples = sample(density_of(target), method, draws=10_000, thin=4, seed=1)
    assert_follows(target, samples.points)


@pytest.mark.parametrize("target", TARGETS)
def test_the_linear_kernel_samples_every_known_target_from_a_poor_stand_in(target):
    density = density_of(target)
    ones = np.ones(density.dimension)
    guess = (MEAN + SD / 2, SD) if target == "gaussian" else (ones / 2, 2 * ones)
    rough = rough_method(density, *guess)
    kernel = rough.kernel(density, rough.tune(density, np.random.default_rng(1)))
    assert_follows(target, run_kernel(kernel, Lengths(draws=10_000, thin=8), seed=1).points)


def test_exponential_from_three_with_a_unit_step():
    density = density_of("exponential")
    samples = sample(density, RandomWalk(step=1), chains=1, draws=10_000, burn_in=0, seed=1)
    assert_follows("exponential", samples.points)
    # The acceptance is 2 exp(1/2) (1 - Phi(1)), for this target and step.
    assert samples.acceptance == pytest.approx(2 * math.exp(0.5) * stats.norm.sf(1), abs=0.02)


def test_the_known_target_check_notices_a_dropped_hastings_ratio():
    symmetric = Hastings(drifting_step, lambda y, x: 0.0)
    samples = sample(density_of("exponential"), symmetric, draws=10_000, seed=1)
    with pytest.raises(AssertionError):
        assert_follows("exponential", samples.points)


def test_functions_that_numba_cannot_compile_still_work(caplog):
    caplog.set_level("INFO")
    multiplicative = Hastings(
        lambda x, rng: x * np.exp(special.ndtri(rng.random())), lambda y, x: -math.log(y[0])
    )
    samples = sample(
        lambda x: special.xlogy(0, 1) - x[0], multiplicative, start=3, draws=1500, seed=1
    )
    assert_follows("exponential", samples.points)
    assert caplog.text.count("runs in Python") == 2


@pytest.mark.parametrize("method", METHODS)
def test_draws_depend_only_on_the_seed(method):
    def draws(seed, threads):
        return sample(density_of("gaussian"), method, draws=700, seed=seed, threads=threads).values

    assert np.array_equal(draws(5, 1), draws(5, 3))
    assert not np.array_equal(draws(5, 1), draws(6, 1))


@pytest.mark.parametrize("method", METHODS)
def test_draws_do_not_depend_on_how_a_run_is_cut_or_restored(method):
    density, seeds = density_of("banana"), Seeds(2)
    kernel = METHODS[method].kernel(density, METHODS[method].tune(density, seeds.tuning()))
    lengths = Lengths(chains=1, draws=1000, burn_in=300, thin=3)

    def run(steps):
        chain, parts = Chain.start(kernel, seeds, 0), []
        while chain.drawn < lengths.draws:
            parts.append(take_segment(chain, kernel, lengths, steps).draws)
            chain = Chain.restore(chain.snapshot())
        return np.hstack(parts)

    assert np.array_equal(run(1), run(10**6))


def test_a_run_without_a_seed_records_the_one_it_took():
    first = sample(density_of("gaussian"), draws=50)
    assert np.array_equal(
        first.values, sample(density_of("gaussian"), draws=50, seed=first.seed).values
    )


def test_thinning_keeps_every_nth_step():
    def draws(**lengths):
        return sample(density_of("exponential"), RandomWalk(step=1), seed=1, **lengths).draws("x0")

    assert np.array_equal(draws(draws=100, thin=5), draws(draws=500)[:, 4::5])


def narrow_ridge(x):
    return -((x[0] - 0.3) ** 2 - 1.8 * (x[0] - 0.3) * x[1] + x[1] ** 2) / (2 * 0.19)


@pytest.mark.parametrize("width", [10, 1e5, 1e9])
def test_no_step_size_is_needed_at_any_prior_width(width):
    prior = JointPrior({"a": Flat(-0.6 * width, width), "b": Flat(-width, 0.7 * width)})
    density = density_from_likelihood(narrow_ridge, prior)
    for method in METHODS:
        points = sample(density, method, draws=10_000, seed=1).points.reshape(-1, 2)
        assert points.mean(axis=0) == pytest.approx([0.3, 0], abs=0.06)
        assert np.cov(points.T) == pytest.approx(np.array([[1, 0.9], [0.9, 1]]), abs=0.08)


def nan_in_the_tail(x):
    return math.nan if x[0] > 2.5 else -(x[0] ** 2) / 2


def test_a_nan_is_an_error_that_shows_the_point():
    density = density_from_function(nan_in_the_tail, [0.0], names=["a"])
    tuning = METHODS["tempered"].tune(density_of("exponential"), np.random.default_rng(1))
    for method in (*METHODS.values(), RandomWalk(step=1), DRIFTING):
        kernel, rng = method.kernel(density, tuning), np.random.default_rng(1)
        state = method.kernel(density_of("exponential"), tuning).initial_state(rng, 0)
        with pytest.raises(DensityError, match=r"NaN.* at a = \d") as caught:
            kernel.advance(state, rng, np.empty((4, 4096)), 1, False)
        assert caught.value.point["a"] > 2.5


@pytest.mark.parametrize("compilable", [True, False])
def test_an_exception_in_the_density_reaches_the_caller(compilable):
    scale = math.fabs if compilable else special.cbrt

    def log_density(x):
        if x[0] > 2:
            raise ZeroDivisionError("too far")
        return -scale(1.0) * x[0] ** 2 / 2

    with pytest.raises(ZeroDivisionError, match="too far"):
        sample(log_density, RandomWalk(step=1), start=0, seed=1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "random walk"}, "did you mean 'random_walk'"),
        ({"draws": 0}, "draws must be an integer of at least 1"),
        ({"method": RandomWalk(step=-1)}, "positive step"),
    ],
)
def test_bad_settings_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        sample(density_of("exponential"), **arguments)


def test_auto_neither_sticks_nor_errs_where_its_mixture_is_far_too_thin():
    density = density_from_function(lambda x: -(x[0] ** 2) / 2, [0.0])
    narrow = Mixture(np.ones(1), np.zeros((1, 1)), np.full((1, 1, 1), 0.5), tail_share=1e-3)
    kernel = AutoKernel(density, Approximation(narrow.means, narrow, 1.0, np.log(2 * np.pi) / 2))
    x = run_kernel(kernel, Lengths(draws=100_000), seed=1).draws("x0")
    # Without the walk in the gap, the weight of 1,000 at x = 3 would hold a chain for that long.
    assert np.unique(x, return_counts=True)[1].max() < 100
    points = np.array([1.0, 1.3, 2.0, 3.0])
    beyond = (abs(x).reshape(-1, 1) > points).mean(axis=0)
    assert beyond == pytest.approx(2 * stats.norm.sf(points), rel=0.04, abs=6e-4)

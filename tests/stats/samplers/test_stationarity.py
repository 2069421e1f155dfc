"""Each kernel, watched on a grid, is a finite Markov chain whose stationary law is the target.

Lumping states keeps both invariance and detailed balance, so the counted transitions show them.
"""

import functools
import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from ewfit.stats.chains import Lengths
from ewfit.stats.gibbs.conjugate import LinearTerm, NormalBlock
from ewfit.stats.gibbs.engine import Gibbs
from ewfit.stats.gibbs.metropolis import IndependenceBlock, RandomWalkBlock
from ewfit.stats.gibbs.user_blocks import ConditionalBlock, HastingsBlock
from ewfit.stats.models import density_from_function
from ewfit.stats.proposal.mixture import Mixture
from ewfit.stats.samplers.hastings import Hastings
from ewfit.stats.sampling import run_kernel, sample
from ewfit.stats.summaries.markov import MarkovChain, count_transitions
from tests.stats.linear.boxes import rough_method

# The target is constant on each unit square of [0, 3) x [0, 2).
HEIGHTS = np.array([[6.0, 1.0], [2.0, 3.0], [1.5, 5.0]])
LENGTHS = Lengths(chains=2, draws=450_000)


def staircase(x):
    return math.log(HEIGHTS[min(int(x[0]), 2), min(int(x[1]), 1)])


@functools.cache
def density():
    return density_from_function(staircase, [1.5, 0.5], lower=0, upper=[3, 2])


def drift(x, rng):
    return x[0] + rng.normal(0.4, 1.5), x[1] + rng.normal(-0.3, 1.0)


def log_drift(y, x):
    return -(((y[0] - x[0] - 0.4) / 1.5) ** 2 + (y[1] - x[1] + 0.3) ** 2) / 2


def draw_row(state, rng):
    heights = HEIGHTS[int(state[0])]
    return rng.random() + (rng.random() * (heights[0] + heights[1]) > heights[0])


ROW = ConditionalBlock("x1", draw_row)
# Deliberately a poor proposal, with a slope that the target does not have.
SKEWED = Mixture.from_covariances(
    np.ones(1), np.array([[1.0, 1.0]]), np.array([[[2.0, 0.4], [0.4, 1.0]]])
)


def method(name):
    return sample(density(), name, chains=2, draws=LENGTHS.draws, seed=1)


def linear(**changes):
    """Its stand-in is a Gaussian, which the staircase is nothing like."""
    rough = rough_method(density(), [1.0, 1.2], [1.5, 1.0])
    kernel = rough.kernel(density(), rough.tune(density(), np.random.default_rng(1)))
    return run_kernel(
        replace(kernel, stand_in=replace(kernel.stand_in, **changes)), LENGTHS, seed=1
    )


def gibbs(*blocks, order="fixed"):
    return run_kernel(Gibbs(blocks, {"x0": 1.5, "x1": 0.5}, order), LENGTHS, seed=1)


def column():
    return IndependenceBlock("x0", density(), SKEWED)


# Whether each is in detailed balance. A fixed sequence of different steps, as in `auto` and
# `tempered`, need not be; for Gibbs in a fixed order it is plain to see that it is not.
KERNELS = {
    "random_walk": (lambda: method("random_walk"), True),
    "asymmetric proposal": (lambda: method(Hastings(drift, log_drift)), True),
    "auto": (lambda: method("auto"), None),
    "linear": (linear, None),
    "linear, one curved": (
        lambda: linear(curved=np.array([True, False]), slopes=np.array([[0.6, 0.3], [-0.4, 1.0]])),
        None,
    ),
    "tempered": (lambda: method("tempered"), None),
    "gibbs, fixed order": (lambda: gibbs(column(), ROW), False),
    "gibbs, random order": (lambda: gibbs(column(), ROW, order="random"), True),
    "random-walk block": (lambda: gibbs(RandomWalkBlock(["x0", "x1"], density())), True),
    "carrying block": (
        lambda: gibbs(
            IndependenceBlock("x0", density(), SKEWED, carried=["x1"]), ROW, order="random"
        ),
        True,
    ),
    "asymmetric block": (
        lambda: gibbs(HastingsBlock(["x0", "x1"], density(), drift, log_drift)),
        True,
    ),
}


def check_chain(cells, weights, is_reversible):
    counts = count_transitions(cells, weights.size)
    chain = MarkovChain(counts / counts.sum(axis=1, keepdims=True))
    assert chain.is_irreducible and chain.period == 1
    expected = weights.ravel() / weights.sum()
    np.testing.assert_allclose(chain.stationary_distribution, expected, rtol=0.04)
    if is_reversible is not None:
        # Four Poisson errors of the thinnest flow.
        tolerance = 4 / math.sqrt((counts + counts.T).min())
        assert tolerance < 0.15
        assert chain.is_reversible(tolerance) is is_reversible


@pytest.mark.parametrize("name", KERNELS)
def test_the_target_is_the_stationary_law(name):
    run, is_reversible = KERNELS[name]
    check_chain(run().points.astype(int) @ [2, 1], HEIGHTS, is_reversible)


def test_a_normal_block_in_a_far_box_keeps_detailed_balance():
    """Whole draws nearly always miss this box, so the block moves along lines."""
    covariance, shift = [[9, 6], [6, 9]], np.array([-6.0, -4.0])
    term = LinearTerm.prior(["x0", "x1"], shift, covariance)
    points = gibbs(NormalBlock(["x0", "x1"], [term], 0, [3, 2])).points
    middles = (np.mgrid[:300, :200] + 0.5) / 100
    heights = stats.multivariate_normal(shift, covariance).pdf(np.moveaxis(middles, 0, -1))
    check_chain(points.astype(int) @ [2, 1], heights.reshape(3, 100, 2, 100).sum((1, 3)), True)

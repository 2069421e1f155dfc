import numpy as np
import pytest
from scipy import stats

from ewfit.errors import InputError
from ewfit.stats.summaries.markov import MarkovChain, mode_jumps


def ehrenfest(balls):
    up = np.arange(balls, 0, -1) / balls
    return np.diag(up, 1) + np.diag(up[::-1], -1)


def test_ehrenfest_urn_is_periodic_reversible_and_binomial():
    chain = MarkovChain(ehrenfest(60))
    assert chain.is_irreducible and chain.is_reversible()
    assert (chain.period, chain.transient) == (2, [])
    expected = stats.binom(60, 0.5).pmf(np.arange(61))
    np.testing.assert_allclose(chain.stationary_distribution, expected, rtol=1e-10)


def test_a_biased_ring_is_uniform_but_not_reversible():
    forward = np.roll(np.eye(5), 1, axis=1)
    chain = MarkovChain(0.7 * forward + 0.3 * forward.T)
    assert chain.period == 1 and not chain.is_reversible()
    np.testing.assert_allclose(chain.stationary_distribution, 0.2)
    assert MarkovChain(forward).period == 5


def test_period_is_the_gcd_of_the_loops():
    matrix = np.zeros((9, 9))
    for loop in ([0, 1, 2, 3], [0, 4, 5, 6, 7, 8]):
        matrix[loop, np.roll(loop, -1)] = 1
    matrix[0] /= 2
    assert MarkovChain(matrix).periods == [2] * 9


def test_gamblers_ruin_has_two_absorbing_states():
    chain = MarkovChain([[1, 0, 0, 0], [0.5, 0, 0.5, 0], [0, 0.5, 0, 0.5], [0, 0, 0, 1]])
    assert not chain.is_irreducible
    assert (chain.recurrent, chain.transient) == ([0, 3], [1, 2])
    assert chain.periods == [1, 2, 2, 1]
    assert chain.stationary_distributions.tolist() == [[1, 0, 0, 0], [0, 0, 0, 1]]
    with pytest.raises(InputError, match="not unique"):
        _ = chain.stationary_distribution


def test_a_transient_state_has_no_weight_and_may_have_no_period():
    chain = MarkovChain([[0, 1, 0], [0, 0.9, 0.1], [0, 0.3, 0.7]])
    assert chain.periods == [0, 1, 1]
    np.testing.assert_allclose(chain.stationary_distribution, [0, 0.75, 0.25])


def test_states_that_barely_communicate_get_accurate_weights():
    chain = MarkovChain([[1, 1e-20], [3e-20, 1]])
    np.testing.assert_allclose(chain.stationary_distribution, [0.75, 0.25])


@pytest.mark.parametrize(
    "matrix", [[], [1], [[0.5, 0.5]], [[0.5, 0.4], [0, 1]], [[1.5, -0.5], [0, 1]], [[np.nan]]]
)
def test_what_is_no_transition_matrix_is_refused(matrix):
    with pytest.raises(InputError, match="transition matrix"):
        MarkovChain(matrix)


def test_jumps_are_counted_within_chains():
    jumps = mode_jumps([[0, 0, 1, 1, 0], [1, 1, 1, 0, 0]])
    assert (jumps.counts, jumps.total, jumps.communicate) == ([[2, 1], [2, 3]], 3, True)


@pytest.mark.parametrize(
    ("labels", "communicate"),
    [
        ([[0, 0, 0], [1, 1, 1]], False),
        ([[1, 0, 0], [0, 0, 0]], False),
        ([[0, 0, 0]], True),
        ([[0, 2, 0]], True),
        ([[0, 1, 2, 0]], True),
    ],
)
def test_modes_communicate_only_if_jumps_lead_both_ways(labels, communicate):
    assert mode_jumps(labels).communicate is communicate

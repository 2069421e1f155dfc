"""The search for modes, on densities whose modes are known."""

import math

import numpy as np
import pytest
from pytest import approx

from ewfit.stats.models import density_from_likelihood
from ewfit.stats.priors.flat import Flat
from ewfit.stats.priors.joint import JointPrior
from ewfit.stats.proposal import peaks, search
from ewfit.stats.proposal.approximation import Approximation
from ewfit.stats.proposal.modes import visits_of
from ewfit.stats.proposal.search import ModeSearch, searched
from ewfit.stats.sampling import sample

WIDTH, CORNER = 1e-4, 0.85


def two_basins(x):
    """Two equal modes, the second with a basin of 2.25 % of the unit square."""
    centre = 0.3 if min(x[0], x[1]) < CORNER else 0.9
    return -((x[0] - centre) ** 2 + (x[1] - centre) ** 2) / (2 * WIDTH**2)


def only_squares(x):
    """A mode for each choice of signs."""
    total = 0.0
    for each in x:
        total += (each * each - 1) ** 2
    return -total / (2 * 0.05**2)


def ring(x):
    return -((math.hypot(x[0], x[1]) - 1) ** 2) / (2 * 0.05**2)


def in_box(function, dimension, low=-2, high=2):
    prior = JointPrior({f"x{k}": Flat(low, high) for k in range(dimension)})
    return density_from_likelihood(function, prior)


@pytest.fixture(scope="module")
def basins():
    return in_box(two_basins, 2, 0, 1)


@pytest.fixture(scope="module")
def sixteen_modes():
    return in_box(only_squares, 4)


def test_fresh_starts_find_the_basin_that_the_first_search_misses(basins):
    first_counts = []
    for seed in range(8):
        first_counts.append(len(peaks.find_peaks(basins, np.random.default_rng(seed), None)))
        tuning = searched(basins, np.random.default_rng(seed))
        assert sorted(tuning["modes"][:, 0]) == approx([0.3, 0.9], abs=WIDTH)
        assert not ModeSearch.from_tuning(tuning).faults
    assert 1 in first_counts


def test_the_stated_basin_escapes_one_time_in_twenty():
    share = ModeSearch(starts=200, finished=150, peaks=1, missed=0).smallest_basin
    assert (1 - share) ** 150 == approx(0.05)


def test_modes_beyond_the_limit_of_the_first_search_are_added(sixteen_modes, monkeypatch):
    monkeypatch.setattr(peaks, "MOST_PEAKS", 8)
    samples = sample(sixteen_modes, draws=2000, seed=1)
    signs, counts = np.unique(samples.points.reshape(-1, 4) > 0, axis=0, return_counts=True)
    assert samples.converged and len(signs) == 16
    assert counts == approx(500, abs=5 * math.sqrt(500))


def test_modes_beyond_the_last_limit_are_reported(sixteen_modes, monkeypatch):
    monkeypatch.setattr(peaks, "MOST_PEAKS", 8)
    monkeypatch.setattr(search, "MOST_MODES", 8)
    with pytest.warns(UserWarning, match="stopped at its limit with 8 peaks"):
        samples = sample(sixteen_modes, draws=500, seed=1)
    assert not samples.converged
    # As much is missed as is covered. Each peak's mass is measured to about a tenth.
    assert ModeSearch.from_tuning(samples.tuning).missed == approx(1, abs=0.15)


def test_a_ridge_is_no_fault_though_every_climb_ends_at_a_new_peak():
    assert not ModeSearch.from_tuning(searched(in_box(ring, 2), np.random.default_rng(1))).faults


@pytest.mark.parametrize(
    ("starts", "finished", "cause"),
    [(5, 5, "only 5 points to start from"), (64, 3, "only 3 of 64 climbs")],
)
def test_too_few_climbs_are_no_check(starts, finished, cause):
    (fault,) = ModeSearch(starts, finished, peaks=1, missed=0).faults
    assert cause in fault


def test_chains_that_never_visit_a_heavy_mode_are_incomplete(basins):
    rng = np.random.default_rng(1)
    approximation = Approximation.from_tuning(searched(basins, rng))
    chains = rng.normal(0.3, WIDTH, (2, 500, 2))
    assert not visits_of(basins, approximation, chains, rng).is_complete
    chains[:, ::2] += 0.6
    visits = visits_of(basins, approximation, chains, rng)
    assert (visits.is_complete, visits.jumps) == (True, 2 * 499)

"""The linear kernel and its evidence, on Gaussians cut by boxes."""

import functools
import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, stats

from ewfit.compiled.pipeline import Pipeline, PythonCode, Stage
from ewfit.compiled.table import FIRST_FREE_ROW
from ewfit.stats.chains import Chain, Lengths, Seeds, take_segment
from ewfit.stats.linear import evidence
from ewfit.stats.linear.annealing import annealed_evidence
from ewfit.stats.linear.boxed import Sites, cut_moments
from ewfit.stats.linear.evidence import AnnealingLadder, linear_evidence
from ewfit.stats.linear.verdicts import search_faults
from ewfit.stats.sampling import run_kernel
from ewfit.stats.summaries.diagnostics import diagnose
from tests.stats.linear.boxes import LEVEL, Box, along_axes, at_random_angles, in_blocks

slow = functools.partial(pytest.param, marks=pytest.mark.slow)
BOXES = {
    "10 along the axes": lambda: along_axes(10),
    "10 at angles": lambda: at_random_angles(10, 4),
    "30 at angles": lambda: at_random_angles(30, 3),
    "60 in blocks": lambda: in_blocks(at_random_angles(6, 2, tries=2_000_000), 10),
    "100 at angles": lambda: at_random_angles(100, 3, tries=1_000_000),
    "300 along the axes": lambda: along_axes(300),
    "300 at angles": lambda: at_random_angles(300, 2, tries=600_000),
}


def kernel_for(density, method, seed=1):
    return method.kernel(density, method.tune(density, np.random.default_rng(seed)))


def assert_mean(values, expected, size=math.inf):
    """4.5 errors: one of a thousand comparisons exceeds that one time in 150."""
    error = values.std() * math.sqrt(1 / diagnose(values).ess + 1 / size)
    assert abs(values.mean() - expected) < 4.5 * error


@pytest.mark.parametrize("name", [*list(BOXES)[:3], *map(slow, list(BOXES)[3:])])
def test_means_widths_limits_and_evidence(name):
    box = BOXES[name]()
    kernel = kernel_for(*box.posterior())
    points = run_kernel(kernel, Lengths(4, 3000, 200), seed=1).points
    for k, values in enumerate(np.moveaxis(points, -1, 0)):
        assert_mean(values, box.means[k], box.size)
        assert_mean((values - box.means[k]) ** 2, box.sds[k] ** 2, box.size)
        assert_mean(1.0 * (values < box.limits[k]), LEVEL, box.size)
    found = linear_evidence(kernel, np.random.default_rng(1), points)
    assert found.reliable and found.error < 0.05
    # The stand-in's vague prior is undone by a bridge, which leaves rounding.
    assert found.value == approx(box.log_evidence, abs=4 * math.hypot(found.error, box.error, 1e-5))


def test_a_ladder_with_more_rungs_has_the_same_evidence(monkeypatch):
    monkeypatch.setattr(evidence, "FIRST_SPAN", 0.05)
    monkeypatch.setattr(evidence, "SPAN", 0.2)
    box, rng = at_random_angles(10, 4), np.random.default_rng(1)
    kernel = kernel_for(*box.posterior())
    assert len(AnnealingLadder(kernel, rng).spared) > 2
    found = linear_evidence(kernel, rng)
    assert found.value == approx(box.log_evidence, abs=4 * math.hypot(found.error, box.error))


def test_annealing_from_the_prior_has_the_same_evidence():
    box = at_random_angles(10, 4)
    check = annealed_evidence(kernel_for(*box.posterior()), np.random.default_rng(1))
    assert check.reliable and check.error < 0.15
    assert check.value == approx(box.log_evidence, abs=4 * check.error)


@pytest.mark.slow
@pytest.mark.parametrize("span", [evidence.FIRST_SPAN, 1.0])
def test_the_scatter_of_the_evidence_matches_its_error(monkeypatch, span):
    monkeypatch.setattr(evidence, "FIRST_SPAN", span)
    box = in_blocks(at_random_angles(6, 2, tries=2_000_000), 6)
    kernels = (kernel_for(*box.posterior(), seed) for seed in range(20))
    found = [linear_evidence(each, np.random.default_rng(k)) for k, each in enumerate(kernels)]
    values, errors = np.array([(each.value, each.error) for each in found]).T
    low, high = stats.chi2(19).ppf([0.002, 0.998])
    assert low < (((values - values.mean()) / errors) ** 2).sum() < high
    error = math.hypot(box.error, errors.mean() / math.sqrt(20))
    assert values.mean() == approx(box.log_evidence, abs=4 * error)


def test_rungs_that_do_not_overlap_give_no_evidence():
    apart = np.full((4, 8), 1e4)
    found = evidence.joined([evidence.Rung(below=[*apart]), evidence.Rung(above=[*-apart])])
    assert math.isnan(found.value) and not found.reliable


def test_moments_between_walls_keep_their_digits():
    """A flat factor, a sharp one, and an exponential that ends at a wall."""
    cavity = Sites(np.array([1e-12, 1e8, 1e-6]), np.array([0.0, 5e7, 1e4]))
    _, means, variances = cut_moments(cavity, -np.ones(3), np.ones(3))
    assert means == approx([0, 0.5, 1 - 1e-4], abs=1e-10)
    assert variances == approx([1 / 3, 1e-8, 1e-8], rel=1e-6)


def curved_posterior(predict, d=6):
    """Two predictions, in units of their errors, which are measured to be zero."""
    density, method = Box(np.eye(2, d), np.zeros(2), *[None] * 4).posterior()

    def fill(table, n):
        table[method.form.rows, :n] = predict(table[FIRST_FREE_ROW:, :n])

    first, _, last = density.pipeline.stages
    rows = density.pipeline.rows
    pipeline = Pipeline([first, Stage(PythonCode(fill, rows)), last], rows)
    return replace(density, pipeline=pipeline), method


@functools.cache
def two_modes_and_a_bend():
    return kernel_for(
        *curved_posterior(
            lambda x: [(x[0] ** 2 - 0.25) / 0.02, (x[1] + x[2] - 2 * x[3] ** 2) / 0.01]
        )
    )


def test_parameters_that_are_not_linear_are_found_and_sampled_exactly():
    kernel = two_modes_and_a_bend()
    assert np.flatnonzero(kernel.stand_in.curved).tolist() == [0, 3]
    points = run_kernel(kernel, Lengths(4, 2500, 100), seed=1, threads=1).points
    # x1 + x2 has a triangular prior, so the posterior of x3 is proportional to 1 - x3².
    assert_mean(points[..., 3] ** 2, 0.2)
    assert_mean(points[..., 1], 0.2)
    assert_mean(1.0 * (points[..., 0] > 0), 0.5)
    first = integrate.quad(lambda x: math.exp(-(((x * x - 0.25) / 0.02) ** 2) / 2), 0.3, 0.7)[0]
    found = linear_evidence(kernel, np.random.default_rng(1), points)
    assert found.reliable and found.error < 0.1
    expected = math.log(first * math.sqrt(2 * math.pi) * 0.01 / 3)
    assert found.value == approx(expected, abs=4 * found.error)


def test_a_product_of_free_parameters_is_a_fault():
    density, method = curved_posterior(lambda x: [(x[0] * x[1] + x[2]) / 1e-3, x[3]])
    assert "nearly linear" in search_faults(method.tune(density, np.random.default_rng(1)))[0]


def test_draws_do_not_depend_on_how_a_run_is_cut_or_restored():
    kernel, lengths = two_modes_and_a_bend(), Lengths(chains=1, draws=300, burn_in=150, thin=2)

    def run(steps):
        chain, parts = Chain.start(kernel, Seeds(2), 0), []
        while chain.drawn < lengths.draws:
            parts.append(take_segment(chain, kernel, lengths, steps).draws)
            chain = Chain.restore(chain.snapshot())
        return np.hstack(parts)

    assert np.array_equal(run(1), run(10**6))

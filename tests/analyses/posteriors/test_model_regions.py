"""The regions of real models, whose edges are known from evidences at fixed points."""

import numpy as np
import pytest
from matplotlib.path import Path
from pytest import approx

import ewfit
from ewfit.analyses.posteriors.marginals import density_of
from ewfit.analyses.posteriors.regions import result_regions
from ewfit.analyses.posteriors.scales import LINEAR, AxisScale, axis_scales
from ewfit.errors import InputError

LOG = AxisScale(is_log=True)
CUT = """
from decimal import Decimal

from ewfit import Parameter, Shifts

parameters = [Parameter("a"), Parameter("b")]


def shifts(p, sm):
    return Shifts()


def allowed(p, sm):
    return p.a * p.b < LIMIT
"""


def extent(region, x, low, high):
    """The lowest and the highest y of a region at x."""
    y = np.linspace(low, high, 2001)
    inside = [
        Path(each).contains_points(np.column_stack([0 * y + x, y])) for each in region.outlines
    ]
    return y[np.logical_xor.reduce(inside)][[0, -1]]


def test_the_singlets_spike_is_not_cut_off(short_fit):
    priors = "parameters.m2=flat(150, 2000)", "parameters.sin_theta=flat(0, 1)"
    result = ewfit.Result.open(short_fit("sm", "fit.model=singlet", *priors))
    outer = result_regions(result, "m2", "sin_theta")[1]
    assert [extent(outer, mass, 0, 1)[1] for mass in (150.1, 200)] == approx([0.96, 0.585], rel=0.1)


def test_the_top_partners_region_reaches_its_wall_and_keeps_off_zero(short_fit):
    result = ewfit.Result.open(short_fit("top_partner", "parameters.mT=flat(600, 5000)"))
    inner, outer = result_regions(result, "mT", "sin_theta_L")
    assert extent(outer, 601, 0, 0.2)[1] == approx(0.100, rel=0.04)
    assert np.vstack(inner.outlines)[:, 1].min() == approx(0.009, abs=0.003)


@pytest.mark.slow
@pytest.mark.parametrize("limit", ["0.3", "float(Decimal(3) / 10)"], ids=["compiled", "in Python"])
def test_a_region_ends_at_the_edge_of_what_is_allowed(short_fit, tmp_path, limit):
    (tmp_path / "cut.py").write_text(CUT.replace("LIMIT", limit))
    priors = [f"parameters.{name}=gaussian(0, 1, low=0)" for name in "ab"]
    result = ewfit.Result.open(short_fit("sm", f"fit.model={tmp_path / 'cut.py'}", *priors))
    outer = result_regions(result, "a", "b")[1]
    assert [a * extent(outer, a, 0, 2)[1] for a in (0.2, 0.6, 1.5)] == approx([0.3] * 3, rel=0.01)


@pytest.fixture
def log_priors(short_fit):
    priors = "parameters.mT=log_flat(1000, 1e6)", "parameters.sin_theta_L=log_flat(1e-5, 0.5)"
    return ewfit.Result.open(short_fit("top_partner", *priors))


def test_a_log_prior_or_the_user_asks_for_a_log_axis(log_priors):
    assert axis_scales([log_priors], ["mT", "mt"], None) == [LOG, LINEAR]
    assert axis_scales([log_priors], ["mT", "mt"], "mt") == [LINEAR, LOG]
    assert axis_scales([log_priors], ["mT", "mt"], []) == [LINEAR, LINEAR]
    with pytest.raises(InputError, match="the figure shows mT"):
        axis_scales([log_priors], ["mT"], ["mt"])
    with pytest.raises(InputError, match="cannot have a logarithmic axis"):
        axis_scales([log_priors], ["theory_mW"], ["theory_mW"])


def test_densities_and_regions_are_those_of_the_logarithm(log_priors):
    """The data say nothing of a mixing below 1e-3, so there the posterior is flat in both logs."""
    share = np.mean(log_priors.draws("sin_theta_L") < 1e-3)
    density = density_of(log_priors, "sin_theta_L", LOG)
    assert density([-4.8, -4, -3.2]) == approx(share / 2, rel=0.12)
    for region in result_regions(log_priors, "mT", "sin_theta_L", [LOG, LOG]):
        (outline,) = region.outlines
        assert (
            Path(outline).contains_points([(m, s) for m in (1001, 9e5) for s in (2e-5, 1e-3)]).all()
        )
        assert not Path(outline).contains_point((9e5, 0.05))
        held = Path(np.log(outline)).contains_points(
            np.log(log_priors.points(["mT", "sin_theta_L"]))
        )
        assert held.mean() == approx(region.share, abs=0.005)

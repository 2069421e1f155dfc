"""Wilson coefficients alone and together."""

import pytest
from pytest import approx

from validation.smeft import interval_rows

ST_AS_SMEFT = """
[fit]
include = sm.cfg
model = smeft
[parameters]
phiWB = flat(-0.1, 0.1)
phiD = flat(-0.3, 0.3)
phiG = flat(-1, 1)
[sampler]
seed = 1
draws = 4000
"""


def test_bounds_follow_from_the_fit_of_S_and_T(run_cli, tmp_path):
    """An independent fit gives S = 0.005 ± 0.072 and T = 0.021 ± 0.056, correlated by 0.93."""
    (tmp_path / "fit.cfg").write_text(ST_AS_SMEFT)
    found = run_cli("bounds", "fit.cfg", "--json").json()
    phiD = found["coefficients"]["phiD"]
    per_T = -1 / 3.9087
    assert phiD["together"]["sd"] == approx(-0.056 * per_T, rel=0.04)
    mean, sd = (0.021 - 0.93 * 0.056 / 0.072 * 0.005) * per_T, -0.056 * (1 - 0.93**2) ** 0.5 * per_T
    assert (phiD["alone"]["mean"], phiD["alone"]["sd"]) == approx((mean, sd), abs=0.08 * sd)
    assert phiD["alone"]["scale"] == approx((abs(mean) + 1.96 * sd) ** -0.5, rel=0.04)
    marked = [name for name, each in found["coefficients"].items() if each["alone"]["prior_driven"]]
    assert (marked, found["converged"]) == (["phiG"], True)

    run_cli("fit.cfg", "-o", "joint.h5")
    table = run_cli("bounds", "joint.h5").stdout
    assert f"{phiD['alone']['scale']:.3g}" in table
    assert "Set or cut by the prior" in table


def test_a_coefficient_that_is_fixed_elsewhere_is_zero_in_the_fits_alone(run_cli, tmp_path):
    (tmp_path / "fit.cfg").write_text(ST_AS_SMEFT)
    words = "bounds", "fit.cfg", "--json", "--set", "parameters.phiG=0", "--set"
    zero, shifted = (
        run_cli(*words, f"parameters.phiWB={value}").json()["coefficients"]["phiD"]
        for value in (0, 0.01)
    )
    assert shifted["alone"]["mean"] == approx(zero["alone"]["mean"], abs=0.05 * zero["alone"]["sd"])
    assert shifted["together"]["mean"] < zero["together"]["mean"] - 3 * zero["together"]["sd"]


def test_a_fit_without_coefficients_is_refused(run_cli):
    outcome = run_cli("bounds", "stu.cfg")
    assert (outcome.status, "samples no Wilson coefficient" in outcome.stderr) == (2, True)


@pytest.mark.parametrize("flavour", ["general", "U2"])
def test_intervals_from_1_TeV_agree_with_independent_fits(flavour):
    assert [row.cells for row in interval_rows(flavour) if not row.passed] == []


def coefficients_of(run_cli, tmp_path, parameters, *edits):
    text = ST_AS_SMEFT.partition("phiWB")[0] + parameters + "\n[sampler]\nseed = 1\ndraws = 4000"
    (tmp_path / "fit.cfg").write_text(text)
    flags = [word for edit in edits for word in ("--set", edit)]
    return run_cli("bounds", "fit.cfg", "--json", *flags).json()["coefficients"]


def test_a_joint_prior_is_taken_where_the_others_are_zero(run_cli, tmp_path):
    """No measurement sees these two, so each is left with its conditional Gaussian."""
    prior = "phiG, G = correlated_gaussian([0.1, 0.2], [0.1, 0.4], [[1, 0.6], [0.6, 1]])"
    found = coefficients_of(run_cli, tmp_path, prior)["phiG"]
    assert (found["alone"]["mean"], found["alone"]["sd"]) == approx((0.07, 0.08), abs=1e-4)
    assert found["together"]["sd"] == approx(0.1, rel=0.04)
    assert found["alone"]["prior_driven"]


def test_quadrature_agrees_with_a_refit_where_the_prior_cuts(run_cli, tmp_path):
    cut = "phiD = flat(0, 1)\n"
    sampled = coefficients_of(run_cli, tmp_path, cut)["phiD"]["alone"]
    summed = coefficients_of(run_cli, tmp_path, cut + "G = flat(-1, 1)")["phiD"]["alone"]
    assert summed["interval95"] == approx(sampled["interval95"], abs=0.15 * summed["sd"])
    assert summed["mean"] == approx(sampled["mean"], abs=0.05 * summed["sd"])
    assert summed["prior_driven"] == sampled["prior_driven"] is True


def test_weak_bounds_are_withheld_and_lifted_directions_marked(run_cli, tmp_path):
    names = "phiq1_33", "phiq3_33", "phiu_33", "dG_33"
    priors = "".join(f"{name} = flat(-50, 50)\n" for name in names)
    found = coefficients_of(run_cli, tmp_path, priors, "smeft.scale=1000")
    lifted = [name for name, each in found.items() if each["together"]["lifted_by_loops"]]
    assert lifted == ["phiq1_33", "phiq3_33"]
    assert not any(each["alone"]["lifted_by_loops"] for each in found.values())
    assert found["dG_33"]["alone"]["scale"] is None
    assert "below 300 GeV" in found["dG_33"]["alone"]["failure"]
    far = coefficients_of(run_cli, tmp_path, "phiu_33 = flat(-1, 1)", "smeft.scale=1e6")
    assert "4 pi" in far["phiu_33"]["alone"]["failure"]

"""Wilson coefficients alone and together."""

from pytest import approx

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

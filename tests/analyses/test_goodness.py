import pytest
from pytest import approx
from scipy.stats import chi2, norm

import ewfit

pytestmark = pytest.mark.filterwarnings("ignore:.*count as two independent results")


def fitted(tmp_path, parameters, measurements):
    path = tmp_path / "own.cfg"
    path.write_text(
        f"[fit]\nmodel = oblique\n[theory]\nerrors = none\n[parameters]\n{parameters}\n"
        f"[measurements]\n{measurements}\n[sampler]\nseed = 1\ndraws = 2000\n"
    )
    return ewfit.run(path)


def test_the_centre_of_a_gaussian_prior_fluctuates(tmp_path):
    """With a fixed centre the p-value would be 0.046."""
    found = ewfit.goodness(fitted(tmp_path, "T = gaussian(0, 1)", "T = 2 +- 1"))
    assert found.chi2_min == approx(2)
    assert found.p_value.value == approx(chi2.sf(2, 1), abs=3 * found.p_value.error)
    assert found.p_value.error == approx(0.0036, abs=0.0002)


def test_at_a_boundary_it_differs_from_the_asymptotic_one(tmp_path):
    found = ewfit.goodness(fitted(tmp_path, "T = flat(0, 10)", "T = -1.5 +- 1"))
    assert found.p_value.value == approx(norm.sf(1.5), abs=3 * found.p_value.error)


def test_a_p_value_below_the_reach_of_the_toys_is_a_limit(tmp_path):
    found = ewfit.goodness(fitted(tmp_path, "T = gaussian(0, 1)", "T = 9 +- 1"), 1000)
    assert (found.p_value.value, found.upper_limit) == (0, approx(0.003, rel=0.01))


@pytest.mark.parametrize(("name", "toys"), [("sm", 10_000), ("zbb", 1500)])
def test_the_command_agrees_with_the_asymptotic_p_value(run_cli, short_fit, name, toys):
    found = run_cli("goodness", short_fit(name), "--toys", toys, "--threads", 1, "--json").json()
    share = found["p_value"]
    assert share["value"] == approx(found["asymptotic_p_value"], abs=3 * share["error"])


def test_it_resumes_and_prints_both(run_cli, sm_file):
    words = "goodness", sm_file, "--toys", 1100, "--campaign", "toys.campaign"
    first, again = run_cli(*words), run_cli(*words)
    assert first.stdout == again.stdout and "Asymptotic" in first.stdout
    assert "2 of 2 tasks" in again.stderr

"""The input scheme (G_F, mZ, mW)."""

import dataclasses

import numpy as np
import pytest

import ewfit
from ewfit.errors import InputError
from ewfit.fit.density.posterior import Posterior
from ewfit.inputs.config.editable import load_problem
from ewfit.inputs.problem import Problem
from ewfit.inputs.shipped import CONFIG_FOLDER
from ewfit.physics.model import Model
from ewfit.physics.scenario import shipped_scenario
from ewfit.physics.theory import Theory
from ewfit.prediction.predictions import full_point, predictions

MW = Theory(scheme="mW")
POINT = {"mZ": 91.1876, "mH": 125.2, "mt": 172.6, "alpha_s": 0.118}
NAMES = ["mW", "dalpha_had5", "alpha_mZ", "sin2_l", "Gamma_Z", "Gamma_W", "R_l", "AFB_b", "gV_b"]


def at(scenarios, theory, values):
    model = Model(map(shipped_scenario, scenarios), values, theory=theory)
    return predictions(model, full_point(model, values), NAMES)


def configured(name, *overrides):
    return load_problem(CONFIG_FOLDER / name, ["theory.scheme=mW", *overrides])


@pytest.mark.parametrize("mH", [40.0, 104.0, 125.2, 700.0])
def test_the_standard_model_is_the_same_in_both_schemes(mH):
    shared = POINT | {"mH": mH, "theory_mW": 0.003}
    first = at([], Theory(mW_three_loop=0.004), shared | {"dalpha_had5": 0.0281})
    second = at([], Theory(scheme="mW", mW_three_loop=0.004), shared | {"mW": first["mW"]})
    assert second == pytest.approx(first, rel=1e-11)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("phiWB", [-0.2082, -0.02555, 0.06744]), ("phiD", [-0.09497, -0.02330, -0.01411])],
)
def test_smeft_slopes_are_those_derived_by_hand(name, expected):
    point = POINT | {"mW": at([], Theory(), POINT | {"dalpha_had5": 0.02766})["mW"]}
    before, after = at(["smeft"], MW, point), at(["smeft"], MW, point | {name: 0.01})
    slopes = [100 * (after[n] - before[n]) for n in ("dalpha_had5", "sin2_l", "Gamma_Z")]
    assert slopes == pytest.approx(expected, rel=4e-4)  # their four digits
    assert (after["mW"], after["Gamma_W"]) == (before["mW"], before["Gamma_W"])


@pytest.mark.parametrize(
    ("scenario", "values"),
    [("oblique", {"S": 0.05}), ("oblique", {"T": 0.05}), ("oblique", {"U": 0.05}),
     ("smeft", {"ll": 0.005}), ("universal", {"W": 0.001})],
)  # fmt: skip
def test_new_physics_gives_the_same_world_in_both_schemes(scenario, values):
    """Up to the loop terms in the slopes by alpha, which are 4 % of the change of mW."""
    standard = at([], Theory(), POINT)
    first = at([scenario], Theory(), POINT | values)
    second = at([scenario], MW, POINT | values | {"mW": first["mW"]})
    moved = abs(first["mW"] - standard["mW"]) / 18.23
    per_dalpha = {"dalpha_had5": 1, "alpha_mZ": 0.008, "sin2_l": 0.35, "Gamma_Z": 0.9}
    for name, slope in per_dalpha.items():
        assert abs(second[name] - first[name]) < 0.1 * slope * moved


def test_the_three_loop_shift_moves_mW_and_no_angle():
    before, after = at([], Theory(), POINT), at([], Theory(mW_three_loop=0.003), POINT)
    assert after["mW"] - before["mW"] == pytest.approx(0.003, abs=1e-12)
    assert {name for name in NAMES if after[name] != before[name]} == {"mW", "Gamma_W"}
    with pytest.raises(InputError, match=r"mW_three_loop = 0\.003"):
        ewfit.predict(overrides=["theory.mW_three_loop=3"])


@pytest.mark.parametrize("name", ["sm.cfg", "st.cfg", "fcc_ee.cfg", "neutrinos_lep2005.cfg"])
def test_a_shipped_config_runs_in_the_mW_scheme(name):
    problem, original = configured(name), load_problem(CONFIG_FOLDER / name)
    exchanged = ["mW" if each == "dalpha_had5" else each for each in original.sampled]
    assert list(problem.sampled) == exchanged
    assert problem.data.names == original.data.names
    assert Problem.from_json(problem.to_json()).theory.scheme == "mW"


def test_the_likelihood_is_the_same_and_s_and_t_stay_linear():
    first, second = (
        Posterior(load_problem(CONFIG_FOLDER / "st.cfg")),
        Posterior(configured("st.cfg")),
    )
    point = first.density.start.copy()
    point[first.names.index("theory_mW")] = 0.002
    moved = point.copy()
    moved[second.names.index("mW")] = first.predict(point, ["mW"])[0]
    assert np.allclose(second.residuals(moved), first.residuals(point), atol=1e-7)
    assert second.linear == ("S", "T")


@pytest.mark.parametrize("setting", ["0.0276", "flat(0.0275, 0.0277)", "gaussian(0.0276, 0.0001)"])
def test_knowledge_of_dalpha_is_not_dropped(setting):
    with pytest.raises(InputError, match="dalpha_had5 is predicted in the mW scheme"):
        configured("sm.cfg", f"parameters.dalpha_had5={setting}")


def test_a_stated_prior_of_mW_wins():
    assert configured("sm.cfg", "parameters.mW=flat(80, 81)").priors["mW"].ranges[0] == (80, 81)


def test_a_scenario_outside_its_schemes_is_refused_by_name():
    only_alpha = dataclasses.replace(shipped_scenario("zbb"), schemes=["alpha"])
    with pytest.raises(InputError, match="model zbb is not defined in the mW scheme"):
        Model([only_alpha], theory=MW)


def test_a_stored_problem_without_the_keys_has_the_old_meaning():
    assert Theory.from_json({"R_l": "massless"}).description == "published formulas, alpha scheme"


def test_a_fit_in_the_mW_scheme_says_so_and_has_a_budget_by_mW():
    result = ewfit.run(
        configured("sm.cfg", "sampler.draws=500", "sampler.seed=1").replace(output=None)
    )
    assert result.summary.to_json()["theory"]["scheme"] == "mW"
    assert result.summary.chi2_min == pytest.approx(15.19, abs=0.005)  # that of the alpha scheme
    entry = ewfit.error_budget(result, ["dalpha_had5"]).budget["dalpha_had5"]
    assert entry.theory == pytest.approx(0.004 / 18.23, rel=1e-3)
    assert "mW" in entry.contributions and "dalpha_had5" not in entry.contributions

"""The order of sectors, and the rule that says in what a chain of them is linear."""

import numpy as np
import pytest

from ewfit.physics.chain import linear_parameters, pruned
from ewfit.physics.model import Model
from ewfit.physics.scenario import shipped_names, shipped_scenario
from ewfit.physics.sector import FormulaSector, Record, TableSector
from ewfit.prediction.plan import Plan
from ewfit.prediction.predictions import full_point

W_AND_Z = ["mW", "Gamma_W", "BR_W_mu", "Gamma_Z", "sigma_had", "R_l", "R_b", "AFB_b", "sin2_l"]
HIGGS = ["Gamma_H", "BR_H_bb", "sigma_VH", "mu_ggF_gamgam", "mu_ttH+tH_VV_8TeV"]
AWAY = {"dgR_b": 0.02, "N_nu": 3.3, "kV": 0.9, "v_real": 3.0, "sin_theta": 0.3, "m2": 400.0}
PAIRS = ["oblique zbb", "oblique neutrinos", "oblique kappa", "smeft neutrinos", "smeft triplet"]


def curvature(model, parameters, names):
    """Second differences along a random direction in these parameters, over the first."""
    plan, rng = Plan(model, names), np.random.default_rng(1)
    point = full_point(model, {name: x for name, x in AWAY.items() if name in model.parameters})
    direction = {name: 0.01 * rng.normal() for name in parameters}
    found = [plan.at(point | {n: point[n] + k * x for n, x in direction.items()}) for k in range(3)]
    a, b, c = np.array([[each[name] for name in names] for each in found])
    return np.max(abs(a - 2 * b + c) / (abs(c - a) + 1e-4 * abs(a)))


@pytest.mark.parametrize("names", [W_AND_Z, HIGGS, ["gV_b"]])
@pytest.mark.parametrize("scenarios", [*shipped_names(), *PAIRS])
def test_what_the_rule_calls_linear_is_so(scenarios, names):
    model = Model(map(shipped_scenario, scenarios.split()))
    # Rounding, of 1e-16, over the floor of 1e-4 in `curvature`.
    assert curvature(model, model.linear_in(names), names) < 1e-10


@pytest.mark.parametrize("scenario", ["oblique", "universal", "smeft"])
def test_the_rule_finds_all_that_a_scenario_declares(scenario):
    model = Model([declared := shipped_scenario(scenario)])
    assert (
        set(model.linear_in([*W_AND_Z, *HIGGS]))
        == set(declared.linear or declared.own_names)
        != set()
    )


@pytest.mark.parametrize(
    ("scenarios", "names"), [("oblique", ["gV_b"]), ("oblique neutrinos", ["sigma_had"])]
)
def test_what_bends_a_linear_scenario_is_seen(scenarios, names):
    model = Model(map(shipped_scenario, scenarios.split()))
    assert model.linear_in(names) == ()
    assert curvature(model, ["S", "T"], names) > 1e-8


def test_two_linear_sectors_can_multiply():
    table = TableSector.of({"x": {"a": 2.0, "b": 1.0}, "y": {"b": 3.0, "c": 1.0}})
    arguments = (Record.number("x"), Record.number("y"))
    product = FormulaSector(lambda x, y: x * y, arguments, Record.number("z"), linear_in=["x"])
    assert linear_parameters([table], "abc") == ("a", "b", "c")
    assert linear_parameters([table, product], "abc") == ("a",)


@pytest.mark.parametrize(
    ("tables", "words"),
    [
        ([{"x": {"a": 1}}, {"x": {"a": 2}}], "x has two sources"),
        ([{"x": {"b": 1}}], "b is no parameter"),
        ([{"x": {"y": 1}}, {"y": {"x": 1}}], "needs what it gives"),
    ],
)
def test_sectors_that_do_not_fit_together_are_refused(tables, words):
    with pytest.raises(ValueError, match=words):
        pruned(map(TableSector.of, tables), ["a"], ["x"])

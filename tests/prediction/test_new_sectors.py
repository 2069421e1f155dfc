"""Sectors from outside the package get predictions, fits and Gibbs steps with no other edit."""

import dataclasses
import math
from typing import Literal, NamedTuple

import numpy as np
import pytest
from pytest import approx

import ewfit
from ewfit.compiled.formula import formula
from ewfit.fit.density.posterior import Posterior
from ewfit.fit.sampling.gibbs import linear_parameters
from ewfit.physics import catalogue
from ewfit.physics.model import Model
from ewfit.physics.quantity import Parameter, Quantity
from ewfit.physics.scenario import Scenario, shipped_scenario
from ewfit.physics.sector import FormulaSector, Part, Record, TableSector
from ewfit.prediction.plan import Plan
from ewfit.prediction.predictions import full_point, predictions
from ewfit.prediction.predictor import Predictor


class Needs(NamedTuple):
    mZ: float
    mt: float
    contact: float


@formula
def ratio(x):
    return x.mZ / x.mt * (1 + x.contact)


def sectors(theory):
    yield TableSector.of(
        {"toy.contact": {"c1": 2.0, "c2": -1.0, "contact.ee": 1.0}, "charge": {"c2": 3.0}},
        base={"charge": 0.5},
        parameters=[Parameter("c1"), Parameter("c2")],
        observables=[Quantity("charge")],
    )
    yield FormulaSector(
        ratio,
        (Record(Needs, ("mZ", "mt", "toy.contact")),),
        Record.number("ratio"),
        linear_in=["toy.contact"],
        domain={"mt": (150.0, 200.0)},
        observables=[Quantity("ratio")],
    )


@pytest.fixture
def toy_part():
    catalogue.PARTS.append(Part(sectors, effects=["contact.ee"]))
    yield
    catalogue.PARTS.pop()


@pytest.mark.usefixtures("toy_part")
def test_predictions_in_python_and_compiled():
    point = {"c1": 0.1, "c2": -0.3, "mZ": 91.19, "mt": 170.0}
    found = ewfit.predict(point)
    assert (found["ratio"], found["charge"]) == approx((91.19 / 170 * 1.5, -0.4))
    compiled = Predictor(Model(), ["ratio", "charge"]).evaluate(point | {"mt": [170, 201]})
    assert compiled["ratio"] == approx([found["ratio"], math.nan], nan_ok=True)
    assert compiled["charge"] == approx([-0.4, -0.4])
    assert math.isnan(predictions(Model(), full_point(Model(), {"mt": 201}), ["ratio"])["ratio"])
    assert Model().domain(["ratio"]) == {"mt": (150, 200)} and not Model().domain(["charge"])


CONFIG = """
[parameters]
mZ = 91.2
mt = 182.4
c1 = flat(-5, 5)
c2 = flat(-5, 5)
[theory]
errors = none
[measurements]
ratio = 0.6 +- 0.02
charge = 1.1 +- 0.09
[sampler]
method = gibbs
draws = 2000
seed = 1
"""


@pytest.mark.usefixtures("toy_part")
def test_a_fit_with_gibbs_linear_block(tmp_path):
    (tmp_path / "toy.cfg").write_text(CONFIG)
    result = ewfit.run(tmp_path / "toy.cfg", threads=1)
    # c2 = 0.2 +- 0.03 and 2 c1 - c2 = 0.2 +- 0.04. The tolerances are 4 standard errors.
    for name, sd in [("c1", 0.025), ("c2", 0.03)]:
        draws = result.draws(name)
        assert draws.mean() == approx(0.2, abs=0.05 * sd) and draws.std() == approx(sd, rel=0.04)
    posterior = Posterior(result.problem)
    assert linear_parameters(posterior) == ["c1", "c2"]
    assert posterior.slopes(np.array([0.3, -1.0])) == approx(np.array([[1, -0.5], [0, 3]]))


@dataclasses.dataclass(frozen=True)
class Options:
    basis: Literal["general", "universal"] = "general"
    scale: float = 1000.0


COEFFICIENTS = [f"C{k}" for k in range(227)]
RUNNING = np.random.default_rng(1).normal(size=(227, 227)) / 227


def running_sectors(setting):
    """A flavour map, running and matching, as a large effective theory has them."""
    if setting.options.basis == "universal":
        yield TableSector.of({n: {"C": 1.0} for n in COEFFICIENTS}, parameters=[Parameter("C")])
    parameters = [Parameter(name) for name in COEFFICIENTS if setting.options.basis == "general"]
    low = tuple(f"low.{name}" for name in COEFFICIENTS)
    matrix = RUNNING * math.log(setting.options.scale)
    yield TableSector(tuple(COEFFICIENTS), low, matrix, np.zeros(227), parameters=parameters)
    (T,) = setting.shifts.named(["T"])
    yield TableSector.of({T: {"low.C0": 1.0}, setting.prefix + "contact.ee": {"low.C1": 0.5}})


RUN_DOWN = Scenario("run_down", "", None, options=Options, sectors=running_sectors)


@pytest.mark.usefixtures("toy_part")
@pytest.mark.parametrize("others", [[], ["triplet"]])
def test_a_chain_of_tables_is_multiplied_out(others):
    model = Model([RUN_DOWN, *map(shipped_scenario, others)], options={"run_down": {"scale": 50}})
    values = np.random.default_rng(2).normal(size=227)
    point = dict(zip(COEFFICIENTS, values, strict=True))
    T, contact = math.log(50) * RUNNING[:2] @ values
    standard = ewfit.predict({"T": T}, "oblique")
    expected = approx({"mW": standard["mW"], "ratio": standard["ratio"] * (1 + contact / 2)})
    assert predictions(model, full_point(model, point), ["mW", "ratio"]) == expected
    predictor = Predictor(model, ["mW", "ratio"])
    assert {name: float(x) for name, x in predictor.evaluate(point).items()} == expected
    assert not any(name.startswith("low.") for s in predictor.plan.sectors for name in s.gives)
    assert set(COEFFICIENTS) <= set(model.linear_in(["ratio"]))


@pytest.mark.usefixtures("toy_part")
def test_held_coefficients_cost_nothing_and_options_choose_the_parameters():
    general = Model([RUN_DOWN])
    plan = Plan(general, ["shifts.T"], held=dict.fromkeys(COEFFICIENTS[1:], 0.1))
    assert "C1" not in plan.parameters and "C0" in plan.parameters
    assert [each.needs for each in plan.sectors if "shifts.T" in each.gives] == [("C0",)]

    universal = Model([RUN_DOWN], options={"run_down": {"basis": "universal"}})
    assert "C" in universal.parameters and "C0" not in universal.parameters
    shift = predictions(universal, full_point(universal, {"C": 0.1}), ["shifts.T"])["shifts.T"]
    assert shift == approx(0.1 * math.log(1000) * RUNNING[0].sum())
    assert plan.at(full_point(general, {"C0": 0.1}))["shifts.T"] == approx(shift)

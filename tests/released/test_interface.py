"""What the manual of a release has shown keeps working."""

import functools
import inspect
import operator
import re
import tomllib
import zlib
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import ewfit
from ewfit.cli.main import command_parser
from ewfit.inputs.projections.colliders import find_collider

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
PINNED, SHIPPED = (
    tomllib.loads((HERE / f"{name}.toml").read_text("utf-8")) for name in ("interface", "shipped")
)
CALIBRATION = HERE.parent / "fixtures" / "calibration-0.1.0.h5"
SMALL = """
[parameters]
mt = flat(150, 200)
[measurements]
mt = 172.5 +- 0.5
mW = 80.37 +- 0.01
[sampler]
draws = 2000
seed = 1
"""
HEPDATA = "#: name: Table 1\nMode,mW [GEV],Total +,Total -\nall,80.36,0.01,-0.01\n"
EVERY_KEY = """
[fit]
include = sm.cfg
title = Every key
model = oblique
[parameters]
T = flat(-1, 1)
[theory]
errors = future
R_l = averaged
[data]
remove = mW_pdg_2026
add = mW_lep
exclude = AFB_b
[measurements]
mW = 80.4 +- 0.02
[error_on_error]
mW = 0.2
[sampler]
method = gibbs
chains = 3
draws = 1e3
burn_in = 50
thin = 2
seed = 7
[output]
file = elsewhere.h5
observables = sin2_b
"""
DIRECT_PLUGIN = """
from ewfit import DirectShifts, Parameter

parameters = [Parameter("x")]

def direct_shifts(p, sm):
    return DirectShifts(R_b=p.x)
"""
EVERY_PART_OF_A_PLUGIN = """
import math

from ewfit import ContactTerms, Gap, Observable, Parameter, Shifts

parameters = [
    Parameter("x", tex="x", unit="GeV", default=0.0, low=-9, high=9),
    *map(Parameter, ["x_1", "a", "b", "y"]),
]
linear = ["x"]
covers = ["S and T"]
includes = {"x": ["x_1"]}
together = ["a", "b"]
unlisted = {"y": math.inf}
cannot_predict = {"mu_*": "the reason"}
formula_gaps = [Gap("x", 2, 3, "a resonance")]

def shifts(p, sm):
    return Shifts(T=p.x)

shifts.compile = False

def contact_terms(p, sm, q2):
    return ContactTerms(CC_tau_mu=p.x / 10)

def allowed(p, sm):
    return p.x < 5

def context(p, sm):
    return float(all(getattr(sm, name) > 0 for name in FIELDS) and p.y == math.inf)

def mW_shift(p, sm, predicted):
    return predicted.mW - sm.mW

observables = [context, Observable(mW_shift, tex="d", unit="GeV")]
"""


@pytest.mark.parametrize("call", PINNED["calls"], ids=lambda call: call.partition("(")[0])
def test_a_call_takes_its_arguments(call):
    path, _, listed = call.removesuffix(")").partition("(")
    signature = inspect.signature(operator.attrgetter(path)(ewfit))
    own = [None] * ("self" in signature.parameters)
    by_position = re.findall(r"(\w+)(?:,|$)", listed)
    by_keyword = dict.fromkeys(re.findall(r"(\w+)=", listed))
    bound = signature.bind(*own, *by_position, **by_keyword).arguments
    assert [bound.get(name) for name in by_position] == by_position


@pytest.fixture(scope="module")
def fits(tmp_path_factory):
    null = ewfit.Config.from_text(SMALL, "null")
    rival = null.copy("rival").update({"fit.model": "oblique", "parameters.T": "flat(-1, 1)"})
    folder = tmp_path_factory.mktemp("fits")
    return [ewfit.run(config, folder / f"{config.name}.h5") for config in (null, rival)]


@pytest.mark.parametrize("owner", PINNED["members"])
def test_an_object_has_its_members(owner, fits, tmp_path):
    (null, rival), example = fits, ROOT / "examples" / "hepfit"
    (table := tmp_path / "table.csv").write_text(HEPDATA)
    found = {
        "ewfit": lambda: ewfit,
        "Config": lambda: ewfit.Config.load("sm"),
        "Problem": lambda: null.problem,
        "Data": lambda: null.problem.data,
        "Result": lambda: null,
        "Samples": lambda: ewfit.linear_regression([0, 1, 2], [0, 1, 3], draws=10, seed=1),
        "Prior": lambda: ewfit.Flat(0, 1),
        "Calibration": lambda: ewfit.Calibration.open(CALIBRATION),
        "MarkovChain": lambda: ewfit.MarkovChain([[0.9, 0.1], [0.3, 0.7]]),
        "read_hepfit": lambda: ewfit.read_hepfit(example / "model.conf"),
        "diagnose": lambda: ewfit.diagnose(null.draws("mt")),
        "average": lambda: ewfit.average("mW_measurements"),
        "information": lambda: ewfit.information(null),
        "divergences": lambda: ewfit.divergences(null, null),
        "side_by_side": lambda: ewfit.side_by_side(fits),
        "predict": lambda: ewfit.predict(),
        "likelihood": lambda: ewfit.likelihood(rival.problem),
        "ProfiledPoints": lambda: ewfit.likelihood(rival.problem).profile({"T": 0.1}),
        "limit": lambda: ewfit.limit(rival.problem, "T", method="profile"),
        "goodness": lambda: ewfit.goodness(null, 20, threads=1),
        "import_hepdata": lambda: ewfit.import_hepdata(table, None, {"all": "mW"}),
    }[owner]()
    for path in PINNED["members"][owner].split():
        operator.attrgetter(path)(found)


@pytest.mark.parametrize("command", PINNED["flags"])
def test_a_command_takes_its_flags(command):
    offered = {flag for each in command_parser(command)._actions for flag in each.option_strings}
    assert set(PINNED["flags"][command].split()) <= offered


@pytest.mark.parametrize("document", PINNED["json"])
def test_a_document_has_its_fields(document, fits, run_cli):
    null, rival = (fit.path for fit in fits)
    Path("points.csv").write_text("S,T\n0.1,0.1\n")
    words = {
        "summary": ("summary", null),
        "significance": ("summary", rival),
        "side_by_side": ("summary", null, rival),
        "budget": ("budget", null, "mW"),
        "impacts": ("impacts", rival),
        "evaluate": ("evaluate", "st", "points.csv"),
        "limit": ("limit", "st", "T", "--method", "profile"),
        "project": ("project", rival, "hl_lhc", "--at", "T=0.1"),
        "average": ("average", "mW_measurements"),
        "indirect": ("indirect", null),
        "profile": ("profile", null, "mt"),
        "compare": ("compare", null, rival, "--widths", "1,2", "--cross-checks"),
        "calibrate": ("calibrate", null, rival, "--toys", 20, "--threads", 1),
        "information": ("information", null),
        "divergences": ("information", null, null),
    }[document]
    printed = run_cli(*words, "--json").json()
    for path in PINNED["json"][document].split():
        keys = [int(key) if key.isdecimal() else key for key in path.split(".")]
        functools.reduce(operator.getitem, keys, printed)


def test_every_config_key_has_its_effect():
    config = ewfit.Config.from_text(EVERY_KEY)
    problem = config.problem()
    stored, mW = problem.to_json(), problem.data.find("mW")
    assert (problem.title, stored["R_l"], stored["method"]) == ("Every key", "averaged", "gibbs")
    assert stored["lengths"] == {"chains": 3, "draws": 1000, "burn_in": 50, "thin": 2}
    assert (stored["seed"], problem.output.name) == (7, "elsewhere.h5")
    assert problem.priors["T"] == ewfit.Flat(-1, 1)
    assert problem.priors["theory_mW"].sd < ewfit.Config.load("sm").problem().priors["theory_mW"].sd
    assert (mW.value, mW.error_on_error) == (80.4, 0.2)
    assert "AFB_b" not in problem.data.names and "sin2_b" in stored["observables"]

    few = {"data.sets": "mt_pdg_2026", "projection.collider": "fcc_ee", "projection.mt": 173}
    assert ewfit.Config.load("sm").update(few).problem().data.find("mt").value == 173


def test_the_keys_of_the_theory_the_scenarios_and_the_projections_have_their_effect(tmp_path):
    def edited(config, **sections):
        keys = {f"{name}.{key}": x for name, each in sections.items() for key, x in each.items()}
        return ewfit.Config.load(config).update(keys).problem()

    theory = {"formulas": "griffin", "scheme": "mW", "mW_three_loop": 0.003}
    assert theory.items() <= edited("sm", theory=theory).to_json().items()
    problem = edited("sm", data={"exclude": "A_b, A_c", "assume_universality": "yes"})
    assert problem.assume_universality and "A_b" not in problem.data.names
    (less := tmp_path / "less.cfg").write_text("[fit]\ninclude = sm\n[data]\nexclude = A_b\n")
    assert "A_b" in edited(less, data={"restore": "A_b"}).data.names

    for config, model, options in [
        ("smeft_u3", "smeft", {"scale": 2000, "order": "tree", "flavour": "U2"}),
        ("particle", "particle", {"field": "E", "generation": 2, "order": "tree"}),
        ("z_prime", "z_prime", {"charges": "LR"}),
    ]:
        assert options.items() <= edited(config, **{model: options}).options[model].items()
    assert edited("smeft_u3", smeft={"prior": "flat(-2, 2)"}).priors["lq3"] == ewfit.Flat(-2, 2)

    def future_R_b(**theory):
        return edited("fcc_ee_2025", theory=theory).data.find("R_b").error

    assert future_R_b(extraction="none") < future_R_b(errors="aggressive")
    assert future_R_b(errors="aggressive") < future_R_b(errors="conservative")
    on_model, on_sm = (
        edited("fermion_doublet", projection={"collider": "hl_lhc", "centre": each}).data.find("mW")
        for each in ("model", "sm")
    )
    assert on_sm.value == approx(ewfit.predict()["mW"]) != on_model.value


def test_a_plugin_with_every_part_of_the_contract(tmp_path):
    fields = PINNED["plugin"]["sm"].split()
    (plugin := tmp_path / "whole.py").write_text(f"FIELDS = {fields}\n{EVERY_PART_OF_A_PLUGIN}")
    found = ewfit.predict({"x": 0.1}, model=str(plugin))
    oblique = ewfit.predict({"T": 0.1}, model="oblique")
    assert (found["context"], found["mW_shift"]) == approx(
        (1, oblique["mW"] - ewfit.predict()["mW"])
    )
    assert found["gtau_ge"] - oblique["gtau_ge"] == approx(0.01, rel=0.01)
    with pytest.raises(ewfit.InputError, match="a resonance"):
        ewfit.predict({"x": 2.5}, model=str(plugin))


def test_a_plugin_with_direct_shifts_alone(tmp_path):
    (plugin := tmp_path / "direct.py").write_text(DIRECT_PLUGIN)
    found = ewfit.predict({"x": 0.001}, model=str(plugin))
    assert found["R_b"] - ewfit.predict()["R_b"] == approx(0.001)


@pytest.mark.parametrize("record", ["Shifts", "DirectShifts", "ContactTerms"])
def test_what_a_plugin_returns_has_its_fields(record):
    for name in PINNED["plugin"][record].split():
        assert getattr(getattr(ewfit, record)(**{name: 0.5}), name) == 0.5


def test_what_has_shipped_keeps_its_name(run_cli):
    for topic, names in SHIPPED["shipped"].items():
        assert set(names.split()) <= run_cli("list", topic, "--json").json()[topic].keys()
    models = run_cli("list", "models", "--json").json()["models"]
    for model, names in SHIPPED["scenarios"].items():
        assert set(names.split()) <= models[model]["parameters"].keys()


def checksum(*numbers, data):
    correlation = (np.round(data.correlation, 10) + 0).tolist()
    return zlib.crc32(repr((*numbers, correlation)).encode())


def data_checksum(name):
    data = ewfit.read_data(name)
    rows = [
        (m.name, f"{m.value:.10g} {m.error_up:.10g} {m.error_down:.10g} {m.flat_error:.10g}")
        for m in data
    ]
    return checksum(rows, data=data)


def collider_checksum(name):
    collider = find_collider(name)
    # Four digits, as a relative error follows the Standard Model's value.
    errors = [(m.name, f"{m.error:.4g}") for m in collider.data]
    theory = [sorted(each.items()) for each in (collider.theory_errors, collider.extraction_errors)]
    rules = collider.theory, collider.fill_theory_errors, sorted(collider.replaces)
    return checksum(errors, theory, rules, data=collider.data)


def test_a_shipped_data_set_keeps_its_numbers():
    assert {name: data_checksum(name) for name in SHIPPED["data"]} == SHIPPED["data"]


def test_a_shipped_collider_keeps_its_numbers():
    assert {name: collider_checksum(name) for name in SHIPPED["colliders"]} == SHIPPED["colliders"]


def test_every_public_name_is_described_and_typed():
    assert [name for name in ewfit.__all__ if not getattr(ewfit, name).__doc__] == []
    assert Path(ewfit.__file__).with_name("py.typed").is_file()


def test_analyses_take_a_file_for_a_result_and_one_name_for_a_list(sm_file):
    expected = ewfit.error_budget(ewfit.Result.open(sm_file), ["mW"])
    assert ewfit.error_budget(str(sm_file), "mW").to_json() == expected.to_json()
    assert ewfit.divergences(sm_file, sm_file).quantities["mW"].shift == 0

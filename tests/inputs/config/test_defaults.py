"""What a config leaves unsaid: computed rightly where its meaning is clear, and else refused."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import pytest
from pytest import approx

import ewfit
from ewfit import Config, Flat, InputError, Problem
from ewfit.inputs.config.editable import load_problem
from ewfit.inputs.config.written import problem_text
from ewfit.inputs.input_priors import FLAT_RANGES
from ewfit.inputs.shipped import shipped_configs
from ewfit.physics.scenario import shipped_scenario
from ewfit.physics.theory import Theory

HIGGS = "[data]\nadd = higgs_atlas_run2_139fb\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.csv").write_text("observable,value,error\nmW.mine,80.43,0.01\nmt.mine,171,2\n")


def on_top(include, text, name="my.cfg"):
    """A config whose own lines start at 3."""
    Path(name).write_text(f"[fit]\ninclude = {include}\n{text}\n", encoding="utf-8")
    return name


def refusal(config, *edits):
    with pytest.raises(InputError) as caught:
        load_problem(config, edits)
    return str(caught.value)


# A scenario of the future must say which of its errors are recalled, or are today's.
@pytest.mark.filterwarnings("ignore:.*(are recalled|today's are taken):ewfit.EwfitWarning")
@pytest.mark.filterwarnings("error::ewfit.EwfitWarning")
@pytest.mark.parametrize("name", shipped_configs())
def test_every_shipped_config_loads_and_is_what_its_text_says(name):
    problem = load_problem(name)
    assert Config.from_text(problem.config_text).problem() == problem


def test_measured_inputs_are_sampled_over_the_ranges_of_sm(run_cli):
    sets = Config.load("sm")["data.sets"].replace("\n", " ")
    text = f"[parameters]\nT = flat(-1, 1)\n[data]\nsets = {sets}\n[measurements]\nmt = 171.77(37)"
    Path("t.cfg").write_text(f"[fit]\nmodel = oblique\n{text}")
    listed = ["parameters.S=0", "measurements.mt=171.77(37)"]
    assert load_problem("t.cfg") == load_problem("st", listed)
    found = run_cli("t.cfg", "--set", "sampler.draws=2000", "--set", "sampler.seed=1", "--json")
    T = found.json()["quantities"]["T"]
    assert (T["mean"], T["sd"]) == approx((0.028, 0.020), abs=0.0015)  # fixed, 0.016 and 0.018


def test_only_an_input_that_is_measured_and_not_listed_is_sampled():
    text = (
        "[parameters]\nmH = 125\n[measurements]\nmH = 125(1)\nmt = 171(1)\nalpha_mZ = 0.007755(1)"
    )
    problem = Config.from_text(text + "\n[theory]\nerrors = none").problem()
    assert problem.priors == {name: Flat(*FLAT_RANGES[name]) for name in ("mt", "dalpha_had5")}
    with pytest.raises(InputError, match="give mt a prior"):
        Config.from_text("[measurements]\nmt = 95(1)").problem()


def test_the_result_says_which_unmeasured_inputs_it_takes_as_exact():
    """The error of mt moves mW by 3.4 MeV, and that of dalpha_had5 by 1.8 MeV."""
    text = "[fit]\nmodel = oblique\n[parameters]\nT = flat(-1, 1)\n[measurements]\nmW = 80.36(1)"
    config = Config.from_text(text)
    with pytest.warns(ewfit.EwfitWarning):
        assert "takes mt = 172.6 as exact" in config.problem().warnings[0]
    assert not config.set("parameters.mt", 172.6).problem().warnings


def test_exclusions_add_up_and_can_be_taken_back():
    def missing(text, *edits):
        outer = on_top(on_top("sm.cfg", "[data]\nexclude = AFB_b, R_c", "inner.cfg"), text)
        problem = load_problem(outer, edits)
        assert Config.from_text(problem.config_text).problem() == problem
        return {"AFB_b", "R_c", "mW"}.difference(problem.data.names)

    assert missing("[data]\nexclude = mW") == {"AFB_b", "R_c", "mW"}
    assert missing("", "data.exclude=mW") == {"AFB_b", "R_c", "mW"}
    assert missing("[data]\nexclude = mW\nrestore = R_c") == {"AFB_b", "mW"}
    assert missing("[data]\nexclude =") == set()
    assert missing("", "data.exclude=", "data.exclude=mW") == {"mW"}
    assert missing("[data]\nsets = mW_pdg_2026, mt_pdg_2026\nexclude = mt") == {"AFB_b", "R_c"}
    assert "did you mean 'AFB_b'" in refusal("inner.cfg", "data.restore=afb_b")


def test_a_misspelt_exclusion_is_refused_under_later_edits_too():
    config = on_top("sm.cfg", "[data]\nexclude = afb_b")
    assert "my.cfg:4: unknown measurement" in refusal(config, "data.remove=A_l_lep")


@pytest.mark.parametrize(
    ("text", "line", "edit"),
    [
        ("[data]\nexclude = mW\n[measurements]\nmW.cdf = 80.4335(94)", 6, "'exclude = mW.'"),
        ("[data]\nexclude = mW\n[measurements]\nmW = 80.4335(94)", 6, "take mW out of exclude"),
        ("[data]\nexclude = mW\nadd = mW_cdf_2022", 5, "'exclude = mW.'"),
        ("[data]\nexclude = mW\nadd = mine.csv", 5, "'exclude = mW.'"),
        ("[measurements]\nA_s = 0.9(1)", 4, "'restore = A_s'"),
    ],
)
def test_a_new_measurement_that_an_exclusion_finds_is_refused(text, line, edit):
    message = refusal(on_top(on_top("st.cfg", "[data]\nexclude = A_s", "inner.cfg"), text))
    assert message.startswith(f"my.cfg:{line}: ") and edit in message


def test_the_exclusions_that_are_meant_run():
    config = on_top("sm.cfg", "[data]\nexclude = mW., mt.mine\nadd = mine.csv")
    assert [each.name for each in load_problem(config).data.matching("mW")] == ["mW.mine"]
    config = on_top("sm.cfg", "[measurements]\nmW.cdf = 80.4335(94)\n[error_on_error]\nmW = 0.1")
    problem = load_problem(config, ["data.exclude=mW"])
    assert not problem.data.matching("mW")
    assert Config.from_text(problem.config_text).problem() == problem


@pytest.mark.parametrize(
    "prior",
    [
        "mt = gaussian(172.6, 0.568)",
        "mt = gaussian(172.6, 0.6, low=160)",
        "mt = gaussian(172.60, 0.27)",  # the PDG's average, without the error on its definition
        "alpha_s = split_gaussian(0.1183, 0.0007, 0.0007)",
        "mZ=\nmt=\nmZ,mt=correlated_gaussian([91.1876, 172.6], [0.0021, 0.57], [[1, 0], [0, 1]])",
    ],
)
def test_a_prior_that_repeats_a_measurement_is_refused(prior):
    config = on_top("sm.cfg", f"[parameters]\n{prior}")
    message = refusal(config)
    assert message.startswith("my.cfg:") and "counted twice" in message
    key = message.partition("'exclude = ")[2].partition("'")[0]
    assert not load_problem(config, [f"data.exclude={key}, mt"]).data.matching(key)


def test_a_prior_that_is_another_result_runs_and_the_result_says_so():
    with pytest.warns(ewfit.EwfitWarning):
        problem = load_problem(
            Path(on_top("sm.cfg", "[parameters]\nmt = gaussian(171, 1)")).resolve()
        )
    assert problem.warnings[0].startswith("my.cfg:4: the prior of mt and the measurement mt differ")
    with pytest.warns(ewfit.EwfitWarning, match="both seem to contain lattice alpha_s"):
        load_problem("sm", ["parameters.alpha_s=gaussian(0.1177, 0.0010, low=0.11)"])


@pytest.mark.parametrize(
    ("include", "text", "names"),
    [
        (
            "two_doublets",
            f"[parameters]\ncos_ba = flat(-0.5, 0.5)\n{HIGGS}",
            "tan_beta, yukawa_type",
        ),
        ("two_doublets", f"[parameters]\ncos_ba = 0.1\ntan_beta = 2\n{HIGGS}", "yukawa_type"),
        ("singlet", "[parameters]\nm2 =", "m2"),
        ("top_partner", "[parameters]\nmT =", "mT"),
        ("sm", "model = two_doublets\n[parameters]\ncos_ba = flat(0, 1)", "mH2, mA, mHp"),
    ],
)
def test_an_unlisted_parameter_with_no_sm_value_is_refused_where_it_matters(include, text, names):
    message = refusal(config := on_top(include, text))
    assert message.startswith("my.cfg") and f"depends on {names}, which" in message
    lines = message.rpartition("[parameters]\n")[2].splitlines()
    problem = load_problem(config, [f"parameters.{line.strip()}" for line in lines])
    assert problem.fixed.keys() >= set(names.split(", "))


@pytest.mark.parametrize(
    ("include", "text", "name"),
    [
        ("two_doublets", HIGGS, "tan_beta"),
        ("two_doublets", "[parameters]\ncos_ba = flat(-0.5, 0.5)", "yukawa_type"),
        ("sm", "model = two_doublets", "mA"),
        ("singlet", "[parameters]\nm2 =\n[data]\nsets = higgs_atlas_run2_139fb", "m2"),
    ],
)
def test_one_that_does_not_matter_may_stay_unlisted(include, text, name):
    assert name in load_problem(on_top(include, text)).fixed


@pytest.mark.parametrize(
    "text",
    [
        "[data]\nexclude = AFB_b ; mW",
        "[data]\nexclude = AFB_b ;mW ; mt",
        "[data]\nexclude = AFB_b ; A_l.sld, R_b  # outliers",
        "[data]\nadd = mZ_lhcb ; mine.csv",
        "[data]\nremove = A_l_lep ; A_s_sld",
        "\nmodel = oblique ; zbb",
        "[output]\nobservables = sin2_b ; Gamma_inv",
        "[parameters]\nS = flat(-2, 2) ; U = flat(-1, 1)",
        "[measurements]\nmW = 80.4(1) ; mt = 171 +- 1",
        "[measurements]\nmW = 80.4 +- 0.1 ; +- 0.2",
        "[sampler]\ndraws = 1000 ; seed = 1",
    ],
)
def test_a_comment_that_is_just_a_valid_item_is_refused(text):
    assert refusal(on_top("st.cfg", text)).startswith("my.cfg:4: ';' starts a comment")
    comment = load_problem(on_top("st.cfg", text.replace(";", "#")))
    assert comment == load_problem(on_top("st.cfg", text.replace(";", "; but not ", 1)))


@pytest.mark.parametrize(
    "title", ["Run #2", 'Run #2 "final"; it\'s “odd”', "(open", "[data]", "a = b,", "'x' or 'y'"]
)
def test_a_title_survives_a_written_config(title):
    Config.load("sm").set("fit.title", title).save("copy.cfg")
    problem = load_problem("copy.cfg")
    assert problem.title == title
    assert Config.from_text(problem_text(problem, [], [])).problem().title == title


def test_a_written_config_has_no_absolute_path_and_moves_with_its_folder(tmp_path):
    Path("study/inputs").mkdir(parents=True)
    data = Path("mine.csv").rename("study/inputs/my #1, new.csv").resolve()
    plugin = Path("study/inputs/model.py").resolve()
    plugin.write_text((Path(__file__).parents[3] / "examples/oblique_plugin.py").read_text())
    config = Config.load("sm").update({"data.add": data, "fit.model": plugin})
    config["output.file"] = tmp_path / "out.h5"
    problem = config.problem()
    config.save("study/configs/copy.cfg")
    for text in Path("study/configs/copy.cfg").read_text(), problem.config_text, config.text():
        assert tmp_path.name not in text and str(Path(ewfit.__file__).parents[1]) not in text
    Path("study").rename("moved")
    assert load_problem("moved/configs/copy.cfg") == problem


def test_a_file_beyond_the_home_folder_is_copied(tmp_path, monkeypatch):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, os.fspath(tmp_path / "ada"))
    Path("ada").mkdir()
    config = Config.load("sm").set("data.add", Path("mine.csv").rename("ada/mine.csv"))
    config.save("shared/copy.cfg")
    assert "ada" not in Path("shared/copy.cfg").read_text() + config.problem().config_text
    Path("far/away").mkdir(parents=True)
    assert load_problem(Path("shared").rename("far/away/moved") / "copy.cfg") == config.problem()


def test_options_are_read_by_their_section_and_stored(monkeypatch):
    @dataclass(frozen=True)
    class Options:
        order: Literal["tree", "one_loop"] = "tree"
        scale: float | None = None

    assert "has no options" in refusal("st", "oblique.scale=1")
    monkeypatch.setitem(vars(shipped_scenario("oblique")), "options", Options)
    config = on_top("st.cfg", "[Oblique]\nScale = 1e3\norder = tree\n[theory]\nR_l = averaged")
    problem = load_problem(config)
    assert (problem.model.options, problem.model.theory) == (
        {"oblique": {"scale": 1000}},
        Theory("averaged"),
    )
    assert Problem.from_json(json.loads(json.dumps(problem.to_json()))) == problem
    assert problem.to_json()["R_l"] == "averaged"
    assert Config.from_text(problem.config_text).problem() == problem
    assert (
        Config.from_text(problem_text(problem, ["oblique"], [])).problem().options
        == problem.options
    )
    assert "oblique.scale changes from 1000.0 to none" in problem.differences(load_problem("st"))
    assert "did you mean 'scale'" in refusal(config, "oblique.scal=1")
    assert "is not among" in refusal("sm", "oblique.scale=1")

"""The rules of a config, as people save it and as Python edits it."""

import itertools
import logging
from pathlib import Path

import pytest

from ewfit import Config, Flat, InputError
from ewfit.inputs.config.editable import load_problem

CLEAN = """\
[fit]
include = sm.cfg
model = oblique
[parameters]
S = flat(-1, 1)
U = 0.01
[theory]
R_l = averaged
[data]
add = mZ_lhcb, my data/top mass.csv
remove = mt_pdg_2026_as_pole
exclude = AFB_b
[measurements]
mW = 80.4335 +- 0.0094
[sampler]
draws = 1000000
seed = 1
"""
TYPED = """\
; réglages à revoir
[ FIT ]   # le modèle
\tInclude\t=\t"sm.cfg"
\tMODEL: 'oblique' ; was zbb
[Parameters]
S = flat(−1,   # lower
         1)
U=1e-2
[Theory]
r_L = Averaged
[DATA]
add = [
    “mZ_lhcb”,   # 2025
    # mZ_cdf,

    'my data\\top mass.csv',
]
Remove =
    mt_pdg_2026_as_pole
exclude = "AFB_b"
[measurements]
mW\u00a0=\u00a080.4335(94)
[sampler]
Draws = 1e6
seed = "1"
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("study/my data").mkdir(parents=True)
    Path("study/my data/top mass.csv").write_text("observable,value,error\nmt,173,0.4\n")


def saved(content, name="study/my fit.cfg"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def edited(*overrides):
    return load_problem("sm", overrides)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        TYPED,
        TYPED.replace("\n", "\r\n").encode("utf-8-sig"),
        "".join(f"    {line}  \n\n" for line in CLEAN.splitlines()),
    ],
    ids=itertools.count(),
)
def test_configs_as_people_save_them(content):
    problem = load_problem(saved(content))
    assert problem.sampled[:6] == ("mZ", "mH", "mt", "alpha_s", "dalpha_had5", "S")
    assert (problem.priors["S"], problem.fixed) == (Flat(-1, 1), {"T": 0, "U": 0.01})
    assert (problem.theory.R_l, problem.lengths.draws, problem.seed) == ("averaged", 10**6, 1)
    assert problem.data.find("mW").value_text() == "80.4335 ± 0.0094"
    assert problem.data.find("mt").value_text() == "173.0 ± 0.4"
    assert "mZ.lhcb" in problem.data.names and "AFB_b" not in problem.data.names
    assert problem.output == Path("results/my fit.h5")


def test_inputs_are_relative_to_the_config_that_names_them_and_the_output_is_not_inherited():
    inner = saved(CLEAN + "[output]\nfile = here/inner.h5\nobservables = sin2_b, Gamma_H")
    assert load_problem(inner).output == Path("here/inner.h5")
    outer = load_problem(saved(f"[fit]\ninclude = {inner}\n[sampler]\nseed = 2", "outer.cfg"))
    assert outer.data.find("mt").value == 173
    assert (outer.seed, outer.output) == (2, Path("results/outer.h5"))
    assert outer.observables == ("sin2_b", "Gamma_H", "AFB_b")


def test_a_file_comes_before_the_shipped_config_of_its_name_and_may_include_it():
    assert load_problem("configs/sm.cfg").seed is None
    Path("configs").mkdir()
    saved("[fit]\ninclude = sm.cfg\n[sampler]\nseed = 5", "configs/sm.cfg")
    assert load_problem("configs/sm.cfg") == edited("sampler.seed=5")
    with pytest.raises(InputError, match="not a file that exists"):
        load_problem("study/sm.cfg")


def test_sets_replaces_the_list_and_repeated_edits_add_up():
    assert edited("data.sets=mW_lep, mt_tevatron").data.names == ("mW.lep", "mt.tevatron")
    data = edited("data.add=mZ_lhcb", "data.add=mZ_cdf", "data.exclude=mt", "data.exclude=mH").data
    assert set(data.names) ^ set(edited().data.names) == {"mZ.lhcb", "mZ.cdf", "mt", "mH"}


def test_exclude_drops_a_row_and_its_column():
    data = edited("data.sets=lep_sld_heavy_flavour", "data.exclude=R_c, AFB_c, A_b, A_c").data
    assert data.correlation.tolist() == [[1, -0.1], [-0.1, 1]]


@pytest.mark.parametrize(("key", "left"), [("mZ", []), ("mZ.", ["mZ.cdf"]), ("mZ.cdf", ["mZ"])])
def test_a_bare_observable_also_finds_labelled_measurements(key, left):
    added = saved("[fit]\ninclude = sm.cfg\n[data]\nadd = mZ_cdf")
    data = load_problem(added, [f"data.exclude={key}"]).data
    assert [name for name in data.names if name.startswith("mZ")] == left
    assert edited("data.add=mZ_cdf", "data.exclude=").without(key).data == data


def test_a_replacement_keeps_its_correlations_and_loses_its_citation(caplog):
    with caplog.at_level(logging.INFO, "ewfit"):
        data = edited("data.exclude=", "measurements.A_b=0.9 +0.02 -0.01").data
    found = data.find("A_b")
    assert (found.value, found.error_up, found.error_down, found.reference) == (0.9, 0.02, 0.01, "")
    assert data.correlation[data.index("A_b"), data.index("A_c")] == 0.11
    assert caplog.messages == ["Replaced the measurement A_b = 0.923 ± 0.020 by 0.90 +0.02 -0.01"]


def test_a_key_finds_a_labelled_measurement_or_adds_one(caplog):
    edits = ["data.sets=mW_lep", "measurements.mW=80.4(1)", "measurements.mt.a=172(1)"]
    with caplog.at_level(logging.INFO, "ewfit"):
        data = edited(*edits, "measurements.mt=173(1)").data
    assert dict(zip(data.names, data.values, strict=True)) == {
        "mW.lep": 80.4,
        "mt.a": 172,
        "mt": 173,
    }
    assert "Added the measurement mt.a = 172 ± 1" in caplog.messages


@pytest.mark.parametrize(("in_data", "in_config"), [("\u00e9", "e\u0301"), ("e\u0301", "\u00e9")])
def test_an_accent_in_a_label_is_found_however_it_is_stored(in_data, in_config):
    sets = "data.sets=" + saved(f"observable,value\nmt.{in_data},173(1)", "top.csv")
    assert edited(sets, f"measurements.mt.{in_config}=170(1)").data.values.tolist() == [170]
    assert not edited(sets, f"data.exclude=mt.{in_config}").data.names


def test_the_error_on_error_of_one_measurement_overrides_that_of_its_observable():
    data = load_problem("w_mass", ["error_on_error.mW.lep=0", "data.exclude=mW.d0"]).data
    assert [each.error_on_error for each in data.matching("mW")] == [0, 0.2, 0.2, 0.2, 0.2]


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("[sampler]", "[samplers]", 15, "did you mean 'sampler'"),
        ("draws", "draw", 16, "did you mean 'draws'"),
        ("seed = 1", "seed = 1\nSeed = 2", 18, "duplicate key 'Seed'"),
        ("seed = 1", "seed 1", 17, "cannot read 'seed 1'"),
        ("seed = 1", "seed = -1", 17, "seed must be greater"),
        ("seed = 1", "method = gibs", 17, "did you mean 'gibbs'"),
        ("seed = 1", "thin = 1e12", 17, "limit of 1e+12 steps"),
        ("seed = 1", "chains = 1e6", 17, "1024"),
        ("1000000", "1e15", 16, "limit of 50 GB"),
        ("1000000", "1,000,000", 16, "comma"),
        ("[fit]\n", "", 1, "needs a [section]"),
        ("sm.cfg", "smm.cfg", 2, "did you mean 'sm.cfg'"),
        ("sm.cfg", "my fit.cfg", 2, "cyclic"),
        ("oblique", "obliqe", 3, "did you mean 'oblique'"),
        ("S =", "s =", 5, "did you mean 'S'"),
        ("flat(-1, 1)", "flat(-1, 1", 5, "flat(-1, 1"),
        ("U = 0.01", "mt = -5", 6, "unphysical"),
        ("U = 0.01", "mt = 172600", 6, "MeV"),
        ("U = 0.01", "mH = gaussian(125130, 110)", 6, "MeV"),
        ("U = 0.01", "mZ = flat(91000, 91400)", 6, "MeV"),
        ("mZ_lhcb,", "mZ_lhcb,\n  # a comment\n  mZ_cfd,\n  ", 12, "did you mean 'mZ_cdf'"),
        ("top mass.csv", "top_mass.csv", 10, "did you mean 'top mass.csv'"),
        ("mZ_lhcb", "mW_pdg_2026", 10, "already among the data"),
        ("mZ_lhcb", "mW_cms_2024", 10, "mW_pdg_2026 and mW_cms_2024 overlap"),
        ("mt_pdg_2026_as_pole", "mt_pdg_2026", 11, "did you mean 'mt_pdg_2026_as_pole'"),
        ("AFB_b", "afb_b", 12, "did you mean 'AFB_b'"),
        ("mW =", "MW =", 14, "did you mean 'mW'"),
        ("mW =", "sin2_l =", 14, "any of 'sin2_l.lep_qfb', 'sin2_l.tevatron'"),
        ("mW =", "mZ =", 14, "any of 'mZ.', 'mZ.lhcb'"),
        ("mW =", "mW. = 80(1)\nmW =", 15, "also set at"),
        (" +- 0.0094", "", 14, "mW has no error"),
        ("0.0094", "0", 14, "mW has an error of 0"),
        ("80.4335 +- 0.0094", "80433.5 +- 9.4", 14, "1000 times its prediction"),
        ("mW = 80.4335 +- 0.0094", "BR_W_l = 10.86(9)", 14, "percent"),
        ("mW = 80.4335 +- 0.0094", "R_b = 0.216(1) GeV", 14, "has no unit"),
        ("[sampler]", "[error_on_error]\nR_b = 0.2\n[sampler]", 16, "correlated block"),
        ("[sampler]", "[output]\nobservables = sin2b\n[sampler]", 16, "did you mean 'sin2_b'"),
    ],
)
def test_a_mistake_stops_the_command_with_its_line_and_cause(run_cli, old, new, line, cause):
    Path("good.h5").write_text("an earlier result")
    outcome = run_cli(saved(CLEAN.replace(old, new)), "-o", "good.h5", "--force", "--json")
    assert (outcome.status, outcome.stdout, outcome.stderr.count("error: ")) == (2, "", 1)
    assert f"error: {Path('study/my fit.cfg')}:{line}: " in outcome.stderr
    assert cause in outcome.stderr
    assert Path("good.h5").read_text() == "an earlier result"
    assert {path.name for path in Path().iterdir()} == {"good.h5", "study"}


def test_includes_have_a_limit():
    for depth in range(40):
        saved(f"[fit]\ninclude = {depth + 1}.cfg", f"{depth}.cfg")
    with pytest.raises(InputError, match="limit of 32 deep"):
        load_problem("0.cfg")


def test_python_edits_a_config_like_a_mapping():
    config = Config.load("st")
    variant = config.copy("variant").update({"sampler.draws": 1e4, "parameters.U": Flat(-2, 2)})
    variant["data.remove"] = ["mt_pdg_2026_as_pole", "mH_pdg_2026"]
    variant["data.add"] = Path("study/my data/top mass.csv")
    del variant["parameters.S"]
    assert "parameters.S" in config and "parameters.S" not in variant
    assert (variant["parameters.mH"], variant.get("sampler.seed")) == ("flat(10, 1000)", None)

    problem = variant.problem()
    assert (problem.priors["U"], problem.fixed["S"]) == (Flat(-2, 2), 0)
    assert (problem.lengths.draws, problem.data.find("mt").value) == (10_000, 173)
    assert problem.output == Path("results/variant.h5")


def test_a_saved_config_says_the_same_from_another_folder():
    config = Config.load(saved(TYPED)).set("fit.title", "Run #2; CDF")
    config.save("elsewhere/copy.cfg")
    copy = load_problem("elsewhere/copy.cfg")
    assert (copy, copy.title) == (config.problem(), "Run #2; CDF")
    with pytest.raises(InputError, match="exists"):
        config.set("sampler.seed", 2).save("elsewhere/copy.cfg")


def test_a_saved_config_still_replaces_what_an_included_one_added():
    config = Config.load(saved("[parameters]\nmt = flat(150, 200)\n[measurements]\nmt.a = 170(1)"))
    config["measurements.mt"] = "173(1)"
    config.save("folded.cfg")
    data = load_problem("folded.cfg").data
    assert (data.names, data.values.tolist()) == (("mt.a",), [173])


def test_an_empty_add_or_remove_undoes_the_included_one():
    config = Config.load("w_mass")
    del config["data.add"], config["data.remove"], config["error_on_error.mW"]
    assert config.problem().data == load_problem("sm").data

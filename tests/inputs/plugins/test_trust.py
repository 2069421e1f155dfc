"""A result is data: which plug-in it may run, and that this is still the fitted model."""

import shlex
import shutil
from pathlib import Path

import h5py
import pytest

import ewfit
from ewfit.cli.main import command_names, command_parser
from ewfit.errors import InputError
from ewfit.inputs.plugins.sources import ModelSource, model_source

RELEASED = Path(__file__).parents[2] / "fixtures" / "result-0.1.0.h5"
PLUGIN = """
from pathlib import Path
from ewfit import Parameter, Shifts
HERE = Path(__file__).parent
(HERE / "has_run").touch()
SCALE = float((HERE / "scale.txt").read_text())
parameters = [Parameter("x")]
def shifts(p, sm):
    return Shifts(T=SCALE * p.x)
"""
CONFIG = """[fit]
include = sm.cfg
model = models/mine.py
[parameters]
x = flat(-1, 1)
[sampler]
seed = 1
draws = 1000
"""
ANALYSIS = ("budget", "results/fit.h5", "mW")


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fitted") / "private name"
    (folder / "models").mkdir(parents=True)
    (folder / "models/mine.py").write_text(PLUGIN)
    (folder / "models/scale.txt").write_text("1.0")
    (folder / "fit.cfg").write_text(CONFIG)
    ewfit.run(folder / "fit.cfg", folder / "results/fit.h5")
    (folder / "models/has_run").unlink()
    return folder.rename(folder.with_name("elsewhere"))


@pytest.fixture
def moved(fitted, tmp_path):
    return shutil.copytree(fitted, tmp_path, dirs_exist_ok=True)


@pytest.fixture
def another_user(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("EWFIT_STATE_DIR", str(tmp_path_factory.mktemp("state")))


def test_a_result_names_no_folder_and_works_when_moved(moved, run_cli, monkeypatch):
    with h5py.File("results/fit.h5") as file:
        assert not any(b"private name" in text[()] for text in file["ewfit"].values())
    assert run_cli(*ANALYSIS).status == 0
    monkeypatch.chdir(moved.parent)
    assert "x" in ewfit.Result.open(moved / "results/fit.h5").problem.model.parameters


def test_someone_elses_plugin_runs_only_when_it_is_named(moved, another_user, run_cli):
    shutil.copytree("models", ".", dirs_exist_ok=True)
    for _ in range(2):  # naming it once is no leave to run it later
        refusal = run_cli(*ANALYSIS)
        assert refusal.status == 2 and not Path("has_run").exists()
        program, *words = shlex.split(refusal.stderr.splitlines()[-1])
        assert (program, *words) == ("ewfit", *ANALYSIS, "--plugin", "mine.py")
        assert run_cli(*words).status == 0
        Path("has_run").unlink()
    with pytest.raises(InputError, match="plugin=FILE"):
        ewfit.Result.open("results/fit.h5").problem.model  # noqa: B018
    assert "x" in ewfit.Result.open("results/fit.h5", plugin="mine.py").problem.model.parameters


def test_compare_refuses_it_too(moved, another_user, run_cli, sm_file):
    refusal = run_cli("compare", sm_file, "results/fit.h5")
    assert refusal.status == 2 and "--plugin models/mine.py" in refusal.stderr
    assert not Path("models/has_run").exists()


def test_a_named_file_with_other_code_does_not_run(moved, another_user, run_cli):
    Path("models/mine.py").write_text(PLUGIN.replace("T=", "S="))
    refusal = run_cli(*ANALYSIS, "--plugin", "models/mine.py")
    assert refusal.status == 2 and "has changed since the fit" in refusal.stderr
    assert not Path("models/has_run").exists()


def test_a_changed_table_is_refused(moved, run_cli):
    Path("models/scale.txt").write_text("1.001")
    refusal = run_cli(*ANALYSIS)
    assert refusal.status == 2 and "the model has changed since the fit" in refusal.stderr
    assert run_cli("summary", "results/fit.h5").status in (0, 3)


def test_a_changed_module_does_not_run(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "scale.txt").write_text("1.0")
    (tmp_path / "my_loops.py").write_text("A = 1")
    (tmp_path / "mine.py").write_text(f"import my_loops\n{PLUGIN}")
    source = model_source("mine.py", tmp_path)
    source.load()
    assert ModelSource.from_json(source.to_json()).travelling().path == source.path
    (tmp_path / "my_loops.py").write_text("A = 2")
    with pytest.raises(InputError, match=r"whose module my_loops\.py has changed"):
        ModelSource.from_json(source.to_json()).travelling()


def test_a_result_of_the_first_release_is_analysed_with_its_plugin(another_user, run_cli):
    Path("copy.py").write_text(ewfit.Result.open(RELEASED).problem.models[0].text)
    assert run_cli("budget", RELEASED, "mW").status == 2
    outcome = run_cli("budget", RELEASED, "mW", "--plugin", "copy.py")
    assert outcome.status == 0, outcome.stderr


def test_every_command_that_takes_a_result_takes_a_plugin():
    taking = {name for name in command_names() if "--plugin" in command_parser(name).format_usage()}
    assert taking >= {
        *("bounds", "budget", "calibrate", "compare", "indirect", "information", "plot"),
        *("profile", "project", "report", "sensitivity"),
    }

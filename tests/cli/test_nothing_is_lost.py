"""Every command that writes, over its own input, an edited output and a file of another kind."""

import shutil
from pathlib import Path

import pytest

import ewfit
from ewfit.cli.main import command_names, command_parser

EXAMPLE = Path(__file__).parents[2] / "examples" / "hepfit"
CONFIG = """
[fit]
model = {model}
[parameters]
mt = flat(150, 200)
{prior}
[theory]
errors = none
[data]
sets = mine.yaml
[sampler]
seed = 1
draws = 1000
"""
DATA = """
measurements:
  - {observable: mt, label: a, value: 172, error: 1}
  - {observable: mt, label: b, value: 173, error: 2}
  - {observable: mW, value: 80.36, error: 0.01}
"""
HEPDATA = """
independent_variables: [{header: {name: x}, values: [{value: top}]}]
dependent_variables:
  - header: {name: mass, units: GeV}
    values: [{value: 172, errors: [{symerror: 1}]}]
"""
# The words up to the output's name, a name that suits it, and an input.
WRITERS = {
    "run": ("run h0.cfg -o", "out.h5", "mine.yaml"),
    "calibrate": ("calibrate h0.h5 h1.cfg --toys 4 --threads 1 -o", "out.h5", "h0.h5"),
    "scan": ("scan h0.cfg sampler.seed=1,2 --threads 1 -o", "out.campaign", "h0.cfg"),
    "scan --figure": ("scan h0.cfg sampler.seed=1,2 --threads 1 --figure", "out.svg", "h0.cfg"),
    "plot": ("plot trace h0.h5 -o", "out.svg", "h0.h5"),
    "average": ("average mine.yaml mt -o", "out.yaml", "mine.yaml"),
    "import-hepfit": ("import-hepfit hepfit/model.conf -o", "out.cfg", "hepfit/model.conf"),
    "import-hepdata": (
        "import-hepdata table.yaml --column mass --map 1=mt -o",
        "out.yaml",
        "table.yaml",
    ),
    "evaluate": ("evaluate h1.cfg points.csv -o", "out.csv", "points.csv"),
    "limit": ("limit h1.cfg T --method profile --threads 1 -o", "out.csv", "mine.yaml"),
    "reach": ("reach sm_by_flavour --set data.add=extra.csv -o", "out.svg", "extra.csv"),
    "report": ("report h0.h5 -o", "out", "h0.h5"),
}
# The file of the output that is looked at, where that is a folder.
WITHIN = {"report": "tables/h0-priors.tex"}
# These keep an earlier output under a numbered name, or add to it.
NOT_EDITABLE = ("run", "calibrate", "scan", "evaluate", "limit")


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    shutil.copytree(EXAMPLE, folder / "hepfit")
    (folder / "mine.yaml").write_text(DATA)
    (folder / "table.yaml").write_text(HEPDATA)
    (folder / "points.csv").write_text("T\n0.1\n")
    (folder / "extra.csv").write_text("observable,label,value,error\nmt,extra,172,5\n")
    (folder / "h0.cfg").write_text(CONFIG.format(model="sm", prior=""))
    (folder / "h1.cfg").write_text(CONFIG.format(model="oblique", prior="T = flat(-1, 1)"))
    ewfit.run(folder / "h0.cfg", folder / "h0.h5")
    return folder


@pytest.fixture
def write(inputs, run_cli, tmp_path, monkeypatch):
    shutil.copytree(inputs, tmp_path, dirs_exist_ok=True)
    # A report of the result's own tables, with no refit and no figure.
    for planner in ("_refit_items", "_standard_model_items", "_posterior_items"):
        monkeypatch.setattr(f"ewfit.report.paper.contents.{planner}", lambda *_: [])
    return lambda writer, *words: run_cli(*WRITERS[writer][0].split(), *words)


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def assert_refused(write, *words):
    before, outcome = contents(), write(*words)
    assert (outcome.status, outcome.stderr.count("error: ")) == (2, 1), outcome.stderr
    assert contents() == before
    return outcome.stderr


def test_every_command_with_an_output_is_tried():
    writing = [name for name in command_names() if "--output" in command_parser(name).format_help()]
    assert set(writing) <= set(WRITERS)


@pytest.mark.parametrize("writer", WRITERS)
def test_its_own_input_stays_under_any_name(write, writer):
    _, output, own_input = WRITERS[writer]
    assert_refused(write, writer, own_input, "--force")
    link = Path(output, WITHIN.get(writer, ""))
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(Path(own_input).absolute())
    assert "never replaced" in assert_refused(write, writer, output, "--force")


@pytest.mark.parametrize("writer", WRITERS)
def test_a_file_of_another_kind_stays(write, writer):
    Path("thesis.tex").write_text(r"\documentclass{book}")
    assert_refused(write, writer, "thesis.tex", "--force")
    output = WRITERS[writer][1]
    other = Path(output, WITHIN.get(writer, ""))
    other.parent.mkdir(parents=True, exist_ok=True)
    other.write_bytes(b"PK\3\4\0\0 an archive")
    assert "never replaced" in assert_refused(write, writer, output, "--force")


@pytest.mark.parametrize("writer", WRITERS)
def test_a_loop_of_links_is_named(write, writer):
    Path(output := WRITERS[writer][1]).symlink_to(output)
    assert "form a loop" in assert_refused(write, writer, output, "--force")


@pytest.mark.parametrize(
    "writer",
    [
        pytest.param(name, marks=[pytest.mark.slow] * (name == "reach"))
        for name in WRITERS
        if name not in NOT_EDITABLE
    ],
)
def test_an_edited_output_is_replaced_only_by_force(write, writer):
    output = WRITERS[writer][1]
    for _ in range(2):
        assert write(writer, output).status == 0
    file = Path(output, WITHIN.get(writer, ""))
    file.write_bytes(file.read_bytes() + b"# mine\n")
    assert "--force" in assert_refused(write, writer, output)
    assert write(writer, output, "--force").status == 0
    assert b"# mine" not in file.read_bytes()


@pytest.mark.parametrize("writer", ["run", pytest.param("calibrate", marks=pytest.mark.slow)])
def test_an_earlier_result_or_calibration_is_kept(write, writer):
    write(writer, "out.h5")
    earlier = Path("out.h5").read_bytes()
    other_seed = "--set=sampler.seed=2" if writer == "run" else "--seed=2"
    assert write(writer, "out.h5", other_seed).status in (0, 3)
    assert Path("out.1.h5").read_bytes() == earlier != Path("out.h5").read_bytes()


@pytest.mark.parametrize("writer", ["evaluate", "limit"])
def test_an_earlier_table_is_kept(write, writer):
    write(writer, "out.csv")
    earlier = Path("out.csv").read_bytes()
    assert write(writer, "out.csv", "--set=measurements.mW=80.37 +- 0.01").status == 0
    assert Path("out.1.csv").read_bytes() == earlier != Path("out.csv").read_bytes()


def test_init_replaces_nothing(run_cli):
    Path("configs").mkdir()
    Path("configs/sm.cfg").write_text("# mine")
    assert run_cli("init", "--json").json()["edited"] == ["configs/sm.cfg"]
    assert Path("configs/sm.cfg").read_text() == "# mine"

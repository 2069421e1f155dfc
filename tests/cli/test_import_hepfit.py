"""Importing and running HEPfit set-ups, against HEPfit's published results and closed forms."""

import math
import shutil
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "hepfit"
FILES = ("hepfit/model.conf", "hepfit/MonteCarlo.conf")


@pytest.fixture(autouse=True)
def example(tmp_path):
    shutil.copytree(EXAMPLE, tmp_path / "hepfit")


def edit(name, old, new):
    path = Path("hepfit", name)
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def assert_published(document, published):
    for name, (mean, sd) in published.items():
        assert document["quantities"][name]["mean"] == pytest.approx(mean, abs=0.1 * sd)
        assert document["quantities"][name]["sd"] == pytest.approx(sd, rel=0.06)


def test_import_and_direct_run_give_hepfits_s_and_t(run_cli):
    """arXiv:2204.04204, conservative average, U = 0."""
    written = run_cli("import-hepfit", *FILES, "-o", "new folder/my fit.cfg", "--json").json()
    assert all(Path(file).is_file() for file in written["data_files"])
    skipped = {each["name"]: (Path(each["file"]).name, each["line"]) for each in written["skipped"]}
    assert skipped["WriteChain"] == ("MonteCarlo.conf", 4)
    direct = run_cli(*FILES, "--json").json()
    shutil.rmtree("hepfit")
    imported = run_cli(written["config"], "--json").json()
    assert imported["quantities"] == direct["quantities"]
    assert (direct["chains"], direct["draws"], direct["seed"]) == (4, 10_000, 1)
    assert_published(direct, {"S": (0.086, 0.077), "T": (0.177, 0.070)})
    assert direct["correlation"]["S"]["T"] == pytest.approx(0.89, abs=0.03)


def test_the_old_dialect_gives_hepfits_s_t_and_u(run_cli):
    edit("model.conf", "NPSTU\nModelFlag MWinput false", "NewPhysicsSTU\nModelFlag EWCHMN 0")
    edit("model.conf", "obliqueU 0. 0. 0.", "obliqueU 0. 0. 1.")
    edit("data.conf", " Mz ", " mZ ")
    published = {"S": (0.004, 0.096), "T": (0.040, 0.120), "U": (0.134, 0.095)}
    assert_published(run_cli(*FILES, "--json").json(), published)


def test_hepfits_prediction_of_the_w_mass(run_cli):
    Path("hepfit/model.conf").write_text(
        "StandardModel\nIncludeFile inputs.conf\nIncludeFile data.conf"
    )
    edit("data.conf", "MCMC weight 80.4133", "noMCMC noweight 80.4133")
    document = run_cli(FILES[0], "--set", "sampler.seed=1", "--json").json()
    assert_published(document, {"mW": (80.3505, 0.0077)})


@pytest.mark.slow
def test_vector_and_axial_shifts_are_left_and_right_ones(run_cli):
    def fit(model, first, second):
        parameters = f"ModelParameter {first}\nModelParameter {second}\n"
        includes = "IncludeFile inputs.conf\nIncludeFile data.conf\n"
        Path("hepfit/model.conf").write_text(f"{model}\n{parameters}{includes}")
        return run_cli(*FILES, "--json").json()["quantities"]

    chiral = fit("NPZbbbarLR", "deltaGLb 0 0 0.02", "deltaGRb 0.02 0 0.05")
    axial = fit("NPZbbbar", "deltaGVb 0.02 0 0.05", "deltaGAb -0.02 0 0.05")
    left, right = chiral["dgL_b"], chiral["dgR_b"]
    assert_published({"quantities": axial}, {"dgL_b": (left["mean"], left["sd"])})
    assert axial["dgV_b"]["mean"] == pytest.approx(left["mean"] + right["mean"], abs=3e-4)
    assert axial["dgA_b"]["mean"] == pytest.approx(left["mean"] - right["mean"], abs=3e-4)


@pytest.mark.parametrize(
    ("prior", "measured", "mean", "sd"),
    [
        ("170 0 20", "173 0.5 2", 173, math.sqrt(0.25 + 4 / 3)),
        ("170 0 20", "173 0 2", 173, math.sqrt(4 / 3)),
        ("173 0.5 2", "173 1e3 0", 173, math.sqrt(0.25 + 4 / 3)),
        # The product peaks at the cut, 175, which leaves half a Gaussian of variance 1/2.
        ("170 1 0", "180 1 0", 175 - 1 / math.sqrt(math.pi), math.sqrt(0.5 - 1 / math.pi)),
    ],
)
def test_flat_errors_and_the_cut(run_cli, prior, measured, mean, sd):
    values = {"Mz": "91.19 0 0", "mHl": "125 0 0", "AlsMz": ".118 0 0", "dAle5Mz": ".0276 0 0"}
    lines = [f"ModelParameter {name} {text}" for name, text in (values | {"mtop": prior}).items()]
    lines = ["StandardModel", *lines, f"Observable t mtop t 0 0 MCMC weight {measured}"]
    Path("hepfit/model.conf").write_text("\n".join(lines))
    document = run_cli(*FILES, "--json").json()
    assert document["converged"]
    assert document["quantities"]["mt"]["mean"] == pytest.approx(mean, abs=0.03 * sd)
    assert document["quantities"]["mt"]["sd"] == pytest.approx(sd, rel=0.03)


def test_an_import_loses_nothing(run_cli):
    assert run_cli("import-hepfit", *FILES).status == 0
    assert run_cli("import-hepfit", *FILES).status == 0
    Path("model_lineshape.yaml").write_text("my edits")
    assert "--force" in run_cli("import-hepfit", *FILES).stderr
    assert Path("model_lineshape.yaml").read_text() == "my edits"
    assert run_cli("import-hepfit", *FILES, "--force").status == 0
    for file in (FILES[0], "hepfit/data.conf"):
        assert run_cli("import-hepfit", *FILES, "-o", file, "--force").status == 2
        assert Path(file).read_text() == (EXAMPLE / Path(file).name).read_text()


def test_a_refused_import_writes_nothing(run_cli, tmp_path):
    edit("inputs.conf", "171.79       1.0", "171.79       90.")
    outcome = run_cli("import-hepfit", *FILES)
    assert outcome.status == 2 and "inputs.conf:7" in outcome.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["hepfit"]


def test_our_own_config_may_be_called_conf(run_cli):
    Path("mine.conf").write_text("# mine\n[fit]\ninclude = sm.cfg\n[sampler]\ndraws = 2000\n")
    assert run_cli("mine.conf", "--json").json()["draws"] == 2000
    assert "run it alone" in run_cli("mine.conf", FILES[1]).stderr

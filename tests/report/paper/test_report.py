"""`ewfit report`: its files, as LaTeX, a browser and a spreadsheet read them."""

import csv
import html
import json
import re
import shutil
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from pytest import approx

import ewfit
from ewfit.report.paper import write
from ewfit.report.paper.contents import plan_chapters

TITLE = r"<b>50%</b> of $x_1$ & \undefined {Müller}"
CONFIG = """
[parameters]
mt = flat(150, 200)
[theory]
errors = none
[data]
sets = mine.yaml
[sampler]
seed = 1
draws = 1000
"""
DATA = f"""
reference: {json.dumps("=1+1 " + TITLE)}
measurements:
  - {{observable: mt, label: a_b, value: 172, error: 3}}
  - {{observable: mt, label: c, value: 177, error: 4}}
"""
PLUGIN = """
from ewfit import Parameter, Shifts

parameters = [Parameter("x")]

def shifts(p, sm):
    return Shifts(T=p.x)

def allowed(p, sm):
    return p.x > 0
"""
# Run in a copy of the page, once it has loaded.
PROBE = """<script>onload = () => document.body.textContent = JSON.stringify({
  title: document.querySelector("h1").textContent,
  bold: document.querySelectorAll("b").length,
  images: [...document.images].map(image => image.naturalWidth),
  overflow: document.documentElement.scrollWidth - innerWidth,
})</script>"""


@pytest.fixture(scope="module")
def small_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    (folder / "mine.yaml").write_text(DATA, encoding="utf-8")
    (folder / "small.cfg").write_text(CONFIG)
    config = ewfit.Config.load(folder / "small.cfg")
    config["fit.title"] = TITLE
    return ewfit.run(config, folder / "my fit%.h5").path


@pytest.fixture(scope="module")
def small(small_file, tmp_path_factory):
    return ewfit.write_report(small_file, tmp_path_factory.mktemp("small") / "paper", title=TITLE)


@pytest.fixture(scope="module")
def paper(sm_file, stu_file, tmp_path_factory):
    return ewfit.write_report([sm_file, stu_file], tmp_path_factory.mktemp("paper"), title=TITLE)


@pytest.fixture(params=["small", pytest.param("paper", marks=pytest.mark.slow)])
def report(request):
    return request.getfixturevalue(request.param)


def rows_of(report, name):
    with (report.page.parent / f"tables/{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_document_compiles_and_nothing_sticks_out(report, pdflatex):
    pdflatex(report.document)
    done = subprocess.run(["bibtex", "main"], cwd=report.document.parent, capture_output=True)
    assert (done.returncode, b"Warning" in done.stdout) == (0, False), done.stdout
    pdflatex(report.document)
    log = pdflatex(report.document)
    assert "undefined" not in log
    entries = report.document.with_name("references.bib").read_text(encoding="utf-8").count("@misc")
    assert report.document.with_suffix(".bbl").read_text().count(r"\bibitem") == entries > 0
    assert "Overfull" not in log
    source = report.document.read_text(encoding="utf-8")
    assert all(path.name in source for path in (*report.tables, *report.figures))
    assert r"50\%" in source


def test_the_page_loads_in_a_browser(report, tmp_path):
    if not shutil.which("chromium"):
        pytest.skip("Chromium is not installed")
    probed = report.page.with_name("probed.html")
    probed.write_text(report.page.read_text(encoding="utf-8") + PROBE, encoding="utf-8")
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    command = ["chromium", *flags, f"--user-data-dir={tmp_path}", "--dump-dom", probed.as_uri()]
    page = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120).stdout
    found = json.loads(html.unescape(re.search("<body>(.*)</body>", page, re.DOTALL)[1]))
    assert (found["title"], found["bold"]) == (TITLE, 0)
    assert len(found["images"]) == len(report.figures) and min(found["images"]) > 600
    assert found["overflow"] <= 0


def test_the_page_links_every_file_and_nothing_outside(report):
    folder = report.page.parent
    links = re.findall('(?:href|src)="(?!#|data:)([^"]*)"', report.page.read_text(encoding="utf-8"))
    files = {path.relative_to(folder).as_posix() for path in folder.glob("*/*")}
    assert set(links) == files | {"main.tex", "references.bib"}


def test_the_tables_hold_the_closed_form_and_users_text_is_no_formula(small):
    pulls = [float(row["Pull (indirect)"]) for row in rows_of(small, "my_fit-indirect")]
    assert pulls == approx([-1, 1], abs=0.03)
    assert rows_of(small, "my_fit-inputs")[0]["Reference"] == f"'=1+1 {TITLE}"


def test_the_config_reproduces_the_draws(small, small_file):
    again = ewfit.run(small.page.parent / "reproduce/my_fit.cfg")
    assert np.array_equal(again.draws("mt"), ewfit.Result.open(small_file).draws("mt"))
    assert again.problem.title == TITLE


@pytest.mark.slow
def test_each_result_gets_what_suits_it(paper):
    figures, tables = ({path.stem for path in paths} for paths in (paper.figures, paper.tables))
    assert {"sm-mw-mt", "sm-blue-band", "sm-pulls", "stu-st", "models-prior-width"} <= figures
    assert {"sm-indirect", "sm-budget", "models-comparison", "all-references"} <= tables
    assert not {"sm-st", "stu-blue-band"} & figures
    assert paper.converged
    assert not [text for text in paper.warnings if "left out" in text or "converged" in text]
    (row,) = (row for row in rows_of(paper, "sm-indirect") if row["Quantity"] == "mW")
    assert float(row["Indirect"]) == approx(80.3552, abs=0.0002)


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError(28, "No space left on device")])
def test_a_failure_half_way_leaves_nothing(
    run_cli, small_file, tmp_path, monkeypatch, only, failure
):
    def fail(*_):
        raise failure

    only("priors", "trace")
    monkeypatch.setattr(write, "figure_of", fail)
    assert run_cli("report", small_file, "-o", "new/paper").status in (2, 130)
    assert list(tmp_path.iterdir()) == []


def test_an_edited_document_is_replaced_only_by_force(run_cli, small, small_file, tmp_path, only):
    only("priors")
    document = shutil.copytree(small.page.parent, tmp_path / "paper") / "main.tex"
    document.write_text("% Mine\n" + document.read_text(encoding="utf-8"), encoding="utf-8")
    (tmp_path / "paper/notes.txt").touch()
    outcome = run_cli("report", small_file, "-o", "paper")
    assert (outcome.status, "--force" in outcome.stderr) == (2, True)
    assert document.read_text(encoding="utf-8").startswith("% Mine")
    assert run_cli("report", small_file, "-o", "paper", "--force", "--json").json()["converged"]
    assert "% Mine" not in document.read_text(encoding="utf-8")
    assert (tmp_path / "paper/notes.txt").exists()
    assert (tmp_path / "paper/edited/main.tex").read_text(encoding="utf-8").startswith("% Mine")


def test_nothing_in_it_names_the_users_folder(small, small_file):
    for path in small.page.parent.rglob("*.*"):
        assert str(small_file.parents[1]).encode() not in path.read_bytes(), path
    assert "ewfit indirect &#39;my fit%.h5&#39;" in small.page.read_text(encoding="utf-8")


@pytest.fixture
def only(monkeypatch):
    """Narrows the report to the items of these names."""

    def narrow(*names):
        def plan(*arguments):
            chapters = plan_chapters(*arguments)
            for chapter in chapters:
                chapter.planned = [item for item in chapter.planned if item.name in names]
            return chapters

        monkeypatch.setattr(write, "plan_chapters", plan)
        monkeypatch.setattr(write, "available_cores", lambda: 1)

    return narrow


@pytest.mark.parametrize("item", ["indirect", "pulls"])
def test_a_refit_that_does_not_converge_is_marked(run_cli, small_file, only, monkeypatch, item):
    only(item)
    monkeypatch.setattr("ewfit.stats.summaries.diagnostics.Diagnostics.converged", False)
    monkeypatch.setattr("ewfit.analyses.common.refit.LENGTHENINGS", (1,))
    outcome = run_cli("report", small_file, "--json")
    assert (outcome.status, outcome.json()["converged"]) == (3, False)
    marked = "report/tables/my_fit-indirect.tex" if item == "indirect" else "report/main.tex"
    for text in (outcome.stdout, *(Path(f).read_text() for f in (marked, "report/index.html"))):
        assert "not converged" in text.lower()


def test_a_refit_that_cannot_be_made_is_named_without_its_path(
    run_cli, small_file, only, monkeypatch
):
    def fail(*_, **__):
        raise ewfit.InputError("this needs /home/alice/model.py")

    only("indirect", "priors")
    monkeypatch.setattr("ewfit.report.paper.contents.indirect", fail)
    outcome = run_cli("report", small_file)
    assert (outcome.status, "/home/alice/model.py" in outcome.stderr) == (3, True)
    assert Path("report/tables/my_fit-priors.tex").exists()
    for name in ("main.tex", "index.html"):
        assert "is left out: this needs model.py" in Path("report", name).read_text()


def test_a_folder_that_cannot_be_written_is_refused(run_cli, small_file, tmp_path):
    (tmp_path / "file").touch()
    outcome = run_cli("report", small_file, "-o", "file/paper")
    assert (outcome.status, "a file is in the way" in outcome.stderr) == (2, True)


@pytest.mark.parametrize("words", ["report", "indirect", "budget", "project", "plot pulls"])
def test_each_kind_of_bad_result_has_its_own_message(run_cli, small_file, tmp_path, words):
    messages, path = set(), tmp_path / "bad.h5"

    def foreign():
        with h5py.File(path, "w") as file:
            file["numbers"] = [1]

    def unfinished():
        def interrupt(_):
            raise KeyboardInterrupt

        path.unlink()
        with pytest.raises(KeyboardInterrupt):
            ewfit.run(ewfit.Result.open(small_file).problem, path, progress=interrupt)

    for spoil in (lambda: None, path.touch, foreign, unfinished):
        spoil()
        before = set(tmp_path.iterdir())
        outcome = run_cli(*words.split(), "bad.h5")
        assert (outcome.status, outcome.stdout, set(tmp_path.iterdir())) == (2, "", before)
        assert outcome.stderr.count("\n") == 1 and "bad.h5" in outcome.stderr
        messages.add(outcome.stderr)
    assert len(messages) == 4


@pytest.mark.slow
def test_a_plugins_fit_and_report_name_no_folder_and_can_be_moved(run_cli, tmp_path, only):
    (home := tmp_path / "alice").mkdir()
    (home / "mine.yaml").write_text(DATA, encoding="utf-8")
    (home / "model.py").write_text(PLUGIN)
    (home / "fit.cfg").write_text(f"[fit]\nmodel = {home / 'model.py'}{CONFIG}")
    settings = ["--set=parameters.x=flat(-1, 1)", f"--set=data.sets={home / 'mine.yaml'}"]
    assert run_cli(home / "fit.cfg", "-o", home / "fit.h5", *settings).status == 0
    moved = home.rename(tmp_path / "moved")
    only("priors", "indirect")
    assert run_cli("report", moved / "fit.h5", "-o", moved / "paper").status == 0
    for path in (moved / "fit.h5", *(moved / "paper").rglob("*.*")):
        assert not re.search(b"alice|" + re.escape(bytes(tmp_path)), path.read_bytes()), path
    assert "normalised there: p.x" in (moved / "paper/tables/fit-priors.tex").read_text()
    again = ewfit.run((moved / "paper").rename(tmp_path / "sent") / "reproduce/fit.cfg")
    assert np.array_equal(again.draws("x"), ewfit.Result.open(moved / "fit.h5").draws("x"))


@pytest.mark.slow
def test_an_indirect_mass_outside_the_formulas_range_is_marked(run_cli, short_fit, only):
    """With S and T free, mt is 160 ± 12 GeV, and the formulas hold from 160 GeV."""
    only("indirect")
    warnings = run_cli("report", short_fit("st"), "--json").json()["warnings"]
    assert any("without mt" in text and "160 < mt" in text for text in warnings)
    for name in ("tables/st-indirect.tex", "index.html"):
        assert "without mt leaves the range" in Path("report", name).read_text(encoding="utf-8")

"""The README, the manual's pages and the examples, run as a reader would run them."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest
from pytest import approx

import ewfit
from ewfit.cli.main import command_names

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# A block is a file if the sentence before it ends "as `name`:".
BLOCK = re.compile(r"(?:as `(?P<file>[\w.]+)`:\s+)?```(?P<kind>\w*)\n(?P<code>.*?)```", re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


def follow(page, run_cli):
    """Save a page's files, and run its Python and its ewfit commands, in their order.

    Output that the page shows right below a command must begin with words that the command prints.
    """
    text, variables, printed, end = text_of(page), {}, "", 0
    for block in BLOCK.finditer(text):
        if block["kind"] == "text" and printed and text[end : block.start()].isspace():
            heading = block["code"].splitlines()[0]
            assert words(heading) <= words(printed), f"{heading}\n{printed}"
        printed, end = "", block.end()
        if block["file"]:
            Path(block["file"]).write_text(block["code"], encoding="utf-8")
        elif block["kind"] == "python":
            exec(compile(block["code"], page.name, "exec"), variables)
        elif block["kind"] == "sh":
            for line in re.findall(r"^ewfit (.*)", block["code"].replace("\\\n", ""), re.MULTILINE):
                outcome = run_cli(*shlex.split(line, comments=True))
                assert outcome.status == 0, f"ewfit {line}\n{outcome.stderr}"
                printed += outcome.stdout + outcome.stderr
    return variables


def words(text):
    return set(re.findall(r"[A-Za-z]\w+", text))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", text_of(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', BLOCK.sub("", text_of(page)))
    for file, _, anchor in (link.partition("#") for link in links):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_manual_names_every_page_command_and_public_name():
    readme, commands, api = (
        text_of(ROOT / name) for name in ("README.md", "docs/commands.md", "docs/python-api.md")
    )
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
    assert [name for name in command_names() if f"`ewfit {name} " not in commands] == []
    assert [name for name in ewfit.__all__ if f"`{name}`" not in api] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    # The tutorials have tests of their own, which also check their numbers.
    [page for page in PAGES if not page.name.startswith("tutorial")],
    ids=lambda page: page.name,
)
def test_a_page_runs_in_a_clone(page, run_cli, short_fit):
    shutil.copytree(ROOT / "examples", "examples")
    Path("results").mkdir()
    for name in set(re.findall(r"results/(\w+)\.h5", text_of(page))):
        if (ROOT / "configs" / f"{name}.cfg").is_file():
            shutil.copy(short_fit(name), "results")
    follow(page, run_cli)


@pytest.mark.slow
def test_the_tutorial_finds_what_it_says(run_cli):
    follow(ROOT / "docs" / "tutorial.md", run_cli)
    fits = {
        name: ewfit.Result.open(f"results/{name}.h5").summary
        for name in ("sm", "stu", "sm_cdf", "stu_cdf", "triplet_cdf")
    }
    ln_z = {name: fit.ln_evidence.value for name, fit in fits.items()}
    assert fits["sm_cdf"].chi2_min == approx(32.3, abs=0.05)
    assert fits["stu_cdf"].quantities["U"].mean == approx(0.08, abs=0.006)
    assert fits["triplet_cdf"].quantities["x"].mean == approx(2.9, abs=0.05)
    assert ln_z["stu"] - ln_z["sm"] == approx(-7.9, abs=0.05)
    assert ln_z["stu_cdf"] - ln_z["sm_cdf"] == approx(0.5, abs=0.05)
    assert ln_z["triplet_cdf"] - ln_z["sm_cdf"] == approx(5.7, abs=0.05)
    calibration = ewfit.Calibration.open("results/sm_cdf_vs_triplet_cdf.h5")
    assert calibration.type_1_error.value == approx(0.03, abs=0.025)
    assert calibration.type_2_error.value == approx(0.18, abs=0.06)
    assert "Triplet, with CDF" in text_of(Path("paper/index.html"))


def test_the_first_example_samples_the_exponential(capsys):
    runpy.run_path(str(ROOT / "examples" / "01_exponential.py"), run_name="__main__")
    mean = float(re.search(r"mean\D+([\d.]+)", capsys.readouterr().out)[1])
    assert mean == approx(1, abs=0.15)

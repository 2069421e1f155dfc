"""The pages on configs and data are current, and their examples run."""

import re
import shlex
from pathlib import Path

import pytest

from docs import generate
from ewfit import Config, Result, read_data
from ewfit.inputs.config import folding
from ewfit.inputs.datafiles.files import COLUMNS


def page(name):
    return (generate.FOLDER / name).read_text(encoding="utf-8")


def blocks(name, language):
    found = re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)
    assert found
    return found


def test_the_generated_pages_are_current():
    for path, text in generate.pages().items():
        assert page(path.name) == text, "run: python -m docs.generate"


def test_every_key_is_documented():
    forms = [form for name, form in vars(folding).items() if re.match(r"\w+Options", name)]
    assert all(f"`{key}`" in page("config.md") for form in forms for key in form.model_fields)
    assert all(f"`{key}`" in page("data-files.md") for key in COLUMNS)


def test_the_example_files_say_what_they_claim(tmp_path):
    (config,) = blocks("config.md", "ini")
    assert Config.from_text(config).problem().data.find("mW").value == 80.4335
    for language in ("yaml", "csv"):
        (tmp_path / f"sld.{language}").write_text(*blocks("data-files.md", language))
        data = read_data(tmp_path / f"sld.{language}")
        assert data.correlated_pairs == {("A_e.sld", "A_mu"): 0.038}


@pytest.mark.parametrize(
    ("name", "written"), [("config.md", "st_cdf.cfg"), ("data-files.md", "edited.yaml")]
)
def test_the_python_examples_run(name, written, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks(name, "python")), {})
    assert Path(written).is_file()


def test_the_commands_of_the_averages_run(run_cli):
    for line in "".join(blocks("averages.md", "sh")).splitlines():
        outcome = run_cli(*shlex.split(line)[1:])
        assert outcome.status == 0, outcome.stderr
    fitted = Result.open("results/sm.h5").problem.data.find("mW")
    assert fitted.value == read_data("mW_average.yaml").values[0]

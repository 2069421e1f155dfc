"""A report's reproduce/ is read back as the problem that was fitted."""

from pathlib import Path
from types import SimpleNamespace

import pytest

import ewfit
from ewfit.inputs.data import Data
from ewfit.inputs.measurement import Measurement
from ewfit.inputs.shipped import CONFIG_FOLDER
from ewfit.report.paper.reproduce import reproducing_files

SMALL = "[parameters]\nmt = flat(150, 200)\n[theory]\nerrors = none\n[measurements]\nmt = 172 +- 1"


def reproduced(problem, folder):
    problem = problem.replace(seed=1)
    for name, text in reproducing_files(SimpleNamespace(problem=problem, seed=1), "fit").items():
        Path(folder, name).write_text(text, encoding="utf-8")
    again = ewfit.Config.load(folder / "fit.cfg").problem()
    assert problem.differences(again) == []
    # Any field that a problem gains must be written too.
    assert again.replace(data=problem.data) == problem
    return again


@pytest.mark.parametrize("config", sorted(CONFIG_FOLDER.glob("*.cfg")), ids=lambda path: path.stem)
def test_every_shipped_config(config, tmp_path):
    reproduced(ewfit.Config.load(config).problem(), tmp_path)


@pytest.mark.parametrize("title", ["Run #2", "#1; or ; not", "50% (of", 'The "best" fit'])
def test_a_title_is_kept(title, tmp_path):
    problem = ewfit.Config.from_text(SMALL).problem().replace(title=title)
    assert reproduced(problem, tmp_path).title == title


@pytest.mark.parametrize(
    "pairs", [{}, {("mt.r298", "mt.r300"): 0.3, ("mt.r001", "mt.r002"): -0.2}], ids=len
)
def test_more_rows_than_a_correlation_matrix_may_have(pairs, tmp_path):
    reference = "A long note. " * 1000 + "End"
    rows = (
        Measurement("mt", 172 + k / 1000, 9, 9, f"r{k:03}", reference=reference) for k in range(301)
    )
    problem = ewfit.Config.from_text(SMALL).problem().replace(data=Data(tuple(rows), pairs))
    assert {each.reference for each in reproduced(problem, tmp_path).data} == {reference}

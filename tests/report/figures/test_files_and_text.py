"""Where a figure is written, and what becomes of users' text in it."""

import dataclasses

import matplotlib
import pytest

import ewfit
from ewfit.errors import InputError, collected_warnings
from ewfit.report.typesetting.cells import Label
from ewfit.report.typesetting.table import Table

BAD_TEX = ["y<1 & 5%", r"\frac{1", "a^b^c", r"\input{other}", "$x$", r"\undefined", "质量"]


def test_default_names_keep_the_figures_of_two_results_apart(run_cli, sm_file, stu_file, tmp_path):
    for file in (sm_file, stu_file):
        assert run_cli("plot", "trace", file).status == 0
    assert {path.name for path in tmp_path.iterdir()} == {
        f"{fit}-trace.{ending}" for fit in ("sm", "stu") for ending in ("pdf", "numbers.csv")
    }


def test_an_edited_or_read_only_figure_stays_and_a_link_is_followed(run_cli, sm_file, tmp_path):
    target, link = tmp_path / "real.svg", tmp_path / "link.svg"
    link.symlink_to(target)
    command = "plot", "trace", sm_file, "-o", link
    assert run_cli(*command).status == 0
    original = target.read_text()
    target.write_text(edited := original.replace("#0072b2", "#ff0000"))
    refusal = run_cli(*command)
    assert (refusal.status, target.read_text()) == (2, edited) and "--force" in refusal.stderr
    target.chmod(0o444)
    assert (run_cli(*command, "--force").status, target.read_text()) == (2, edited)
    target.chmod(0o644)
    assert (run_cli(*command, "--force").status, target.read_text()) == (0, original)
    assert link.is_symlink()


def test_the_users_own_savefig_embeds_no_type_3_font(sm_file, tmp_path):
    ewfit.plot_trace(sm_file).figure.savefig(tmp_path / "own.pdf")
    pdf = (tmp_path / "own.pdf").read_bytes()
    assert b"/FontFile2" in pdf and b"/Type3" not in pdf
    assert matplotlib.rcParams["pdf.fonttype"] == 3, "the user's settings stay"


@pytest.mark.filterwarnings("error")
def test_a_chinese_label_gives_one_clear_message(run_cli, sm_file, stu_file):
    outcome = run_cli("plot", "trace", sm_file, stu_file, "--label", "标准模型", "--label", "新")
    assert outcome.status == 0
    assert outcome.stderr.count("warning") == outcome.stderr.count("code points") == 1


@pytest.mark.parametrize("tex", [*BAD_TEX[:2], BAD_TEX[-1]])
def test_a_symbol_that_is_no_mathematics_is_drawn_as_text(sm_file, tex):
    result = ewfit.Result.open(sm_file)
    changed = {"mt": dataclasses.replace(result.quantity("mt"), tex=tex)}
    result = dataclasses.replace(result, quantities={**result.quantities, **changed})
    with collected_warnings():
        ax = ewfit.plot_trace(result, "mt")
    words = {"y<1 & 5%": "y<1 & 5%", r"\frac{1": "mt", "质量": "[U+8D28][U+91CF]"}
    assert ax.get_ylabel() == f"{words[tex]} [GeV]"


def test_a_symbol_that_is_no_mathematics_does_not_stop_latex(tmp_path, pdflatex):
    table = Table("t", "", ["Quantity"], [[Label("y", tex)] for tex in BAD_TEX]).to_latex()
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "t.tex").write_text(f"{preamble}\n{table}\\end{{document}}", encoding="utf-8")
    pdflatex(tmp_path / "t.tex")
    assert r"\& 5\%" in table and r"\input" not in table


def test_the_draws_of_a_bare_density_are_refused_with_the_cause():
    samples = ewfit.sample(lambda x: -(x[0] ** 2) / 2, start=[0.0], draws=100, seed=1)
    with pytest.raises(InputError, match=r"not the Samples of ewfit\.sample"):
        ewfit.plot_trace(samples)

import csv
import io
import re
import xml.etree.ElementTree as ElementTree

import pytest

from ewfit.report.typesetting.cells import Interval, Label, Marked, WithError
from ewfit.report.typesetting.table import Section, Table

AWKWARD = [
    r"50% of $x_1^2$ & #3 {a} ~ \end{tabular} \undefined",
    "[sampler] [bold]x[/bold] :smile:",
    '* <b>bold</b> "quoted" | a--b',
    "=SUM(A1:A9)",
    "Müller's Δχ² ≥ 4 µb, Łódź, 希格斯, Хиггс",
]


def awkward_table():
    rows = [[text, Label("mW", "m_W", "GeV", text), WithError(-1.0, 0.5)] for text in AWKWARD]
    columns = [AWKWARD[1], AWKWARD[3], "Value"]
    return Table("t", AWKWARD[0], columns, [Section(AWKWARD[2]), *rows], AWKWARD, AWKWARD[:1])


def test_users_text_is_unchanged_in_a_terminal():
    printed = awkward_table().to_text(width=300)
    assert all(f"mW.{text} [GeV]" in printed for text in AWKWARD)


def test_control_characters_never_reach_a_terminal():
    text = "a\x1b[2Jb\r\x07"
    printed = Table("t", text, [text], [[text], Section(text)], [text]).to_text()
    assert printed.replace("\n", "").isprintable()


def test_users_text_is_text_in_html():
    page = ElementTree.fromstring(f"<div>{awkward_table().to_html()}</div>")
    assert page.find(".//b") is None
    assert [row[0].text for row in page.find(".//tbody")][1:] == AWKWARD


def test_csv_holds_no_formula_and_negative_numbers_stay_numbers():
    heading, *rows = csv.reader(io.StringIO(awkward_table().to_csv()))
    assert heading[1] == rows[3][0] == "'=SUM(A1:A9)"
    assert rows[0][heading.index("Value")] == "-1"


def test_users_text_compiles_in_latex(tmp_path, pdflatex):
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    source = f"{preamble}\n{awkward_table().to_latex()}\\end{{document}}"
    (tmp_path / "t.tex").write_text(source, encoding="utf-8")
    pdflatex(tmp_path / "t.tex")
    assert "Missing character" not in (tmp_path / "t.log").read_text(errors="replace")
    assert r"50\% of \$x\_1" in source


def test_csv_has_unrounded_numbers_in_columns_of_their_own():
    row = [Label("mW", "m_W", "GeV"), Marked(WithError(80.35812, 0.00481)), Interval([(1, 2)])]
    table = Table("t", "", ["Quantity", "Fit", "Range"], [Section("W"), row], warnings=["Beware"])
    assert table.to_csv().splitlines() == [
        "Quantity,Quantity unit,Fit,Fit error,Fit mark,Range low,Range high,warning",
        "mW,GeV,80.35812,0.00481,*,1,2,Beware",
    ]


@pytest.mark.parametrize("width", [20, 40, 80, 200])
def test_no_number_is_cut_at_any_width(width):
    cells = [WithError(80.123456 + index, 0.00021) for index in range(8)]
    row = [Label("mW", "m_W"), *cells, "some words " * 12]
    printed = Table("t", "Title", ["Name", *"abcdefgh", "Words"], [row]).to_text(width)
    assert all(cell.text() in printed for cell in cells)
    assert len(re.findall("some", printed)) == 12
    assert max(map(len, printed.splitlines())) <= max(width, 30)


@pytest.mark.parametrize("form", [Table.to_text, Table.to_csv, Table.to_latex, Table.to_html])
def test_a_warning_shows_in_every_form(form):
    assert "NOT CONVERGED" in form(Table("t", "", ["a"], [[1]], warnings=["NOT CONVERGED"]))

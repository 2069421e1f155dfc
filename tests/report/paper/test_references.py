"""The bibliography holds what the fit used, and nothing that is not known."""

import subprocess

import pytest

import ewfit
from ewfit.report.tables.sources import sources_of
from ewfit.report.typesetting.references import Paper, bibliography, by_key, cite, papers_in


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("LEP, Phys. Rept. 427 (2006) 257, arXiv:hep-ex/0509008", "hep-ex/0509008"),
        ("Awramik et al., hep-ph/0311148", "hep-ph/0311148"),
        ("https://arxiv.org/abs/2412.13872v2", "2412.13872"),
        ("Our note 2412.13872", ""),
        ("arXiv:1401.2447 and arXiv:1906.08815", ""),
    ],
)
def test_an_entry_has_an_arxiv_number_only_if_its_text_has(text, number):
    assert Paper(text).arxiv == number
    assert ("eprint" in Paper(text).entry()) == bool(number)


def test_a_paper_in_two_wordings_is_one_entry():
    papers = papers_in("LEP, arXiv:1302.3415; PDG 2024", "LEP, Phys. Rept. 532, arXiv:1302.3415")
    texts = [paper.text for paper in by_key(papers).values()]
    assert texts == ["LEP, Phys. Rept. 532, arXiv:1302.3415", "PDG 2024"]


def test_a_users_text_stays_text(tmp_path, pdflatex):
    papers = papers_in(r"50% of } my {{ $thesis_ @misc{x, \undefined # ~ é 中; doi:10.1000/a_b")
    (tmp_path / "references.bib").write_text(bibliography(papers), encoding="utf-8")
    (document := tmp_path / "main.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}Ours{cite(papers)}"
        r"\bibliographystyle{plain}\bibliography{references}\end{document}"
    )
    pdflatex(document)
    subprocess.run(["bibtex", "main"], cwd=tmp_path, check=True, capture_output=True)
    pdflatex(document)
    assert (tmp_path / "main.bbl").read_text().count(r"\bibitem") == 2


def test_a_scenarios_loop_functions_are_cited_only_where_they_are_used(short_fit):
    def formulas(config):
        sources = sources_of([ewfit.Result.open(short_fit(config))])
        return {paper.arxiv for paper in sources["Formulas"]}

    loops_and_shifts = {"0802.4353", "1306.4644"}
    assert loops_and_shifts <= formulas("singlet")
    assert not loops_and_shifts & formulas("sm")

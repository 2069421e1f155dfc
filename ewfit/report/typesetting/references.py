"""References as BibTeX entries. An entry holds the reference's own text, and nothing more."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass

from ewfit.report.typesetting.escaping import latex_text

# A new number needs its prefix, as 1234.5678 could be anything. An old one names its archive.
_ARXIV = re.compile(
    r"arxiv(?:\.org/(?:abs|pdf)/|:? ?)([0-9]{2}(?:0[1-9]|1[0-2])\.[0-9]{4,5})(?![0-9])"
    r"|\b((?:(?:hep|nucl)-(?:ph|ex|th|lat)|astro-ph|gr-qc|physics)/[0-9]{7})(?![0-9])",
    re.IGNORECASE,
)
_DOI = re.compile(r"\b10\.[0-9]{4,9}/[\w./()-]*\w", re.ASCII)


@dataclass(frozen=True)
class Paper:
    text: str

    @property
    def arxiv(self) -> str:
        """Its number, if the text has exactly one."""
        numbers = {(new or old).lower() for new, old in _ARXIV.findall(self.text)}
        return numbers.pop() if len(numbers) == 1 else ""

    @property
    def key(self) -> str:
        """The same in every report, so that a paper's own citations stay valid."""
        if self.arxiv:
            return f"arXiv:{self.arxiv}"
        words = "-".join(re.findall("[A-Za-z0-9]+", self.text)[:2])[:24] or "reference"
        return f"{words}:{zlib.crc32(self.text.encode(errors='replace')):08x}"

    def entry(self) -> str:
        # BibTeX counts braces even after a backslash.
        note = latex_text(self.text).replace(r"\{", r"\textbraceleft{}")
        fields = {"key": self.key, "note": note.replace(r"\}", r"\textbraceright{}")}
        if self.arxiv:
            fields |= {"eprint": self.arxiv, "archivePrefix": "arXiv"}
        if len(dois := set(_DOI.findall(self.text))) == 1:
            fields["doi"] = dois.pop()
        lines = "".join(f"  {name} = {{{text}}},\n" for name, text in fields.items())
        return f"@misc{{{self.key},\n{lines}}}\n"


def papers_in(*references: str) -> tuple[Paper, ...]:
    """Semicolons part the papers of one reference."""
    pieces = (piece.strip() for reference in references for piece in reference.split(";"))
    return tuple(dict.fromkeys(Paper(piece) for piece in pieces if piece))


def by_key(papers: Iterable[Paper]) -> dict[str, Paper]:
    """Each paper once, in its fullest wording."""
    found: dict[str, Paper] = {}
    for paper in papers:
        found[paper.key] = max(found.get(paper.key, paper), paper, key=lambda each: len(each.text))
    return found


def cite(papers: Iterable[Paper]) -> str:
    keys = ",".join(by_key(papers))
    return rf"~\cite{{{keys}}}" if keys else ""


def bibliography(papers: Iterable[Paper]) -> str:
    return "\n".join(paper.entry() for paper in by_key(papers).values())

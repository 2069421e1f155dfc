"""The LaTeX document of a report."""

from collections.abc import Sequence

from ewfit.report.paper.items import Chapter, WrittenFigure, WrittenTable
from ewfit.report.typesetting.escaping import latex_text

# In inches: A4, less the margins.
TEXT_WIDTH = 7.08
PREAMBLE = r"""\documentclass[10pt]{article}
\usepackage[a4paper,margin=15mm,includefoot]{geometry}
\usepackage{amssymb,booktabs,cite,graphicx}
\usepackage[font=small,labelfont=bf,hypcap=false]{caption}
\captionsetup[table]{position=above}
\setlength{\parindent}{0pt}
\raggedbottom

% A table stays with its caption, and shrinks if it is wider than the page.
\newsavebox{\tablebox}
\newcommand{\pendingcaption}{}
\AddToHook{env/tabular/before}{\begin{lrbox}{\tablebox}}
\AddToHook{env/tabular/after}{\end{lrbox}%
  \begin{minipage}[b]{\linewidth}\centering\pendingcaption\gdef\pendingcaption{}%
    \ifdim\wd\tablebox>\linewidth\resizebox{\linewidth}{!}{\usebox{\tablebox}}%
    \else\usebox{\tablebox}\fi
  \end{minipage}}

% The file, and the caption.
\newcommand{\showtable}[2]{%
  \gdef\pendingcaption{\captionof{table}{#2}}{\small\input{#1}\par}\bigskip}
% The width, the file, and the caption.
\newcommand{\showfigure}[3]{%
  \begin{minipage}[t]{#1}\vspace{0pt}\centering
    \includegraphics[width=\linewidth,height=0.85\textheight,keepaspectratio]{#2}
    \captionof{figure}{#3}\bigskip
  \end{minipage}\hfill\penalty0\ignorespaces}
"""


def main_tex(title: str, chapters: Sequence[Chapter]) -> str:
    lines = [PREAMBLE, r"\begin{document}", rf"{{\LARGE {latex_text(title)}\par}}"]
    for chapter in chapters:
        lines += ["", rf"\section{{{latex_text(chapter.title)}}}"]
        lines += [rf"\textbf{{{latex_text(warning)}}}\par" for warning in chapter.warnings]
        lines += map(_table, chapter.tables)
        lines += ["", *map(_figure, chapter.figures)]
        notes = (latex_text(f"Left out: {item}.") for item in chapter.left_out)
        lines += ["", *(rf"{{\small\raggedright {note}\par}}" for note in notes)]
    # BibTeX refuses a document that cites nothing.
    if any(item.table.papers for chapter in chapters for item in chapter.tables):
        lines += [
            "",
            r"\bibliographystyle{unsrt}",
            r"{\small\raggedright\bibliography{references}}",
        ]
    return "\n".join([*lines, "", r"\end{document}", ""])


def _table(item: WrittenTable) -> str:
    return rf"\showtable{{{item.stem}.tex}}{{{latex_text(item.table.title)}}}"


def _figure(item: WrittenFigure) -> str:
    width = f"{min(item.width, TEXT_WIDTH):.4g}in"
    warnings = (rf"\textbf{{{latex_text(text)}}}" for text in item.warnings)
    caption = " ".join([item.caption.latex(), *warnings])
    return rf"\showfigure{{{width}}}{{{item.stem}.pdf}}{{{caption}}}"

"""A summary as Python's prompt and a notebook show it."""

import html

from ewfit.display import Medium
from ewfit.fit.summary.values import Summary
from ewfit.report.tables.summary import summary_tables

STYLE = """<style>
.ewfit th, .ewfit td {text-align: left; padding: 0.2em 0.7em; white-space: nowrap}
.ewfit .number {text-align: right; font-variant-numeric: tabular-nums}
.ewfit caption {caption-side: top; text-align: left; font-weight: bold}
.ewfit .note {margin: 0; font-size: 90%}
.ewfit .warning {color: #d55e00; font-weight: bold}
.ewfit summary {display: list-item; cursor: pointer}
</style>"""


def summary_text(summary: Summary) -> str:
    tables = "\n".join(table.to_text() for table in summary_tables(summary)[0])
    return tables + "".join(f"warning: {warning}\n" for warning in summary.warnings)


def summary_html(summary: Summary) -> str:
    """The tables that the command keeps for ``--table`` are folded away."""
    shown, on_request = summary_tables(summary)
    parts = [
        *(f'<p class="warning">{html.escape(warning)}</p>' for warning in summary.warnings),
        *(table.to_html() for table in shown),
        *(
            f"<details><summary>{html.escape(table.title)}</summary>{table.to_html()}</details>"
            for table in on_request
        ),
    ]
    return "\n".join(['<div class="ewfit">', STYLE, *parts, "</div>"])


def render(summary: Summary, medium: Medium) -> str:
    return summary_html(summary) if medium == "html" else summary_text(summary)

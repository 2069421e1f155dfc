"""The names of quantities and results, as Matplotlib text."""

import functools
import pickle
import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, TypeAlias, TypeVar, cast

from ewfit.analyses.posteriors.derived import holding
from ewfit.errors import InputError
from ewfit.fit.result import Result
from ewfit.report.drawing.appearance import appearance
from ewfit.report.drawing.lettering import drawable, figure_text, is_mathtext, user_label
from ewfit.report.labelled import Results, labelled, result_of
from ewfit.report.tables.summary import main_parameters, new_physics_parameters
from ewfit.report.typesetting.cells import Named
from ewfit.report.typesetting.experiments import printed_label
from ewfit.report.typesetting.mathematics import as_words, is_mathematics, raise_powers


class Finding(Protocol):
    """What an analysis of one result returns."""

    @property
    def converged(self) -> bool: ...


Found = TypeVar("Found")
Analysis = TypeVar("Analysis", bound=Finding)
Analyses: TypeAlias = Results | Analysis | Mapping[str, Analysis]
"""Results, or what an analysis has already made of them."""


def showing(fits: Mapping[str, Result], names: Sequence[str]) -> dict[str, Result]:
    """The fits, each with these quantities, which must vary in it."""
    return {label: holding(result, names) for label, result in fits.items()}


def default_names(fits: Mapping[str, Result], at_least: int = 1) -> list[str]:
    """The new-physics parameters that all the fits sample, or if too few, the inputs as well."""
    first, *others = fits.values()
    for choose in (new_physics_parameters, main_parameters):
        names = [n for n in choose(first.summary) if all(n in other.ranges for other in others)]
        if len(names) >= at_least:
            return names
    raise InputError(
        f"this figure needs {at_least} or more quantities that every fit samples; name them"
    )


def analysed(
    sources: Analyses[Analysis], kind: type[Analysis], analyse: Callable[[Result], Analysis]
) -> dict[str, Analysis]:
    """The analyses by label. Results among the sources are analysed first."""
    if isinstance(sources, kind):
        return {"the fit": sources}
    if isinstance(sources, Mapping):
        return {
            label: each if isinstance(each, kind) else analyse(result_of(each))
            for label, each in sources.items()
        }
    return {label: analyse(each) for label, each in labelled(cast(Results, sources)).items()}


def unconverged(shown: Mapping[str, Result | Finding]) -> list[str]:
    findings = {k: each.summary if isinstance(each, Result) else each for k, each in shown.items()}
    return [label for label, finding in findings.items() if not finding.converged]


def warnings_of(shown: Mapping[str, Any]) -> list[str]:
    """The warnings of some analyses, each with its label if there are several."""
    findings = {k: each.summary if isinstance(each, Result) else each for k, each in shown.items()}
    return [
        f"{label}: " * (len(shown) > 1) + warning
        for label, finding in findings.items()
        for warning in finding.warnings
    ]


def each_own(
    kind: str, fits: Mapping[str, Result], find: Callable[[Result], Found | None]
) -> dict[str, Found]:
    """What each fit has of a kind, by its label in the legend. What all share appears once."""
    found = {label: find(result) for label, result in fits.items()}
    if len({pickle.dumps(each) for each in found.values()}) == 1:
        first = next(iter(found.values()))
        return {} if first is None else {kind: first}
    return {f"{kind}: {legend_text(k, 30)}": each for k, each in found.items() if each is not None}


def of_first(kind: str, fits: Mapping[str, Result]) -> str:
    """The label of something that is drawn for the first fit alone."""
    return f"{kind}: {legend_text(next(iter(fits)), 30)}" if len(fits) > 1 else kind


def legend_text(label: str, width: int = 40, most_lines: int = 3) -> str:
    """A user's label for a legend, which would drop one that starts with an underscore."""
    lines = textwrap.wrap(drawable(label), width) or ["fit"]
    if len(lines) > most_lines:
        lines = [*lines[: most_lines - 1], lines[most_lines - 1][: width - 1] + "…"]
    return " " * label.startswith("_") + "\n".join(map(figure_text, lines))


def short_text(text: str, width: int = 24) -> str:
    """A user's text on one line."""
    text = drawable(text)
    return figure_text(text if len(text) <= width else text[: width - 1] + "…")


def symbol(quantity: Named, tag: str = "") -> str:
    """Its TeX, or words if Matplotlib cannot set that, and a measurement's label."""
    tex = quantity.tex
    text = f"${tex}$" if _is_mathtext(tex) else figure_text(as_words(quantity.name, tex))
    return f"{text} ({short_text(printed_label(tag))})" if tag else text


def axis_label(quantity: Named) -> str:
    unit = raise_powers(quantity.unit, figure_text)
    chosen, label = appearance(), symbol(quantity) + (f" [{unit}]" if unit else "")
    if quantity.name in chosen.axis_labels:
        label = user_label(chosen.axis_labels[quantity.name])
    chosen.quantities[label] = quantity.name
    return label


@functools.cache
def _is_mathtext(tex: str) -> bool:
    # Matplotlib knows more symbols than our tables do, but draws a stray "&" as mathematics.
    if drawable(tex) != tex or not (is_mathematics(tex) or re.fullmatch(r"[^&%#$]+", tex)):
        return False
    return is_mathtext(f"${tex}$")

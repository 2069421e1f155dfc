"""What a table's cell can hold. Each kind knows its plain, LaTeX and CSV forms."""

import html
import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Protocol

from ewfit.inputs.parsing.digits import published_place
from ewfit.report.typesetting.escaping import latex_text, printable
from ewfit.report.typesetting.experiments import printed_label
from ewfit.report.typesetting.mathematics import (
    UNIT_POWER,
    as_words,
    is_mathematics,
    latex_numbers,
    raise_powers,
)
from ewfit.report.typesetting.references import cite, papers_in
from ewfit.report.typesetting.rounding import is_negligible, round_to_error
from ewfit.report.typesetting.symbols import tex_html

Fields = dict[str, str | float]
"""A cell in CSV: what follows the column's heading in each field's name, and its content."""


class Cell(ABC):
    is_numeric = True

    @abstractmethod
    def text(self) -> str: ...

    @abstractmethod
    def latex(self) -> str: ...

    @abstractmethod
    def fields(self) -> Fields: ...

    def html(self) -> str:
        return html.escape(self.text())

    def __str__(self) -> str:
        return self.text()


Content = Cell | str | float | None
"""A string is text, a bare number keeps six digits, and None is an empty cell."""


def as_cell(content: Content) -> Cell:
    if isinstance(content, Cell):
        return content
    if content is None or isinstance(content, str):
        return Text(content or "")
    return Number(content, "d" if isinstance(content, Integral) else ".6g")


@dataclass(frozen=True)
class Text(Cell):
    """Words, whoever wrote them."""

    words: str
    is_numeric = False

    def text(self) -> str:
        return printable(self.words)

    def latex(self) -> str:
        return latex_text(self.words)

    def fields(self) -> Fields:
        return {"": self.words} if self.words else {}


class Named(Protocol):
    """What a label needs of a quantity."""

    @property
    def name(self) -> str: ...
    @property
    def tex(self) -> str: ...
    @property
    def unit(self) -> str: ...


@dataclass(frozen=True)
class Label(Cell):
    """A symbol: its plain `name`, and its `tex` without dollars. `tag` is a measurement's label."""

    name: str
    tex: str
    unit: str = ""
    tag: str = ""
    is_numeric = False

    @classmethod
    def of(cls, quantity: Named, tag: str | None = None) -> "Label":
        return cls(quantity.name, quantity.tex, quantity.unit, tag or "")

    @property
    def full_name(self) -> str:
        return f"{self.name}.{self.tag}" if self.tag else self.name

    def text(self) -> str:
        return printable(self.full_name + (f" [{self.unit}]" if self.unit else ""))

    def latex(self) -> str:
        tag = f" ({latex_text(printed_label(self.tag))})" if self.tag else ""
        unit = f" [{raise_powers(self.unit, latex_text)}]" if self.unit else ""
        if is_mathematics(self.tex):
            return f"${self.tex}${tag}{unit}"
        return latex_text(as_words(self.name, self.tex)) + tag + unit

    def html(self) -> str:
        symbol = is_mathematics(self.tex) and tex_html(self.tex)
        symbol = symbol or html.escape(as_words(self.name, self.tex))
        tag = f" ({html.escape(printed_label(self.tag))})" if self.tag else ""
        unit = UNIT_POWER.sub(r"<sup>\1</sup>", html.escape(f" [{self.unit}]")) if self.unit else ""
        return f'<span title="{html.escape(self.full_name)}">{symbol}{tag}{unit}</span>'

    def fields(self) -> Fields:
        return {"": self.full_name, "unit": self.unit} if self.unit else {"": self.full_name}


@dataclass(frozen=True)
class Number(Cell):
    """A number in a `format` such as ``"+.2f"`` or ``".1%"``. NaN shows as n/a."""

    value: float
    format: str = ".2f"

    def text(self) -> str:
        if math.isnan(self.value):
            return "n/a"
        written = format(self.value, self.format)
        return written if re.search("[1-9i]", written) else written.lstrip("+-")

    def latex(self) -> str:
        return latex_numbers(self.text())

    def fields(self) -> Fields:
        return {"": self.value}


@dataclass(frozen=True)
class Rounded(Cell):
    """A value alone, to the digit that PDG rounding keeps beside this `error`."""

    value: float
    error: float
    noise: float = 0.0
    """The Monte Carlo error. No digit below it is written."""

    def text(self) -> str:
        (value,), exponent = round_to_error([self.value], self.error, self.noise)
        return "n/a" if math.isnan(self.value) else value + _power(exponent)

    def latex(self) -> str:
        return latex_numbers(self.text())

    def fields(self) -> Fields:
        return {"": self.value}


@dataclass(frozen=True)
class WithError(Cell):
    """``value ± error`` with PDG rounding. With `error_down`, `error` is the upper one.

    A value whose error is only that of floating point stands alone.
    """

    value: float
    error: float
    error_down: float | None = None
    noise: float = 0.0
    """As for `Rounded`."""
    place: int | None = None
    """The power of ten of the last digit, if that is not the PDG's."""

    @classmethod
    def measured(cls, value: float, up: float, down: float, place: int | None) -> "WithError":
        """A measurement, with the digits that were published as far as they are known."""
        return cls(value, up, down, place=published_place(value, (up, down), place))

    def _written(self, symmetric: str, asymmetric: str) -> str:
        if math.isnan(self.value):
            return "n/a"
        errors = [self.error, self.error if self.error_down is None else self.error_down]
        if all(is_negligible(error, self.value) for error in errors):
            return Rounded(self.value, max(errors)).text()
        smaller = min((error for error in errors if error > 0), default=0.0)
        numbers = [self.value, *errors]
        (value, up, down), exponent = round_to_error(numbers, smaller, self.noise, self.place)
        written = (symmetric if up == down else asymmetric).format(value, up, down)
        return f"({written}){_power(exponent)}" if exponent else written

    def text(self) -> str:
        return self._written("{} ± {}", "{} +{} -{}")

    def latex(self) -> str:
        return latex_numbers(self._written(r"{} \pm {}", "{}^{{+{}}}_{{-{}}}"))

    def fields(self) -> Fields:
        if self.error_down in (None, self.error):
            return {"": self.value, "error": self.error}
        return {"": self.value, "error_up": self.error, "error_down": self.error_down or 0.0}


@dataclass(frozen=True)
class Interval(Cell):
    """One or more ``(low, high)`` pieces. An end that is None or infinite makes a limit.

    Ends are rounded as for this `error`, by default half the narrowest piece.
    """

    pieces: Sequence[Sequence[float | None]]
    error: float | None = None
    noise: Sequence[Sequence[float]] = ()
    """The Monte Carlo error of each end of each piece. No digit below it is written."""

    def _ends(self) -> list[tuple[float, float]]:
        return [
            (-math.inf if low is None else low, math.inf if high is None else high)
            for low, high in self.pieces
        ]

    def _written(self) -> list[str]:
        written = []
        narrowest = min((high - low for low, high in self._ends() if high > low), default=0.0)
        for k, (low, high) in enumerate(self._ends()):
            ends = [end for end in (low, high) if math.isfinite(end)]
            both = zip((low, high), self.noise[k] if self.noise else (0.0, 0.0), strict=True)
            noise = [each for end, each in both if math.isfinite(end)]
            error = min(self.error or math.inf, narrowest / 2)
            if math.isinf(error):
                error = abs(sum(ends)) / 100
            # The lower end of a range over decades would be rounded away.
            spans_decades = 0 < 10 * low < high < math.inf
            errors = [min(error, low / 5), error] if spans_decades else [error, error]
            if len(ends) == 2 and not spans_decades:
                noise = [max(noise)] * 2
            shown = [Rounded(*each).text() for each in zip(ends, errors, noise, strict=False)]
            if len(ends) == 1:
                written.append(f"{'>' if math.isfinite(low) else '<'} {shown[0]}")
            else:
                written.append(f"[{', '.join(shown)}]" if ends else "unbounded")
        return written

    def text(self) -> str:
        return " or ".join(self._written())

    def latex(self) -> str:
        return r" $\cup$ ".join(map(latex_numbers, self._written()))

    def fields(self) -> Fields:
        return {
            f"{side}_{index + 1}" if index else side: end
            for index, ends in enumerate(self._ends())
            for side, end in zip(("low", "high"), ends, strict=True)
        }


@dataclass(frozen=True)
class Marked(Cell):
    """A cell with a `mark`, such as ``*``, which a note under the table explains."""

    content: Content
    mark: str = "*"

    def __post_init__(self) -> None:
        object.__setattr__(self, "is_numeric", as_cell(self.content).is_numeric)

    def text(self) -> str:
        return f"{as_cell(self.content).text()} {self.mark}"

    def latex(self) -> str:
        return as_cell(self.content).latex() + rf"\textsuperscript{{{latex_text(self.mark)}}}"

    def html(self) -> str:
        return f"{as_cell(self.content).html()}<sup>{html.escape(self.mark)}</sup>"

    def fields(self) -> Fields:
        return as_cell(self.content).fields() | {"mark": self.mark}


@dataclass(frozen=True)
class Listed(Cell):
    """Labels one after another. Beyond the `most`, the rest are counted; CSV has them all."""

    labels: Sequence[Label]
    most: int = 8
    is_numeric = False

    def _written(self, write: Callable[[Label], str]) -> str:
        rest = len(self.labels) - self.most
        return ", ".join(map(write, self.labels[: self.most])) + f" and {rest} more" * (rest > 0)

    def text(self) -> str:
        return self._written(Label.text)

    def latex(self) -> str:
        return self._written(Label.latex)

    def html(self) -> str:
        return self._written(Label.html)

    def fields(self) -> Fields:
        return {"": ", ".join(label.full_name for label in self.labels)}


@dataclass(frozen=True)
class Cited(Text):
    """A reference, whose papers LaTeX cites after it."""

    def latex(self) -> str:
        return super().latex() + cite(papers_in(self.words))


@dataclass(frozen=True)
class Repeated(Cited):
    """The same words as in the row above, which only CSV writes out again."""

    def text(self) -> str:
        return "as above"

    def latex(self) -> str:
        return self.text() + cite(papers_in(self.words))


def _power(exponent: int) -> str:
    return f"e{exponent}" if exponent else ""

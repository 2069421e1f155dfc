"""How every command that draws takes the user's choices, and writes its figure."""

import argparse
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ewfit.cli.axes import ranges_of
from ewfit.cli.messages import say
from ewfit.errors import InputError, Location
from ewfit.files.kinds import FIGURE_NUMBERS, FIGURES
from ewfit.files.writing import check_output, write_files
from ewfit.report.drawing.appearance import AXES, COLUMN, Appearance, appearing

if TYPE_CHECKING:
    from ewfit.report.drawing.remarks import Remarks

# TeX's point, in which a journal's class gives its \columnwidth.
INCHES = {"in": 1, "cm": 1 / 2.54, "mm": 1 / 25.4, "pt": 1 / 72.27}
NARROWEST, WIDEST = 2.5, 12


def add_figure_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("figures").add_argument
    add("--width", metavar="LENGTH", help="of one column, such as 8.6cm, 246pt or 3.375in")
    add(
        "--range",
        action="append",
        metavar="NAME=LOW:HIGH",
        help="of the axis of a quantity, or of x or y (repeatable)",
    )
    add(
        "--axis-label",
        action="append",
        default=[],
        metavar="NAME=TEXT",
        help="likewise, with mathematics between dollars",
    )
    add(
        "--colour",
        "--color",
        action="append",
        default=[],
        metavar="[NAME=]COLOUR",
        help="of a result or collider or, without a name, of the next series (repeatable)",
    )


def chosen_appearance(arguments: argparse.Namespace, names: Sequence[str] = ()) -> Appearance:
    """A range without a name is that of the only one of the `names`."""
    from matplotlib.colors import is_color_like, to_hex

    from ewfit.report.drawing.lettering import user_label

    ranges = ranges_of(arguments, names)
    for name, (low, high) in ranges.items():
        if not low < high:
            raise InputError(f"the range of {name} must rise, as in 0:1", Location("--range"))
    labels = {}
    for entry in arguments.axis_label:
        name, equals, text = entry.partition("=")
        if not equals or name.strip() in labels:
            raise InputError(
                f"{entry!r} is not the one label of an axis; write it as in 'mW=$M_W$ [GeV]'",
                Location("--axis-label"),
            )
        labels[name.strip()] = user_label(text)
    colours, palette = {}, []
    for entry in arguments.colour:
        name, _, colour = (part.strip() for part in entry.rpartition("="))
        if not is_color_like(colour) or colour.lower() == "none":
            raise InputError(
                f"{colour!r} is no colour; give a name such as teal, or a code such as '#0072B2'",
                Location("--colour"),
            )
        if name:
            colours[name] = to_hex(colour)
        else:
            palette.append(to_hex(colour))
    return Appearance(_inches(arguments.width), ranges, labels, colours, palette)


def _inches(width: str | None) -> float:
    if width is None:
        return COLUMN
    found = re.fullmatch(r"([0-9]+\.?[0-9]*) ?(in|cm|mm|pt)", width.strip().lower())
    if not found or not NARROWEST <= (inches := float(found[1]) * INCHES[found[2]]) <= WIDEST:
        raise InputError(
            f"{width!r} is not a width from {NARROWEST}in to {WIDEST}in; "
            "write it with its unit, as in 8.6cm, 86mm, 246pt or 3.375in",
            Location("--width"),
        )
    return inches


def refuse_without_figure(arguments: argparse.Namespace, flag: str) -> None:
    for option in ("width", "range", "axis_label", "colour"):
        if getattr(arguments, option):
            raise InputError(
                f"--{option.replace('_', '-')} is for a figure; name one with {flag} FILE"
            )


class FigureOutput:
    """A figure's file, with its numbers beside it. Whatever can be refused is, before the work."""

    def __init__(
        self, path: Path, arguments: argparse.Namespace, names: Sequence[str] = ()
    ) -> None:
        from ewfit.report.drawing.style import figure_format

        self.path, self.force, self.format = path, arguments.force, figure_format(path)
        self.numbers = path.with_suffix(".numbers.csv")
        self.appearance = chosen_appearance(arguments, names)
        check_output(path, FIGURES[self.format], force=self.force)
        check_output(self.numbers, FIGURE_NUMBERS, force=self.force)

    @property
    def ranges_of_quantities(self) -> dict[str, tuple[float, float]]:
        return {name: ends for name, ends in self.appearance.ranges.items() if name not in AXES}

    def write(self, draw: Callable[[], Any]) -> "Remarks":
        """`draw` gives axes, or an array of them."""
        import matplotlib.pyplot as plt

        from ewfit.report.drawing.numbers import numbers_csv
        from ewfit.report.drawing.remarks import remarks_of
        from ewfit.report.drawing.style import figure_bytes, figure_of

        plt.switch_backend("agg")
        with appearing(self.appearance):
            figure = figure_of(draw())
            try:
                self.appearance.refuse_unused()
                files = {
                    self.path: (figure_bytes(figure, self.format), FIGURES[self.format]),
                    self.numbers: (numbers_csv(figure).encode(errors="replace"), FIGURE_NUMBERS),
                }
            finally:
                plt.close(figure)
        write_files(files, force=self.force)
        say(f"Wrote {self.path} and {self.numbers}")
        return remarks_of(figure)


def figure_output(
    path: Path | None, arguments: argparse.Namespace, flag: str
) -> FigureOutput | None:
    """For a command that draws only if `flag` names a file."""
    if path is None:
        refuse_without_figure(arguments, flag)
    return FigureOutput(path, arguments) if path else None

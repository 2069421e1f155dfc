"""Users' text in a figure, and the fonts that a figure's file holds."""

import functools
import re
from typing import Any

import matplotlib
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.mathtext import MathTextParser
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator

from ewfit.errors import InputError, Location
from ewfit.report.typesetting.escaping import printable

# Journals refuse Type 3 fonts, which are Matplotlib's default.
TRUE_TYPE: dict[Any, Any] = {"pdf.fonttype": 42, "ps.fonttype": 42}
MISSING_CHARACTERS = (
    "the figure's fonts lack some characters of a label, which show as code points such as "
    "[U+4E2D]; write that label in Latin, Greek or Cyrillic letters (for a title, with --label)"
)


def drawable(text: str) -> str:
    """One line, in which a character that the current fonts lack shows its code point."""
    text = printable(text)
    if text.isascii():
        return text
    families = matplotlib.rcParams["font.family"]
    fonts = [get_font(findfont(FontProperties(family=[family]))) for family in families]
    return "".join(
        each if any(font.get_char_index(ord(each)) for font in fonts) else f"[U+{ord(each):04X}]"
        for each in text
    )


def figure_text(text: str) -> str:
    """Text that Matplotlib can draw, and does not take for mathtext."""
    return drawable(text).replace("$", r"\$")


def lacks_characters(figure: Figure) -> bool:
    # To search the whole figure would make every tick.
    holders: list[Any] = [*figure.legends]
    texts: list[str] = []
    for ax in figure.axes:
        holders += [ax.get_legend(), ax.xaxis.label, ax.yaxis.label, *ax.texts]
        for axis in (ax.xaxis, ax.yaxis):
            if isinstance(locator := axis.get_major_locator(), FixedLocator):
                texts += axis.get_major_formatter().format_ticks(list(locator()))
    texts += [text.get_text() for each in holders if each for text in each.findobj(Text)]
    return any(re.search(r"\[U\+[0-9A-F]{4}", text) for text in texts)


def keep_true_type(figure: Figure) -> None:
    """Makes the figure's own ``savefig`` embed TrueType fonts.

    Matplotlib reads the font type from its global settings as it saves, and ewfit leaves those be.
    """
    vars(figure)["savefig"] = functools.partial(_save_with_true_type, figure)


def _save_with_true_type(figure: Figure, fname: Any, **options: Any) -> None:
    # PdfPages embeds its fonts as it closes, and would garble text that was set for another type.
    with matplotlib.rc_context({} if isinstance(fname, PdfPages) else TRUE_TYPE):
        type(figure).savefig(figure, fname, **options)


def is_mathtext(text: str) -> bool:
    try:
        MathTextParser("path").parse(text)
    except ValueError:
        return False
    return True


def user_label(text: str) -> str:
    """The label that a user has given an axis. What stands between dollars is mathematics."""
    if not is_mathtext(text := drawable(text)):
        raise InputError(
            f"cannot set the mathematics in {text!r}; write it as in '$m_W$ [GeV]'",
            Location("--axis-label"),
        )
    return text

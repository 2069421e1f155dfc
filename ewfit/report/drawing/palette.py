"""The colours, lines, markers and hatchings of series, and which series has which."""

import itertools
import zlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from matplotlib.colors import to_rgb

from ewfit.fit.result import Result
from ewfit.inputs.measurement import folded
from ewfit.inputs.projections.future_data import collider_title
from ewfit.report.drawing.appearance import appearance
from ewfit.report.labelled import short_name

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PURPLE, SKY, GREY, LIGHT_GREY = "#CC79A7", "#56B4E9", "#666666", "#E4E4E4"

# The share of red, green and blue in a grey print (ITU-R BT.601), and the lightest thin line.
GREY_SHARES, LIGHTEST_INK = (0.299, 0.587, 0.114), 0.48


class Look(NamedTuple):
    """A series differs from the others in more than colour, so that it survives a grey print."""

    colour: str
    line: Any
    marker: str
    hatch: str

    @property
    def ink(self) -> tuple[float, float, float]:
        """Its colour for a thin line, darkened if that would fade in a grey print."""
        channels = to_rgb(self.colour)
        grey = sum(share * each for share, each in zip(GREY_SHARES, channels, strict=True))
        red, green, blue = (each * LIGHTEST_INK / max(grey, LIGHTEST_INK) for each in channels)
        return red, green, blue

    @property
    def open_hatch(self) -> str:
        """For a large area, through which others must show."""
        return self.hatch[:3]


LOOKS = (
    Look(BLUE, "solid", "o", ""),
    Look(VERMILION, (0, (4, 1.5)), "s", "/////"),
    Look(GREEN, (0, (5, 1.2, 1, 1.2)), "^", "\\\\\\\\\\"),
    Look(ORANGE, (0, (1, 1)), "D", "....."),
    Look(PURPLE, (0, (5, 1.2, 1, 1.2, 1, 1.2)), "v", "xxxxx"),
    Look(SKY, (0, (8, 2)), "P", "|||||"),
    Look(GREY, (0, (2, 2)), "X", "-----"),
)
# For further series, from Paul Tol's schemes, which colour-blind readers can tell apart too.
MORE_LOOKS = (
    Look("#882255", (0, (2.5, 1)), "p", "///"),
    Look("#997700", (0, (1, 2.5)), "d", "..."),
    Look("#117733", (0, (8, 1.5, 2.5, 1.5)), "<", "\\\\\\"),
    Look("#332288", (0, (2.5, 1.2, 1, 1.2)), ">", "xxx"),
    Look("#44AA99", (0, (4, 3.5)), "h", "+++++"),
)
# A collider looks the same in every figure. The first look is left to today's data.
COLLIDER_LOOKS = {
    folded(name): look
    for name, look in zip(
        (
            *("fcc_ee", "cepc", "hl_lhc", "ilc", "moller", "solid"),
            *("fcc_ee_2025", "hl_lhc_2025", "cepc_2025", "ilc_gigaz", "p2"),
        ),
        (*LOOKS[1:], *MORE_LOOKS),
        strict=True,
    )
}


class Palette:
    """The looks of one figure: first those of its results or colliders, then others in turn."""

    def __init__(
        self, shown: Mapping[str, object] | None = None, colliders: Mapping[str, str] | None = None
    ) -> None:
        """`shown` goes by label. `colliders` has the collider's title for any that is no result."""
        chosen, shown = appearance(), shown or {}
        series = {label: chosen.series.get(label, ("", "")) for label in shown}
        series |= described({k: fit for k, fit in shown.items() if isinstance(fit, Result)})
        series |= {k: (series[k][0], title) for k, title in (colliders or {}).items()}
        # In a report, a fit has its place among all the fits.
        everyone = {**chosen.series, **series}
        turns = list(LOOKS + MORE_LOOKS)
        turns[: len(chosen.palette)] = [
            look._replace(colour=colour)
            for look, colour in zip(turns, chosen.palette, strict=False)
        ]
        places = _places({label: collider for label, (_, collider) in everyone.items()})
        self.own = []
        for label, (name, collider) in series.items():
            names = [each for each in (label, name, collider) if each]
            names += [
                each for each in chosen.colours if collider and folded(each) == folded(collider)
            ]
            chosen.drawn |= dict.fromkeys(names)
            look = turns[places[label]]
            asked = (chosen.colours[each] for each in names if each in chosen.colours)
            self.own.append(look._replace(colour=next(asked, look.colour)))
        taken = {places[k] for k in (everyone if len(everyone) < len(LOOKS) else series)}
        colours = {to_rgb(look.colour) for look in self.own}
        free = [
            x for k, x in enumerate(turns) if k not in taken and to_rgb(x.colour) not in colours
        ]
        self.others = free or turns

    def __getitem__(self, index: int) -> Look:
        if index < len(self.own):
            return self.own[index]
        return self.others[(index - len(self.own)) % len(self.others)]


def described(fits: Mapping[str, Result]) -> dict[str, tuple[str, str]]:
    """As `Appearance.series` holds them."""
    return {label: (short_name(fit), collider_title(fit.problem)) for label, fit in fits.items()}


def _places(colliders: Mapping[str, str]) -> dict[str, int]:
    """Each series' place among the looks. No two share one while there are enough."""
    looks: Sequence[Look] = LOOKS + MORE_LOOKS
    places: dict[str, int] = {}
    # A shipped collider chooses first, then a user's own, and then the others take what is left.
    order = sorted(
        colliders, key=lambda k: (folded(colliders[k]) not in COLLIDER_LOOKS, not colliders[k])
    )
    for count, label in enumerate(order):
        wanted = 0
        if name := folded(colliders[label]):
            own = looks[1 + zlib.crc32(name.encode(errors="replace")) % (len(looks) - 1)]
            wanted = looks.index(COLLIDER_LOOKS.get(name, own))
        turns = itertools.chain(range(wanted, len(looks)), range(wanted))
        places[label] = next((k for k in turns if k not in places.values()), count % len(looks))
    return places


def tint(colour: str, strength: float) -> tuple[float, float, float]:
    """The colour mixed with white. Unlike a transparent one, it looks the same over any other."""
    red, green, blue = (1 - strength * (1 - channel) for channel in to_rgb(colour))
    return red, green, blue

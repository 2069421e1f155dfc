"""The bar chart of the masses up to which heavy fields are excluded."""

import itertools

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullFormatter

from ewfit.analyses.reach.masses import Configs, reach
from ewfit.analyses.reach.result import Reach
from ewfit.physics.eft.fields import FIELDS
from ewfit.physics.eft.validity import LIGHTEST
from ewfit.report.drawing.appearance import PAGE
from ewfit.report.drawing.labels import legend_text
from ewfit.report.drawing.numbers import named
from ewfit.report.drawing.palette import GREY, Palette, tint
from ewfit.report.drawing.rows import offsets
from ewfit.report.drawing.style import drawing

HEIGHT = 2.9  # inches
# Of the first and second generations, beside the third's bar.
MARKERS = {1: "o", 2: "^"}


def plot_reach(configs: Reach | Configs, *, ax: Axes | None = None) -> Axes:
    """A bar for each field and config. Where a field has generations, the bar is the third's."""
    found = configs if isinstance(configs, Reach) else reach(configs)
    rows, floor = found.by_field(), LIGHTEST / 1000
    note = f"95% exclusion, coupling {found.coupling:g}, running and one loop. Bars: generation 3"
    unconverged = list(dict.fromkeys(each.config for each in found.reach if not each.converged))
    has_own_titles = len(set(found.titles.values())) == len(found.titles)

    def masses(index: int, *generations: int | None) -> tuple[np.ndarray, np.ndarray]:
        shown = [
            (list(FIELDS).index(name), each[index].mass or np.nan)
            for (name, generation), each in rows.items()
            if generation in generations
        ]
        x, y = np.transpose(shown)
        return x + offsets(len(found.titles))[index], y / 1000

    looks = Palette(found.titles, found.colliders)
    with drawing(ax, HEIGHT, PAGE, note, unconverged, found.warnings) as ax:
        for index, (name, title) in enumerate(found.titles.items()):
            style, (x, y) = looks[index], masses(index, 3, None)
            ax.bar(
                x,
                y - floor,
                0.78 / len(found.titles),
                floor,
                facecolor=tint(style.colour, 0.65),
                edgecolor="black",
                hatch=style.hatch,
                linewidth=0.3,
                zorder=2,
                label=legend_text(title if has_own_titles else name),
            )
            x = x[np.isnan(y)]
            label = (
                "No bound" if len(x) and "No bound" not in ax.get_legend_handles_labels()[1] else ""
            )
            marks = ax.plot(x, [1.12 * floor] * len(x), "kx", ms=2.5, mew=0.6, label=label)
            named(f"{name}, no bound", *marks)
            for generation, marker in MARKERS.items():
                points = ax.plot(
                    *masses(index, generation),
                    linestyle="none",
                    marker=marker,
                    markersize=2.6,
                    markerfacecolor="white",
                    markeredgecolor="black",
                    markeredgewidth=0.5,
                    zorder=3,
                    label=f"Generation {generation}" * (index == 0),
                )
                named(f"{name}, generation {generation}", *points)
        highest = max((each.mass or 0) / 1000 for each in found.reach)
        ax.set(yscale="log", ylim=(floor, 2.2 * max(highest, 1)), ylabel="Excluded mass [TeV]")
        ax.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
        ax.yaxis.set(major_formatter="{x:g}", minor_formatter=NullFormatter())
        ax.grid(axis="y", color=GREY, linewidth=0.4, linestyle=":")
        label_fields(ax)
    return ax


def label_fields(ax: Axes) -> None:
    ax.set_xticks(range(len(FIELDS)), [f"${each.tex}$" for each in FIELDS.values()], va="baseline")
    ax.tick_params(axis="x", which="both", bottom=False, top=False, pad=10)
    ax.set_xlim(-0.6, len(FIELDS) - 0.4)
    start = -0.5
    for spin, group in itertools.groupby(each.spin for each in FIELDS.values()):
        if start > 0:
            ax.axvline(start, color="black", linewidth=0.5)
        end = start + len(list(group))
        place = ax.get_xaxis_transform()
        ax.text(
            (start + end) / 2, 0.96, f"{spin.capitalize()}s", transform=place, ha="center", va="top"
        )
        start = end

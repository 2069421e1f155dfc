"""Bounds on the scale of each Wilson coefficient."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from ewfit.analyses.bounds.fit_alone import bounds
from ewfit.analyses.bounds.result import Bound, Bounds
from ewfit.physics.eft.validity import LIGHTEST
from ewfit.report.drawing.labels import (
    Analyses,
    analysed,
    legend_text,
    symbol,
    unconverged,
    warnings_of,
)
from ewfit.report.drawing.numbers import named
from ewfit.report.drawing.palette import GREY, LIGHT_GREY, Palette
from ewfit.report.drawing.rows import offsets, row_panels
from ewfit.report.drawing.ticks import log_x_axis

# With more rows, the bar of the joint fit lies on that of the coefficient alone.
MOST_ROWS_APART = 30
PRIOR = "Set by the prior"
BY_PRIOR: dict[str, Any] = {"facecolor": LIGHT_GREY, "edgecolor": GREY}
MARKS = {PRIOR: "x", "Flat but for loops": "d", "Expansion fails": "<"}
MARK_STYLE: dict[str, Any] = {"markersize": 3, "markeredgewidth": 0.6, "markerfacecolor": "white"}


def mark_of(bound: Bound) -> str | None:
    if bound.failure:
        return "Expansion fails"
    if bound.prior_driven:
        return PRIOR
    return "Flat but for loops" if bound.lifted_by_loops else None


def short_conventions(found: Bounds) -> str:
    values = found.conventions.values
    scale = f"{values['scale']:g} GeV" if values["scale"] else "$m_Z$"
    order = {"tree": "tree level", "one_loop": "one loop"}[values["order"]]
    return f"At {scale}, {order}, {values['flavour']} flavour, {values['scheme']} scheme"


def plot_bounds(results: Analyses[Bounds], *, ax: Axes | None = None) -> Axes:
    """The 95 % lower bound on Lambda from each coefficient, fitted alone and all together."""
    analyses = analysed(results, Bounds, bounds)
    rows = {c.name: symbol(c) for analysis in analyses.values() for c in analysis.coefficients}
    per_fit = 2 if len(rows) <= MOST_ROWS_APART else 1
    places = offsets(per_fit * len(analyses)).reshape(len(analyses), per_fit)
    every = [b for a in analyses.values() for c in a.coefficients for b in (c.alone, c.together)]
    scales = [bound.scale or LIGHTEST / 1000 for bound in every]
    low, high = min(scales) / 1.8, max(scales) * 1.6
    note = "\n".join(dict.fromkeys(map(short_conventions, analyses.values())))
    note += ". Wide bars: alone. Narrow bars: together" * (per_fit == 1)
    faults, warnings = unconverged(analyses), warnings_of(analyses)

    bars: list[dict[str, Any]] = []
    marked: dict[str | None, list[tuple[float, float]]] = {}
    for index, (label, analysis) in enumerate(analyses.items()):
        style, prefix = Palette(analyses)[index], f"{legend_text(label)}: " * (len(analyses) > 1)
        for kind, opacity, side in (("Alone", 0.3, 0), ("Together", 1.0, -1)):
            found = [c.alone if kind == "Alone" else c.together for c in analysis.coefficients]
            y = [list(rows).index(c.name) + places[index, side] for c in analysis.coefficients]
            thickness = 0.72 / places.size * (0.5 if per_fit == 1 and side else 1)
            # Among many rows, marks on most of the bars would hide the few bounds from the data.
            is_grey = np.array([per_fit == 1 and bound.prior_driven for bound in found])
            for row, bound, grey in zip(y, found, is_grey, strict=True):
                if bound.failure or not grey:
                    x = 1.15 * (bound.scale or low)
                    marked.setdefault(mark_of(bound), []).append((x, row))
            lengths = np.array([bound.scale or 0.0 for bound in found])
            own = {"facecolor": to_rgba(style.colour, opacity), "hatch": style.hatch}
            for shown, paint, text in (~is_grey, own, prefix + kind), (is_grey, BY_PRIOR, PRIOR):
                if shown.any():
                    is_new = all(each["label"] != text for each in bars)
                    shape = {"y": np.array(y)[shown], "width": lengths[shown], "height": thickness}
                    bars.append(
                        {
                            "edgecolor": "black",
                            "label": text * is_new,
                            "name": f"{prefix}{kind}" + f": {PRIOR}" * (text == PRIOR),
                        }
                        | shape
                        | paint
                    )

    series = places.size + (per_fit == 2)
    with row_panels(ax, list(rows.values()), series, note, faults, warnings) as panels:
        for panel in panels:
            for each in bars:
                options = {key: entry for key, entry in each.items() if key != "name"}
                named(each["name"], *panel.barh(**options, linewidth=0.3, zorder=2))
            for label, marker in MARKS.items():
                if points := marked.get(label):
                    panel.plot(*zip(*points, strict=True), f"k{marker}", label=label, **MARK_STYLE)
            log_x_axis(panel, low, high)
            panel.grid(axis="x", color=GREY, linewidth=0.4, linestyle=":")
            panel.set_xlabel(r"95% lower bound on $\Lambda/\sqrt{|c_i|}$ [TeV]")
    return panels[0]

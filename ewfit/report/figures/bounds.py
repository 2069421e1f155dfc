"""Bounds on the scale of each Wilson coefficient."""

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from ewfit.analyses.bounds.fit_alone import bounds
from ewfit.analyses.bounds.result import Bounds
from ewfit.report.figures.labels import (
    Analyses,
    analysed,
    legend_text,
    symbol,
    unconverged,
    warnings_of,
)
from ewfit.report.figures.rows import label_rows, offsets, rows_height
from ewfit.report.figures.style import GREY, drawing, look
from ewfit.report.figures.ticks import log_x_axis


def plot_bounds(results: Analyses[Bounds], *, ax: Axes | None = None) -> Axes:
    """The 95 % lower bound on Lambda from each coefficient, fitted alone and all together."""
    analyses = analysed(results, Bounds, bounds)
    rows = {c.name: symbol(c) for analysis in analyses.values() for c in analysis.coefficients}
    places = iter(offsets(2 * len(analyses)))
    height = rows_height(len(rows), 2 * len(analyses) + 1)
    with drawing(
        ax, height, unconverged=unconverged(analyses), warnings=warnings_of(analyses)
    ) as ax:
        scales: list[float] = []
        by_prior: dict[float, float] = {}
        for index, (label, analysis) in enumerate(analyses.items()):
            style, prefix = look(index), f"{legend_text(label)}: " * (len(analyses) > 1)
            for kind, opacity in (("Alone", 0.3), ("Together", 1.0)):
                found = [c.alone if kind == "Alone" else c.together for c in analysis.coefficients]
                offset = next(places)
                y = [list(rows).index(each.name) + offset for each in analysis.coefficients]
                scales += [bound.scale for bound in found]
                ax.barh(
                    y,
                    [bound.scale for bound in found],
                    height=0.36 / len(analyses),
                    facecolor=to_rgba(style.colour, opacity),
                    edgecolor="black",
                    hatch=style.hatch,
                    linewidth=0.3,
                    zorder=2,
                    label=prefix + kind,
                )
                by_prior |= {
                    row: b.scale for row, b in zip(y, found, strict=True) if b.prior_driven
                }
        if by_prior:
            x = [1.15 * scale for scale in by_prior.values()]
            ax.plot(
                x, list(by_prior), "kx", markersize=3, markeredgewidth=0.6, label="Set by the prior"
            )
        log_x_axis(ax, min(scales) / 3, max(scales) * 1.6)
        ax.grid(axis="x", color=GREY, linewidth=0.4, linestyle=":")
        ax.set_xlabel(r"95% lower bound on $\Lambda/\sqrt{|c_i|}$ [TeV]")
        label_rows(ax, list(rows.values()))
    return ax

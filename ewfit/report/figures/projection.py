"""Projected errors, as shares of today's."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from ewfit.analyses.projection.outlooks import ALWAYS_SHOWN
from ewfit.analyses.projection.result import Outlook, Projection
from ewfit.errors import InputError, unknown_name
from ewfit.physics.standard_model.parameters import INPUTS
from ewfit.physics.standard_model.theory_errors import THEORY_SCENARIOS
from ewfit.report.drawing.labels import legend_text, symbol
from ewfit.report.drawing.palette import GREY, Palette, tint
from ewfit.report.drawing.rows import label_rows, offsets, rows_height
from ewfit.report.drawing.style import drawing
from ewfit.report.drawing.ticks import log_x_axis

MOST_ROWS = 20


def usual_names(found: Projection) -> list[str]:
    """The inputs are of interest only where there is no new physics."""
    others = [name for name in found.quantities if name not in INPUTS]
    return others if set(others).difference(ALWAYS_SHOWN) else list(found.quantities)


def rests_on_recalled(outlook: Outlook) -> bool:
    return bool(outlook.recalled or THEORY_SCENARIOS[outlook.theory or "none"].recalled)


def plot_projection(
    found: Projection, names: Sequence[str] = (), *, ax: Axes | None = None
) -> Axes:
    """How many times smaller than today each error would be.

    A collider has one colour and hatching, and each of its theory scenarios a shade.
    """
    today, *future = found.colliders.values()
    for name in (names := [names] if isinstance(names, str) else names):
        if name not in found.quantities:
            raise unknown_name("quantity", name, found.quantities)
    asked, names = names, [name for name in names or usual_names(found) if today.sd[name]]
    notes = []
    if not asked and len(names) > MOST_ROWS:
        notes, names = [f"The first {MOST_ROWS} of {len(names)} quantities."], names[:MOST_ROWS]
    if any(map(rests_on_recalled, future)):
        notes.append("* Rests in part on recalled errors.")
    if found.warnings:
        notes.append("See the warnings under the table.")
    if not (future and names):
        raise InputError("there is no error to compare with today's; name a collider")
    colliders = list(dict.fromkeys(each.collider for each in future))
    shades = len(future) // len(colliders)
    titles = [each.title.removesuffix(f", {each.theory}") for each in future[::shades]]
    looks = Palette(dict.fromkeys(colliders), dict(zip(colliders, titles, strict=True)))
    unconverged = [each.title for each in found.colliders.values() if not each.converged]
    height = rows_height(len(names), len(future))
    with drawing(ax, height, note="\n".join(notes), unconverged=unconverged) as ax:
        gains, by_prior = [1.0], dict[float, float]()
        for index, (outlook, offset) in enumerate(zip(future, offsets(len(future)), strict=True)):
            place, shade = divmod(index, shades)
            rows = {k + offset: name for k, name in enumerate(names) if outlook.sd[name]}
            own = {y: today.sd[name] / outlook.sd[name] for y, name in rows.items()}
            gains += own.values()
            ax.barh(
                list(own),
                [gain - 1 for gain in own.values()],
                left=1,
                height=0.72 / len(future),
                facecolor=tint(looks[place].colour, 0.6 * (shade + 1) / shades),
                edgecolor="black",
                hatch=looks[place].hatch,
                linewidth=0.3,
                zorder=2,
                label=legend_text(outlook.title + " *" * rests_on_recalled(outlook)),
            )
            limited = {*today.prior_limited, *outlook.prior_limited}
            by_prior |= {y: max(own[y], 1) * 1.15 for y, name in rows.items() if name in limited}
        if by_prior:
            marks = list(by_prior.values()), list(by_prior)
            ax.plot(*marks, "kx", markersize=3, markeredgewidth=0.6, label="Depends on a prior")
        log_x_axis(ax, min(gains) / 1.1, max(gains) * 1.5)
        ax.grid(axis="x", color=GREY, linewidth=0.4, linestyle=":")
        ax.set_xlabel("Today's error / projected error")
        label_rows(ax, [symbol(found.quantities[name]) for name in names])
    return ax

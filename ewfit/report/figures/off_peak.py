"""The figures of data away from the Z pole."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from ewfit.analyses.posteriors.off_peak import (
    Ratios,
    lep2_ratios,
    lep2_rows,
    low_energy_rows,
    measured_angles,
    w_y_ellipses,
)
from ewfit.errors import InputError
from ewfit.fit.result import Result
from ewfit.physics.off_peak.catalogue import LEP2_SERIES, LOW_ENERGY
from ewfit.physics.off_peak.running import SCALES, running_angle
from ewfit.report.drawing.appearance import COLUMN
from ewfit.report.drawing.cautions import cautions
from ewfit.report.drawing.contours import ABOVE_REGIONS, BELOW_REGIONS, REGIONS_NOTE
from ewfit.report.drawing.labels import legend_text, of_first, showing, symbol, unconverged
from ewfit.report.drawing.numbers import named
from ewfit.report.drawing.palette import GREY, Look, Palette
from ewfit.report.drawing.style import apply_choices, drawing, legend_title, new_figure, sign_off
from ewfit.report.drawing.ticks import plain_ticks
from ewfit.report.figures.plane import HEIGHT, draw_fits
from ewfit.report.labelled import Results, labelled

# In GeV.
LOWEST_SCALE = 1e-4
# Points that would hide each other stand apart: by this factor in the scale, and by this many GeV.
SCALE_STEP, ENERGY_STEP = 1.3, 0.5
PANEL_HEIGHT = 1.0


def _with_data(results: Results, rows: Callable[[Result], Any], kind: str) -> dict[str, Result]:
    fits = labelled(results)
    for label, result in fits.items():
        if not rows(result):
            raise InputError(f"{label} has no {kind}; start from 'include = sm_off_peak.cfg'")
    return fits


def plot_running_angle(results: Results, *, ax: Axes | None = None) -> Axes:
    """The MS-bar weak angle against the scale, with the measurements. The curve is the first's."""
    fits = _with_data(results, low_energy_rows, "low-energy measurement of the weak angle")
    found = {label: measured_angles(result) for label, result in fits.items()}
    scales = np.array([LOWEST_SCALE, *SCALES])
    curve = running_angle(scales, next(iter(found.values())).sin2_msbar)
    with drawing(ax, 2.7, COLUMN, "", unconverged(fits), cautions(fits, ["sin2_l"])) as ax:
        ax.plot(scales, curve, color="black", linewidth=0.9, label=of_first("SM", fits))
        looks: dict[str, Look] = {}
        taken: list[float] = []
        for label, (_, points) in found.items():
            for scale, value, error, row in points:
                while any(abs(np.log(scale / other)) < 0.9 * np.log(SCALE_STEP) for other in taken):
                    scale *= SCALE_STEP
                taken.append(scale)
                name = symbol(LOW_ENERGY[row.quantity], row.label) if row else "Z pole"
                name += f": {legend_text(label, 20)}" * (len(fits) > 1)
                style = looks.setdefault(name, Palette()[len(looks)])
                drawn: Any = {"color": style.colour, "marker": style.marker, "linestyle": "none"}
                ax.errorbar(scale, value, error, linewidth=0.8, label=name, **drawn)
        ax.set(xscale="log", xlim=(LOWEST_SCALE, SCALES[-1]))
        ax.set(xlabel=r"$\mu$ [GeV]", ylabel=r"$\sin^2\hat{\theta}(\mu)$")
    return ax


def plot_lep2(results: Results) -> Any:
    """LEP 2's data over the Standard Model, with the fits' bands, as a column of axes."""
    fits = _with_data(results, lep2_rows, "measurement of LEP 2")
    found = {label: dict(lep2_ratios(result)) for label, result in fits.items()}
    shown = [series for series in LEP2_SERIES if any(series in each for each in found.values())]
    names = [row.quantity for result in fits.values() for row in lep2_rows(result)]
    warnings = cautions(fits, names)
    with new_figure(COLUMN, 0.7 + PANEL_HEIGHT * len(shown)) as figure:
        axes = figure.subplots(len(shown), 1, sharex=True, squeeze=False)
        for ax, series in zip(axes[:, 0], shown, strict=True):
            _draw_panel(ax, series, found, Palette(fits))
            named(series, ax)
        axes[-1, 0].set_xlabel(r"$\sqrt{s}$ [GeV]")
        apply_choices(figure)
        entries: dict[str, Any] = {}
        for ax in axes[:, 0]:
            handles, labels = ax.get_legend_handles_labels()
            entries |= dict(zip(labels, handles, strict=True))
        legend = figure.legend(
            list(entries.values()),
            list(entries),
            title=legend_title("", unconverged(fits), warnings) or None,
            loc="outside upper center",
            ncols=3 if len(fits) == 1 else 1,
            frameon=False,
        )
        figure.set_figheight(
            figure.get_figheight() + legend.get_window_extent().height / figure.dpi
        )
        sign_off(figure, unconverged(fits), warnings)
    return axes


def _draw_panel(
    ax: Axes, series: str, found: Mapping[str, Mapping[str, Ratios]], looks: Palette
) -> None:
    ax.axhline(1, color=GREY, linewidth=0.6, label="SM")
    drawn: list[Ratios] = []
    for k, (label, all_ratios) in enumerate(found.items()):
        if (ratios := all_ratios.get(series)) is None:
            continue
        style, whose = looks[k], f": {legend_text(label, 30)}" * (len(found) > 1)
        if not _same_data(ratios, drawn):
            points: Any = {"marker": style.marker, "markersize": 2.5, "linestyle": "none"}
            points |= {"color": style.colour if drawn else "black", "linewidth": 0.7}
            x, name = ratios.sqrt_s + ENERGY_STEP * len(drawn), "Data" + whose * bool(drawn)
            ax.errorbar(x, ratios.measured, ratios.errors, label=name, **points)
            drawn.append(ratios)
        # In the Standard Model the prediction is the line at 1.
        if not np.allclose([ratios.fitted + ratios.fitted_errors, ratios.fitted], 1, 0, 1e-9):
            low, high = (ratios.fitted + side * ratios.fitted_errors for side in (-1, 1))
            band: Any = {"edgecolor": style.colour, "linestyle": style.line, "linewidth": 0.6}
            name, shade = rf"Fit, $\pm1\sigma${whose}", to_rgba(style.colour, 0.3)
            ax.fill_between(ratios.sqrt_s, low, high, facecolor=shade, label=name, **band)
    tex = LEP2_SERIES[series].tex
    ax.set_ylabel(f"${tex}$" + " / SM" * ("SM" not in tex))
    plain_ticks(ax)


def _same_data(ratios: Ratios, others: Sequence[Ratios]) -> bool:
    return any(all(map(np.array_equal, ratios[:3], other[:3])) for other in others)


def plot_wy(results: Results, *, ax: Axes | None = None) -> Axes:
    """The W-Y plane, with what each kind of data in the first result allows by itself."""
    fits = labelled(results)
    for label, result in fits.items():
        if "universal" not in result.summary.models or not {"W", "Y"} <= result.ranges.keys():
            raise InputError(f"{label} does not sample W and Y; fit as universal_off_peak.cfg does")
    fits = showing(fits, ["W", "Y"])
    found = w_y_ellipses(next(iter(fits.values())))
    doubtful = unconverged(fits) + ["a refit"] * any(not each.converged for each in found.values())
    note = REGIONS_NOTE + r"; $\pm1\sigma$ bands for $\hat{S}=\hat{T}=0$"
    with drawing(ax, HEIGHT, COLUMN, note, doubtful, cautions(fits, ["W", "Y"])) as ax:
        draw_fits(ax, fits, "W", "Y", alone="All data", margin=0.6)
        for index, (kind, ellipse) in enumerate(found.items(), len(fits)):
            style, (x, y) = Palette(fits)[index], ellipse.outline()
            line: Any = {"edgecolor": style.ink, "linestyle": style.line, "linewidth": 0.8}
            area: Any = {"facecolor": to_rgba(style.colour, 0.16), "hatch": style.open_hatch}
            ax.fill(x, y, edgecolor=style.ink, linewidth=0, zorder=BELOW_REGIONS, **area)
            ax.fill([], [], label=kind, **area, **line)
            named(kind, *ax.fill(x, y, fill=False, zorder=ABOVE_REGIONS, **line))
    return ax

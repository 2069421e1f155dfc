"""Profile likelihoods, the Higgs mass's "blue band" among them."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.ticker import MaxNLocator
from scipy.interpolate import RectBivariateSpline

from ewfit.analyses.common.direct import direct, measuring
from ewfit.analyses.posteriors.scales import AxisScale, LogNames
from ewfit.analyses.profile.extent import Ranges
from ewfit.analyses.profile.grids import profile, profile_2d
from ewfit.analyses.profile.result import Profile, Profile2D
from ewfit.arrays import Floats
from ewfit.fit.result import Result
from ewfit.report.drawing.contours import REGIONS_NOTE, frame
from ewfit.report.drawing.labels import (
    Analyses,
    analysed,
    axis_label,
    legend_text,
    showing,
    unconverged,
    warnings_of,
)
from ewfit.report.drawing.numbers import named
from ewfit.report.drawing.palette import GREY, Palette
from ewfit.report.drawing.style import drawing
from ewfit.report.drawing.ticks import log_x_axis, set_view
from ewfit.report.figures.plane import draw_fits
from ewfit.report.labelled import Results, labelled

TOP = 9.6
FINE_POINTS = 400
# In Delta chi2, at twice the spacing. A cubic spline on the whole grid is 16 times as good.
SPLINE_ERROR = 0.3


def plot_profile(
    results: Analyses[Profile],
    name: str = "mW",
    *,
    ranges: Ranges | None = None,
    log: LogNames = None,
    ax: Axes | None = None,
) -> Axes:
    """Delta chi2 of a quantity. The band between the two curves is the theory errors' effect."""
    profiles = analysed(
        results, Profile, lambda result: profile(result, name, ranges=ranges, log=log)
    )
    with drawing(ax, 2.5, unconverged=unconverged(profiles), warnings=warnings_of(profiles)) as ax:
        _draw_profiles(ax, profiles, may_be_log=log is None)
    return ax


def plot_profile_2d(
    results: Results,
    x: str,
    y: str,
    *,
    ranges: Ranges | None = None,
    log: LogNames = None,
    ax: Axes | None = None,
) -> Axes:
    """The 68 % and 95 % contours of the profile likelihood, over the Bayesian regions."""
    fits = showing(labelled(results), [x, y])
    scans = {
        label: profile_2d(result, x, y, ranges=ranges, log=log) for label, result in fits.items()
    }
    scales = [AxisScale(all(s.profiles[k].is_log for s in scans.values())) for k in range(2)]
    with drawing(
        ax, 2.9, note=REGIONS_NOTE, unconverged=unconverged(scans), warnings=warnings_of(scans)
    ) as ax:
        draw_fits(ax, fits, x, y, alone="Posterior", scales=scales)
        shown = ax.dataLim.frozen()
        outlines = []
        line: Any = {"colors": "black", "linewidths": 0.7, "linestyles": "dashed"}
        for label, scan in scans.items():
            contours = ax.contour(*_finer(scan), scan.levels, **line)
            named(f"{label}, profile likelihood", contours)
            outlines += [path.vertices for path in contours.get_paths()]
            named(f"{label}, best fit", *ax.plot(*scan.best, "k+", markeredgewidth=0.7))
        ax.plot([], [], "k--+", linewidth=0.7, markeredgewidth=0.7, label="Profile likelihood")
        # The frame holds every contour whole, but not the empty part of the grid.
        ax.dataLim.set_points(shown.get_points())
        ax.update_datalim(np.vstack(outlines))
        frame(ax, fits.values(), [x, y], scales)
        for name, limit in ((x, ax.set_xlim), (y, ax.set_ylim)):
            if ranges and name in ranges:
                limit(*ranges[name])
    return ax


def _finer(scan: Profile2D) -> tuple[Floats, Floats, Floats]:
    """The scan, interpolated if that is safe: a narrow valley slips between its own points.

    A spline rings beside a wall, a pole or a kink. So it is used only if one through half of the
    grid's lines gives back the other half.
    """
    chi2 = scan.delta_chi2
    if np.isfinite(chi2).all():
        across, up = (AxisScale(each.is_log) for each in scan.profiles)
        u, v = across.place(scan.x), up.place(scan.y)
        coarse = RectBivariateSpline(v[::2], u[::2], chi2[::2, ::2])(v, u)
        if (abs(coarse - chi2)[np.minimum(coarse, chi2) < TOP] < SPLINE_ERROR).all():
            x, y = (
                np.interp(np.linspace(0, len(z) - 1, FINE_POINTS), range(len(z)), z) for z in (u, v)
            )
            return across.value(x), up.value(y), RectBivariateSpline(v, u, chi2)(y, x)
    return scan.x, scan.y, np.minimum(chi2, 10 * TOP)


def plot_blue_band(results: Results, *, ax: Axes | None = None) -> Axes:
    """Delta chi2 of the Higgs mass without its direct measurement, which is marked."""
    fits = labelled(results)
    profiles = analysed(fits, Profile, blind_higgs_profile)
    found = (direct(fit.problem, "mH") for fit in fits.values())
    measured = sorted({each.value for each in found if each})
    with drawing(ax, 2.5, unconverged=unconverged(profiles), warnings=warnings_of(profiles)) as ax:
        for k, value in enumerate(measured):
            line = ax.axvline(
                value, c="black", ls="-.", lw=0.9, label="Direct measurement" * (k == 0)
            )
            named("Direct measurement", line)
        _draw_profiles(ax, profiles, also=measured)
    return ax


def blind_higgs_profile(result: Result) -> Profile:
    return profile(result, "mH", without=measuring(result.problem, "mH"))


def _top(scan: Profile) -> float:
    """High enough for the SM's value, or for all of a range that was asked for."""
    wanted = scan.delta_chi2 if scan.is_asked else scan.delta_chi2[scan.values == scan.sm_value]
    return float(max([TOP, *(1.05 * wanted[np.isfinite(wanted)])]))


def _draw_profiles(
    ax: Axes, profiles: dict[str, Profile], also: list[float] | None = None, may_be_log: bool = True
) -> None:
    in_view, top = list(also or []), max(map(_top, profiles.values()))
    for index, (label, scan) in enumerate(profiles.items()):
        style, is_alone = Palette(profiles)[index], len(profiles) == 1
        # Where no parameters give a value, the curve leaves through the top.
        full = np.minimum(scan.delta_chi2, 10 * top)
        alone = "With theory errors" if scan.without_theory else "Profile likelihood"
        shown = alone if is_alone else legend_text(label)
        ax.plot(scan.values, full, color=style.colour, linestyle=style.line, label=shown)
        if scan.without_theory:
            bare = np.minimum(scan.without_theory.delta_chi2, 10 * top)
            ax.fill_between(scan.values, full, bare, color=to_rgba(style.colour, 0.3), linewidth=0)
            shown = "Without theory errors" * (index == len(profiles) - 1)
            line = ax.plot(scan.values, bare, "k:", linewidth=0.7, label=shown)
            named(f"{label}: " * (not is_alone) + "Without theory errors", *line)
        in_view += list(
            scan.values[(np.convolve(full < top, [1, 1, 1], "same") > 0) | scan.is_asked]
        )
    low, high = min(in_view), max(in_view)
    if scan.sm_value is not None and low <= scan.sm_value <= high:
        ax.axvline(scan.sm_value, color="black", linewidth=0.6, label="SM")
    if all(each.is_log for each in profiles.values()):
        set_view(ax.xaxis, AxisScale(True), *np.log10([low, high]))
    elif scan.is_asked:
        ax.set_xlim(low, high)
    elif 0 < 10 * low < high and scan.quantity.unit == "GeV" and may_be_log:
        log_x_axis(ax, low / 1.1, high * 1.1)
    else:
        ax.set_xlim(low - (high - low) / 20, high + (high - low) / 20)
    ax.set(ylim=(0, top), xlabel=axis_label(scan.quantity), ylabel=r"$\Delta\chi^2$")
    levels = MaxNLocator(6, steps=[1, 2, 5, 10], integer=True).tick_values(0, top**0.5)
    for sigmas in (round(each) for each in levels if top / 30 < each**2 < top):
        ax.axhline(sigmas**2, color=GREY, linewidth=0.4, linestyle=(0, (5, 3)), zorder=0)
        place: Any = {"transform": ax.get_yaxis_transform(), "va": "center", "size": "small"}
        ax.text(1.015, sigmas**2, rf"${sigmas}\sigma$", color=GREY, **place)

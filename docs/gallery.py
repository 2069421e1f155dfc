"""Draws the manual's figures into docs/images: ``python -m docs.gallery [NAME ...]``."""

import argparse
import functools
import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from PIL import Image

import ewfit
from ewfit.inputs.config.editable import load_problem
from ewfit.report.drawing.appearance import COLUMN
from ewfit.report.drawing.style import figure_of

FOLDER = Path(__file__).parent / "images"
# Pixels across a figure of column width, and a palette that keeps the files small.
PIXELS, COLOURS = 900, 256


@functools.cache
def fit(config: str) -> ewfit.Result:
    return ewfit.run(load_problem(FOLDER.parents[1] / f"configs/{config}.cfg", ["sampler.seed=1"]))


def fits(*configs: str) -> list[ewfit.Result]:
    return [fit(config) for config in configs]


FIGURES: dict[str, Callable[[], Any]] = {
    "mw_mt": lambda: ewfit.plot_regions(fit("sm"), "mt", "mW"),
    "mw_sin2": lambda: ewfit.plot_regions(fit("sm"), "sin2_l", "mW"),
    "st": lambda: ewfit.plot_st(fit("st")),
    "wy": lambda: ewfit.plot_wy(fit("universal_off_peak")),
    "running": lambda: ewfit.plot_running_angle(fit("sm_off_peak")),
    "lep2": lambda: ewfit.plot_lep2(fit("universal_off_peak")),
    "impacts": lambda: ewfit.plot_impacts(fit("st"), "S"),
    "projection": lambda: ewfit.plot_projection(ewfit.project(fit("st"))),
    "exclusion": lambda: ewfit.plot_limits(
        ewfit.limit(
            "top_partner",
            "sin_theta_L",
            "mT=geomspace(1000, 5000, 6)",
            method="profile",
            expected=True,
            colliders=["hl_lhc", "fcc_ee"],
        )
    ),
    "plane": lambda: ewfit.plot_plane(
        {"Higgs data": fit("kappa"), "With W and Z": fit("ew_higgs")}
    ),
    "pulls": lambda: ewfit.plot_pulls(fit("sm")),
    "measurements": lambda: ewfit.plot_measurements(fit("sm")),
    "blue_band": lambda: ewfit.plot_blue_band(fit("sm")),
    "profile": lambda: ewfit.plot_profile_2d(fit("zbb"), "dgR_b", "dgL_b"),
    "posterior": lambda: ewfit.plot_posterior(fit("sm"), "mt"),
    "triangle": lambda: ewfit.plot_triangle(fit("stu")),
    "correlation": lambda: ewfit.plot_correlation(fit("stu")),
    "smeft": lambda: ewfit.plot_bounds(fit("smeft")),
    "smeft_u2": lambda: ewfit.plot_bounds(fit("smeft_u2")),
    "reach": lambda: ewfit.plot_reach(["sm_by_flavour", "fcc_ee_by_flavour"]),
    "average": lambda: ewfit.plot_average(fit("w_mass")),
    "prior_width": lambda: ewfit.plot_prior_width(fits("sm", "st", "stu")),
    "roc": lambda: ewfit.plot_roc(fits("sm", "st")),
    "trace": lambda: ewfit.plot_trace(fit("sm"), "mt"),
    "autocorrelation": lambda: ewfit.plot_autocorrelation(fit("w_mass")),
}


def draw(name: str) -> None:
    figure, content = figure_of(FIGURES[name]()), io.BytesIO()
    with ewfit.journal_style():
        figure.savefig(content, format="png", dpi=PIXELS / COLUMN)
    plt.close(figure)
    image = Image.open(content).convert("RGB").quantize(COLOURS, Image.Quantize.MEDIANCUT)
    image.save(FOLDER / f"{name}.png", optimize=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m docs.gallery", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(FIGURES)}")
    names = parser.parse_args().names or list(FIGURES)
    if unknown := set(names) - set(FIGURES):
        parser.error(f"no such figure: {', '.join(unknown)}")
    plt.switch_backend("agg")
    FOLDER.mkdir(exist_ok=True)
    for name in names:
        draw(name)

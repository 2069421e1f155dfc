"""Predictions at single points, against GRIFFIN, HEPfit and flavio."""

from collections.abc import Iterable, Mapping

import numpy as np

from ewfit.physics.catalogue import OBSERVABLES
from ewfit.physics.model import Model
from ewfit.physics.scenario import shipped_scenario
from ewfit.prediction.predictions import full_point, predictions
from validation.common import Comparison, Row, reference

# The first ten of GRIFFIN's points lie within these distances of the first, five times the errors.
NEARBY = 10
REACH = {"mZ": 0.01, "mH": 0.5, "mt": 3.0, "alpha_s": 0.0045, "dalpha_had5": 0.0005}
# Small slopes differ by up to a quarter, so each is judged against the observable's largest.
SLOPE_TOLERANCE = 0.035
# The nearby points hardly move mH. The last two have 60 and 300 GeV.
HIGGS_MASS_TOLERANCE = 0.15
# Above 225 GeV the widths follow an older fit, which lacks the bosonic two-loop terms. In R_b those
# are most of the change with mH, so its last point is judged apart, by its theory error.
CONTINUED = {"R_b": 1e-4}

# The branching ratios that flavio's total Higgs width is made of.
FLAVIO_CHANNELS = {"bb": 0.5807, "WW": 0.2154, "gg": 0.08179, "tautau": 0.06256, "ZZ": 0.02643}
FLAVIO_GROUPS = [
    ("mW", ("mW",), 0.014),
    ("Gamma_W", ("Gamma_W",), 0.027),
    ("W branching ratios", ("BR_W",), 0.026),
    ("asymmetries", ("A_", "AFB_"), 0.02),
    ("Z widths, their ratios, sigma_had", ("Gamma_", "R_", "sigma_had"), 0.052),
    ("Higgs signal strengths", ("mu_",), 1e-5),
]


def predicted(model: Model, values: Mapping[str, float], names: Iterable[str]) -> dict[str, float]:
    return predictions(model, full_point(model, values), names)


def labelled(name: str) -> str:
    unit = OBSERVABLES[name].unit
    return f"`{name}` [{unit}]" if unit else f"`{name}`"


def griffin() -> list[Comparison]:
    figures = reference("griffin")
    points = np.column_stack([figures["inputs"][name] for name in REACH])
    found = [
        predicted(Model(), dict(zip(REACH, point, strict=True)), figures["observables"])
        for point in points
    ]
    steps = (points[:NEARBY] - points[0]) / list(REACH.values())
    design = np.column_stack([np.ones(NEARBY), steps])

    rows = []
    for group, note in (("observables", ""), ("same_order", ", same loop order")):
        for name, values in figures[group].items():
            ours, theirs = np.array([each[name] for each in found]), np.array(values)
            heavy = 0 if name in CONTINUED else -1
            largest = np.abs(ours - theirs)[: -1 if name in CONTINUED else None].max()
            tolerance = figures["tolerance"][group][name]
            our_slopes, slopes = (
                np.linalg.lstsq(design, y[:NEARBY])[0][1:] for y in (ours, theirs)
            )
            slope = np.abs(our_slopes - slopes).max() / np.abs(slopes).max()
            higgs = abs((ours[heavy] - ours[-2]) / (theirs[heavy] - theirs[-2]) - 1)
            cells = [f"{ours[0] - theirs[0]:+.1e}", f"{largest:.1e}", f"{tolerance:.1e}"]
            rows.append(
                Row(
                    [labelled(name) + note, *cells, f"{slope:.1%}", f"{higgs:.1%}"],
                    largest <= tolerance
                    and slope <= SLOPE_TOLERANCE
                    and higgs <= HIGGS_MASS_TOLERANCE,
                )
            )
    for name, tolerance in CONTINUED.items():
        off = found[-1][name] - figures["observables"][name][-1]
        cells = [f"{off:+.1e}", f"{abs(off):.1e}", f"{tolerance:.1e}", "", ""]
        rows.append(Row([f"{labelled(name)} at mH = 300 GeV", *cells], abs(off) <= tolerance))
    columns = ["Observable", "ewfit − GRIFFIN", "Largest", "Allowed", "Slopes", "Change with mH"]
    return [Comparison(columns, rows)]


def hepfit() -> list[Comparison]:
    figures = reference("hepfit_point")
    found = predicted(Model(), figures["inputs"], figures["observables"])
    rows = []
    for name, (theirs, tolerance) in figures["observables"].items():
        difference = found[name] - theirs
        cells = [f"{found[name]:.8g}", f"{theirs}", f"{difference:+.0e}", f"{tolerance:.0e}"]
        rows.append(Row([labelled(name), *cells], abs(difference) <= tolerance))
    return [Comparison(["Observable", "ewfit", "HEPfit", "Difference", "Allowed"], rows)]


def slopes_as_in_flavio(model: Model, coefficient: str, names: Iterable[str]) -> dict[str, float]:
    """The changes per TeV^-2, with flavio's conventions for the total widths of W and H."""
    widths = {f"Gamma_H_{channel}": ratio for channel, ratio in FLAVIO_CHANNELS.items()}
    names = [*names, "Gamma_H", *widths]
    standard, shifted = (predicted(model, {coefficient: value}, names) for value in (0.0, 1.0))
    slopes = {name: shifted[name] - standard[name] for name in names}
    relative = {name: slopes[name] / standard[name] for name in names}
    slopes["Gamma_W"] -= standard["Gamma_W"] * relative["mW"]
    left_out = relative["Gamma_H"] - sum(ratio * relative[name] for name, ratio in widths.items())
    return {name: slope + left_out * name.startswith("mu_") for name, slope in slopes.items()}


def flavio() -> list[Comparison]:
    figures, smeft = reference("flavio_smeft"), shipped_scenario("smeft")
    named = {coefficient for row in figures.values() for coefficient in row}
    ours = {
        coefficient: slopes_as_in_flavio(Model([smeft]), coefficient, figures)
        for coefficient in named | smeft.own_names - smeft.includes.keys()
    }
    differences = {
        name: max(abs(slopes[name] - row.get(key, 0.0)) for key, slopes in ours.items())
        / max(map(abs, row.values()))
        for name, row in figures.items()
    }
    rows = []
    for title, prefixes, tolerance in FLAVIO_GROUPS:
        group = {
            name: differences.pop(name) for name in [*differences] if name.startswith(prefixes)
        }
        worst = max(group, key=group.__getitem__)
        cells = [f"{100 * group[worst]:.2g} %", f"`{worst}`", f"{100 * tolerance:.2g} %"]
        rows.append(Row([title, str(len(group)), *cells], group[worst] <= tolerance))
    return [Comparison(["Observables", "Number", "Largest difference", "In", "Allowed"], rows)]

"""The SMEFT from a high scale, against wilson, flavio and fits that were made without ewfit."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ewfit.analyses.bounds.fit_alone import with_zeros
from ewfit.analyses.bounds.quadrature import Quadrature
from ewfit.analyses.reach.masses import reach
from ewfit.inputs.config.editable import load_problem
from ewfit.physics.model import Model
from ewfit.physics.scenario import shipped_scenario
from ewfit.physics.theory import Theory
from ewfit.stats.priors.flat import Flat
from validation.common import Comparison, Row, reference
from validation.predictions import predicted

FIGURES = reference("smeft_running")
# Each list of a point: the order and scheme that match it, and the share of the point's largest
# pull by which they may differ. flavio expands about Born-level values, which costs it 5 %.
COLUMNS = {
    "tree": ("tree", "alpha", 0.01),
    "one_loop": ("one_loop", "alpha", 0.01),
    "mW_scheme": ("tree", "mW", 0.01),
    "flavio": ("tree", "alpha", 0.06),
}
# The reference has three digits, and takes all errors to be Gaussian.
FIT_TOLERANCE = 0.015


def errors_today() -> dict[str, float]:
    """One error for each observable: the smallest that is measured."""
    rows = [*load_problem("sm").data, *load_problem("sm_by_flavour").data]
    return {each.quantity: each.total_error for each in sorted(rows, key=lambda m: -m.total_error)}


def shifts(
    scenario: str, options: Mapping[str, Any], values: Mapping[str, float], scheme: str = "alpha"
) -> dict[str, float]:
    theory, names = Theory(scheme=scheme), FIGURES["observables"]
    model = Model([shipped_scenario(scenario)], theory=theory, options={scenario: options})
    standard, moved = predicted(Model(theory=theory), {}, names), predicted(model, values, names)
    return {name: moved[name] - standard[name] for name in names}


def difference(
    ours: Mapping[str, float], theirs: list[float], errors: Mapping[str, float]
) -> float:
    """The largest, as a share of the largest pull."""
    pulls = np.array(
        [
            (ours[n] / errors[n], x / errors[n])
            for n, x in zip(ours, theirs, strict=True)
            if n in errors
        ]
    )
    return float(np.nanmax(abs(pulls[:, 0] - pulls[:, 1])) / np.nanmax(abs(pulls[:, 1])))


def point_rows() -> list[Row]:
    rows, errors = [], errors_today()
    for point in FIGURES["points"]:
        cases = [("smeft", {"scale": point["scale"]}, point["coefficients"])]
        if particle := point.get("particle"):
            values = {"M": point["scale"], "g": particle["g"]}
            cases.append(("particle", {"field": particle["field"]}, values))
        for scenario, options, values in cases:
            found = {
                column: difference(
                    shifts(scenario, options | {"order": order}, values, scheme),
                    point[column],
                    errors,
                )
                for column, (order, scheme, _) in COLUMNS.items()
            }
            named = ", ".join(f"`{name}`" for name in list(values)[:3]) + ", …" * (len(values) > 3)
            label = f"field `{options['field']}`" if scenario == "particle" else named
            cells = [label, f"{point['scale']:g}", *(f"{100 * x:.2f} %" for x in found.values())]
            rows.append(Row(cells, all(x <= COLUMNS[key][2] for key, x in found.items())))
    return rows


def intervals_alone(config: str, flavour: str, order: str) -> dict[str, tuple[float, float]]:
    names = list(FIGURES["intervals"][flavour])
    edits = [
        "fit.model=smeft",
        "smeft.scale=1000",
        f"smeft.flavour={flavour}",
        f"smeft.order={order}",
    ]
    quadrature = Quadrature(with_zeros(load_problem(config, edits), names), names)
    return {name: quadrature.marginal(name, Flat(-50, 50)).central95 for name in names}


def fit_row(title: str, differences: Mapping[str, float]) -> Row:
    worst = max(differences, key=differences.__getitem__)
    cells = [title, str(len(differences)), f"{100 * differences[worst]:.2f} %", f"`{worst}`"]
    return Row(cells, differences[worst] <= FIT_TOLERANCE)


def interval_rows(flavour: str) -> list[Row]:
    """An end's difference is relative to the interval's width."""
    rows = []
    for title, config, order, ends in [
        ("today, running alone", "sm_by_flavour", "tree", lambda x: x[:2]),
        ("today", "sm_by_flavour", "one_loop", lambda x: x[2:4]),
        ("FCC-ee", "fcc_ee", "one_loop", lambda x: (-x[4], x[4])),
    ]:
        theirs = {name: np.array(ends(x)) for name, x in FIGURES["intervals"][flavour].items()}
        differences = {
            name: max(abs(ours - theirs[name])) / np.ptp(theirs[name])
            for name, ours in intervals_alone(config, flavour, order).items()
        }
        rows.append(fit_row(f"Intervals, {flavour} flavour, {title}", differences))
    return rows


def mass_rows() -> list[Row]:
    found, rows = reach(["sm_by_flavour", "fcc_ee"]).by_field(), []
    for k, title in enumerate(["today", "FCC-ee"]):
        differences = {}
        for label, masses in FIGURES["masses"].items():
            field, _, generation = label.partition(" ")
            ours = found[field, int(generation) if generation else None][k].mass or 0.0
            differences[label] = abs(ours / 1000 / masses[k] - 1) if masses[k] else float(ours > 0)
        rows.append(fit_row(f"Excluded masses, {title}", differences))
    return rows


def smeft() -> list[Comparison]:
    fits = [row for flavour in FIGURES["intervals"] for row in interval_rows(flavour)]
    return [
        Comparison(
            ["Point", "Scale [GeV]", "Tree", "One loop", "mW scheme", "flavio"], point_rows()
        ),
        Comparison(["Fits", "Number", "Largest difference", "In"], fits + mass_rows()),
    ]

"""Finds measurements that take e, mu and tau to be alike, in a fit that tells them apart."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ewfit.arrays import Floats
from ewfit.errors import InputError, warn
from ewfit.fit.checks.trial import Fit, Objection, trial_draws
from ewfit.inputs.config.probes import probe_points
from ewfit.inputs.measurement import Measurement
from ewfit.inputs.problem import Problem
from ewfit.physics.model import Model
from ewfit.prediction.predictions import full_point, predictions

# What experiments quote for one charged lepton by taking all three as equal.
FLAVOURS = {
    f"{stem}_l": (f"{stem}_e", f"{stem}_mu", f"{stem}_tau")
    for stem in ("R", "A", "AFB", "Gamma", "sin2", "BR_W", "gV", "gA")
}
FLAVOURS["R_l_averaged"] = FLAVOURS["R_l"]
# The assumption holds while the fit moves the flavours apart by less than this share of the error.
TOLERATED = 0.1
ROUNDING = 1e-10
# The same experiments' results without the assumption.
BY_FLAVOUR = {
    "lep_lineshape_2005_5par": ["lep_lineshape_2005_9par"],
    "lep_lineshape_2020_5par": ["lep_lineshape_2020_9par"],
    "lep_sld_heavy_flavour_with_Al": ["lep_sld_heavy_flavour", "sld_lepton_asymmetries"],
    "lep_sld_heavy_flavour_with_Al_nnlo": ["lep_sld_heavy_flavour_nnlo", "sld_lepton_asymmetries"],
    "A_l_lep": ["lep_tau_polarisation"],
    "A_l_sld": ["sld_lepton_asymmetries"],
    "BR_W_l_lep": ["lep_w_branching_ratios"],
    "BR_W_l_cms": ["cms_w_branching_ratios"],
}


def broken_universality(problem: Problem, fit: Fit) -> Objection | None:
    if not problem.models or not (rows := rows_that_may_split(problem)):
        return None
    names = flavours_of(rows)
    spreads = np.sqrt(np.mean(splits(rows, names, trial_draws(problem, names, fit)) ** 2, axis=1))
    broken = [
        row.name
        for row, spread in zip(rows, spreads, strict=True)
        if spread > TOLERATED * row.total_error
    ]
    if not broken:
        return None
    listed = ", ".join(broken)
    if problem.assume_universality:
        warn(
            f"the fit tells e, mu and tau apart, and {listed} take them to be alike; "
            "as assume_universality asks, each is compared with the electron's prediction"
        )
        return None
    refusal = InputError(
        f"the fit tells e, mu and tau apart, but the measurements {listed} take them to be alike; "
        f"use data by flavour:\n    [data]{swapping_lines(problem, rows)}\n"
        "or, to compare them with the electron's predictions all the same, write "
        "'assume_universality = yes' under [data]",
        problem.locations.get("model"),
    )
    return Objection(broken, "which take e, mu and tau to be alike", refusal)


def flavours_of(rows: Sequence[Measurement]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in FLAVOURS[row.observable]))


def splits(rows: Sequence[Measurement], names: list[str], values: Floats) -> Floats:
    """How far apart each row's flavours are, as (row, point), of `values` as (point, name).

    They are taken relative to the Standard Model's, in which the tau's mass already parts them.
    """
    standard = predictions(Model(), full_point(Model(), {}), names)
    ratios = {name: values[:, k] / standard[name] for k, name in enumerate(names)}
    flavours = (FLAVOURS[row.observable] for row in rows)
    return np.array(
        [np.ptp([ratios[f] for f in each], axis=0) * abs(standard[each[0]]) for each in flavours]
    )


def rows_that_may_split(problem: Problem) -> list[Measurement]:
    """Most models are universal, which a few points show at far less cost than a trial fit."""
    model = problem.model
    rows = [
        row
        for row in problem.data
        if row.observable in FLAVOURS and all(map(model.predicts, FLAVOURS[row.observable]))
    ]
    names, values = flavours_of(rows), []
    for point in probe_points(problem) if rows else ():
        with suppress(InputError):  # the model rules this point out
            values.append(list(predictions(model, point, names).values()))
    if not values:
        return rows
    largest = splits(rows, names, np.array(values)).max(axis=1)
    return [row for row, split in zip(rows, largest, strict=True) if not split < ROUNDING]


def swapping_lines(problem: Problem, rows: Sequence[Measurement]) -> str:
    """The entries of ``[data]`` that take these measurements out, and their like by flavour in."""
    names = {row.name for row in rows}
    mixed = {each.data_set for each in problem.data if each.name not in names} | {""}
    sets = dict.fromkeys(row.data_set for row in rows)
    removed = [name for name in sets if name in BY_FLAVOUR or name not in mixed]
    added = (new for name in removed for new in BY_FLAVOUR.get(name, ()) if new not in mixed)
    lists = {
        "remove": removed,
        "add": list(dict.fromkeys(added)),
        "exclude": [row.keys[1] for row in rows if row.data_set not in removed],
    }
    return "".join(f"\n    {key} = {', '.join(items)}" for key, items in lists.items() if items)

"""The tables of `ewfit list`: what comes with ewfit."""

from typing import Any, NamedTuple

from ewfit.report.typesetting.cells import Content, Label
from ewfit.report.typesetting.table import Table
from ewfit.serialise import jsonable


class Listing(NamedTuple):
    """A table, and the same by name for JSON. Each listing imports only what it lists."""

    table: Table
    entries: dict[str, Any]


def observables() -> Listing:
    from ewfit.physics.catalogue import OBSERVABLES

    rows: list[list[Content]] = [
        [Label.of(each), each.description] for each in OBSERVABLES.values()
    ]
    notes = [
        "Higgs rates are those at 13 TeV. For another energy, add it to the name, as in "
        "mu_VH_bb_8TeV. --json also gives each formula's paper and range."
    ]
    table = Table("observables", "Observables", ["Name", "Description"], rows, notes)
    return Listing(table, jsonable(OBSERVABLES))


def data() -> Listing:
    from ewfit.inputs.datafiles.catalogue import data_sets

    sets = data_sets()
    rows = [[each.name, each.title, each.reference] for each in sets]
    entries = {each.name: vars(each) | {"path": str(each.path)} for each in sets}
    return Listing(Table("data", "Data sets", ["Name", "Title", "Reference"], rows), entries)


def models() -> Listing:
    from ewfit.physics.scenario import shipped_names, shipped_scenario
    from ewfit.physics.standard_model.parameters import INPUTS

    found = {"sm": ("The Standard Model.", list(INPUTS.values()))} | {
        scenario.name: (scenario.description, list(scenario.parameters))
        for scenario in map(shipped_scenario, shipped_names())
    }
    rows, entries = [], {}
    for name, (description, parameters) in found.items():
        rows.append([name, description, ", ".join(each.name for each in parameters)])
        by_name = {each.name: jsonable(each) for each in parameters}
        entries[name] = {"description": description, "parameters": by_name}
    return Listing(Table("models", "Models", ["Name", "Description", "Parameters"], rows), entries)


def configs() -> Listing:
    from ewfit.inputs.config.editable import Config
    from ewfit.inputs.shipped import shipped_configs

    entries = {
        name: {"title": Config.load(path).get("fit.title") or "", "path": str(path)}
        for name, path in shipped_configs().items()
    }
    rows = [[f"{name}.cfg", entry["title"]] for name, entry in entries.items()]
    notes = ["Run one with 'ewfit configs/NAME.cfg', or copy them all with 'ewfit init'."]
    return Listing(Table("configs", "Configs", ["Name", "Title"], rows, notes), entries)


def colliders() -> Listing:
    from ewfit.inputs.projections.colliders import read_collider
    from ewfit.inputs.shipped import shipped_colliders

    rows, entries = [], {}
    for name, path in shipped_colliders().items():
        each = read_collider(path)
        rows.append([name, each.title, each.theory, ", ".join(each.recalled), each.reference])
        described = ("title", "reference", "note", "theory", "errors", "recalled")
        entries[name] = {key: getattr(each, key) for key in described} | {"path": str(path)}
    columns = ["Name", "Title", "Theory errors", "Recalled errors", "Reference"]
    notes = ["A recalled error has not been checked against a source. --json gives every error."]
    return Listing(Table("colliders", "Colliders", columns, rows, notes), entries)


LISTINGS = {each.__name__: each for each in (observables, data, models, configs, colliders)}

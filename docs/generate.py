"""Writes the pages that list the data sets and the observables: ``python -m docs.generate``."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from ewfit.inputs.config.editable import load_problem
from ewfit.inputs.data import Data
from ewfit.inputs.datafiles.catalogue import DataSet, data_sets
from ewfit.inputs.datafiles.files import read_data
from ewfit.inputs.measurement import Measurement
from ewfit.physics.catalogue import OBSERVABLES
from ewfit.physics.higgs.names import DECAYS, DEFAULT_ENERGY, ENERGIES, PRODUCTIONS, parse_rate
from ewfit.physics.model import Model
from ewfit.physics.off_peak.catalogue import AT_LEP2, LEP2_SERIES, LOW_ENERGY
from ewfit.physics.off_peak.catalogue import ENERGIES as LEP2_ENERGIES
from ewfit.physics.quantity import Quantity
from ewfit.physics.standard_model.parameters import INPUTS, THEORY_PARAMETERS
from ewfit.physics.standard_model.theory_errors import THEORY_SCENARIOS, TODAY
from ewfit.prediction.predictions import full_point, predictions
from ewfit.report.typesetting.cells import WithError

FOLDER = Path(__file__).parent
GENERATED = "<!-- Written by `python -m docs.generate`. Edit its sources, not this page. -->"

# A set stands under the first heading that has a prefix of its first observable.
TOPICS = {
    "W boson": ("mW", "Gamma_W", "BR_W", "R_W"),
    "Effective weak mixing angle": ("sin2",),
    "LEP 2": tuple(LEP2_SERIES),
    "Z boson": ("mZ", "A", "R_"),
    "Low energy": tuple(LOW_ENERGY),
    "Top and Higgs masses": ("mt", "mH"),
    "Couplings": ("alpha_s", "dalpha"),
    "Higgs signal strengths": ("mu_",),
    "Others": ("",),
}

DATA_INTRODUCTION = """\
Each set is one published result, in `data/NAME.yaml`; `mW_measurements` and `mt_measurements`
gather several for [an average](averages.md). Name a set under `[data]` in a [config](config.md).
Those in **bold** are in `sm.cfg`. Masses and widths are in GeV, and errors are added in quadrature.

The figures are those of the papers' abstracts, the PDG's listings, and the data tables of HEPfit,
flavio, ewpd4lhc, SMEFiT and Lilith. They have not been compared with the papers' own tables.
The theory errors that separate Higgs sets have in common are not tabulated, and are neglected."""

OBSERVABLES_INTRODUCTION = """\
Use these names in data files, and under `[measurements]` and `[output]` in a config.
The values are the Standard Model's at the inputs' defaults, as `ewfit predict` prints them.
Outside a formula's range, `predict` warns and a fit reports the share of its posterior there.
Higgs observables have no prediction outside their range.
[Scenarios](scenarios.md) add further names."""

ZH_FORMULA = "At tree level, with [the Higgs self-coupling](smeft.md#higgs-rates)"


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [columns, ["---"] * len(columns), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def with_errors(measurement: Measurement) -> str:
    errors = measurement.shown_errors
    return WithError.measured(measurement.value, *errors, measurement.last_place).text()


def contents(data: Data) -> str:
    if len(data) == 1:
        return f"`{data.names[0]}` = {with_errors(data.measurements[0])}"
    label = data.measurements[0].label
    names = code(data.names) if len(data) < 10 else f"{len(data)} rows labelled `{label}`"
    if data.names[0] in AT_LEP2:
        names = f"`{AT_LEP2[data.names[0]].series}` at {len(data)} energies"
    return names + (", correlated" if data.correlated_pairs else "")


def set_row(described: DataSet, data: Data, is_standard: bool) -> list[str]:
    name = f"**`{described.name}`**" if is_standard else f"`{described.name}`"
    about = f"{described.title}. {described.note}".strip()
    return [name, contents(data), about, described.reference]


def overlaps(sets: dict[str, Data]) -> str:
    users = defaultdict(list)
    for name, data in sets.items():
        for result in dict.fromkeys(result for each in data for result in each.contains):
            users[result].append(name)
    results = defaultdict(list)
    for result, names in sorted(users.items()):
        if len(names) > 1:
            results[code(names)].append(result)
    return table(["Result", "Sets"], ([", ".join(each), names] for names, each in results.items()))


def data_sets_page() -> list[str]:
    sets = {each.name: read_data(each.path) for each in data_sets()}
    standard = {each.data_set for each in load_problem("sm").data}
    rows: dict[str, list[list[str]]] = {topic: [] for topic in TOPICS}
    for each in data_sets():
        first = sets[each.name].names[0]
        topic = next(topic for topic, prefixes in TOPICS.items() if first.startswith(prefixes))
        rows[topic].append(set_row(each, sets[each.name], each.name in standard))
    columns = ["Set", "Measurements", "What it is", "Reference"]
    return [
        "# Data sets",
        DATA_INTRODUCTION,
        *(f"## {topic}\n\n{table(columns, found)}" for topic, found in rows.items() if found),
        "## Overlaps",
        "The sets in one row contain the same result, so a fit "
        "[takes only one of them](data-files.md#overlaps).",
        overlaps(sets),
    ]


def formula_of(quantity: Quantity) -> str:
    ranges = ", ".join(
        f"`{name}` {low:g} to {high:g}" for name, (low, high) in quantity.validity.items()
    )
    source = ZH_FORMULA if quantity.name.startswith("mu_eeZH") else quantity.reference
    return f"{source}. Range: {ranges}." if ranges else f"{source}."


def topic_of(quantity: Quantity) -> str:
    if (name := quantity.name) in LOW_ENERGY:
        return "Low energy"
    return ("Higgs" if "H" in name else "W" if "W" in name else "Z") + " boson"


def theory_errors_section() -> list[str]:
    scenarios = [each for each in THEORY_SCENARIOS.values() if each.prediction]

    def width(scenario, name: str) -> str:
        label = " (recalled)" * (name in scenario.recalled) + " (today's)" * (
            name in scenario.borrowed
        )
        return f"{scenario.widths()[0].get(name, 0):g}{label}"

    rows = (
        [f"`{name}`", *(width(s, name) for s in scenarios), each.unit, each.description]
        for name, each in THEORY_PARAMETERS.items()
        if name in TODAY
    )
    extracted = [each for each in scenarios if each.extraction]
    extraction = (
        [
            f"`{name}`",
            *(f"{s.extraction.get(name, 0):g}" for s in extracted),
            OBSERVABLES[name].unit,
        ]
        for name in extracted[0].extraction
    )
    return [
        "Each is a parameter with a Gaussian prior of this width, added to its prediction. "
        "[Formulas and theory errors](theory.md#theory-errors) explains the scenarios.",
        table(["Name", *(f"`{s.name}`" for s in scenarios), "Unit", "Description"], rows),
        "A future collider's measurements get these errors of extraction. The split of each total "
        "between the two tables is recalled.",
        table(["Observable", *(f"`{s.name}`" for s in extracted), "Unit"], extraction),
    ]


def observables_page() -> list[str]:
    model = Model()
    values = predictions(model, full_point(model, {}), OBSERVABLES)
    listed = [q for name, q in OBSERVABLES.items() if name not in INPUTS and not parse_rate(name)]
    listed = [each for each in listed if each.name not in AT_LEP2]
    topics = list(dict.fromkeys(map(topic_of, listed)))
    listed.sort(key=lambda each: topics.index(topic_of(each)))
    formulas = list(dict.fromkeys(map(formula_of, listed)))
    columns = ["Name", "Value", "Unit", "Description"]

    def row(quantity: Quantity) -> list[str]:
        value = f"{values[quantity.name]:.6g}"
        return [f"`{quantity.name}`", value, quantity.unit, quantity.description]

    sections = [
        f"## {name}\n\n"
        + table(
            [*columns, "Formula"],
            ([*row(each), str(formulas.index(formula_of(each)) + 1)] for each in quantities),
        )
        for name, quantities in itertools.groupby(listed, topic_of)
    ]
    return [
        "# Observables",
        OBSERVABLES_INTRODUCTION,
        "## Inputs",
        table(columns, map(row, INPUTS.values())),
        *sections,
        "## LEP 2",
        "A name ends in the energy, as `sigma_mumu_188.6GeV` does: "
        f"{', '.join(map(str, LEP2_ENERGIES))} GeV. W pairs start at 182.7 GeV. "
        "[Data off the Z pole](off-peak.md#the-predictions) has the formulas and theory errors.",
        table(
            ["Name", "Unit", "Description"],
            ([f"`{each.name}`", each.unit, each.description] for each in LEP2_SERIES.values()),
        ),
        "## Higgs rates",
        "`mu_<production>_<decay>` is a signal strength: cross section times branching ratio, over "
        "the Standard Model's. `sigma_<production>` is a cross section in pb.",
        f"- Production: {code(PRODUCTIONS)}, or a sum such as `ttH+tH`.\n"
        f"- Decay: {code(DECAYS)}.\n"
        f"- Energy: {', '.join(f'{each:g}' for each in ENERGIES)} TeV, from `sqrt_s` in the data "
        f"file or a suffix as in `mu_VH_bb_8TeV`. The default is {DEFAULT_ENERGY:g}.",
        "## Theory errors",
        *theory_errors_section(),
        "## Formulas",
        "\n".join(f"{number}. {formula}" for number, formula in enumerate(formulas, 1)),
    ]


def pages() -> dict[Path, str]:
    written = {"data-sets.md": data_sets_page(), "observables.md": observables_page()}
    return {
        FOLDER / name: "\n\n".join([GENERATED, *parts]) + "\n" for name, parts in written.items()
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")

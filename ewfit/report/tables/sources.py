"""What a fit rests on: its measurements, and the papers behind them and behind the formulas."""

from collections.abc import Collection

from ewfit.fit.result import Result
from ewfit.inputs.measurement import Measurement
from ewfit.inputs.projections.future_data import PROJECTED
from ewfit.physics.effects.shifts import REFERENCE as SHIFTS_REFERENCE
from ewfit.physics.scenario import plain_tex, shipped_names, shipped_scenario
from ewfit.report.typesetting.cells import Cited, Content, Label, Listed, Repeated, WithError
from ewfit.report.typesetting.references import Paper, by_key, papers_in
from ewfit.report.typesetting.table import Section, Table


def inputs_table(result: Result) -> Table:
    data = result.problem.data
    correlated = [block for block in data.blocks() if len(block) > 1]
    groups = {index: number for number, block in enumerate(correlated, 1) for index in block}
    references = list(map(_source, data))
    rows: list[list[Content]] = []
    notes = ["Measurements with the same block number are correlated."] * bool(groups)
    if result.problem.is_projection:
        notes.append(
            "A projection: the values are predictions, and the references are the errors'."
        )
    for index, each in enumerate(data):
        label = Label.of(result.quantity(each.quantity), each.label)
        value = WithError.measured(each.value, *each.shown_errors, each.last_place)
        is_repeated = index and references[index] and references[index] == references[index - 1]
        reference = (Repeated if is_repeated else Cited)(references[index])
        rows.append([label, value, groups.get(index), reference])
        if each.remark:
            notes.append(each.remark)
        if each.error_on_error:
            notes.append(f"{each.name} has an error on its error of {each.error_on_error:g}.")
    columns = ["Quantity", "Measurement", "Block", "Reference"]
    return Table("inputs", "Measurements and their sources", columns, rows, notes)


def _source(measurement: Measurement) -> str:
    """Its reference, or in a projection that of its error."""
    reference = measurement.reference
    return "" if reference == f"{PROJECTED}the fit" else reference.removeprefix(PROJECTED)


def formula_references(result: Result) -> list[tuple[str, Label]]:
    """Each reference, with the quantity or the model that rests on it."""
    found = [(each.reference, Label(each.name, each.tex)) for each in result.quantities.values()]
    for source in result.problem.models:
        model = Label(source.name, plain_tex(source.name))
        if source.text is None and source.name in shipped_names():
            found.append((shipped_scenario(source.name).reference, model))
        if source.name != "direct":
            found.append((SHIFTS_REFERENCE, model))
    return found


def sources_of(results: Collection[Result]) -> dict[str, tuple[Paper, ...]]:
    """What a table of these fits cites."""
    data = (_source(each) for result in results for each in result.problem.data)
    formulas = (reference for result in results for reference, _ in formula_references(result))
    return {"Data": papers_in(*data), "Formulas": papers_in(*formulas)}


def references_table(results: Collection[Result]) -> Table:
    """Each paper once, with what was taken from it."""
    data = [
        (_source(each), Label(each.quantity, result.quantity(each.quantity).tex))
        for result in results
        for each in result.problem.data
    ]
    formulas = [each for result in results for each in formula_references(result)]
    rows: list[list[Content] | Section] = []
    for heading, cited in (("Data", data), ("Formulas", formulas)):
        uses: dict[str, dict[Label, None]] = {}
        for reference, label in cited:
            for paper in papers_in(reference):
                uses.setdefault(paper.key, {})[label] = None
        papers = by_key(papers_in(*(reference for reference, _ in cited)))
        rows += [Section(heading)] * bool(papers)
        rows += [[Cited(paper.text), Listed(list(uses[key]))] for key, paper in papers.items()]
    return Table("references", "References of the data and formulas", ["Paper", "Used for"], rows)

"""What a fit rests on: its measurements, and the papers behind them and behind the formulas."""

from collections.abc import Iterable

from ewfit.fit.result import Result
from ewfit.report.cells import Content, Estimate, Label, Listed, Repeated
from ewfit.report.table import Section, Table


def inputs_table(result: Result) -> Table:
    data = result.problem.data
    correlated = [block for block in data.blocks() if len(block) > 1]
    groups = {index: number for number, block in enumerate(correlated, 1) for index in block}
    references = [each.reference for each in data]
    rows: list[list[Content]] = []
    notes = ["Measurements with the same block number are correlated."] * bool(groups)
    for index, each in enumerate(data):
        label = Label.of(result.quantity(each.quantity), each.label)
        value = Estimate.measured(each.value, *each.shown_errors, each.last_place)
        is_repeated = index and each.reference and each.reference == references[index - 1]
        reference = Repeated(each.reference) if is_repeated else each.reference
        rows.append([label, value, groups.get(index), reference])
        if each.remark:
            notes.append(each.remark)
        if each.error_on_error:
            notes.append(f"{each.name} has an error on its error of {each.error_on_error:g}.")
    columns = ["Quantity", "Measurement", "Block", "Reference"]
    return Table("inputs", "Measurements and their sources", columns, rows, notes)


def references_table(results: Iterable[Result]) -> Table:
    """Each paper once, with what was taken from it."""
    data: dict[str, dict[Label, None]] = {}
    formulas: dict[str, dict[Label, None]] = {}
    for result in results:
        cited = [(data, each.reference, each.quantity) for each in result.problem.data]
        cited += [(formulas, result.quantity(name).reference, name) for name in result.names]
        for papers, references, name in cited:
            for paper in filter(None, map(str.strip, references.split(";"))):
                papers.setdefault(paper, {})[Label(name, result.quantity(name).tex)] = None
    rows: list[list[Content] | Section] = []
    for heading, papers in (("Data", data), ("Formulas", formulas)):
        rows += [Section(heading)] * bool(papers)
        rows += [[paper, Listed(list(labels))] for paper, labels in papers.items()]
    return Table("references", "References of the data and formulas", ["Paper", "Used for"], rows)

"""The tables of `ewfit import-hepdata`: what a HEPData table holds, and what was made of it."""

from typing import Any

from ewfit.inputs.hepdata.importing import HepdataImport
from ewfit.inputs.hepdata.table import HepdataTable, listed
from ewfit.report.typesetting.cells import Content, Number, WithError
from ewfit.report.typesetting.table import Table


def contents_json(table: HepdataTable) -> dict[str, Any]:
    columns = [
        {
            "column": number,
            "name": each.name,
            "unit": each.unit,
            "qualifiers": list(map(str, each.qualifiers)),
            "errors": each.error_labels,
            "values": [entry.value.text() for entry in each.entries],
        }
        for number, each in enumerate(table.columns, 1)
    ]
    rows = [{"row": row + 1, "text": table.row_text(row)} for row in range(len(table))]
    return {**table.about, "columns": columns, "rows": rows}


def contents_tables(table: HepdataTable) -> list[Table]:
    columns: list[list[Content]] = [
        [
            Number(k, "d"),
            each.title,
            "; ".join(map(str, each.qualifiers)),
            listed(each.error_labels),
        ]
        for k, each in enumerate(table.columns, 1)
    ]
    rows: list[list[Content]] = [
        [
            Number(row + 1, "d"),
            table.row_text(row),
            *(c.entries[row].value.text() for c in table.columns),
        ]
        for row in range(len(table))
    ]
    variables = ", ".join(axis.name for axis in table.axes) or "Text"
    headings = ["Row", variables, *(each.title for each in table.columns)]
    about = [table.about[key] for key in ("name", "description") if key in table.about]
    hint = "To import, add --column NAME, a --map ROW=OBSERVABLE for each row, and -o FILE.yaml."
    return [
        Table("columns", "Columns", ["Column", "Name", "Qualifiers", "Errors"], columns, about),
        Table("rows", "Rows", headings, rows, [hint]),
    ]


def import_table(found: HepdataImport) -> Table:
    rows: list[list[Content]] = []
    for row in found.rows:
        made: list[Content] = ["left out", None, None]
        if each := row.measurement:
            name = ".".join(filter(None, (each.quantity, each.label)))
            errors = each.error_up, each.error_down
            estimate = WithError.measured(each.value, *errors, each.last_place)
            made = [name + f" [{row.unit}]" * bool(row.unit), estimate, row.made_of]
        rows.append([Number(row.number, "d"), row.text, *made])
    columns = ["Row", "Text", "Measurement", "Value", "Error from"]
    return Table("rows", f"Imported: {found.title}", columns, rows, found.notes, found.warnings)

"""Recognises the files of other programs, where one of ewfit's own is expected."""

import re
import shlex
from pathlib import Path

from ewfit.errors import InputError, Location
from ewfit.inputs.parsing.text import read_text

# A file of ours may well keep the comments of the table that it was typed from.
_OWN = re.compile(
    r"^(measurements:|\[(fit|data|parameters)\]|[^#\n]{0,99}\bobservable\b.{0,99}\bvalue\b)",
    re.MULTILINE,
)
_TABLE = re.compile(r"""(^|[{,]) *["']?(dependent_variables|x_count)["']? *:""", re.MULTILINE)
_EXPORT = re.compile(r'^"?#: *(table_doi|name|description|data_file|keyword \w+):', re.MULTILINE)
_RECORD = re.compile(r"^data_file:", re.MULTILINE)
_POPXF = re.compile(r"""["']?\$schema["']? *: *["']?[^\s"']{0,200}popxf""", re.IGNORECASE)
# A block's title, and then one of its lines of numbers.
_SLHA = re.compile(
    r"^ {0,9}block[ \t]+\w+([ \t]+Q *= *\S+)?[ \t]*(#.*)?\n(#.*\n){0,99}[ \t]+[-+]?\d",
    re.IGNORECASE | re.MULTILINE,
)


def is_hepdata_record(text: str) -> bool:
    return bool(_RECORD.search(text)) and not _TABLE.search(text)


def read_own_text(path: Path, named_at: Location | None = None) -> str:
    """The text of a config, a data file or a collider file."""
    text = read_text(path, named_at)
    if not _OWN.search(text):
        _refuse_foreign(text, Location(str(path)))
    return text


def _refuse_foreign(text: str, location: Location) -> None:
    refuse_theory_files(text, location)
    if _TABLE.search(text) or _EXPORT.search(text):
        raise InputError(
            "this is a HEPData table; make a data file of it with 'ewfit import-hepdata'. "
            f"To see its columns and rows, run: ewfit import-hepdata {shlex.quote(location.file)}",
            location,
        )
    if is_hepdata_record(text):
        raise InputError(
            "this describes a HEPData record; make a data file of one of the tables that it names "
            "as data_file, with 'ewfit import-hepdata TABLE'",
            location,
        )


def refuse_theory_files(text: str, location: Location) -> None:
    if _POPXF.search(text):
        raise InputError(
            "this is a POPxf file, which holds predictions and no measurements, and ewfit does not "
            "read it; fit the same coefficients with 'model = smeft', or write its shifts from the "
            "Standard Model as a plug-in (docs/new-data.md)",
            location,
        )
    if _SLHA.search(text):
        raise InputError(
            "this is an SLHA file, which holds one point of a model and no measurements, and ewfit "
            "does not read it; put the point's parameters, or its S, T and U, in a table for "
            "'ewfit evaluate'. Its mW and mZ may follow other conventions (docs/new-data.md)",
            location,
        )

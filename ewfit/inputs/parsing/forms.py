"""Checks entries against a pydantic model, and reports a mistake at the user's line."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainValidator, ValidationError

from ewfit.errors import InputError, Location, unknown_name
from ewfit.inputs.parsing.numbers import parse_count, parse_number
from ewfit.inputs.parsing.text import Node, composed


def one_line(node: Node) -> str:
    return " ".join(composed(node.text()).split())


Raw = Annotated[Node, PlainValidator(lambda node: node)]
Text = Annotated[str, BeforeValidator(one_line)]
Number = Annotated[float, BeforeValidator(lambda node: parse_number(node.text()))]
Count = Annotated[int, BeforeValidator(lambda node: parse_count(node.text()))]
Flag = Annotated[bool, BeforeValidator(lambda node: node.text())]
AnyCase = BeforeValidator(lambda node: node.text().lower())


class Form(BaseModel):
    """The keys that may stand in one place, with their types and defaults."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


SomeForm = TypeVar("SomeForm", bound=Form)


def fill(
    form: type[SomeForm], entries: Mapping[str, Node], location: Location | None = None
) -> SomeForm:
    """The form filled from `entries`. Keys ignore letter case, and a blank entry is none."""
    fields = {name.lower(): name for name in form.model_fields}
    given: dict[str, Node] = {}
    for key, node in entries.items():
        name = fields.get(key.lower(), key)
        if name in given:
            raise InputError(f"duplicate key {key!r}; keep one of them", node.location)
        given[name] = node
    try:
        return form.model_validate(
            {key: node for key, node in given.items() if not node.is_blank or key not in fields}
        )
    except ValidationError as failure:
        # A misspelt key also makes one go missing, and the misspelling is the cause.
        error = min(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
        key = str(error["loc"][0])
        where = given[key].location if key in given else location
        raise _explained(error, key, form, where) from None


def _explained(
    error: Mapping[str, Any], key: str, form: type[Form], location: Location | None
) -> InputError:
    match error["type"]:
        case "extra_forbidden" if key[:1].isdigit():
            return InputError(
                f"unknown key {key!r}; if it is part of a number, use a decimal point, not a comma",
                location,
            )
        case "extra_forbidden":
            return unknown_name("key", key, form.model_fields, location)
        case "missing":
            return InputError(f"{key!r} is missing; add it", location)
        case "literal_error":
            choices = error["ctx"]["expected"].replace(" or ", ", ").replace("'", "").split(", ")
            return unknown_name(key, error["input"], choices, location)
        case "value_error" if isinstance(cause := error["ctx"]["error"], InputError):
            return InputError(f"{key}: {cause.message}", cause.location or location)
        case _:
            return InputError(error["msg"].replace("Input should", f"{key} must"), location)

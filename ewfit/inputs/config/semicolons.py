"""A semicolon starts a comment. This refuses one that was meant to separate two things."""

from collections.abc import Collection, Sequence

from ewfit.errors import InputError, collected_warnings
from ewfit.inputs.config.options import DataOptions, FitOptions, OutputOptions, SamplerOptions
from ewfit.inputs.config.syntax import Comment, Layer, list_items, parse_layer, unquoted
from ewfit.inputs.datafiles.rows import split_name
from ewfit.inputs.parsing.forms import Form, fill
from ewfit.inputs.parsing.numbers import parse_quoted
from ewfit.inputs.parsing.text import Node
from ewfit.inputs.plugins.sources import STANDARD_MODEL, model_source
from ewfit.inputs.priors import parse_entry
from ewfit.inputs.shipped import find_data
from ewfit.physics.model import Model
from ewfit.stats.priors.joint import names_of

FORMS: dict[str, type[Form]] = {
    "fit": FitOptions,
    "data": DataOptions,
    "sampler": SamplerOptions,
    "output": OutputOptions,
}


def refuse_items_in_comments(
    layers: Sequence[Layer], model: Model, measurements: Collection[str]
) -> None:
    """Refuse ``exclude = AFB_b ; mW`` and ``S = 0 ; T = 1``. `measurements` are their keys."""
    for layer in layers:
        for comment in layer.semicolon_comments:
            first = Node(comment.node.text().partition(";")[0].strip(), comment.node.location)
            try:
                with collected_warnings():
                    remedy = _remedy(comment._replace(node=first), layer, model, measurements)
            except InputError:
                continue  # it does not read as part of a config, so it is a comment
            if remedy:
                raise InputError(
                    f"';' starts a comment, so {first.text()!r} would be ignored; {remedy}, "
                    "or # in its place if it is a comment",
                    first.location,
                )


def _remedy(comment: Comment, layer: Layer, model: Model, measurements: Collection[str]) -> str:
    if "=" in comment.node.text():
        return "write a new line in place of the ';'" * _is_entry(comment, layer, model)
    if comment.section == "measurements" and comment.node.text().startswith(("±", "+-", "+/-")):
        parse_quoted(f"1 {comment.node.text()}", comment.node.location)
        return "write nothing in place of the ';'"
    items = [item.text() for item in list_items(comment.node)]
    match comment.section, comment.key:
        case "data", "exclude" | "restore":
            valid = [item in measurements for item in items]
        case "data", "sets" | "add" | "remove":
            valid = [bool(find_data(item, layer.folder)) for item in items]
        case "fit", "model":
            valid = [model_source(item, layer.folder).name != STANDARD_MODEL for item in items]
        case "output", "observables":
            valid = [bool(model.quantity(item)) for item in items]
        case _:
            valid = []
    return "write a comma in place of the ';'" if valid and all(valid) else ""


def _is_entry(comment: Comment, layer: Layer, model: Model) -> bool:
    """Whether it is a valid entry for a key that its section does not have."""
    section = comment.section
    parsed = parse_layer(f"[{section}]\n{comment.node.text()}", "", layer.folder)
    ((key, node),) = parsed.sections[section].items()
    if key in layer.sections[section] or node.is_blank:
        return False
    if section == "parameters":
        return all(map(model.parameter, names_of(parse_entry(key, unquoted(node).text())[0])))
    if section == "measurements":
        model.quantity(split_name(key)[0])
        return parse_quoted(unquoted(node).text(), node.location).has_errors
    if section in FORMS:
        return bool(fill(FORMS[section], {key: unquoted(node)}))
    # The other sections take a single word or number.
    return " " not in key and " " not in node.text()

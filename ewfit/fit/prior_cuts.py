"""Says in words where a model's ``allowed`` cuts the prior. No plug-in is run for it."""

import ast
import symtable
import warnings
from collections.abc import Iterable
from contextlib import suppress

from ewfit.inputs.plugins.sources import STANDARD_MODEL, ModelSource
from ewfit.physics.scenario import shipped_scenario


def prior_cuts(models: Iterable[ModelSource]) -> tuple[str, ...]:
    """A sentence for each scenario that has a cut."""
    rules = ((each.name, _rule(each)) for each in models if each.name != STANDARD_MODEL)
    return tuple(
        f"The prior is cut to the points that {name} allows, and normalised there: {rule}"
        for name, rule in rules
        if rule
    )


def _rule(source: ModelSource) -> str:
    if source.text is None:
        allowed = shipped_scenario(source.name).allowed
        return " ".join((allowed.__doc__ or "see its allowed().").split()) if allowed else ""
    with warnings.catch_warnings(action="ignore"), suppress(SyntaxError):
        if "allowed" in symtable.symtable(source.text, source.name, "exec").get_identifiers():
            return _condition(ast.parse(source.text)) or "see its allowed(p, sm)."
    return ""


def _condition(module: ast.Module) -> str:
    """The function's one expression, which cannot be out of date, or else its docstring."""
    for node in reversed(module.body):
        if isinstance(node, ast.FunctionDef) and node.name == "allowed":
            docstring = ast.get_docstring(node)
            match node.body[docstring is not None :]:
                case [ast.Return(value=ast.expr() as condition)]:
                    return f"{ast.unparse(condition)}."
            return " ".join((docstring or "").split())
    return ""

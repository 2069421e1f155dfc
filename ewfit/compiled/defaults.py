"""Lets compiled code write ``Shifts(T=0.1)``: Numba itself cannot skip a named tuple's fields."""

from typing import Any

from numba.core import ir
from numba.core.ir_utils import get_definition, guard
from numba.core.rewrites import Rewrite, register_rewrite


def named_object(function_ir: Any, variable: Any) -> Any:
    """The global, or attribute of a global, that a variable holds; otherwise None."""
    definition = guard(get_definition, function_ir, variable)
    if isinstance(definition, ir.Global | ir.FreeVar):
        return definition.value
    if isinstance(definition, ir.Expr) and definition.op == "getattr":
        return getattr(named_object(function_ir, definition.value), definition.attr, None)
    return None


def omitted_fields(function_ir: Any, statement: Any) -> dict[str, Any]:
    """The defaults that a statement leaves out, if it builds a named tuple by keyword."""
    call = statement.value if isinstance(statement, ir.Assign) else None
    if not (isinstance(call, ir.Expr) and call.op == "call" and call.vararg is None):
        return {}
    record: Any = named_object(function_ir, call.func)
    if not (isinstance(record, type) and hasattr(record, "_field_defaults")):
        return {}
    given = {*getattr(record, "_fields", ())[: len(call.args)], *dict(call.kws)}
    return {name: value for name, value in record._field_defaults.items() if name not in given}


class FillDefaults(Rewrite):  # type: ignore[misc]
    """Spells out the omitted fields before types are inferred."""

    def match(self, function_ir: Any, block: Any, *_: Any) -> bool:
        self.block = block
        self.omitted = [omitted_fields(function_ir, statement) for statement in block.body]
        return any(self.omitted)

    def apply(self) -> Any:
        body = []
        for statement, omitted in zip(self.block.body, self.omitted, strict=True):
            for name, value in omitted.items():
                variable = self.block.scope.redefine(f"$default_{name}", statement.loc)
                body.append(ir.Assign(ir.Const(value, statement.loc), variable, statement.loc))
                statement.value.kws = [*statement.value.kws, (name, variable)]
            body.append(statement)
        self.block.body = body
        return self.block


def allow_omitted_fields() -> None:
    """Register the rewrite with Numba."""
    register_rewrite("before-inference")(FillDefaults)

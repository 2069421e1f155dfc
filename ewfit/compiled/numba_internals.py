"""Numba's private API, for its cache and for rewrites of its IR. `inner_functions` has the rest.

Each use has a test in tests/compiled/test_numba_internals.py. If a release of Numba moves one,
`relied_on` says so. If it skips a rewrite, users' code is not compiled: see `user_code`.
"""

import builtins
import functools
import hashlib
import inspect
import logging
import math
import operator
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numba
import numpy as np

from ewfit.compiled.ahead import awaited_entry
from ewfit.compiled.cache import write_entry
from ewfit.compiled.integers import CHECKS, LARGEST, check_conversion, power_base
from ewfit.errors import InputError

logger = logging.getLogger(__name__)

TESTED_NUMBA = "0.68"


@contextmanager
def relied_on() -> Iterator[None]:
    """Surrounds what works with the tested Numba, so that its failure blames the release."""
    try:
        yield
    except (ImportError, AttributeError, TypeError, numba.NumbaError) as error:
        raise InputError(
            f"ewfit does not work with Numba {numba.__version__} ({type(error).__name__}: {error})"
            f"; upgrade ewfit, or run: pip install 'numba=={TESTED_NUMBA}.*'"
        ) from error


with relied_on():
    from numba.core import ir, serialize, sigutils
    from numba.core.ccallback import CFunc
    from numba.core.compiler import CompileResult
    from numba.core.ir_utils import get_definition, guard
    from numba.core.rewrites import Rewrite, register_rewrite
    from numba.core.runtime import rtsys


def short_hash(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


@functools.cache
def say_compiling() -> None:
    logger.info("Compiling with Numba; ewfit's own code is cached for later runs.")


class Cache:
    """Takes the place of a function's own cache.

    Numba's has no checksums, so a damaged file crashes every later run; a full disk fails the call;
    and all CPUs share an index with no lock, which can hand one the code of another.
    """

    def __init__(self, function: Callable[..., Any], written: Callable[..., Any]) -> None:
        self.name = f"{function.__module__}.{function.__qualname__}"
        self.short_name = self.name.rpartition(".")[2]
        # The package is hashed once, and a module may have been edited and imported since.
        self.source = Path(inspect.getfile(written)).read_bytes()
        self.cache_path = None

    def entry(self, signature: Any, codegen: Any) -> str:
        machine = codegen.magic_tuple()  # the system, the CPU and its features
        versions = (sys.implementation.cache_tag, np.__version__)
        folder = f"numba-{numba.__version__}-{machine[1]}-{short_hash(machine, versions)}"
        arguments = [str(kind) for kind in sigutils.normalize_signature(signature)[0]]
        return f"{folder}/{self.short_name}-{short_hash(self.name, self.source, arguments)}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        with relied_on():
            # Loading needs the runtime alone. Importing the compiler's registries is slow.
            rtsys.initialize(context)
            if content := awaited_entry(self.short_name, self.entry(signature, context.codegen())):
                arguments, parts = pickle.loads(content)
                if arguments == tuple(sigutils.normalize_signature(signature)[0]):
                    return CompileResult._rebuild(context, *parts)
        say_compiling()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with relied_on():
            if not compiled.library.has_dynamic_globals:  # addresses that hold in this process only
                arguments = tuple(sigutils.normalize_signature(signature)[0])
                content = serialize.dumps((arguments, compiled._reduce()))
                write_entry(self.entry(signature, compiled.codegen), content)


def use_cache(compiled: Any, cache: Cache) -> None:
    """Give a dispatcher or a C function this cache."""
    with relied_on():
        if not hasattr(compiled._cache, "load_overload"):
            raise AttributeError("its cache has no load_overload")
        compiled._cache = cache


def cached_cfunc(
    function: Callable[..., Any], signature: str, options: dict[str, Any], cache: Cache
) -> Any:
    """`numba.cfunc` compiles at once, which leaves no moment to give it a cache."""
    with relied_on():
        compiled = CFunc(function, sigutils.normalize_signature(signature), {}, options)
        use_cache(compiled, cache)
        compiled.compile()
    return compiled


def known_value(function_ir: Any, variable: Any) -> Any:
    """The constant, global, or attribute of a global, that a variable holds; otherwise None."""
    definition = guard(get_definition, function_ir, variable)
    if isinstance(definition, ir.Const | ir.Global | ir.FreeVar):
        return definition.value
    if isinstance(definition, ir.Expr) and definition.op == "getattr":
        return getattr(known_value(function_ir, definition.value), definition.attr, None)
    return None


class StatementRewrite(Rewrite):  # type: ignore[misc]
    """Visits each assignment once, before types are inferred."""

    def __init__(self, *state: Any) -> None:
        super().__init__(*state)
        self.visited: set[int] = set()

    def match(self, function_ir: Any, block: Any, *_: Any) -> bool:
        self.function_ir, self.block = function_ir, block
        return id(block) not in self.visited and self.applies_to(function_ir.func_id.func)

    def apply(self) -> Any:
        self.visited.add(id(self.block))
        statements, self.block.body = self.block.body, []
        for statement in statements:
            if isinstance(statement, ir.Assign):
                self.place = statement.loc
                self.rewrite(statement)
            self.block.body.append(statement)
        return self.block

    def applies_to(self, function: Any) -> bool:
        return True

    def rewrite(self, statement: Any) -> None:
        raise NotImplementedError

    def assign(self, value: Any) -> Any:
        """A new variable, set just before the statement that is being rewritten."""
        variable = self.block.scope.redefine("$ewfit", self.place)
        self.block.body.append(ir.Assign(value, variable, self.place))
        self.function_ir._definitions[variable.name].append(value)
        return variable

    def call(self, function: Any, *arguments: Any) -> Any:
        callee = self.assign(ir.Global("ewfit", function, self.place))
        return self.assign(ir.Expr.call(callee, list(arguments), (), self.place))


class FillDefaults(StatementRewrite):
    """Lets compiled code write ``Shifts(T=0.1)``: Numba cannot skip a named tuple's fields."""

    def rewrite(self, statement: Any) -> None:
        call = statement.value
        if not (isinstance(call, ir.Expr) and call.op == "call" and call.vararg is None):
            return
        record: Any = known_value(self.function_ir, call.func)
        if isinstance(record, type) and hasattr(record, "_field_defaults"):
            given = {*getattr(record, "_fields", ())[: len(call.args)], *dict(call.kws)}
            for name, value in record._field_defaults.items():
                if name not in given:
                    call.kws = [*call.kws, (name, self.assign(ir.Const(value, self.place)))]


#: A function with a set of this name among its globals gets Python's integers, and its code is
#: added to the set.
REWRITTEN = "__ewfit_rewritten__"
CONVERSIONS = (builtins.int, builtins.round, math.floor, math.ceil, math.trunc)


class PythonIntegers(StatementRewrite):
    """Puts the operations of `integers` in the place of those that wrap around or truncate."""

    def applies_to(self, function: Any) -> bool:
        if REWRITTEN not in function.__globals__:
            return False
        function.__globals__[REWRITTEN].add(function.__code__)
        return True

    def rewrite(self, statement: Any) -> None:
        value = statement.value
        if isinstance(value, ir.Const | ir.Global | ir.FreeVar):
            if isinstance(value.value, int) and abs(value.value) > LARGEST:
                statement.value = ir.Const(float(value.value), self.place)
        elif isinstance(value, ir.Expr) and value.op == "call" and not value.kws:
            called = known_value(self.function_ir, value.func)
            if called is builtins.pow and len(value.args) == 2:
                value.args = [self.call(power_base, *value.args), value.args[1]]
            elif len(value.args) == 1 and any(called is each for each in CONVERSIONS):
                self.call(check_conversion, *value.args)
        elif isinstance(value, ir.Expr) and value.op in ("binop", "inplace_binop"):
            operation = value.fn if value.op == "binop" else value.immutable_fn
            if operation is operator.pow:
                if not self.is_small_whole_power(value.lhs, value.rhs):
                    value.lhs = self.call(power_base, value.lhs, value.rhs)
            elif operation in CHECKS:
                self.call(CHECKS[operation], value.lhs, value.rhs)

    def is_small_whole_power(self, *operands: Any) -> bool:
        """Such as ``N**2``, which may be the length of an array, and so must stay an integer."""
        base, exponent = (known_value(self.function_ir, each) for each in operands)
        are_known = isinstance(base, int) and isinstance(exponent, int)
        return are_known and 0 <= exponent < 64 and abs(base**exponent) <= LARGEST


with relied_on():
    register_rewrite("before-inference")(FillDefaults)
    register_rewrite("before-inference")(PythonIntegers)

"""Functions that only compiled code calls, at half of Numba's usual cost. This is private API.

Numba compiles such a function again for each set of options among its callers. It also optimises it
and emits machine code for it, with all that it calls, although each caller then does the same to a
copy. Here a function is typed once, and optimised only within the kernel or stage that uses it.
"""

import functools
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numba

from ewfit.compiled.numba_internals import relied_on

with relied_on():
    from numba.core.codegen import JITCodeLibrary
    from numba.core.compiler import Compiler
    from numba.core.typing.templates import AbstractTemplate, infer_global

# A function with more blocks than this has several loops, beside which a call costs nothing.
MOST_INLINED_BLOCKS = 45


class LinkedLibrary(JITCodeLibrary):  # type: ignore[misc]
    """LLVM code that is linked into its callers, and never run by itself."""

    # Without machine code, there is no global variable to point at the function's environment.
    codegen = SimpleNamespace(set_env=lambda *_: None)

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            is_long = len(function.blocks) > MOST_INLINED_BLOCKS
            if is_long and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")  # or each copy is optimised anew
        super().add_ir_module(module)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class LinkingCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = LinkedLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


def inner_function(body: Callable[..., Any], options: dict[str, Any]) -> Any:
    """A dispatcher that Python cannot call."""
    return numba.njit(
        pipeline_class=LinkingCompiler, no_cpython_wrapper=True, no_cfunc_wrapper=True, **options
    )(body)


def register_inner(
    function: Callable[..., Any], body: Callable[..., Any], options: dict[str, Any]
) -> None:
    """Make compiled code run `body` wherever it calls `function`."""
    dispatcher = functools.cache(lambda: inner_function(body, options))

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return numba.typeof(dispatcher()).get_call_type(self.context, arguments, keywords)

        def get_impl_key(self, signature: Any) -> Any:
            return numba.typeof(dispatcher()).get_overload(signature)

    infer_global(function, numba.types.Function(Template))

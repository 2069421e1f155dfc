"""Makes compiled integers mean what Python's do.

They have 64 bits and wrap around, and a negative power of one is 0. So in users' code a power of
integers is taken in floating point, and any other operation whose result does not fit raises
`OverflowError`, upon which that point is computed in Python. For floats these add no instruction.
"""

import operator
from collections.abc import Callable
from typing import Any

from numba import types

from ewfit.compiled.intrinsics import intrinsic

LARGEST = 2**63 - 1


def is_whole(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Boolean)


def raise_if(context: Any, builder: Any, condition: Any) -> None:
    with builder.if_then(condition, likely=False):
        context.call_conv.return_user_exc(builder, OverflowError, ("not a 64-bit integer",))


@intrinsic
def power_base(_: Any, base: Any, exponent: Any) -> Any:
    """The base of a power: as a float if both are integers, and otherwise as it is."""
    result = types.float64 if is_whole(base) and is_whole(exponent) else base

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        if result != base:
            return context.cast(builder, args[0], base, result)
        context.nrt.incref(builder, base, args[0])
        return args[0]

    return result(base, exponent), generate


@intrinsic
def check_conversion(_: Any, number: Any) -> Any:
    """Raise if a float is too large for an integer, or is not a number."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        if isinstance(number, types.Float):
            for comparison, limit in ((">=", 2.0**63), ("<=", -(2.0**63))):
                beyond = builder.fcmp_unordered(comparison, args[0], args[0].type(limit))
                raise_if(context, builder, beyond)
        return context.get_dummy_value()

    return types.void(number), generate


def check(goes_wrong: Callable[[Any, Any, Any], Any]) -> Callable[..., Any]:
    """Compiled ``check(a, b)``, which raises if both are integers and the operation goes wrong."""

    def check_integers(_: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
            # Unsigned words, as in a user's own random generator, wrap around in Python too.
            if is_whole(left) and is_whole(right) and types.uint64 not in (left, right):
                a = context.cast(builder, args[0], left, types.int64)
                b = context.cast(builder, args[1], right, types.int64)
                raise_if(context, builder, goes_wrong(builder, a, b))
            return context.get_dummy_value()

        return types.void(left, right), generate

    return intrinsic(check_integers)


def overflows(name: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, a, b: builder.extract_value(getattr(builder, name)(a, b), 1)


def divides_by_zero(builder: Any, _: Any, b: Any) -> Any:
    return builder.icmp_signed("==", b, b.type(0))


def shifts_too_far(builder: Any, _: Any, b: Any) -> Any:
    return builder.icmp_unsigned(">", b, b.type(63))


def shifts_bits_out(builder: Any, a: Any, b: Any) -> Any:
    places = builder.and_(b, b.type(63))
    restored = builder.ashr(builder.shl(a, places), places)
    return builder.or_(shifts_too_far(builder, a, b), builder.icmp_signed("!=", restored, a))


CHECKS = {
    operator.add: check(overflows("sadd_with_overflow")),
    operator.sub: check(overflows("ssub_with_overflow")),
    operator.mul: check(overflows("smul_with_overflow")),
    operator.floordiv: check(divides_by_zero),
    operator.mod: check(divides_by_zero),
    operator.lshift: check(shifts_bits_out),
    operator.rshift: check(shifts_too_far),
}

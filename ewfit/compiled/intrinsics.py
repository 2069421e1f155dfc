"""The few operations that Numba offers no Python spelling for."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.extending import intrinsic as numba_intrinsic

from ewfit.compiled.table import STRIDE


def intrinsic(typer: Callable[..., Any]) -> Callable[..., Any]:
    """Numba's `intrinsic`, with a type that says the result is callable."""
    return cast(Callable[..., Any], numba_intrinsic(typer))


@intrinsic
def bits_of(_: Any, x: Any) -> Any:
    """The 64 bits of a float, as an integer."""
    return types.int64(types.float64), lambda _, builder, __, args: builder.bitcast(
        args[0], ir.IntType(64)
    )


@intrinsic
def float_from_bits(_: Any, bits: Any) -> Any:
    """The inverse of `bits_of`."""
    return types.float64(types.int64), lambda _, builder, __, args: builder.bitcast(
        args[0], ir.DoubleType()
    )


@intrinsic
def matrix_at(_: Any, address: Any, rows: Any, columns: Any, dtype: Any) -> Any:
    """The C-ordered matrix of 8-byte numbers at `address`. Unlike `carray`, it needs no runtime."""
    matrix = types.Array(dtype.dtype, 2, "C")

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        array = context.make_array(matrix)(context, builder)
        size = ir.IntType(64)(8)
        context.populate_array(
            array,
            data=builder.inttoptr(args[0], array.data.type),
            shape=args[1:3],
            strides=[builder.mul(args[2], size), size],
            itemsize=size,
            meminfo=None,
        )
        return array._getvalue()

    return matrix(types.int64, types.int64, types.int64, dtype), generate


@intrinsic
def call_address(_: Any, address: Any, first: Any, second: Any, third: Any) -> Any:
    """Call the C function at `address`, which takes three integers and returns nothing."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        function = ir.FunctionType(ir.VoidType(), [ir.IntType(64)] * 3)
        builder.call(builder.inttoptr(args[0], function.as_pointer()), args[1:])
        return context.get_dummy_value()

    return types.void(*[types.int64] * 4), generate


@intrinsic
def call_record(_: Any, record: Any, rng: Any) -> Any:
    """Call the C function whose address starts `record`, with those of `rng` and of the record."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        word = ir.IntType(64)
        pointer = ir.FunctionType(ir.DoubleType(), [word, word]).as_pointer()
        function = builder.load(builder.inttoptr(args[0], pointer.as_pointer()))
        generator = builder.ptrtoint(cgutils.alloca_once_value(builder, args[1]), word)
        return builder.call(function, [generator, args[0]])

    return types.float64(types.int64, rng), generate


def cell(builder: Any, table: Any, row: int, lane: Any) -> Any:
    """Pointer to a cell. A constant offset is what proves to LLVM that rows do not overlap."""
    column = builder.gep(table, [lane], inbounds=True)
    return builder.gep(column, [ir.IntType(64)(row * STRIDE)], inbounds=True)


def record_loader(records: list[tuple[type, int]]) -> Callable[..., Any]:
    """Compiled ``load(table, lane)``: named tuples, each read from its first row onwards."""
    tuple_types = [
        types.NamedUniTuple(types.float64, len(record._fields), record)  # type: ignore[attr-defined]
        for record, _ in records
    ]
    result = types.Tuple(tuple_types)

    def load(_: Any, table: Any, lane: Any) -> Any:
        def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
            data = context.make_array(table)(context, builder, args[0]).data
            loaded = [
                context.make_tuple(
                    builder,
                    kind,
                    [builder.load(cell(builder, data, row + k, args[1])) for k in range(len(kind))],
                )
                for kind, (_, row) in zip(tuple_types, records, strict=True)
            ]
            return context.make_tuple(builder, result, loaded)

        return result(table, types.int64), generate

    return intrinsic(load)


def record_storer(record: type | None, row: int) -> Callable[..., Any]:
    """Compiled ``store(table, lane, values)`` for a named tuple or, without one, a number."""

    def store(_: Any, table: Any, lane: Any, values: Any) -> Any:
        if getattr(values, "instance_class", None) is not record:
            raise TypingError(f"the function must return {getattr(record, '__name__', 'a number')}")

        def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
            data = context.make_array(table)(context, builder, args[0]).data
            fields = cgutils.unpack_tuple(builder, args[2]) if record else [args[2]]
            for k, (field, kind) in enumerate(
                zip(fields, values if record else [values], strict=True)
            ):
                number = context.cast(builder, field, kind, types.float64)
                builder.store(number, cell(builder, data, row + k, args[1]))
            return context.get_dummy_value()

        return types.void(table, types.int64, values), generate

    return intrinsic(store)

"""The few operations that Numba offers no Python spelling for."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

from llvmlite import ir
from numba import TypingError, typeof, types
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
        with builder.goto_entry_block():  # so that a loop does not grow the stack
            generator = builder.alloca(args[1].type)
        builder.store(args[1], generator)
        return builder.call(function, [builder.ptrtoint(generator, word), args[0]])

    return types.float64(types.int64, rng), generate


def record_type(record: Any) -> Any:
    """Numba's type of a named tuple of floats or, for None, of one float."""
    if record is None:
        return types.float64
    return types.NamedUniTuple(types.float64, len(record._fields), record)


def mark(builder: Any, access: Any, is_result: bool) -> Any:
    """Promise LLVM that results and arguments do not overlap, which lets a loop vectorise."""
    metadata = builder.module.add_metadata
    results = metadata([metadata(["results", metadata(["stage"])])])
    access.set_metadata("alias.scope" if is_result else "noalias", results)
    return access


class Lane:
    """Generates the accesses of ``(table, rows, lane)``, where `rows` has first rows."""

    def __init__(self, context: Any, builder: Any, signature: Any, args: Any) -> None:
        self.builder, self.lane = builder, args[2]
        self.table, self.rows = (
            context.make_array(signature.args[k])(context, builder, args[k]).data for k in (0, 1)
        )

    def load(self, pointer: Any) -> Any:
        return mark(self.builder, self.builder.load(pointer), is_result=False)

    def integer(self, k: int) -> Any:
        return self.load(self.builder.gep(self.rows, [ir.IntType(64)(k)], inbounds=True))

    def cells(self, k: int, count: int) -> list[Any]:
        """Pointers to the rows of record k. Constant offsets prove that they do not overlap."""
        builder, word = self.builder, ir.IntType(64)
        first = builder.gep(self.table, [builder.mul(self.integer(k), word(STRIDE))], inbounds=True)
        column = builder.gep(first, [self.lane], inbounds=True)
        return [builder.gep(column, [word(row * STRIDE)], inbounds=True) for row in range(count)]


def record_loader(records: Sequence[Any]) -> Callable[..., Any]:
    """Compiled ``load(table, rows, lane)``: named tuples, from the rows at ``rows[0, 1:]`` on.

    For `int` in the place of a record, it gives that entry of `rows` itself.
    """
    kinds = [types.int64 if record is int else record_type(record) for record in records]
    result = types.Tuple(kinds)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lane = Lane(context, builder, signature, args)

        def argument(k: int, kind: Any) -> Any:
            if kind == types.int64:
                return lane.integer(k)
            if kind == types.float64:
                return lane.load(lane.cells(k, 1)[0])
            return context.make_tuple(builder, kind, [*map(lane.load, lane.cells(k, len(kind)))])

        return context.make_tuple(builder, result, [argument(*at) for at in enumerate(kinds, 1)])

    def load(_: Any, table: Any, rows: Any, lane: Any) -> Any:
        return result(table, rows, types.int64), generate

    return intrinsic(load)


def record_storer(record: type | None) -> Callable[..., Any]:
    """Compiled ``store(table, rows, lane, values)``, from row ``rows[0, 0]`` on.

    The values are a named tuple or, without a `record`, a number.
    """

    def store(_: Any, table: Any, rows: Any, lane: Any, values: Any) -> Any:
        if getattr(values, "instance_class", None) is not record:
            raise TypingError(f"the function must return {getattr(record, '__name__', 'a number')}")
        kinds = list(values) if record else [values]
        if any(isinstance(kind, types.Complex) for kind in kinds):
            raise TypingError("the function must return real numbers")

        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            cells = Lane(context, builder, signature, args).cells(0, len(kinds))
            for k, (cell, kind) in enumerate(zip(cells, kinds, strict=True)):
                field = builder.extract_value(args[3], k) if record else args[3]
                number = context.cast(builder, field, kind, types.float64)
                mark(builder, builder.store(number, cell), is_result=True)
            return context.get_dummy_value()

        return types.void(table, rows, types.int64, values), generate

    return intrinsic(store)


def chooser(functions: Mapping[int, tuple[Any, Any]]) -> Callable[..., Any]:
    """Compiled ``choose((k, *arguments))``: the float from function k, of as many as that takes.

    Each is a dispatcher, with the signature that it has been compiled for. A chain of `if` in
    Python would take as long to compile as the functions themselves.
    """

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        start, done = builder.block, builder.append_basic_block()
        switch = builder.switch(builder.extract_value(args[0], 0), done)
        results = [(ir.DoubleType()(0.0), start)]
        for k, (function, signature) in functions.items():
            builder.position_at_end(builder.append_basic_block())
            switch.add_case(k, builder.block)
            given = [
                context.get_constant_null(kind)
                if isinstance(kind, types.Omitted)
                else builder.extract_value(args[0], place)
                for place, kind in enumerate(signature.args, 1)
            ]
            value = context.get_function(typeof(function), signature)(builder, given)
            number = context.cast(builder, value, signature.return_type, types.float64)
            results.append((number, builder.block))
            builder.branch(done)
        builder.position_at_end(done)
        chosen = builder.phi(ir.DoubleType())
        for result in results:
            chosen.add_incoming(*result)
        return chosen

    return intrinsic(lambda _, arguments: (types.float64(arguments), generate))

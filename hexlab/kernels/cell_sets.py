"""Sets of cells for kernels: one wide integer, with a bit for each cell.

They take `& | ^ - <= == in`, `len`, `if` and `for`, as Python's sets do. On the right of
`& | ^ -`, a cell stands for the set of that one cell. `read` and `write` move them from and to
arrays of `set_type(width)`. The same kernel is compiled for each width that it is used with.
"""

import operator
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import intrinsic, lower_builtin, models, register_model

from hexlab.kernels.layout import WIDTHS

CellSet: TypeAlias = Any


def width_for(size: int) -> int:
    return next(width for width in WIDTHS if size * size + 2 <= width)


def set_type(width: int) -> np.dtype[np.void]:
    return np.dtype([("bits", f"S{width // 8}")])


def packed(cells: Iterable[int], width: int) -> bytes:
    """The value to put into an array of sets, from Python."""
    return sum(1 << cell for cell in set(cells)).to_bytes(width // 8, "little")


def unpacked(value: np.void) -> list[int]:
    bits = int.from_bytes(value.tobytes(), "little")
    return [cell for cell in range(bits.bit_length()) if bits >> cell & 1]


class _Set(types.IterableType):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"CellSet({width})")

    @property
    def iterator_type(self) -> Any:
        return _Iterator(self.width)


class _Iterator(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"CellSetIterator({width})", types.int64)


@register_model(_Set)
class _SetModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, cells: _Set) -> None:
        super().__init__(manager, cells, ir.IntType(cells.width))


@register_model(_Iterator)
class _IteratorModel(models.PrimitiveModel):  # type: ignore[misc]
    """A pointer to the cells that are still to come."""

    def __init__(self, manager: Any, iterator: _Iterator) -> None:
        super().__init__(manager, iterator, ir.IntType(iterator.width).as_pointer())


def _instruction(typer: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], intrinsic(typer))


def _address(context: Any, builder: Any, array: Any, arguments: Any) -> Any:
    data = context.make_array(array)(context, builder, arguments[0]).data
    pointer = builder.gep(data, [arguments[1]])
    return builder.bitcast(pointer, ir.IntType(8 * array.dtype.size).as_pointer())


@_instruction
def read(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, arguments), align=1)

    return _Set(8 * array.dtype.size)(array, types.intp), emit


@_instruction
def write(_: Any, array: Any, index: Any, cells: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, array, arguments), align=1)

    return types.void(array, types.intp, _Set(8 * array.dtype.size)), emit


@_instruction
def no_cells(_: Any, like: Any) -> Any:
    """The empty set of the same width."""
    return like(like), lambda context, builder, _, arguments: arguments[0].type(0)


@_instruction
def set_of_bits(_: Any, number: Any, like: Any) -> Any:
    """The places of the number's one bits."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.zext(arguments[0], arguments[1].type)

    return like(types.int64, like), emit


@_instruction
def first_cell(_: Any, cells: Any) -> Any:
    return types.int64(cells), lambda context, builder, _, arguments: _first(builder, arguments[0])


@_instruction
def digest(_: Any, cells: Any, seed: Any) -> Any:
    """64 well-mixed bits that depend on the set and on the seed."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        (bits, state), word, double = arguments, ir.IntType(64), ir.IntType(128)
        for start in range(0, cells.width, 64):
            state = builder.xor(state, builder.trunc(builder.lshr(bits, bits.type(start)), word))
            for factor in 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9:
                product = builder.mul(builder.zext(state, double), double(factor))
                state = builder.trunc(builder.xor(product, builder.lshr(product, double(64))), word)
        return state

    return types.int64(cells, types.int64), emit


def _first(builder: Any, bits: Any) -> Any:
    return builder.trunc(builder.cttz(bits, cgutils.true_bit), ir.IntType(64))


def _define(
    operators: list[Any], operands: list[Any], result: Any, emit: Callable[..., Any]
) -> None:
    """`emit(builder, *sets)` gives the result; of the first operand's type if `result` is None."""

    class Typing(AbstractTemplate):  # type: ignore[misc]
        def generic(self, given: Any, _: Any) -> Any:
            if len(given) == len(operands) and all(map(isinstance, given, operands)):
                plain = (each if isinstance(each, _Set) else types.int64 for each in given)
                return signature(result or given[0], *plain)
            return None

    def lower(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        wide = arguments[0].type
        sets = (
            v if v.type == wide else builder.shl(wide(1), builder.zext(v, wide)) for v in arguments
        )
        return emit(builder, *sets)

    for each in operators:
        infer_global(each)(Typing)
        lower_builtin(each, *operands)(lower)


def _any(builder: Any, bits: Any) -> Any:
    return builder.icmp_unsigned("!=", bits, bits.type(0))


def _without(builder: Any, left: Any, right: Any) -> Any:
    return builder.and_(left, builder.not_(right))


for _pair in [_Set, _Set], [_Set, types.Integer]:
    _define([operator.and_, operator.iand], _pair, None, ir.IRBuilder.and_)
    _define([operator.or_, operator.ior], _pair, None, ir.IRBuilder.or_)
    _define([operator.xor], _pair, None, ir.IRBuilder.xor)
    _define([operator.sub, operator.isub], _pair, None, _without)
_define([bool, operator.truth], [_Set], types.boolean, _any)
_define([operator.not_], [_Set], types.boolean, lambda b, x: b.not_(_any(b, x)))
_define([len], [_Set], types.int64, lambda b, x: b.trunc(b.ctpop(x), ir.IntType(64)))
_define([operator.eq], [_Set, _Set], types.boolean, lambda b, x, y: b.icmp_unsigned("==", x, y))
_define(
    [operator.le], [_Set, _Set], types.boolean, lambda b, x, y: b.not_(_any(b, _without(b, x, y)))
)
_define(
    [operator.contains], [_Set, types.Integer], types.boolean, lambda b, x, y: _any(b, b.and_(x, y))
)


@lower_builtin("getiter", _Set)  # type: ignore[untyped-decorator]
def _start(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
    return cgutils.alloca_once_value(builder, arguments[0])


@lower_builtin("iternext", _Iterator)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next(context: Any, builder: Any, _: Any, arguments: Any, result: Any) -> None:
    bits = builder.load(arguments[0])
    result.set_valid(_any(builder, bits))
    result.yield_(_first(builder, bits))
    builder.store(builder.and_(bits, builder.sub(bits, bits.type(1))), arguments[0])

"""A cell's neighbours. Compiled code gets an iterator, since a generator is far slower there."""

from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model, type_callable

from hexlab.kernels.layout import RING, Stones

_NUMBER = ir.IntType(64)
_ARGUMENTS = types.Array, types.Integer, types.Integer
_PAIR = types.UniTuple(types.int64, 2)
#: For rows and for columns: each side's step plus 1, in two bits.
_STEPS = [sum(step[axis] + 1 << 2 * side for side, step in enumerate(RING)) for axis in (0, 1)]


class Neighbours(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Neighbours", _PAIR)


@register_model(Neighbours)
class _Model(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Neighbours) -> None:
        side = types.EphemeralPointer(types.int64)
        super().__init__(manager, kind, [("cell", _PAIR), ("size", types.int64), ("side", side)])


def neighbours(cells: Stones, row: int, column: int) -> Iterator[tuple[int, int]]:
    """Yield the (row, column) of each cell that touches this one, clockwise from the one above."""
    for down, right in RING:
        if 0 <= row + down < len(cells) and 0 <= column + right < len(cells):
            yield row + down, column + right


@type_callable(neighbours)  # type: ignore[untyped-decorator]
def _type(_: Any) -> Any:
    def result(cells: Any, row: Any, column: Any) -> Any:
        are_right = map(isinstance, (cells, row, column), _ARGUMENTS)
        return Neighbours() if all(are_right) else None

    return result


@lower_builtin(neighbours, *_ARGUMENTS)  # type: ignore[untyped-decorator]
def _start(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    cell = [context.cast(builder, arguments[i], signature.args[i], types.int64) for i in (1, 2)]
    iterator = context.make_helper(builder, signature.return_type)
    iterator.cell = context.make_tuple(builder, _PAIR, cell)
    iterator.size = context.get_function(len, types.intp(signature.args[0]))(builder, arguments[:1])
    iterator.side = cgutils.alloca_once_value(builder, _NUMBER(0))
    return iterator._getvalue()


@lower_builtin("iternext", Neighbours)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    """A side off the board is skipped. If the compiler gives `builder.next_turn`, then by a jump
    there, as `continue` does. LLVM then sees a loop of six turns, and unrolls it."""
    iterator = context.make_helper(builder, signature.args[0], arguments[0])
    look, test, found = (builder.append_basic_block() for _ in range(3))
    builder.branch(look)

    builder.position_at_end(look)
    side = builder.load(iterator.side)
    builder.store(builder.add(side, _NUMBER(1)), iterator.side)
    cell = [builder.extract_value(iterator.cell, axis) for axis in (0, 1)]
    cell = [builder.add(cell[axis], _step(builder, side, axis)) for axis in (0, 1)]
    is_left = builder.icmp_signed("<", side, _NUMBER(len(RING)))
    builder.cbranch(is_left, test, found)

    builder.position_at_end(test)
    is_inside = builder.and_(*(_is_inside(builder, line, iterator.size) for line in cell))
    builder.cbranch(is_inside, found, getattr(builder, "next_turn", None) or look)

    builder.position_at_end(found)
    result.set_valid(is_left)
    result.yield_(context.make_tuple(builder, _PAIR, cell))


def _step(builder: Any, side: Any, axis: int) -> Any:
    bits = builder.lshr(_NUMBER(_STEPS[axis]), builder.add(side, side))
    return builder.sub(builder.and_(bits, _NUMBER(3)), _NUMBER(1))


def _is_inside(builder: Any, line: Any, size: Any) -> Any:
    is_past_start = builder.icmp_signed(">=", line, _NUMBER(0))
    return builder.and_(is_past_start, builder.icmp_signed("<", line, size))

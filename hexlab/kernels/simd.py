"""Short vectors for kernels, which LLVM maps to the processor's SIMD registers.

The loops here are a few dozen numbers long, too short for the auto-vectoriser to pay.
`load(array, start, 8)` gives eight lanes; they take + - * / & | ^ >> with lanes or a number.
Nothing checks bounds, so arrays are padded to whole vectors. The number of lanes is a power of two,
since LLVM takes any other vector apart into scalars at each turn of a loop.
"""

import operator
from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, count: int) -> None:
        assert count & (count - 1) == 0, "the number of lanes must be a power of two"
        self.dtype, self.count = dtype, count
        super().__init__(f"Lanes({dtype}, {count})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def instruction(typer: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], intrinsic(prefer_literal=True)(typer))


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(order)), order)
    return builder.shuffle_vector(vector, vector, mask)


def _as_lanes(context: Any, builder: Any, value: Any, given: Any, lanes: Lanes) -> Any:
    if given == lanes:
        return value
    number = context.cast(builder, value, given, lanes.dtype)
    blank = ir.Constant(context.get_value_type(lanes), ir.Undefined)
    vector = builder.insert_element(blank, number, ir.IntType(32)(0))
    return _shuffle(builder, vector, [0] * lanes.count)


def _address(context: Any, builder: Any, signature: Any, arguments: Any, lanes: Lanes) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    pointer = builder.gep(data, [arguments[1]])
    return builder.bitcast(pointer, context.get_value_type(lanes).as_pointer())


@instruction
def load(_: Any, array: Any, start: Any, count: Any) -> Any:
    lanes = Lanes(array.dtype, count.literal_value)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments, lanes), align=1)

    return lanes(array, types.intp, count), emit


@instruction
def eight_bytes(_: Any, array: Any, start: Any) -> Any:
    """As one number, with the first in its lowest bits."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments, Lanes(types.int8, 8))
        return builder.bitcast(builder.load(address, align=1), ir.IntType(64))

    return types.int64(array, types.intp), emit


def _comparison(compare: Callable[[Any, Any, Any, Any], Any]) -> Callable[..., Any]:
    """A function of lanes and a number. It gives a bit for each lane, with the first lowest."""

    @instruction
    def bits(_: Any, lanes: Any, number: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            other = _as_lanes(context, builder, arguments[1], signature.args[1], lanes)
            holds = compare(builder, lanes.dtype, arguments[0], other)
            return builder.zext(builder.bitcast(holds, ir.IntType(lanes.count)), ir.IntType(64))

        return types.int64(lanes, number), emit

    return bits


def _are_equal(builder: Any, kind: Any, left: Any, right: Any) -> Any:
    compare = builder.fcmp_ordered if isinstance(kind, types.Float) else builder.icmp_signed
    return compare("==", left, right)


bits_where = _comparison(_are_equal)
#: For floats. NaN is below nothing.
bits_not_below = _comparison(lambda builder, _, a, b: builder.fcmp_unordered(">=", a, b))


@instruction
def bits_of_nans(_: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        is_nan = builder.fcmp_unordered("uno", arguments[0], arguments[0])
        return builder.zext(builder.bitcast(is_nan, ir.IntType(lanes.count)), ir.IntType(64))

    return types.int64(lanes), emit


@instruction
def where_bit(_: Any, bits: Any, then: Any, otherwise: Any) -> Any:
    """`then` in each lane whose bit is set, and `otherwise` in the others."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        used = builder.trunc(arguments[0], ir.IntType(otherwise.count))
        is_set = builder.bitcast(used, ir.VectorType(ir.IntType(1), otherwise.count))
        chosen = _as_lanes(context, builder, arguments[1], signature.args[1], otherwise)
        return builder.select(is_set, chosen, arguments[2])

    return otherwise(types.int64, then, otherwise), emit


@instruction
def lanes_at(_: Any, lanes: Any, indices: Any) -> Any:
    """Lane i takes the value of the lane `indices[i]`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = arguments[0]
        for lane in map(ir.IntType(32), range(lanes.count)):
            index = builder.extract_element(arguments[1], lane)
            value = builder.extract_element(arguments[0], index)
            result = builder.insert_element(result, value, lane)
        return result

    return lanes(lanes, indices), emit


@instruction
def store(_: Any, array: Any, start: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments, lanes)
        builder.store(arguments[2], address, align=1)

    return types.void(array, types.intp, lanes), emit


@instruction
def repeat(_: Any, number: Any, count: Any) -> Any:
    lanes = Lanes(types.unliteral(number), count.literal_value)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _as_lanes(context, builder, arguments[0], number, lanes)

    return lanes(number, count), emit


@instruction
def next_lanes(_: Any, lanes: Any, following: Any) -> Any:
    """Lane i takes the value of lane i + 1, and the last takes the first of `following`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        order = ir.Constant(
            ir.VectorType(ir.IntType(32), lanes.count), [*range(1, lanes.count + 1)]
        )
        return builder.shuffle_vector(*arguments, order)

    return lanes(lanes, lanes), emit


@instruction
def eight_halves(_: Any, lanes: Any, start: Any) -> Any:
    """The low 16 bits of the eight lanes from `start` on."""
    result = Lanes(types.uint16, 8)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        chosen = _shuffle(builder, arguments[0], [start.literal_value + i for i in range(8)])
        return builder.trunc(chosen, context.get_value_type(result))

    return result(lanes, start), emit


@instruction
def lane_at(_: Any, lanes: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.extract_element(*arguments)

    return lanes.dtype(lanes, types.int64), emit


@instruction
def where_greater(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """`then if left > right else otherwise`, lane by lane, for floats."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        a, b, c, d = (
            _as_lanes(context, builder, value, given, left)
            for value, given in zip(arguments, signature.args, strict=True)
        )
        return builder.select(builder.fcmp_ordered(">", a, b), c, d)

    return left(left, right, then, otherwise), emit


def _reduction(combine: Callable[[Any, Any, Any], Any]) -> Callable[..., Any]:
    @instruction
    def reduce(_: Any, lanes: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            vector, half = arguments[0], lanes.count // 2
            while half:
                low, high = (_shuffle(builder, vector, [*range(i, i + half)]) for i in (0, half))
                vector, half = combine(builder, low, high), half // 2
            return builder.extract_element(vector, ir.IntType(32)(0))

        return lanes.dtype(lanes), emit

    return reduce


lane_sum = _reduction(lambda builder, a, b: builder.fadd(a, b))
lane_or = _reduction(lambda builder, a, b: builder.or_(a, b))
lane_max = _reduction(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))


@instruction
def count_bits(_: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), emit


@instruction
def lowest_bit(_: Any, number: Any) -> Any:
    """The place of the lowest one bit."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), emit


def _define_operator(python_operator: Any, llvm_name: str) -> None:
    @type_callable(python_operator)  # type: ignore[untyped-decorator]
    def result_type(_: Any) -> Any:
        return lambda left, right: next((t for t in (left, right) if isinstance(t, Lanes)), None)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        left, right = (
            _as_lanes(context, builder, value, given, signature.return_type)
            for value, given in zip(arguments, signature.args, strict=True)
        )
        return getattr(builder, llvm_name)(left, right)

    for operands in (Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes):
        lower_builtin(python_operator, *operands)(emit)


for _operator, _name in {
    operator.add: "fadd",
    operator.sub: "fsub",
    operator.mul: "fmul",
    operator.truediv: "fdiv",
    operator.and_: "and_",
    operator.or_: "or_",
    operator.xor: "xor",
    operator.rshift: "lshr",
}.items():
    _define_operator(_operator, _name)

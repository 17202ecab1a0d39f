"""Reads and writes of one element of an array that other threads use at the same time.

A thread that reads a value from here also sees all that its writer wrote before it.
"""

from typing import Any

from numba import types

from hexlab.kernels.simd import instruction


def _element(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(data, [arguments[1]])


@instruction
def atomic_load(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _element(context, builder, signature, arguments)
        return builder.load_atomic(address, "acquire", array.dtype.bitwidth // 8)

    return array.dtype(array, types.intp), emit


@instruction
def atomic_add(_: Any, array: Any, index: Any, amount: Any) -> Any:
    """Returns the value before."""
    operation = "fadd" if isinstance(array.dtype, types.Float) else "add"

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _element(context, builder, signature, arguments)
        return builder.atomic_rmw(operation, address, arguments[2], "acq_rel")

    return array.dtype(array, types.intp, array.dtype), emit


@instruction
def compare_and_swap(_: Any, array: Any, index: Any, old: Any, new: Any) -> Any:
    """Write `new` if the integer is still `old`. Returns whether it was."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _element(context, builder, signature, arguments)
        return builder.extract_value(builder.cmpxchg(address, *arguments[2:], "seq_cst"), 1)

    return types.boolean(array, types.intp, array.dtype, array.dtype), emit

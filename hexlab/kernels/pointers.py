"""Arrays and structs at an address. Numba neither allocates them nor counts their references."""

import math
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.np.arrayobj import populate_array

from hexlab.kernels.simd import instruction


@instruction
def on_stack(_: Any, layout: Any) -> Any:
    """A struct of that layout, with any content. It lasts until the function returns."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        # Numba's own way fills it with zeros, which takes as long as a playout's coin tosses.
        with builder.goto_entry_block():
            memory = builder.alloca(context.get_data_type(layout.dtype))
        memory.align = 64
        return memory

    return layout.dtype(layout), emit


@instruction
def address_of(_: Any, array: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        return builder.ptrtoint(data, ir.IntType(64))

    return types.int64(array), emit


@instruction
def copy_bytes(_: Any, target: Any, source: Any, count: Any) -> Any:
    """From one address to another."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        ends = (builder.inttoptr(each, cgutils.voidptr_t) for each in arguments[:2])
        cgutils.raw_memcpy(builder, *ends, arguments[2], 1)

    return types.void(types.int64, types.int64, types.int64), emit


@instruction
def call_address(_: Any, address: Any, first: Any, second: Any, data: Any) -> Any:
    """Call the C function there with two structs and the start of an array."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointers = [*arguments[1:3], context.make_array(data)(context, builder, arguments[3]).data]
        kind = ir.FunctionType(ir.VoidType(), [each.type for each in pointers])
        builder.call(builder.inttoptr(arguments[0], kind.as_pointer()), pointers)

    return types.void(types.int64, first, second, data), emit


def array_at(dtype: Any, shape: tuple[int, ...]) -> Any:
    """A compiled function from an address to the array of this kind that lies there."""
    result = types.Array(numba.from_dtype(np.dtype(dtype)), len(shape), "C")
    itemsize = np.dtype(dtype).itemsize
    strides = [itemsize * math.prod(shape[axis + 1 :]) for axis in range(len(shape))]

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, number = context.make_array(result)(context, builder), ir.IntType(64)
        data = builder.inttoptr(arguments[0], array.data.type)
        lengths, steps = (list(map(number, each)) for each in (shape, strides))
        populate_array(array, data, lengths, steps, number(itemsize), None)
        return array._getvalue()

    return instruction(lambda _, address: (result(types.int64), emit))


def struct_at(kind: Any) -> Any:
    """A compiled function from an address to the struct there. `kind` is its Numba type."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(kind))

    return instruction(lambda _, address: (kind(types.int64), emit))


@instruction
def square(_: Any, cells: Any, size: Any, is_writable: Any) -> Any:
    """The start of a flat array of cells, as a square array."""
    result = types.Array(types.int8, 2, "C", readonly=not is_writable.literal_value)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(cells)(context, builder, arguments[0]).data
        array, one = context.make_array(result)(context, builder), arguments[1].type(1)
        populate_array(array, data, [arguments[1]] * 2, [arguments[1], one], one, None)
        return array._getvalue()

    return result(cells, types.intp, is_writable), emit

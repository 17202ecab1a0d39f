"""The best of some nodes by a user's rule, which runs on a vector of them at a time."""

import math
from functools import cache
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError

from hexlab.kernels.compilation import inlined
from hexlab.kernels.custom_search.nodes import LANES, LENGTH
from hexlab.kernels.simd import (
    Lanes,
    bits_not_below,
    bits_where,
    instruction,
    lane_max,
    load,
    lowest_bit,
    repeat,
    where_greater,
)

_NUMBER, _FLOAT = ir.IntType(64), ir.FloatType()
_LANE = np.arange(LANES, dtype=np.float32)
_OPTIONS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}


@inlined
def best_of(first: int, count: int, rule: Any, arguments: Any) -> int:
    """The first of the `count` nodes from `first` on that has the highest score."""
    lane, nothing = load(_LANE, 0, LANES), np.float32(-math.inf)
    best, best_start = repeat(nothing, LANES), repeat(np.float32(0), LANES)
    for start in range(0, count, LANES):
        scores = scores_from(first + start, rule, arguments)
        scores = where_greater(lane, count - start - 1, nothing, scores)
        # Nothing beats an infinite score, which most rules give to an untried move.
        unusual = bits_not_below(scores, math.inf)
        if unusual:
            if unusual != bits_where(scores, math.inf):
                raise ValueError("the rule of best_child returned NaN, as 0 / 0 does")
            return first + start + lowest_bit(unusual)  # type: ignore[no-any-return]
        best_start = where_greater(scores, best, start, best_start)
        best = where_greater(scores, best, scores, best)
    places = where_greater(repeat(lane_max(best), LANES), best, nothing, 0.0 - best_start - lane)
    return first - int(lane_max(places))


@cache
def _for_vectors(rule: Any) -> Any:
    """In a vector, a division by zero must give infinity or NaN, and no exception."""
    options = rule.targetoptions | _OPTIONS | {"error_model": "numpy"}
    return numba.jit(rule.py_func, pipeline_class=rule._compiler.pipeline_class, **options)


@instruction
def scores_from(typing: Any, start: Any, rule: Any, arguments: Any) -> Any:
    """The rule's results for the 16 nodes from `start` on. An array gives each node its entry."""
    if not isinstance(rule, types.Dispatcher):
        raise TypingError("the rule of best_child must be a function with @numba.njit")
    for each in arguments:
        is_by_move = (
            isinstance(each, types.BaseTuple) and len(each) == 2 and all(map(_is_row, each))
        )
        if not (_is_row(each) or is_by_move or isinstance(each, types.Number | types.Boolean)):
            raise TypingError(f"best_child passes statistics and numbers to its rule, not {each}")
    callee = types.Dispatcher(_for_vectors(rule.dispatcher))
    call = typing.resolve_function_type(callee, (types.float32,) * len(arguments), {})

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        compiled = callee.dispatcher.overloads[call.args]
        context.add_linking_libs([compiled.library])
        given = list(zip(arguments, cgutils.unpack_tuple(builder, values[2]), strict=True))
        for kind, value in given:
            _check_length(context, builder, kind, value)
        vector = cgutils.alloca_once(builder, ir.VectorType(_FLOAT, LANES))
        scores = builder.bitcast(vector, _FLOAT.as_pointer())
        with cgutils.for_range(builder, _NUMBER(LANES)) as loop:
            node = builder.add(values[0], loop.index)
            passed = [_entry(context, builder, kind, value, node) for kind, value in given]
            score = context.call_internal(builder, compiled.fndesc, call, passed)
            score = context.cast(builder, score, call.return_type, types.float32)
            builder.store(score, builder.gep(scores, [loop.index]))
            last = builder.block
        last.terminator.set_metadata("llvm.loop", _as_one_vector(builder.module))
        return builder.load(vector)

    return Lanes(types.float32, LANES)(types.int64, rule, arguments), emit


def _is_row(kind: Any) -> bool:
    return isinstance(kind, types.Array) and kind.ndim == 1 and kind.layout == "C"


def _check_length(context: Any, builder: Any, kind: Any, value: Any) -> None:
    """Only the tree's arrays are by node. Another one, read by node, would give wrong values."""
    if isinstance(kind, types.Array):
        length = context.make_array(kind)(context, builder, value).nitems
        with cgutils.if_unlikely(builder, builder.icmp_signed("!=", length, _NUMBER(LENGTH))):
            message = "best_child takes only the tree's arrays; see tree.statistic and tree.by_move"
            context.call_conv.return_user_exc(builder, ValueError, (message,))


def _entry(context: Any, builder: Any, kind: Any, value: Any, node: Any) -> Any:
    if isinstance(kind, types.BaseTuple):  # from `tree.by_move`
        (kind, moves_kind), (value, moves) = kind, cgutils.unpack_tuple(builder, value)
        node = builder.sext(_item(context, builder, moves_kind, moves, node), _NUMBER)
    if isinstance(kind, types.Array):
        kind, value = kind.dtype, _item(context, builder, kind, value, node)
    return context.cast(builder, value, kind, types.float32)


def _item(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return context.unpack_value(builder, kind.dtype, builder.gep(data, [index]))


def _as_one_vector(module: Any) -> Any:
    """Left alone, LLVM would unroll so short a loop before it tries vectors."""
    whole = ir.IntType(32)
    hints = [
        module.add_metadata(["llvm.loop.unroll.disable"]),
        module.add_metadata(["llvm.loop.vectorize.width", whole(LANES)]),
        module.add_metadata(["llvm.loop.interleave.count", whole(1)]),
    ]
    loop = ir.values.MDValue(module, hints, name=str(len(module.metadata)))
    loop.operands = loop, *hints  # LLVM wants a loop's metadata to start with itself
    return loop

"""The best of some nodes by a user's rule, which runs on a vector of them at a time."""

import math
from functools import cache, lru_cache
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.extending import overload, register_jitable

from hexlab.compiler.search.handles import giving
from hexlab.compiler.search.rules import HUGE_OFFSET, has_huge_offset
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
from hexlab.support.user_functions import is_jitted, plain_python

_NUMBER, _FLOAT = ir.IntType(64), ir.DoubleType()
_LANE = np.arange(LANES, dtype=np.float64)
_OPTIONS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
_IS_NAN = "the rule of best_child returned NaN, as 0 / 0 does"
_NOT_BY_NODE = "best_child takes only the tree's arrays; see tree.statistic and tree.by_move"


def best_of(node: int, first: int, count: int, visits: Any, rule: Any, arguments: Any) -> int:
    """Find the best of the node's `count` children, which start at `first`.

    This is the version for plain Python. Compiled code gets `_best_by_vectors`.
    """
    if has_huge_offset(plain_python(rule)):
        raise ValueError(HUGE_OFFSET)
    nodes = slice(first, first + count)
    columns = [_column(each, nodes) for each in arguments]
    rows = list(zip(*columns, strict=True)) if columns else [()] * count
    rule, next_child = _for_python(rule), _next_to_try(first, count, visits, node)
    with np.errstate(all="ignore"):
        if next_child and rule(*rows[next_child - first]) == math.inf:
            return int(next_child)
        scores = np.array([rule(*row) for row in rows], np.float64)
    if math.isnan(scores[best := scores.argmax()]):
        raise ValueError(_IS_NAN)
    return int(first + best)


def _column(argument: Any, nodes: slice) -> Any:
    if isinstance(argument, tuple):  # from `tree.by_move`
        values, moves = argument
        return values[moves[nodes]].astype(np.float64)
    if not isinstance(argument, np.ndarray):
        return np.full(nodes.stop - nodes.start, argument, np.float64)
    if argument.shape != (LENGTH,):
        raise ValueError(_NOT_BY_NODE)
    return argument[nodes].astype(np.float64)


@lru_cache(maxsize=256)
def _for_python(rule: Any) -> Any:
    """A jitted rule divides by zero here as it does in a vector."""
    if not is_jitted(rule):
        return rule
    return numba.jit(rule.py_func, **rule.targetoptions | {"error_model": "numpy"})


def _best_by_vectors(
    node: int, first: int, count: int, visits: Any, rule: Any, arguments: Any
) -> int:
    next_child = _next_to_try(first, count, visits, node)
    if next_child and score_of(next_child, rule, arguments) == math.inf:
        return next_child  # type: ignore[no-any-return]
    places, nothing, last = load(_LANE, 0, LANES), -math.inf, repeat(float(count - 1), LANES)
    best, best_places = repeat(nothing, LANES), places
    for start in range(0, count, LANES):
        scores = where_greater(places, last, nothing, scores_from(first + start, rule, arguments))
        unusual = bits_not_below(scores, math.inf)
        if unusual:
            if unusual != bits_where(scores, math.inf):
                raise ValueError(_IS_NAN)
            return first + start + lowest_bit(unusual)  # type: ignore[no-any-return]
        best_places = where_greater(scores, best, places, best_places)
        best, places = where_greater(scores, best, scores, best), places + LANES
    negated = where_greater(repeat(lane_max(best), LANES), best, nothing, 0.0 - best_places)
    return first - int(lane_max(negated))


@register_jitable(forceinline=True)  # type: ignore[untyped-decorator]
def _next_to_try(first: int, count: int, visits: Any, node: int) -> int:
    """Guess the first unvisited child, as if each child were tried once in turn. 0 is no guess.

    Most rules give that child an infinite score, and then no other score is needed.
    """
    tried = visits[node] - 1
    return first + int(tried) if 0 <= tried < count and visits[first + int(tried)] == 0 else 0


overload(best_of, jit_options={"forceinline": True})(giving(_best_by_vectors))


@cache
def _for_vectors(rule: Any) -> Any:
    """In a vector, a division by zero must give infinity or NaN, and no exception."""
    options = rule.targetoptions | _OPTIONS | {"error_model": "numpy"}
    return numba.jit(rule.py_func, pipeline_class=rule._compiler.pipeline_class, **options)


@instruction
def score_of(typing: Any, node: Any, rule: Any, arguments: Any) -> Any:
    score = _scorer(typing, rule, arguments)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return score(context, builder, values[2], values[0], 1)(_NUMBER(0))

    return types.float64(types.int64, rule, arguments), emit


@instruction
def scores_from(typing: Any, start: Any, rule: Any, arguments: Any) -> Any:
    """Give the rule's results for a vector of nodes, from `start` on."""
    score = _scorer(typing, rule, arguments)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        score_at = score(context, builder, values[2], values[0], LANES)
        vector = cgutils.alloca_once(builder, ir.VectorType(_FLOAT, LANES))
        scores = builder.bitcast(vector, _FLOAT.as_pointer())
        with cgutils.for_range(builder, _NUMBER(LANES)) as loop:
            result = score_at(loop.index)
            builder.store(result, builder.gep(scores, [loop.index]))
            last = builder.block
        last.terminator.set_metadata("llvm.loop", _as_one_vector(builder.module))
        return builder.load(vector)

    return Lanes(types.float64, LANES)(types.int64, rule, arguments), emit


def _scorer(typing: Any, rule: Any, arguments: Any) -> Any:
    """Check the types. The result emits the reading of some nodes, and gives what scores one."""
    if not isinstance(rule, types.Dispatcher):
        raise TypingError("the rule of best_child must be a function with @numba.njit")
    if has_huge_offset(rule.dispatcher.py_func):
        raise TypingError(HUGE_OFFSET)
    for each in arguments:
        is_by_move = (
            isinstance(each, types.BaseTuple) and len(each) == 2 and all(map(_is_row, each))
        )
        if not (_is_row(each) or is_by_move or isinstance(each, types.Number | types.Boolean)):
            raise TypingError(f"best_child passes statistics and numbers to its rule, not {each}")
    callee = types.Dispatcher(_for_vectors(rule.dispatcher))
    call = typing.resolve_function_type(callee, (types.float64,) * len(arguments), {})

    def prepare(context: Any, builder: Any, values: Any, start: Any, count: int) -> Any:
        compiled = callee.dispatcher.overloads[call.args]
        context.add_linking_libs([compiled.library])
        given = list(zip(arguments, cgutils.unpack_tuple(builder, values), strict=True))
        readers = [_reader(context, builder, *each, start, count) for each in given]

        def score_at(lane: Any) -> Any:
            passed = [read(lane) for read in readers]
            score = context.call_internal(builder, compiled.fndesc, call, passed)
            return context.cast(builder, score, call.return_type, types.float64)

        return score_at

    return prepare


def _is_row(kind: Any) -> bool:
    return isinstance(kind, types.Array) and kind.ndim == 1 and kind.layout == "C"


def _check_length(context: Any, builder: Any, kind: Any, value: Any) -> None:
    """Only the tree's arrays are by node. Another one, read by node, would give wrong values."""
    length = context.make_array(kind)(context, builder, value).nitems
    with cgutils.if_unlikely(builder, builder.icmp_signed("!=", length, _NUMBER(LENGTH))):
        context.call_conv.return_user_exc(builder, ValueError, (_NOT_BY_NODE,))


def _reader(context: Any, builder: Any, kind: Any, value: Any, start: Any, count: int) -> Any:
    """Give a function from a lane to the argument's value for the node `start + lane`."""
    if isinstance(kind, types.BaseTuple):  # from `tree.by_move`
        data, kind = _gathered(context, builder, kind, value, start, count), kind[0].dtype
    elif isinstance(kind, types.Array):
        _check_length(context, builder, kind, value)
        data, kind = builder.gep(_data(context, builder, kind, value), [start]), kind.dtype
    else:
        return lambda _: context.cast(builder, value, kind, types.float64)

    def read(lane: Any) -> Any:
        item = context.unpack_value(builder, kind, builder.gep(data, [lane]))
        return context.cast(builder, item, kind, types.float64)

    return read


def _gathered(context: Any, builder: Any, kind: Any, value: Any, start: Any, count: int) -> Any:
    """Load the values one by one. LLVM would use a gather instruction, which is far slower."""
    arrays = zip(kind, cgutils.unpack_tuple(builder, value), strict=True)
    values, moves = (_data(context, builder, *each) for each in arrays)
    vector = ir.Constant(ir.VectorType(values.type.pointee, count), ir.Undefined)
    for lane in map(_NUMBER, range(count)):
        move = builder.load(builder.gep(moves, [builder.add(start, lane)]))
        item = builder.load(builder.gep(values, [builder.zext(move, _NUMBER)]))
        vector = builder.insert_element(vector, item, lane)
    return builder.bitcast(cgutils.alloca_once_value(builder, vector), values.type)


def _data(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    return context.make_array(kind)(context, builder, array).data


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

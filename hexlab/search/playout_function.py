"""A user's playout, `f(cells, mover, seed)`: Black's result or chance, from 0 to 1."""

import math
from functools import lru_cache
from typing import Any

import numba

from hexlab.kernels.compilation import compile_kernels
from hexlab.kernels.trees.uct_own_playout import PAUSE, SIGNATURE, OwnPlayoutTree
from hexlab.user_functions import (
    Function,
    as_number,
    check_compiles,
    fault,
    is_jitted,
    named_in_errors,
)

_SETTING = "playout"


class PlayoutFunction:
    def __init__(self, function: Function) -> None:
        compile_kernels(OwnPlayoutTree.__module__)
        self._function = function
        self._callback = _callback(function) if is_jitted(function) else None

    def run(self, tree: OwnPlayoutTree, playouts: int) -> None:
        if self._callback is None:
            playouts = tree.advance(PAUSE, playouts)
            while playouts:
                playouts = tree.advance(PAUSE, playouts, self._result(tree))
        elif tree.advance(self._callback.address, playouts):
            self._result(tree)  # the same call from Python, which can say what went wrong
            raise fault(self._function, _SETTING, "failed, or returned no number from 0 to 1")

    def _result(self, tree: OwnPlayoutTree) -> float:
        with named_in_errors(self._function, _SETTING):
            answer = self._function(*tree.leaf())
        result = as_number(answer, self._function, _SETTING)
        if not 0 <= result <= 1:
            raise fault(self._function, _SETTING, f"must return 0 to 1, not {result}")
        return result


@lru_cache(maxsize=64)
def _callback(function: Any) -> Any:
    """The function with a C signature. An exception cannot pass through that, so it gives NaN."""
    check_compiles(function, _SETTING, (numba.int8[:, ::1], numba.int64, numba.int64))

    def call(cells: Any, size: int, mover: int, seed: int) -> float:
        try:
            return 1.0 * function(numba.carray(cells, (size, size)), mover, seed)  # type: ignore[no-any-return]
        except Exception:
            return math.nan

    return numba.cfunc(SIGNATURE)(call)

"""A user's evaluation, `f(cells, mover)`: how good the position is for Black."""

from functools import lru_cache
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from hexlab.user_functions import Function, as_number, check_compiles, is_jitted, named_in_errors

_SETTING = "evaluation"


class EvaluationFunction:
    """Takes many positions at a time, so that compiled code can call a jitted function."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self._compiled_loop = _compiled_loop(function) if is_jitted(function) else None

    def __call__(
        self, positions: NDArray[np.int8], mover: int, values: NDArray[np.float64]
    ) -> None:
        function = self._function
        if self._compiled_loop is None:
            for index, cells in enumerate(positions):
                answer = function(cells, mover)
                is_plain = isinstance(answer, float | int) and answer == answer
                values[index] = answer if is_plain else as_number(answer, function, _SETTING)
            return
        try:
            are_numbers = self._compiled_loop(positions, mover, values)
        except Exception:
            with named_in_errors(function, _SETTING):
                raise
        if not are_numbers:
            as_number(np.nan, function, _SETTING)


@lru_cache(maxsize=64)
def _compiled_loop(function: Any) -> Any:
    """It returns False as soon as a value is NaN."""
    check_compiles(function, _SETTING, (numba.int8[:, ::1], numba.int64))

    def evaluate_all(positions: NDArray[np.int8], mover: int, values: NDArray[np.float64]) -> bool:
        for index in range(len(positions)):
            values[index] = function(positions[index], mover)
            if np.isnan(values[index]):
                return False
        return True

    return numba.njit("boolean(int8[:, :, ::1], int64, float64[::1])")(evaluate_all)

"""Calling a user's evaluation on many positions. See `hooks`."""

import math
from typing import Any

import numpy as np
from numba import types

from hexlab.kernels.callbacks import HOOK, call_hook
from hexlab.kernels.compilation import entry_point
from hexlab.kernels.hooks import CELLS_TYPE, Step, show, square
from hexlab.kernels.layout import CELLS, Struct, struct_layout
from hexlab.kernels.own_calls import call_part
from hexlab.parts.answers import as_number
from hexlab.parts.part import Part
from hexlab.support.user_functions import Function

BATCH = struct_layout(
    shown=(np.int8, CELLS),  # a copy of one position, which the function may overwrite
    values=(np.float64, CELLS),
    hook=HOOK,
    count=np.int64,
    size=np.int64,
    mover=np.int64,
)


@entry_point(BATCH, [np.int8], int, int, [float])
def evaluate(batch: Struct, positions: Struct, size: int, mover: int, values: Struct) -> bool:
    """Returns False if the function failed, or gave NaN."""
    batch.count, batch.size, batch.mover = len(values), size, mover
    are_numbers = call_hook(batch.hook, batch, positions)
    for index in range(len(values)):
        values[index] = batch.values[index]
        are_numbers &= not math.isnan(values[index])
    return are_numbers


def _evaluate_all(numbers: Any, batch: Struct, positions: Any) -> None:
    for index in range(batch.count):
        show(batch, positions, index * batch.size * batch.size)
        batch.values[index] = call_part(numbers, square(batch.shown, batch.size, True), batch.mover)


def _evaluate_all_in_python(part: Part, function: Function, batch: Struct, positions: Any) -> None:
    mover = int(batch["mover"])
    answers = (function(cells, mover) for cells in positions)
    values = [each if isinstance(each, float | int) else as_number(each, part) for each in answers]
    batch["values"][: len(values)] = values


STEP = Step(
    _evaluate_all, _evaluate_all_in_python, BATCH, types.int8, (CELLS_TYPE, types.int64), "a number"
)

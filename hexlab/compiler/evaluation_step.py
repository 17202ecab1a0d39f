"""How a kernel calls a user's evaluation, compiled and in Python. See `hooks`."""

from typing import Any

from numba import types

from hexlab.compiler.calls import call_part
from hexlab.compiler.hooks import CELLS_TYPE, Step, show
from hexlab.kernels.evaluation_batch import BATCH
from hexlab.kernels.layout import Struct
from hexlab.kernels.pointers import square
from hexlab.parts.answers import as_number
from hexlab.parts.part import Part
from hexlab.support.user_functions import Function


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

"""Calling a user's evaluation on many positions at a time."""

import math

import numpy as np

from hexlab.kernels.callbacks import HOOK, call_hook
from hexlab.kernels.compilation import entry_point
from hexlab.kernels.layout import CELLS, Struct, struct_layout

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

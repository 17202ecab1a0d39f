"""The struct that a search shares with Python, and how it asks Python for something."""

import math

import numpy as np

from hexlab.kernels.callbacks import HOOK, call_hook
from hexlab.kernels.compilation import inlined, kernel
from hexlab.kernels.layout import CELLS, Stones, Struct, struct_layout

#: What a search asks for: the next slice of its budget, or the address of a new tree or array.
SLICE, NEW_TREE, NEW_STATISTIC = range(3)

#: No cell has this number.
NOWHERE = CELLS - 1

EMPTY_CELLS = struct_layout(
    _moves=(np.uint16, CELLS),
    place=(np.int16, CELLS),  # [move]: its index in `_moves`, or -1
    count=np.int64,
    seed=np.uint64,
)
SEARCH = struct_layout(
    cells=(np.int8, CELLS),
    shown=(np.int8, CELLS),  # the copy that the search gets as its argument
    board=(np.int8, CELLS),  # the copy that `position` gives
    visits=(np.float64, CELLS),  # [move], as reported; NaN if not
    values=(np.float64, CELLS),
    ratios=(np.float64, CELLS),  # the circuit's results
    proved=(np.int8, CELLS),
    empty=EMPTY_CELLS,
    hook=HOOK,  # its address is Python's function that answers
    size=np.int64,
    mover=np.int64,
    last_move=np.int64,
    seed=np.uint64,
    done=np.int64,  # playouts
    allowed=np.int64,  # the playouts up to the end of this slice
    progress_at_zero=np.float64,  # the progress is a straight line through each slice
    progress_a_playout=np.float64,
    depth=np.int64,
    reported_tree=np.int64,
    question=np.int64,
    answer=np.int64,
    to_move=np.int64,  # in the position that the circuit evaluates
    circuit=np.int64,  # the address of its workspace
    evaluate_moves=np.int64,  # and of the function
)


class StoppedError(Exception):
    """It unwinds a search after Python's answer has failed, as it does on Ctrl-C."""


@kernel
def start_move(state: Struct, stones: Stones, mover: int, last_move: int, seed: int) -> None:
    for cell, stone in enumerate(stones.flat):
        state.cells[cell] = state.shown[cell] = stone
        state.visits[cell], state.values[cell], state.proved[cell] = math.nan, math.nan, False
    state.size, state.mover, state.last_move, state.seed = len(stones), mover, last_move, seed
    state.done, state.allowed, state.depth, state.reported_tree = 0, 0, -1, 0
    state.progress_at_zero, state.hook.is_done = 0, True


@inlined
def ask(state: Struct, question: int) -> int:
    state.question = question
    if not call_hook(state.hook, state, state.cells):
        raise StoppedError
    return state.answer  # type: ignore[no-any-return]

"""The struct that a search shares with Python, and how it asks Python for something."""

import math

import numpy as np

from hexlab.kernels.callbacks import HOOK, call_hook
from hexlab.kernels.compilation import SQUARE, entry_point, inlined
from hexlab.kernels.layout import CELLS, Stones, Struct, struct_layout
from hexlab.kernels.moves import MOVE
from hexlab.kernels.playouts.on_cells import BUFFER

#: What a search asks Python for. `search/custom_requests.py` answers.
SLICE, NEW_TREE, KEPT_TREE, STATISTIC, AMAF_ROWS, KEY_TABLE = range(6)
CIRCUIT, SLOPE, NETWORK, MUST_PLAY = range(6, 10)

#: No cell has this number.
NOWHERE = CELLS - 1
MAX_LOGGED, MAX_NAME = 32, 40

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
    asked=BUFFER,  # the position that a kernel or Python is asked about
    to_move=np.int64,  # in that position
    by_move=(np.float64, CELLS),  # these three are the answer about that position
    number=np.float64,
    candidates=(MOVE, CELLS),
    is_chosen=(np.int8, CELLS),  # [move]: whether the node that is expanded gets it
    has_choice=np.int64,  # without it, the node gets all moves
    visits=(np.float64, CELLS),  # [move], as reported; NaN if not
    values=(np.float64, CELLS),
    proved=(np.int8, CELLS),
    # Texts are code points, and end with 0. The first is the phase, and the others name `logged`.
    texts=(np.uint32, (1 + MAX_LOGGED, MAX_NAME + 1)),
    logged=(np.float64, 1 + MAX_LOGGED),
    logged_count=np.int64,
    empty=EMPTY_CELLS,
    hook=HOOK,  # its address is Python's function that answers
    size=np.int64,
    mover=np.int64,
    last_move=np.int64,
    seed=np.uint64,
    done=np.int64,  # playouts
    allowed=np.int64,  # the playouts up to the end of this slice
    is_timed=np.int64,
    progress_offset=np.float64,  # the progress is this plus `progress_per_playout` times `done`
    progress_per_playout=np.float64,
    depth=np.int64,
    reported_tree=np.int64,
    tree_is_full=np.int64,
    question=np.int64,
    asking_tree=np.int64,  # the address of the tree that wants memory
    answer=np.int64,
    # These are the addresses of the circuit's workspace and kernels. They are 0 until asked for.
    circuit=np.int64,
    evaluate_moves=np.int64,
    find_candidates=np.int64,
)


class StoppedError(Exception):
    """It unwinds a search after Python's answer has failed, as it does on Ctrl-C."""


@entry_point(SEARCH, SQUARE, int, int, int)
def start_move(state: Struct, stones: Stones, mover: int, last_move: int, seed: int) -> None:
    for cell, stone in enumerate(stones.flat):
        state.cells[cell] = state.shown[cell] = stone
        state.visits[cell], state.values[cell], state.proved[cell] = math.nan, math.nan, False
    if state.size != len(stones):
        state.circuit = 0
    state.size, state.mover, state.last_move, state.seed = len(stones), mover, last_move, seed
    state.done, state.allowed, state.depth, state.reported_tree = 0, 0, -1, 0
    state.texts[0, 0], state.logged_count, state.tree_is_full = 0, 0, False
    state.progress_offset, state.hook.is_done = 0, True


@inlined
def ask(state: Struct, question: int) -> int:
    state.question = question
    if not call_hook(state.hook, state, state.cells):
        raise StoppedError
    return state.answer  # type: ignore[no-any-return]

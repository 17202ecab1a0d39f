"""Uniformly random playouts on rows of bits.

Playing on after the game is won never changes the winner, and the order of the moves does not
matter to a full board. So a playout gives the mover a random half of the empty cells.
"""

import numpy as np
from numpy.typing import NDArray

from hexlab.kernels.compilation import compile_kernels, entry_point, inlined, new_struct
from hexlab.kernels.layout import BLACK, CELLS, EMPTY, WHITE, Stones, Struct, struct_layout
from hexlab.kernels.rng import below, random_bits
from hexlab.kernels.simd import count_bits, first_lane, load, next_lanes

ROWS = 32  # more than the largest board has, and a power of two

#: The fields that a playout needs in its kernel's struct. A slot is an empty cell of the root.
PLAYOUT_FIELDS = {
    "black": (np.uint32, ROWS),
    "empty": (np.uint32, ROWS),
    "surplus": (np.uint32, ROWS),
    "slot_row": (np.uint32, CELLS),
    "slot_bit": (np.uint32, CELLS),
    "slots": np.int64,
    "size": np.int64,
    "seed": np.uint64,
}
_PLAYOUT = struct_layout(**PLAYOUT_FIELDS)


def bit_rows(stones: Stones, content: int) -> NDArray[np.uint32]:
    """Bit c of row r is cell (c, r). The rows past the board are Black's border."""
    rows = np.full(ROWS, 0xFFFFFFFF if content == BLACK else 0, np.uint32)
    rows[: len(stones)] = (stones == content) @ (1 << np.arange(len(stones)))
    return rows


def set_position(state: Struct, stones: Stones, rng: np.random.Generator) -> NDArray[np.intp]:
    """Fill the playout fields. Returns the cell of each slot, in a random order."""
    cells = rng.permutation(np.flatnonzero(stones == EMPTY))
    rows, columns = np.divmod(cells, len(stones))
    state["slot_row"][: len(cells)], state["slot_bit"][: len(cells)] = rows, 1 << columns
    state["black"], state["empty"] = bit_rows(stones, BLACK), bit_rows(stones, EMPTY)
    state["slots"], state["size"], state["seed"] = len(cells), len(stones), rng.integers(2**63)
    return cells


@inlined
def random_playout(state: Struct, empties: int, mover: int) -> int:
    """The winner after random moves on the `empties` cells of `state.empty`."""
    return winner_of_full_board(random_fill(state, empties, mover), state.size)


@inlined
def random_fill(state: Struct, empties: int, mover: int) -> Struct:
    """Black's rows after those moves.

    Toss a coin for each cell, then take random cells from the colour that got too many. No cell
    is treated differently from another, so all fair divisions are equally likely.
    """
    excess = -((empties + (mover == BLACK)) >> 1)
    for row in range(0, state.size, 2):
        bits = random_bits(state)
        state.surplus[row] = upper = bits & state.empty[row]
        state.surplus[row + 1] = lower = bits >> 32 & state.empty[row + 1]
        excess += count_bits(upper << 32 | lower)
    flip = excess >> 63  # all ones if it is White that has too many
    for row in range(state.size):
        state.surplus[row] ^= state.empty[row] & flip
    excess = abs(excess)
    while excess:
        slot = below(random_bits(state), state.slots)
        row = state.slot_row[slot]
        taken = state.surplus[row] & state.slot_bit[slot]
        state.surplus[row] ^= taken
        excess -= taken != 0
    filled = load(state.surplus, 0, ROWS) ^ load(state.empty, 0, ROWS) & flip
    return load(state.black, 0, ROWS) | filled


@inlined
def winner_of_full_board(black_rows: Struct, size: int) -> int:
    """Schensted's Y reduction, which needs no branch.

    Continued by Black's border below and White's to the right, the board is a game of Y. Giving
    each triangle of three cells the colour of its majority keeps the winner and shrinks the board.
    """
    for _ in range(2 * size - 2):
        right = black_rows >> 1
        black_rows = black_rows & right | (black_rows | right) & next_lanes(black_rows)
    return BLACK if first_lane(black_rows) & 1 else WHITE


def count_black_wins(stones: Stones, mover: int, playouts: int, rng: np.random.Generator) -> int:
    compile_kernels(__name__)
    state = new_struct(_PLAYOUT)
    set_position(state, stones, rng)
    return _count_black_wins(state, mover, playouts)


@entry_point(_PLAYOUT, int, int)
def _count_black_wins(state: Struct, mover: int, playouts: int) -> int:
    wins = 0
    for _ in range(playouts):
        wins += random_playout(state, state.slots, mover) == BLACK
    return wins

"""Uniformly random playouts on rows of bits.

Playing on after the game is won never changes the winner, and the order of the moves does not
matter to a full board. So a playout gives the mover a random half of the empty cells.
"""

import numpy as np

from hexlab.kernels.compilation import (
    SQUARE,
    compile_kernels,
    entry_point,
    inlined,
    kernel,
    new_struct,
)
from hexlab.kernels.layout import (
    BLACK,
    CELLS,
    EMPTY,
    WHITE,
    Stones,
    Struct,
    struct_layout,
    unsigned,
)
from hexlab.kernels.rng import below, new_seed, random_bits
from hexlab.kernels.simd import (
    bits_where,
    count_bits,
    eight_halves,
    lane_at,
    lane_or,
    load,
    next_lanes,
    repeat,
)

ROWS = 32  # more than the largest board has, and a power of two

#: The fields that a playout needs in its kernel's struct. A slot is an empty cell of the root.
PLAYOUT_FIELDS = {
    "black": (np.uint32, ROWS),
    "empty": (np.uint32, ROWS),
    "surplus": (np.uint32, ROWS),
    "slot_row": (np.uint32, CELLS),
    "slot_bit": (np.uint32, CELLS),
    "slot_cell": (np.uint16, CELLS),
    "slots": np.int64,
    "size": np.int64,
    "seed": np.uint64,
}
_PLAYOUT = struct_layout(**PLAYOUT_FIELDS)


@kernel
def set_position(state: Struct, stones: Struct, seed: int) -> None:
    """Fill the playout fields. The slots are the empty cells in a random order.

    Bit c of row r is cell (c, r). The rows past the board are Black's border.
    """
    size, slots = len(stones), 0
    state.size, state.seed = size, seed
    for row in range(ROWS):
        state.black[row], state.empty[row] = 0 if row < size else 0xFFFFFFFF, 0
    for row in range(size):
        for column in range(size):
            state.black[row] |= (stones[row, column] == BLACK) << column
            if stones[row, column] == EMPTY:
                state.empty[row] |= 1 << column
                place = below(random_bits(state), slots + 1)  # Fisher and Yates's shuffle
                state.slot_cell[slots] = state.slot_cell[place]
                state.slot_cell[place] = row * size + column
                slots += 1
    for slot in range(CELLS):
        state.slot_bit[slot] = 0  # a slot past the last one is never an empty cell
    for slot in range(slots):
        row, column = divmod(unsigned(state.slot_cell[slot]), unsigned(size))
        state.slot_row[slot], state.slot_bit[slot] = row, 1 << column
    state.slots = slots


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
    if size > 16:
        for _ in range(2 * size - 2):
            black_rows = _majority(black_rows, next_lanes(black_rows, black_rows))
        return BLACK if lane_at(black_rows, 0) & 1 else WHITE
    # Each step waits for the one before, and lanes move fastest within a vector of 128 bits.
    upper, lower = eight_halves(black_rows, 0), eight_halves(black_rows, 8)
    border = repeat(np.uint16(0xFFFF), 8)
    for _ in range(2 * size - 2):
        upper = _majority(upper, next_lanes(upper, lower))
        lower = _majority(lower, next_lanes(lower, border))
    return BLACK if lane_at(upper, 0) & 1 else WHITE


@inlined
def has_joined(black_rows: Struct, colour: int, size: int) -> bool:
    """Tell whether the colour has won. The rows must give all empty cells to its opponent."""
    columns = (1 << size) - 1
    # A chain has a stone in every row, or in every column. Most positions fail this quick test.
    if colour == BLACK and bits_where(black_rows & columns, 0):
        return False
    if colour == WHITE and lane_or(black_rows ^ -1) & columns != columns:
        return False
    return winner_of_full_board(black_rows, size) == colour


@inlined
def _majority(rows: Struct, rows_below: Struct) -> Struct:
    """For each cell, the majority of itself, the cell to its right and the cell below it."""
    return rows & rows_below | (rows | rows_below) & rows >> 1


def count_black_wins(stones: Stones, mover: int, playouts: int, rng: np.random.Generator) -> int:
    compile_kernels(__name__)
    return _count_black_wins(new_struct(_PLAYOUT), stones, new_seed(rng), mover, playouts)


@entry_point(_PLAYOUT, SQUARE, int, int, int)
def _count_black_wins(state: Struct, stones: Stones, seed: int, mover: int, playouts: int) -> int:
    set_position(state, stones, seed)
    wins = 0
    for _ in range(playouts):
        wins += random_playout(state, state.slots, mover) == BLACK
    return wins

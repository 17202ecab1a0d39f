"""The cell on which a player wins at once. Sets of cells are rows of bits here."""

import numpy as np

from hexlab.kernels.compilation import inlined, kernel
from hexlab.kernels.layout import BLACK, EMPTY, Struct, signed, struct_layout
from hexlab.kernels.playouts.uniform import ROWS
from hexlab.kernels.simd import bits_where, load, lowest_bit

REACH = struct_layout(
    stones=(np.int64, ROWS),
    # [border, row]: the cells that touch the border, directly or through the player's stones.
    touching=(np.int64, (2, ROWS)),
)


@inlined
def first_winning_cell(buffer: Struct, reach: Struct, colour: int) -> int:
    """Find the first empty cell that touches both of the colour's borders. Returns -1 if none."""
    size = signed(buffer.size)
    whole_row, lines = (1 << size) - 1, 0
    for row in range(size):
        own = bits_where(load(buffer.cells, row * size, ROWS), colour) & whole_row
        reach.stones[row] = own
        lines |= (own != 0) << row if colour == BLACK else own
    missing = lines ^ whole_row
    if missing & (missing - 1):  # two lines have no stone, and one move cannot fill both
        return -1
    for border in range(2):
        line = border * (size - 1)
        for row in range(size):
            in_black_border = whole_row if row == line else 0
            reach.touching[border, row] = in_black_border if colour == BLACK else 1 << line
        _spread(reach.stones, reach.touching[border], size)
    for row in range(size):
        empty = bits_where(load(buffer.cells, row * size, ROWS), EMPTY) & whole_row
        winning = reach.touching[0, row] & reach.touching[1, row] & empty
        if winning:
            return row * size + signed(lowest_bit(winning))
    return -1


@kernel
def _spread(stones: Struct, touching: Struct, size: int) -> None:
    """Add the neighbours of each stone that is in `touching`, until nothing changes."""
    row = 0
    while row < size:
        joined = touching[row] & stones[row]
        beside, above = joined << 1 | joined >> 1, joined << 1 | joined
        touching[row + 1] |= joined >> 1 | joined
        is_row_new, touching[row] = beside & stones[row] & ~touching[row], touching[row] | beside
        is_above_new = 0
        if row:
            is_above_new = above & stones[row - 1] & ~touching[row - 1]
            touching[row - 1] |= above
        if not is_row_new and not is_above_new:
            row += 1
        elif is_above_new:
            row -= 1

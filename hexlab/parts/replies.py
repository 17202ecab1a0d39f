"""Replies in a playout: the answer to the last move, or -1 for a random move."""

import numba
import numpy as np
from numpy.typing import NDArray

#: The steps to the six neighbours, clockwise, so that consecutive ones touch.
DOWN, RIGHT = np.array([-1, -1, 0, 1, 1, 0]), np.array([0, 1, 1, 0, -1, -1])

# A pattern has two bits for each neighbour: 0 is empty, 1 black, 2 white and 3 off the board.
# These are the bits of the neighbours that lie beyond each border.
ABOVE, BELOW, TO_THE_LEFT, TO_THE_RIGHT = 0x00F, 0x3C0, 0xF00, 0x03C
ALL_BLACK, ALL_WHITE = 0x555, 0xAAA


def _saving_sides(colour: int) -> NDArray[np.uint8]:
    """For each pattern, a bit for each empty neighbour between two stones of the colour."""
    around = np.arange(4**6)[:, None] >> 2 * np.arange(6) & 3
    is_own = around == colour
    saves = (around == 0) & np.roll(is_own, 1, axis=1) & np.roll(is_own, -1, axis=1)
    return np.packbits(saves, axis=1, bitorder="little").ravel()


def _first_side(sides: int, start: int) -> int:
    return next((side % 6 for side in range(start, start + 6) if sides >> side % 6 & 1), 0)


#: [colour, pattern]: the sides on which that colour can save a bridge.
SAVING_SIDES = np.array([_saving_sides(colour) for colour in range(3)])
#: [sides, start]: the first of those sides, clockwise from the start.
FIRST_SIDE = np.array([[_first_side(s, start) for start in range(6)] for s in range(64)], np.uint8)


@numba.njit
def bridges(
    cells: NDArray[np.int8], mover: int, row: int, column: int, seed: int, edges: bool = True
) -> int:
    """Save a bridge that the last move intruded on. With `edges`, also a bridge to a border.

    Masks and tables take the place of branches, which the processor could not predict.
    """
    last, pattern = len(cells) - 1, 0
    for side in range(6):
        stone = cells[min(max(row + DOWN[side], 0), last), min(max(column + RIGHT[side], 0), last)]
        pattern |= int(stone) << 2 * side
    black_borders = ABOVE * (row == 0) | BELOW * (row == last)
    white_borders = TO_THE_LEFT * (column == 0) | TO_THE_RIGHT * (column == last)
    pattern |= black_borders | white_borders
    if edges:  # the mover's borders count as its stones
        pattern ^= black_borders & ALL_WHITE if mover == 1 else white_borders & ALL_BLACK
    sides = SAVING_SIDES[mover, pattern & 0xFFF]
    if not sides:
        return -1
    side = FIRST_SIDE[sides, seed % 6]
    return int((row + DOWN[side]) * len(cells) + column + RIGHT[side])

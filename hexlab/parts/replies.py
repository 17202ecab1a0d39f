"""Replies in a playout: the answer to the last move, or -1 for a random move."""

import numba
import numpy as np
from numpy.typing import NDArray

#: The steps to the six neighbours, clockwise, so that consecutive ones touch.
DOWN, RIGHT = (-1, -1, 0, 1, 1, 0), (0, 1, 1, 0, -1, -1)


@numba.njit
def bridges(
    cells: NDArray[np.int8], mover: int, row: int, column: int, seed: int, edges: bool = True
) -> int:
    """Save a bridge that the last move intruded on. With `edges`, also a bridge to a border."""
    size, own, empty = len(cells), 0, 0  # a bit for each neighbour
    for side in range(6):
        down, right = row + DOWN[side], column + RIGHT[side]
        if 0 <= down < size and 0 <= right < size:
            own |= (cells[down, right] == mover) << side
            empty |= (cells[down, right] == 0) << side
        elif edges and not 0 <= (down if mover == 1 else right) < size:
            own |= 1 << side
    answers = empty & (own << 1 | own >> 5) & (own >> 1 | own << 5)  # between two own neighbours
    if not answers:
        return -1
    side = seed % 6
    while not answers >> side & 1:
        side = (side + 1) % 6
    return (row + DOWN[side]) * size + column + RIGHT[side]

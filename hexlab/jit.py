"""What a jitted part would otherwise have to write. These functions work from Python too.

`cells` is a square int8 array by row and column: 0 empty, 1 black, 2 white. Black joins the first
and last rows, and White the first and last columns.
"""

import math
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from hexlab.kernels.distances import FAR, PATHS, SHORTEST, TWO_DISTANCE, find_distances, point_at
from hexlab.kernels.layout import BLACK, CELLS, EMPTY, RING, WHITE, Stones, struct_layout
from hexlab.kernels.rng import below, random_bits

__all__ = ["distances", "neighbours", "random_playout", "resistance", "winner"]

_RANDOM = struct_layout(seed=np.uint64)
_jit = numba.njit(boundscheck=True)


@_jit
def neighbours(cells: Stones, row: int, column: int) -> Any:
    """Yield the (row, column) of each cell that touches this one, clockwise from the one above."""
    for down, right in RING:
        if 0 <= row + down < len(cells) and 0 <= column + right < len(cells):
            yield row + down, column + right


@_jit
def winner(cells: Stones) -> int:
    """1 if Black has joined its borders, 2 if White has, and else 0."""
    for colour in range(BLACK, WHITE + 1):
        group = _groups(cells, colour)
        if group[-2] == group[-1]:
            return colour
    return EMPTY


@_jit
def random_playout(cells: Stones, mover: int, seed: int) -> int:
    """Fill `cells` with random moves, `mover` first. Returns Black's result: 1 or 0."""
    state, empties = np.empty(1, _RANDOM), 0
    state[0].seed = seed
    for stone in cells.flat:
        empties += stone == EMPTY
    blacks = (empties + (mover == BLACK)) // 2
    for row in range(len(cells)):
        for column in range(len(cells)):
            if cells[row, column] == EMPTY:
                is_black = below(random_bits(state[0]), empties) < blacks
                cells[row, column] = BLACK if is_black else WHITE
                blacks, empties = blacks - is_black, empties - 1
    group = _groups(cells, BLACK)
    return int(group[-2] == group[-1])


@_jit
def resistance(cells: Stones, colour: int) -> float:
    """Of the colour's circuit in the paper: 0 if it has won, and infinite if it has lost."""
    size, node = len(cells), _groups(cells, colour)
    if node[-2] == node[-1]:
        return 0.0
    links = np.zeros((len(node), len(node)))
    for cell in range(size * size):
        row, column = divmod(cell, size)
        if cells[row, column] != EMPTY:
            continue
        line = row if colour == BLACK else column
        links[cell, node[-2]] += line == 0
        links[cell, node[-1]] += line == size - 1
        for down, right in RING:
            if 0 <= row + down < size and 0 <= column + right < size:
                stone, other = cells[row + down, column + right], node[cell + down * size + right]
                conductance = 0.25 if stone == EMPTY else 1.0 if stone == colour else 0.0
                links[min(cell, other), max(cell, other)] += conductance
    # The star-mesh transform removes one node after another, until only the borders are left.
    ends = np.empty(len(node), np.int64)
    for gone in range(size * size):
        count, total = 0, 0.0
        for other in range(gone + 1, len(node)):
            ends[count] = other
            count, total = count + (links[gone, other] > 0), total + links[gone, other]
        for first in range(count):
            share = links[gone, ends[first]] / total
            for second in range(first + 1, count):
                links[ends[first], ends[second]] += share * links[gone, ends[second]]
    return 1 / links[-2, -1] if links[-2, -1] else math.inf


@_jit
def distances(cells: Stones, colour: int, two_distance: bool = False) -> NDArray[np.float64]:
    """[border, row, column]: how many stones join that empty cell to the border, its own included.

    It is infinite at a stone, and where there is no way. With `two_distance`, the opponent is
    taken to block the best way at each step.
    """
    size, paths = len(cells), np.empty(1, PATHS)
    if size * size > CELLS:
        raise ValueError("distances takes a board of at most 19x19")
    stones, result = np.empty(size * size, np.int8), np.empty((2, size, size))
    for cell in range(size * size):
        stones[cell] = cells[cell // size, cell % size]
    find_distances(paths[0], stones, size, colour, TWO_DISTANCE if two_distance else SHORTEST)
    for border in range(2):
        for row in range(size):
            for column in range(size):
                distance = paths[0].distance[border, point_at(row, column)]
                result[border, row, column] = distance if distance < FAR else math.inf
    return result


@_jit
def _groups(cells: Stones, colour: int) -> NDArray[np.int64]:
    """For each cell, and then for the two borders: the last of them in the same chain."""
    size = len(cells)
    group = np.empty(size * size + 2, np.int64)
    for each in range(len(group)):
        group[each] = each
    for row in range(size):
        for column in range(size):
            if cells[row, column] != colour:
                continue
            cell, line = row * size + column, row if colour == BLACK else column
            for down, right in (-1, 0), (-1, 1), (0, -1):
                is_inside = row + down >= 0 and 0 <= column + right < size
                if is_inside and cells[row + down, column + right] == colour:
                    _join(group, cell, cell + down * size + right)
            for border in range(2):
                if line == border * (size - 1):
                    _join(group, cell, size * size + border)
    for each in range(len(group) - 1, -1, -1):
        group[each] = group[group[each]]
    return group


@_jit
def _join(group: NDArray[np.int64], one: int, other: int) -> None:
    while group[one] != one:
        one = group[one]
    while group[other] != other:
        other = group[other]
    group[min(one, other)] = max(one, other)

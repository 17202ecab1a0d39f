"""Helpers for custom parts and searches. The functions work in Numba and in plain Python.

`cells` is a square int8 array by row and column: `EMPTY` is 0, `BLACK` 1 and `WHITE` 2.
Black joins the first and last rows, and White the first and last columns. A move is the number
`row * size + column`, which indexes `cells.flat`.
"""

import math
from typing import Any, TypeAlias

import numba
import numpy as np
from numpy.typing import NDArray

from hexlab.compiler.search.empty_cells import EmptyCells
from hexlab.compiler.search.search import Search
from hexlab.compiler.search.tree import Tree
from hexlab.kernels.distances import FAR, PATHS, SHORTEST, TWO_DISTANCE, find_distances, point_at
from hexlab.kernels.layout import BLACK, CELLS, EMPTY, RING, WHITE, Stones, signed
from hexlab.kernels.neighbours import neighbours
from hexlab.kernels.playouts.on_cells import BUFFER, black_has_won, copy_in, copy_out, fill, has_won
from hexlab.kernels.playouts.weighted import DRAWS, fill_by_weights
from hexlab.kernels.playouts.winning_cell import REACH, first_winning_cell
from hexlab.kernels.pointers import on_stack
from hexlab.kernels.zobrist import key_after, key_of

__all__ = [
    "BLACK",
    "EMPTY",
    "WHITE",
    "Cells",
    "EmptyCells",
    "Search",
    "Table",
    "Tree",
    "distances",
    "neighbours",
    "opponent",
    "random_playout",
    "resistance",
    "weighted_playout",
    "winner",
    "winning_move",
    "zobrist",
    "zobrist_after",
]

#: For annotations: a position, and any other array.
Cells: TypeAlias = Stones
Table: TypeAlias = NDArray[Any]

_jit = numba.njit(boundscheck=True)


@_jit
def opponent(colour: int) -> int:
    """Return the other colour."""
    return BLACK + WHITE - colour


@_jit
def winner(cells: Stones) -> int:
    """Return 1 if Black has joined its borders, 2 if White has, and otherwise 0."""
    buffer = on_stack(BUFFER)
    copy_in(buffer, cells)
    for colour in range(BLACK, WHITE + 1):
        if has_won(buffer, colour):
            return colour
    return EMPTY


@_jit
def random_playout(cells: Stones, mover: int, seed: int) -> int:
    """Fill `cells` with random moves, `mover` first. Returns Black's result: 1 or 0."""
    buffer = on_stack(BUFFER)
    buffer.seed = seed
    copy_in(buffer, cells)
    fill(buffer, signed(mover))
    copy_out(buffer, cells)
    return int(black_has_won(buffer))


@_jit
def weighted_playout(cells: Stones, mover: int, seed: int, weights: Table) -> int:
    """Fill `cells` as `random_playout` does, but draw each move in proportion to its weight.

    `weights[colour, move]` is 0 or more, and has the shape (3, size * size) or a wider one.
    """
    buffer = on_stack(BUFFER)
    buffer.seed = seed
    copy_in(buffer, cells)
    if len(weights) != 3 or weights.shape[1] < cells.size or not BLACK <= mover <= WHITE:
        raise ValueError("weighted_playout needs weights[colour, move], and the mover as 1 or 2")
    if not fill_by_weights(buffer, on_stack(DRAWS), signed(mover), weights):
        raise ValueError("each weight of weighted_playout must be a finite number of 0 or more")
    copy_out(buffer, cells)
    return int(black_has_won(buffer))


@_jit
def winning_move(cells: Stones, colour: int) -> int:
    """Return the first move with which the colour wins at once, or -1. Nobody must have won yet."""
    buffer = on_stack(BUFFER)
    copy_in(buffer, cells)
    return first_winning_cell(buffer, on_stack(REACH), signed(colour))


@_jit
def zobrist(cells: Stones, mover: int) -> int:
    """Return the position's 64-bit Zobrist key. The built-in alpha-beta uses the same keys."""
    if cells.size > CELLS or len(cells) != cells.shape[1] or not BLACK <= mover <= WHITE:
        raise ValueError("zobrist needs a board of at most 19x19, and the mover as 1 or 2")
    if cells.min() < EMPTY or cells.max() > WHITE:
        raise ValueError("zobrist needs cells that are 0, 1 or 2")
    return key_of(cells, mover)


@_jit
def zobrist_after(key: int, move: int, colour: int) -> int:
    """Return the key after the colour has played the move, when the other colour is to move."""
    if not (0 <= move < CELLS and BLACK <= colour <= WHITE):
        raise ValueError("zobrist_after needs a move on the board, and the colour as 1 or 2")
    return key_after(signed(key), move, colour)


@_jit
def resistance(cells: Stones, colour: int) -> float:
    """Return the resistance between the colour's borders: 0 once it has won, infinite once lost."""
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

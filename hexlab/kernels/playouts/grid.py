"""A padded board on which every cell knows its surroundings, for `rave`'s kernels.

A *point* is a cell's index on this board. Its *code* has two bits for the content of each of
its six neighbours and, above them, two for its own.
"""

import numpy as np
from numpy.typing import NDArray

from hexlab.kernels.compilation import inlined
from hexlab.kernels.layout import BLACK, CELLS, EMPTY, RING, Stones, Struct, struct_layout, unsigned
from hexlab.kernels.playouts.uniform import ROWS
from hexlab.kernels.simd import load, store

MARGIN, STRIDE = 3, 32
POINTS = (19 + 2 * MARGIN) * STRIDE
OUTSIDE = 3  # the content of a point in the margin
PATTERNS = 4**6  # a code below this is an empty cell's
NOWHERE = STRIDE + 1  # a point with no cell around it: the last move, where there was none
STEPS = tuple(down * STRIDE + right for down, right in RING)

GRID = struct_layout(
    code=(np.uint16, POINTS),
    place=(np.uint16, POINTS),  # of an empty point in `empty`
    empty=(np.uint16, CELLS),  # the empty points, in any order
    black=(np.uint32, ROWS + 16),  # rows of bits, with the margin, in whole cache lines
    empties=np.int64,
    size=np.int64,
    mover=np.int64,
    last=np.int64,  # the point of the last move
    previous=np.int64,  # and of the one before
    padding=(np.int64, 3),  # to whole cache lines
)


def point_of(cell: int, size: int) -> int:
    return (cell // size + MARGIN) * STRIDE + cell % size + MARGIN


def cells_of(points: NDArray[np.uint16], size: int) -> NDArray[np.intp]:
    rows, columns = np.divmod(points.astype(np.intp), STRIDE)
    return np.asarray((rows - MARGIN) * size + columns - MARGIN)


def set_grid(grid: Struct, stones: Stones, mover: int, recent: list[int]) -> None:
    """`recent` holds the cells of the moves that led here, as far as they are known."""
    size = len(stones)
    contents = np.full((POINTS // STRIDE, STRIDE), OUTSIDE, np.uint16)
    contents[MARGIN : MARGIN + size, MARGIN : MARGIN + size] = stones
    points = contents.ravel()
    code = points * PATTERNS
    for side, step in enumerate(STEPS):
        code[STRIDE:-STRIDE] += points[STRIDE + step : POINTS - STRIDE + step] << 2 * side
    grid["code"] = code
    empty = np.flatnonzero(points == EMPTY)
    grid["empty"][: len(empty)], grid["place"][empty] = empty, np.arange(len(empty))
    grid["black"][MARGIN : MARGIN + ROWS] = 0xFFFFFFFF  # the rows past the board are a border
    grid["black"][MARGIN : MARGIN + size] = (stones == BLACK) @ (1 << MARGIN + np.arange(size))
    grid["empties"], grid["size"], grid["mover"] = len(empty), size, mover
    last_two = [NOWHERE, NOWHERE, *(point_of(cell, size) for cell in recent[-2:])][-2:]
    grid["previous"], grid["last"] = last_two


@inlined
def copy_grid(source: Struct, target: Struct) -> None:
    for start in range(0, (source.size + MARGIN + 1) * STRIDE, STRIDE):
        store(target.code, start, load(source.code, start, STRIDE))
        store(target.place, start, load(source.place, start, STRIDE))
    for start in range(0, source.empties, STRIDE):
        store(target.empty, start, load(source.empty, start, STRIDE))
    store(target.black, 0, load(source.black, 0, ROWS))
    target.empties, target.size, target.mover = source.empties, source.size, source.mover
    target.last, target.previous = source.last, source.previous


@inlined
def play(grid: Struct, point: int) -> None:
    mover, at = grid.mover, unsigned(point)
    grid.code[at] += mover * PATTERNS
    for side in range(6):
        grid.code[unsigned(point - STEPS[side])] += mover << 2 * side
    grid.black[unsigned(point >> 5)] |= (mover & BLACK) << (point & 31)
    grid.empties -= 1
    moved, place = grid.empty[unsigned(grid.empties)], grid.place[at]
    grid.empty[place], grid.place[moved] = moved, place
    grid.mover, grid.previous, grid.last = 3 - mover, grid.last, point

"""A user's module, which the tests copy into a folder of its own."""

import math

import numba
import numpy as np

import hexlab


def minus_ln_e(cells, mover):
    names = np.array(hexlab.Board(len(cells)).legal_moves)
    black, white = (names[cells.ravel() == stone].tolist() for stone in (1, 2))
    board = hexlab.Board.from_stones(black, white, size=len(cells), to_move="black")
    return -math.log(hexlab.evaluate(board))


@numba.njit
def centre(cells, mover):
    middle = len(cells) // 2
    return (cells[middle, middle] == 1) - 1.0 * (cells[middle, middle] == 2)


@numba.njit
def coin(cells, mover, seed):
    return seed & 1


def early(board, candidates):
    return "uct" if len(board.moves) < 6 and candidates[0].weight == 1 else "alphabeta"


def one_argument(cells):
    return 0


def nan(cells, mover, seed=0):
    return math.nan


def text(*arguments):
    return "good"


def two(cells, mover, seed):
    return 2


@numba.njit
def jitted_nan(cells, mover):
    return math.nan


@numba.njit
def jitted_pair(cells, mover):
    return 1, 2


@numba.njit
def uses_python(cells, mover):
    return hexlab.evaluate(cells)


def raises_late(cells, mover, seed=0):
    return {}["my own mistake"] if np.count_nonzero(cells) > 5 else 0.5


@numba.njit
def jitted_raises_late(cells, mover, seed):
    if cells.sum() > 8:
        raise KeyError("my own mistake")
    return 0.5


@numba.njit
def jitted_divides(cells, mover):
    return 1 / (5 - np.count_nonzero(cells))


def plays_twice(board, candidates):
    return board.play("a1").play("a1")

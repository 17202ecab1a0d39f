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


@numba.njit
def ucb(mean, visits, parent_visits, c=0.35, tries=1):
    if visits < tries:
        return math.inf
    return mean + c * math.sqrt(math.log(parent_visits) / visits)


def sideways(cells, colour, factor=2.0):
    return np.ones(cells.shape) + factor * np.arange(len(cells))


def leaning(cells, mover, towards=0):
    return float(cells[0, towards] == 1)


def until(board, candidates, move=0):
    return "uct" if len(board.moves) < move else "alphabeta"


def misspelled(mean, vists):
    return mean


def unguarded(mean, visits):
    return mean * np.float64(visits) / visits if visits else math.nan


@numba.njit
def jitted_unguarded(mean, visits, parent_visits):
    return mean + math.sqrt(math.log(parent_visits) / visits)


def negative(cells, colour):
    return -np.ones(cells.shape)


def small(cells, colour):
    return np.ones((2, 2))


def off_the_board(cells, colour):
    return [(0, 1, 1.0), (3, 99, 1.0)]


def too_many(cells, colour):
    return [(0, 7, 1.0)] * 37


def same_cell(cells, mover, row, column, seed):
    return row * len(cells) + column


def far_away(cells, mover, row, column, seed):
    return 99


@numba.njit
def half(cells, mover, row, column, seed):
    return 0.5


@numba.njit
def past_the_edge(cells, mover, row, column, seed):
    return -1 - cells[row + 5, column]


jitted_same_cell, jitted_small = numba.njit(same_cell), numba.njit(small)

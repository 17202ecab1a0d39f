import math

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

import hexlab
from hexlab import Board, jit
from hexlab.game.cells import STONE
from tests.kernels.test_uct import exact_chance_for_black
from tests.positions import random_game


@given(st.integers(2, 9), st.integers())
def test_winner_and_resistance_are_those_of_the_board(size, seed):
    for board in random_game(size, seed)[::-3]:
        cells = board.cells.copy()
        assert jit.winner(cells) == STONE.get(board.winner, 0)
        found = jit.resistance(cells, 1), jit.resistance(cells, 2)
        assert found == pytest.approx(hexlab.resistances(board))


def test_neighbours_and_distances():
    cells = Board.from_moves(["b2", "a1"], 3).cells.copy()
    assert list(jit.neighbours(cells, 0, 2)) == [(1, 2), (1, 1), (0, 1)]
    inf = math.inf
    assert jit.distances(cells, 1).tolist() == [
        [[inf, 1, 1], [2, inf, 2], [2, 2, 3]],
        [[inf, 2, 2], [2, inf, 2], [1, 1, 1]],
    ]


def test_a_random_playout_is_uniform_and_fills_the_board():
    board = Board.from_moves(["a1"], 3)
    boards = np.repeat(board.cells[None], 5000, axis=0)
    wins = sum(jit.random_playout(cells, 2, seed) for seed, cells in enumerate(boards))
    assert binomtest(wins, 5000, exact_chance_for_black(board)).pvalue > 0.001
    assert set((boards == 2).sum(axis=(1, 2))) == {4} and boards.all()


@numba.njit
def minus_ln_e(cells, mover):
    return math.log(hexlab.jit.resistance(cells, 2) / hexlab.jit.resistance(cells, 1))


def test_a_jitted_part_can_use_them():
    board = Board.from_moves(["c3", "b2"], 5)
    own = hexlab.load_player("alphabeta", evaluation=minus_ln_e).choose(board, None)
    built_in = hexlab.load_player("alphabeta").choose(board, None)
    assert own.move == built_in.move and own.score == pytest.approx(built_in.score)

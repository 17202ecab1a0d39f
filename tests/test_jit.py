import math

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

import hexlab
from hexlab import Board, jit
from hexlab.compiler.bounds import with_bounds_checks
from hexlab.game.cells import STONE
from tests.kernels.test_uct import exact_chance_for_black
from tests.positions import random_game, random_position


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


@given(st.integers(2, 19), st.integers(0), st.sampled_from([1, 2]))
def test_a_playout_keeps_the_stones_and_names_the_winner_of_any_array(size, seed, mover):
    board = random_position(size, seed)
    plain, strided = board.cells.copy(), np.zeros((size, 2 * size), np.int64)[:, ::2]
    strided[:] = plain
    result = jit.random_playout(plain, mover, seed % 2**31)
    assert jit.random_playout(strided, mover, seed % 2**31) == result
    assert np.array_equal(plain, strided) and jit.winner(strided) == 2 - result
    assert (jit.resistance(plain, 1) == 0) == result
    played = plain[board.cells == 0]
    assert (played == mover).sum() == (len(played) + 1) // 2 and played.all()
    assert np.array_equal(plain[board.cells > 0], board.cells[board.cells > 0])


@pytest.mark.parametrize("shape", [(20, 20), (3, 4)])
def test_an_array_that_is_no_board_is_refused(shape):
    with pytest.raises(ValueError, match="square array of at most 19x19"):
        jit.winner(np.zeros(shape, np.int8))


def walk(cells, row, column):
    found = [next(jit.neighbours(cells, 0, 0))]
    for near in jit.neighbours(cells, row, column):
        if near == (1, 1):
            continue
        for turn, far in enumerate(jit.neighbours(cells, near[0], near[1])):
            if turn == 4:
                break
            found.append(far)
    return found + [each for each in jit.neighbours(cells, row, column)]  # noqa: C416


def test_compiled_neighbours_are_those_of_plain_python():
    cells, jitted = np.zeros((4, 4), np.int8), numba.njit(walk)
    for compiled in jitted, with_bounds_checks(jitted, "test"):
        for cell in np.ndindex(4, 4):
            assert compiled(cells, *cell) == walk(cells, *cell)


@numba.njit
def minus_ln_e(cells, mover):
    return math.log(hexlab.jit.resistance(cells, 2) / hexlab.jit.resistance(cells, 1))


def test_a_jitted_part_can_use_them():
    board = Board.from_moves(["c3", "b2"], 5)
    own = hexlab.load_player("alphabeta", evaluation=minus_ln_e).choose(board, None)
    built_in = hexlab.load_player("alphabeta").choose(board, None)
    assert own.move == built_in.move and own.score == pytest.approx(built_in.score)

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hexlab import Board
from hexlab.evaluation import reference
from hexlab.evaluation.resistance import candidates, currents, evaluate, evaluate_moves, resistances
from hexlab.game.cells import opponent
from tests.positions import random_game, random_position, read_positions, winning_cells


def plain_resistances(board):
    return reference.resistance(board, "black"), reference.resistance(board, "white")


@pytest.mark.parametrize("compute", [resistances, plain_resistances])
def test_resistances_match_exact_fractions(compute):
    for board, exact in read_positions("resistance.jsonl"):
        expected = float(exact["black"]), float(exact["white"])
        assert compute(board) == pytest.approx(expected, rel=1e-12, abs=0)


@given(st.integers(2, 19), st.integers())
def test_kernel_matches_the_definition(size, seed):
    board = random_position(size, seed)
    assert resistances(board) == pytest.approx(plain_resistances(board), rel=1e-10)


@pytest.mark.parametrize("size", range(2, 20))
def test_evaluate_moves_matches_playing_each_move(size):
    boards = random_game(size, seed=size)
    for board in boards[:: size * size // 12 + 1] + boards[-4:]:
        afresh = {move: evaluate(board.play(move)) for move in board.legal_moves}
        assert evaluate_moves(board) == pytest.approx(afresh, rel=1e-9, abs=0)


def test_evaluate_moves_is_exact_on_the_longest_winding_path():
    walls = [
        f"{column}{row}"
        for row in range(2, 19, 2)
        for column in ("abcdefghijklmnopqr" if row % 4 else "bcdefghijklmnopqrs")
    ]
    for mover in "black", "white":
        board = Board.from_stones([], walls, size=19, to_move=mover)
        afresh = {move: evaluate(board.play(move)) for move in board.legal_moves}
        assert evaluate_moves(board) == pytest.approx(afresh, rel=1e-9, abs=0)


def test_the_swap_has_no_value():
    assert list(evaluate_moves(Board.from_moves(["a1"], 2, swap=True))) == ["b1", "a2", "b2"]


@given(st.integers(2, 9), st.integers(), st.sampled_from([0, 0.25, 0.5, 1]))
def test_candidates_follow_their_definition(size, seed, cutoff):
    board = random_position(size, seed)
    found = candidates(board, cutoff)
    if wins := winning_cells(board, board.to_move):
        assert [(each.move, each.weight) for each in found] == [(wins[0], 1.0)]
        return
    sign = -1 if board.to_move == "black" else 1
    gains = {m: sign * math.log(e / evaluate(board)) for m, e in evaluate_moves(board).items()}
    weights = {move: max(gain, 0) / max(gains.values()) for move, gain in gains.items()}
    moves = winning_cells(board, opponent(board.to_move)) or [
        move for move, weight in weights.items() if weight >= cutoff - 1e-9
    ]
    assert [c.move for c in found] == sorted(moves, key=lambda move: -round(weights[move], 8))
    assert [c.weight for c in found] == pytest.approx([weights[c.move] for c in found], abs=1e-9)


def test_currents_on_the_smallest_board():
    # By hand: a1, b1, a2 and b2 are at 3/4, 2/3, 1/3 and 1/4 volts, and 7/12 amperes flow.
    expected = {"a1": 3 / 7, "b1": 9 / 14, "a2": 9 / 14, "b2": 3 / 7}
    assert currents(Board(2), "black") == pytest.approx(expected)

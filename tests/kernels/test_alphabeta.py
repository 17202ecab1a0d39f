import _thread
import math
import threading
import zlib
from functools import cache

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hexlab
from hexlab import Board
from hexlab.evaluation.choice import new_evaluation
from hexlab.game.cells import STONE, cell_index, opponent
from hexlab.kernels.trees.alphabeta_kernel import WIN
from hexlab.search.alphabeta_search import AlphaBetaSearch
from hexlab.search.limit import Limit
from tests.positions import board_of, random_position

SHAPES = st.sampled_from([(1, 99), (2, 99), (3, 8), (4, 4), (5, 3), (7, 2)])
CUTOFFS = st.sampled_from([0, 0.25, 0.6])


def minus_ln_e(cells, mover):
    return -math.log(hexlab.evaluate(board_of(cells, mover)))


def random_table(cells, mover):
    """Here a stone may well hurt its owner, the mover matters, and many values tie."""
    return zlib.crc32(cells.tobytes() + bytes([mover])) % 41 * 1e7


def plain_candidates(board, function, cutoff):
    """(move, score), best first, by the rules of docs/method.md."""
    if wins := board.winning_cells(board.to_move):
        return [(wins[0], math.inf)]
    sign, other = 1 if board.to_move == "black" else -1, STONE[opponent(board.to_move)]
    scores = {m: sign * function(board.play(m).cells, other) for m in board.legal_moves}
    gains = {m: max(s - sign * function(board.cells, other), 0) for m, s in scores.items()}
    moves = board.winning_cells(opponent(board.to_move)) or [
        m for m in gains if gains[m] >= (cutoff - 1e-9) * max(gains.values())
    ]
    return sorted(((m, scores[m]) for m in moves), key=lambda each: -round(each[1], 9))


def minimax(board, function, depth, cutoff, width, ply=1):
    """The value of each candidate for the mover, with no pruning."""
    values = {}
    for move, score in plain_candidates(board, function, cutoff)[:width]:
        if score == math.inf or ply == depth:
            values[move] = min(score, WIN - ply)
        else:
            replies = minimax(board.play(move), function, depth, cutoff, width, ply + 1)
            values[move] = -max(replies.values())
    return values


def searched(board, evaluation, depth, cutoff, width):
    search = AlphaBetaSearch(new_evaluation(evaluation), cutoff=cutoff, width=width)
    return search.search(board, Limit(depth=depth), None)


@pytest.mark.parametrize("evaluation", ["resistance", random_table])
def test_transpositions_change_no_move_and_no_value(evaluation):
    settings = {"evaluation": evaluation, "depth": 5, "max_candidates": 4}
    with_table, without = (
        hexlab.load_player("alphabeta", transpositions=each, **settings) for each in (True, False)
    )
    for size in 4, 5, 4:  # one table serves for all moves and sizes
        board = Board(size).play("a2")
        while not board.winner:
            found, expected = with_table.choose(board, None), without.choose(board, None)
            assert (found.move, found.score) == (expected.move, pytest.approx(expected.score))
            board = board.play(found.move)


@pytest.mark.parametrize(
    ("evaluation", "plain", "largest"),
    [("resistance", minus_ln_e, 5), (random_table, random_table, 7)],
)
@given(st.data(), st.integers(), SHAPES, CUTOFFS)
def test_value_and_move_are_those_of_plain_minimax(
    evaluation, plain, largest, data, seed, shape, cutoff
):
    size = data.draw(st.integers(2, largest))
    (depth, width), board = shape, random_position(size, seed)
    best = searched(board, evaluation, depth, cutoff, width)
    values = minimax(board, plain, depth, cutoff, width)
    top = max(values.values())
    if len(values) > 1:  # a lone candidate is played without a search
        assert best.score == pytest.approx(top, abs=1e-9, rel=0)
    assert cell_index(best.move, size) == min(
        cell_index(m, size) for m in values if values[m] >= top - 1e-9
    )


@given(
    st.integers(3, 7), st.integers(), SHAPES, CUTOFFS, st.sampled_from(["resistance", random_table])
)
def test_the_line_leads_to_the_position_that_gave_the_score(size, seed, shape, cutoff, evaluation):
    (depth, width), board = shape, random_position(size, seed)
    search = AlphaBetaSearch(new_evaluation(evaluation), cutoff=cutoff, width=width)
    decision, end = search.search(board, Limit(depth=depth), None), board
    for move in decision.line:
        end = end.play(move)
    if decision.value is None:
        plain = minus_ln_e if evaluation == "resistance" else evaluation
        sign = 1 if board.to_move == "black" else -1
        assert sign * plain(end.cells, STONE[end.to_move]) == pytest.approx(decision.score)
    else:
        assert (end.winner == board.to_move) == decision.value
        assert abs(decision.score) == WIN - len(decision.line)


@cache
def _mover_wins(stones, size, mover):
    board = board_of(np.frombuffer(stones, np.int8).reshape(size, size), mover)
    return not board.winner and any(not mover_wins(board.play(m)) for m in board.legal_moves)


def mover_wins(board):
    return _mover_wins(board.cells.tobytes(), board.size, STONE[board.to_move])


@pytest.mark.parametrize("evaluation", ["resistance", random_table])
def test_only_a_result_over_all_moves_is_called_proved(evaluation):
    seen = set()
    for seed in range(150):
        board = random_position(4, seed)
        for cutoff in (0, 0.9) if len(board.legal_moves) <= 9 else ():
            search = AlphaBetaSearch(new_evaluation(evaluation), cutoff=cutoff, width=None)
            decision = search.search(board, Limit(depth=9), None)
            seen.add((cutoff, decision.value, decision.proved))
            if decision.proved:
                assert decision.value == mover_wins(board)
                assert decision.value != mover_wins(board.play(decision.move))
    assert seen >= {(0, 1, True), (0, 0, True)}
    assert seen & {(0.9, 1, False), (0.9, 0, False)}
    assert not seen & {(0, 1, False), (0, 0, False)}


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_an_error_deep_in_the_search_comes_out_and_the_next_search_is_right(error):
    calls = iter(range(10**6))

    def failing_once(cells, mover):
        if next(calls) == 300:
            raise error
        return random_table(cells, mover)

    board, search = Board(5), AlphaBetaSearch(new_evaluation(failing_once), cutoff=0, width=4)
    with pytest.raises(error):
        search.search(board, Limit(depth=4), None)
    assert search.search(board, Limit(depth=4), None) == searched(board, random_table, 4, 0, 4)


def test_ctrl_c_stops_a_search_of_the_circuit_without_a_traceback(capfd):
    searched(Board(11), "resistance", 2, 0, None)  # it compiles
    threading.Timer(0.05, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        searched(Board(11), "resistance", 30, 0, None)
    assert not capfd.readouterr().err


def test_a_jitted_function_searches_like_its_python_twin_and_may_overwrite_the_cells():
    def messy(cells, mover):
        value = ((cells == 1) * np.arange(len(cells))).sum() - (cells[1] == 2).sum() * mover
        cells[:] = 0
        return value

    board = random_position(6, 1)
    jitted = searched(board, numba.njit(messy), 3, 0.25, 6)
    assert jitted == searched(board, messy, 3, 0.25, 6)
    assert jitted.score == max(minimax(board, messy, 3, 0.25, 6).values())

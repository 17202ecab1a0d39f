import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hexlab import evaluate
from hexlab.evaluation.resistance import STONE, candidates
from hexlab.game.cells import cell_index
from hexlab.kernels.circuit.candidates import ranked_candidates
from hexlab.kernels.trees.alphabeta import WIN, AlphaBetaSearch
from tests.positions import random_position


def minimax(board, depth, cutoff, width, ply=1):
    """The value of each candidate for the mover, with no pruning."""
    values = {}
    for move, _, _ in candidates(board, cutoff)[:width]:
        after = board.play(move)
        if after.winner:
            values[move] = WIN - ply
        elif ply == depth:
            values[move] = math.log(evaluate(after)) * (1 if board.to_move == "white" else -1)
        else:
            values[move] = -max(minimax(after, depth, cutoff, width, ply + 1).values())
    return values


@given(
    st.integers(2, 7),
    st.integers(),
    st.sampled_from([(1, 99), (2, 99), (3, 8), (4, 4), (5, 3), (7, 2)]),
    st.sampled_from([0, 0.25, 0.6]),
)
def test_value_and_move_are_those_of_plain_minimax(size, seed, shape, cutoff):
    (depth, width), board = shape, random_position(size, seed)
    stones, mover = board.cells, STONE[board.to_move]
    roots = ranked_candidates(stones, mover, cutoff)
    search = AlphaBetaSearch(stones, mover, roots, cutoff=cutoff, width=width)
    list(search.deepen(depth))
    values = minimax(board, depth, cutoff, width)
    best = max(values.values())
    assert search.best.value == pytest.approx(best, abs=1e-9)
    assert search.best.cell == min(cell_index(m, size) for m in values if values[m] >= best - 1e-9)

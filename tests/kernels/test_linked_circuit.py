import math

import numpy as np
import pytest

import hexlab
from hexlab import Board
from hexlab.kernels.connections.linked_circuit import LinkedCircuits
from tests.positions import random_position, read_positions


def value(cells, mover, circuits=LinkedCircuits()):  # noqa: B008
    values = np.empty(1)
    circuits(np.ascontiguousarray(cells[None]), mover, values)
    return values[0]


@pytest.mark.slow
def test_a_position_that_it_calls_decided_has_that_winner():
    decided = 0
    for board, row in read_positions("solved.jsonl"):
        found = value(board.cells, 1 if board.to_move == "black" else 2)
        if abs(found) > 500:
            decided += 1
            assert (found > 0) == (row["winner"] == "black")
    assert decided > 20


def test_without_connections_it_is_the_plain_circuit():
    circuits, board = LinkedCircuits(), Board.from_moves(["c7", "f6", "j2", "a1"])
    plain = -math.log(hexlab.evaluate(board))
    assert value(board.cells, 1, circuits) != pytest.approx(plain)
    search = circuits._workspaces[11][1]
    search["most_semis"] = search["templates"] = 0
    assert value(board.cells, 1, circuits) == pytest.approx(plain)


def test_a_bridge_is_worth_more_than_in_the_plain_circuit():
    bridged, apart = (Board.from_stones(["f5", c], [], to_move="white") for c in ("e7", "f7"))
    plain = math.log(hexlab.evaluate(apart) / hexlab.evaluate(bridged))
    assert value(bridged.cells, 2) - value(apart.cells, 2) > plain


def test_its_player_finishes_games():
    player, rng = hexlab.load_player("greedy", evaluation="connections"), np.random.default_rng(0)
    for seed in range(5):
        board = random_position(6, seed)
        expected = value(board.cells, 1 if board.to_move == "black" else 2)
        while not board.winner:
            board = board.play(player.choose(board, rng).move)
        assert abs(expected) < 500 or (expected > 0) == (board.winner == "black")

import numpy as np
import pytest

from hexlab import Board, load_player
from hexlab.game.cells import mirrored
from tests.positions import read_positions


def visits(player, board):
    decision = player.choose(board, np.random.default_rng(0))
    return sum(candidate.visits or 0 for candidate in decision.candidates), decision


def likeliest_line(player):
    board = Board.from_moves(["a3"], size=7)
    board = board.play(visits(player, board)[1].move)
    return board.play(visits(load_player("rave", playouts=2000), board)[1].move)


@pytest.mark.parametrize("keep_tree", [True, False])
def test_the_tree_is_kept_along_the_game_only_if_asked(keep_tree):
    player = load_player("rave", playouts=2001, keep_tree=keep_tree)
    total, decision = visits(player, likeliest_line(player))
    assert decision.playouts == 2001
    assert total > 2001 if keep_tree else total == 2001


@pytest.mark.parametrize(
    "other",
    [Board.from_moves(["a4", "d4", "c5"], 7), Board.from_moves(["a3", "d4", "c5"], 8), Board(7)],
    ids=["another game", "another size", "an undo"],
)
def test_a_tree_from_another_position_is_not_used(other):
    player = load_player("rave", playouts=2000)
    likeliest_line(player)
    assert visits(player, other) == visits(load_player("rave", playouts=2000), other)


def test_both_colours_see_a_position_alike():
    black, white = ["f6", "c3", "h8"], ["e7", "g5", "b9"]
    board = Board.from_stones(black, white, to_move="black")
    mirror = Board.from_stones(
        *([mirrored(c, 11) for c in s] for s in (white, black)), to_move="white"
    )
    by_prior = [
        visits(load_player("rave", playouts=1), each)[1].candidates for each in (board, mirror)
    ]
    assert [mirrored(c.move, 11) for c in by_prior[0]] == [c.move for c in by_prior[1]]


def test_a_full_tree_goes_on_searching(monkeypatch):
    monkeypatch.setattr("hexlab.kernels.trees.rave._MAX_NODES", 5)
    assert visits(load_player("rave", playouts=5000), Board(5))[0] == 5000


def test_rave_finds_more_winning_moves_than_uct():
    won = [(b, t["winning_moves"]) for b, t in read_positions("solved.jsonl") if t["winning_moves"]]

    def found(name):
        player = load_player(name, playouts=2000)
        return sum(visits(player, board)[1].move in winning for board, winning in won)

    assert found("rave") > found("uct")


def test_phased_plus_changes_phase_at_its_threshold():
    board = Board.from_moves(["f6", "e7"])
    decision = visits(load_player("phased_plus", playouts=100), board)[1]
    assert (decision.phase, decision.playouts) == ("uct", 100)
    late = load_player("phased_plus", threshold=len(decision.candidates) + 1, depth=2)
    assert late.choose(board, np.random.default_rng(0)).phase == "alphabeta"

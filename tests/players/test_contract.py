"""What every built-in player promises."""

import json
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hexlab import Board, IllegalMoveError, load_player
from hexlab.config.players import resolve_player
from hexlab.game.cells import cell_names, opponent
from hexlab.players.seat import Seat
from tests.positions import DATA, random_game, random_position, read_positions, winning_cells

SMALL = {
    "greedy": {},
    "uct": {"playouts": 200},
    "alphabeta": {"depth": 2},
    "phased": {"playouts": 200, "depth": 2, "threshold": 8},
    "rave": {"playouts": 200},
    "phased_plus": {"playouts": 200, "depth": 2},
    "zero": {"playouts": 6},
}
PLAYERS = {name: load_player(name, **small) for name, small in SMALL.items()}
thinkers = pytest.mark.parametrize("name", SMALL)


def choose(player, board, seed=0):
    return player.model_copy(deep=True).choose(board, np.random.default_rng(seed))


@pytest.mark.parametrize("player", [load_player("random"), *PLAYERS.values()], ids=type)
@settings(max_examples=25)
@given(st.integers(2, 19), st.integers(0))
def test_moves_are_legal_and_repeat_with_the_seed(player, size, seed):
    board = random_position(size, seed)
    decision = choose(player, board, seed)
    assert decision.move in board.legal_moves
    assert {candidate.move for candidate in decision.candidates} <= set(board.legal_moves)
    assert choose(player, board, seed) == decision
    assert decision.line[:1] in ((), (decision.move,))
    assert all(
        each.value is None or 0 <= each.value <= 1 for each in (decision, *decision.candidates)
    )
    assert Board.from_moves([*board.moves, *decision.line], size)


@thinkers
def test_a_win_in_one_is_taken(name):
    for size in range(2, 20):
        board = random_game(size, seed=size)[-2]
        decision = choose(PLAYERS[name], board)
        assert board.play(decision.move).winner == board.to_move
        assert (decision.value, decision.proved) == (1, True)


@pytest.mark.parametrize("name", [name for name in SMALL if name != "uct"])
def test_a_single_threat_is_stopped(name):
    threatened = 0
    for seed in range(40):
        for board in random_game(3 + seed % 6, seed)[:-1]:
            threats = board.winning_cells(opponent(board.to_move))
            if len(threats) == 1 and not board.winning_cells(board.to_move):
                assert choose(PLAYERS[name], board).move == threats[0]
                threatened += 1
    assert threatened > 20


@given(st.integers(2, 9), st.integers(), st.sampled_from(["black", "white"]))
def test_winning_cells_are_those_that_end_the_game(size, seed, colour):
    board = random_game(size, seed)[-2]
    assert list(board.winning_cells(colour)) == winning_cells(board, colour)


@thinkers
def test_a_finished_game_is_refused(name):
    with pytest.raises(IllegalMoveError, match="already won"):
        choose(PLAYERS[name], random_game(4, 0)[-1])


@thinkers
def test_a_set_up_position_is_accepted(name):
    board = Board.from_stones(["a1", "b1", "c1"], ["a2", "b2"], size=3, to_move="white")
    assert choose(PLAYERS[name], board).move == "c2"


@thinkers
@pytest.mark.parametrize("size", [5, 6, 7])
def test_winning_first_moves_are_swapped(name, size):
    winning = json.loads((DATA / "first-moves.json").read_text(encoding="utf-8"))[str(size)]
    swapped = {
        cell
        for cell in cell_names(size)
        if choose(PLAYERS[name], Board.from_moves([cell], size, swap=True)).move == "swap-pieces"
    }
    assert len(swapped ^ set(winning)) <= 0.2 * size**2
    assert cell_names(size)[size // 2 * (size + 1)] in swapped


@pytest.mark.parametrize(
    ("name", "enough"),
    [
        ("uct", {"playouts": 200_000}),
        ("alphabeta", {"cutoff": 0, "depth": 14}),
        ("phased", {"cutoff": 0, "depth": 14}),
        ("phased", {"cutoff": 0, "threshold": 0, "playouts": 200_000}),
    ],
)
def test_small_won_positions_are_solved(name, enough):
    player, solved = load_player(name, **enough), 0
    for board, truth in read_positions("solved.jsonl"):
        if board.size == 5 and len(board.legal_moves) <= 14 and truth["winning_moves"]:
            assert choose(player, board).move in truth["winning_moves"]
            solved += 1
    assert solved >= 10


EXTREMES = {
    "playouts": [1, 3, 400],
    "exploration": [0, 1e-300, 100],
    "depth": [1, 2],
    "cutoff": [0, 1],
    "max_candidates": [1, None],
    "threshold": [0, 1000],
    "mix": [0, 1e-300, 1 - 1e-16, 1],
    "sharpness": [0.1, 10],
    "rave": [0, 1e-300, 1e6],
    "expand_after": [0, 1_000_000],
    "replies": [False, True],
    "caution": [0, 1],
    "mix_at": ["selection", "choice"],
    "evaluation": ["resistance", "distance", "two_distance"],
}


@pytest.mark.slow
@thinkers
@settings(max_examples=100)
@given(st.data(), st.sampled_from([2, 3, 6, 19]), st.integers(0, 1000))
def test_every_extreme_of_the_settings_gives_a_legal_move(name, data, size, seed):
    own = [key for key in EXTREMES if key in type(PLAYERS[name]).model_fields]
    chosen = {key: data.draw(st.sampled_from(EXTREMES[key]), label=key) for key in own}
    if name == "zero":
        chosen["playouts"] = min(chosen["playouts"] - 1, 10)
    if size == 19 and "depth" in chosen:
        chosen["depth"] = 1
    board = random_position(size, seed)
    assert choose(PLAYERS[name].model_copy(update=chosen), board).move in board.legal_moves


@thinkers
def test_a_match_does_not_build_the_lists_of_a_decision(name, monkeypatch):
    for module in "search.root", "search.puct", "evaluation.choice":
        monkeypatch.setattr(f"hexlab.{module}.Candidate", None)
    board = Board.from_moves(["c3"], 7)
    with Seat(resolve_player(name, SMALL[name]), 7, np.random.default_rng(0)) as seat:
        count = seat.play(board).notes["candidates"]
    monkeypatch.undo()
    assert count == len(choose(PLAYERS[name], board).candidates) > 1


@thinkers
def test_a_decision_keeps_its_lists_when_the_player_goes_on(name):
    board, player = Board.from_moves(["c3"], 7), load_player(name, **SMALL[name])
    decision = player.choose(board, np.random.default_rng(0))
    player.choose(board.play(decision.move).play("g7"), np.random.default_rng(1))
    assert pickle.loads(pickle.dumps(decision)) == decision == choose(PLAYERS[name], board)
    assert type(decision.candidates) is type(decision.line) is tuple

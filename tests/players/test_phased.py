import math

import numpy as np
import pytest

from hexlab import Board, evaluate_moves, load_player
from hexlab.evaluation.chances import measured_slope
from hexlab.parts.part import read_part
from tests.positions import random_game

POSITIONS = [board for seed in range(4) for board in random_game(9, seed)[:40:4]]
OPENING = Board.from_moves(["f6", "e7"])


def decide(board, name="phased", **settings):
    return load_player(name, **settings).choose(board, np.random.default_rng(0))


def moves(name="phased", **settings):
    small = {"playouts": 500, "depth": 2} if name == "phased" else {}
    player = load_player(name, **small | settings)
    return [player.choose(board, np.random.default_rng(0)).move for board in POSITIONS]


@pytest.mark.parametrize(
    "change",
    [
        {"threshold": 5},
        {"depth": 3},
        {"mix": 0.9},
        {"cutoff": 0.7},
        {"max_candidates": 2},
        {"alphabeta_when": "many"},
        {"exploration": 3.0},
        {"mix_at": "choice"},
        {"evaluation": "distance"},
        {"evaluation": "two_distance"},
    ],
    ids=str,
)
def test_each_setting_changes_play(change):
    assert moves(**change) != moves()


def test_the_threshold_counts_candidates_before_max_candidates():
    count = len(decide(OPENING).candidates)
    assert decide(OPENING, threshold=count + 1, max_candidates=3).phase == "alphabeta"
    assert decide(OPENING, threshold=count, max_candidates=3).phase == "uct"
    assert decide(OPENING, threshold=count, depth=1, alphabeta_when="many").phase == "alphabeta"


def test_uct_visits_the_best_candidates_only_and_plays_the_most_visited():
    decision = decide(OPENING, threshold=0, max_candidates=5, playouts=700)
    visits = [candidate.visits for candidate in decision.candidates]
    assert all(visits[:5])
    assert sum(visits[:5]) == sum(visits) == decision.playouts == 700
    assert decision.move == decision.candidates[np.argmax(visits)].move


def test_the_extremes_are_the_simple_players():
    assert moves(threshold=0, mix=1) == moves("greedy")
    assert moves(threshold=122) == moves("alphabeta", depth=2)


@pytest.mark.parametrize("mix", [0, 0.1, 0.5])
def test_the_literal_mix_searches_unmixed_and_plays_the_best_blend(mix):
    decision = decide(OPENING, threshold=0, playouts=900, mix=mix, mix_at="choice")
    unmixed = decide(OPENING, threshold=0, playouts=900, mix=0)
    assert decision.candidates == unmixed.candidates
    gain = {move: -math.log(ratio) for move, ratio in evaluate_moves(OPENING).items()}

    def blend(each):
        h = 1 / (
            1
            + math.exp(
                measured_slope(read_part("evaluation", "resistance"), 11)
                * (max(gain.values()) - gain[each.move])
            )
        )
        return (1 - mix) * each.value + mix * h

    assert decision.move == max(unmixed.candidates, key=blend).move


def test_time_replaces_playouts_and_depth(monkeypatch):
    ticks = iter(range(10**6))
    monkeypatch.setattr("hexlab.support.timing.Stopwatch.seconds", property(lambda _: next(ticks)))
    assert decide(OPENING, threshold=0, playouts=1, time=8).playouts > 100
    assert decide(OPENING, threshold=122, depth=1, time=500).depth > 1


@pytest.mark.slow
def test_the_mix_moves_gradually_from_uct_to_the_evaluation():
    positions = [board for seed in range(8) for board in random_game(11, seed)[2:14:2]]

    def played(name, **settings):
        return np.array([decide(board, name, **settings).move for board in positions])

    greedy = played("greedy")
    shares = [
        np.mean(played("phased", threshold=0, mix=mix) == greedy) for mix in (0, 0.25, 0.75, 1)
    ]
    assert shares[1] < shares[0] + 0.25 < shares[3] and shares[1] < shares[2] < shares[3] == 1


@pytest.mark.parametrize("mix_at", ["selection", "choice"])
def test_the_units_of_an_evaluation_do_not_matter(mix_at):
    def scaled(factor):
        def evaluation(cells, mover):
            rows, columns = np.indices(cells.shape) - 4
            nearness = 1 / (1 + np.hypot(rows + 0.1, columns + rows / 2))
            return factor * float(nearness[cells == 1].sum() - nearness[cells == 2].sum())

        return moves(evaluation=evaluation, threshold=0, mix=0.5, mix_at=mix_at)

    assert scaled(1) == scaled(100) == scaled(0.01) != moves(threshold=0, mix=0.5, mix_at=mix_at)


@pytest.mark.parametrize("settings", [{}, {"threshold": 0}, {"alphabeta_when": "many"}], ids=str)
def test_a_move_with_one_candidate_belongs_to_neither_search(settings):
    threatened = Board.from_stones(["c1", "c2", "c3", "b5"], ["b4"], size=5, to_move="white")
    decision = decide(threatened, **settings)
    assert (decision.move, decision.phase) == ("c4", "forced")
    assert decision.depth is decision.playouts is None

import os
import sys
import time

import pytest
from joblib import delayed

import hexlab
from hexlab.arena.workers import worker_processes

pytestmark = pytest.mark.usefixtures("no_report")
SMALL = {"size": 5, "openings": "random", "jobs": 1}
QUICK = {"a.playouts": 200, "b.playouts": 200}


def played(run):
    return list(run.games.moves)


def test_games_do_not_depend_on_the_workers_but_on_the_seed():
    settings = SMALL | QUICK | {"games": 8, "a.threshold": 12}
    alone = hexlab.match(**settings)
    assert played(hexlab.match(**settings | {"jobs": 2})) == played(alone)
    assert played(hexlab.match(**settings, seed=1)) != played(alone)
    assert set(alone.moves.phase.dropna()) == {"alphabeta", "uct", "forced"}


def test_each_opening_is_played_with_both_colours_in_every_condition():
    games = hexlab.sweep({"a.depth": [1, 2]}, a="alphabeta", b="random", games=6, **SMALL).games
    for _, pair in games.groupby("pair"):
        assert pair.opening.nunique() == 1
        assert sorted(pair.a_colour) == ["black", "black", "white", "white"]
    assert games.opening.nunique() == 3


def test_the_journal_holds_what_happened():
    for game in hexlab.match("greedy", "random", games=10, swap=True, **SMALL).games.itertuples():
        assert hexlab.Board.from_moves(game.moves, size=5, swap=True).winner == game.winner
        assert len(game.opening) == 1
        assert (game.black == "greedy") == (game.a_colour == "black")


def test_identical_games_count_once():
    (row,) = hexlab.match(
        "greedy", "alphabeta", size=5, openings="none", jobs=1
    ).summary.itertuples()
    assert (row.games, row.distinct_games) == (50, 2)
    assert row.ci_high - row.ci_low > 0.8


def test_sprt_stops_at_the_same_game_with_any_number_of_workers():
    settings = SMALL | {"games": 2000, "sprt": {"elo0": 0, "elo1": 100}}
    alone = hexlab.match("greedy", "random", **settings)
    assert len(alone.games) < 200
    assert played(hexlab.match("greedy", "random", **settings | {"jobs": 2})) == played(alone)


def test_a_round_robin_and_a_gauntlet():
    players = ["random", "alphabeta", {"player": "alphabeta", "depth": 1}]
    table = hexlab.tournament(players, games=2, **SMALL).summary
    labels = ["random", "alphabeta depth=3", "alphabeta depth=1"]
    assert list(zip(table.a, table.b, strict=True)) == [
        (labels[0], labels[1]),
        (labels[0], labels[2]),
        (labels[1], labels[2]),
    ]
    table = hexlab.tournament(players, games=2, gauntlet=labels[2], **SMALL).summary
    assert (list(table.a), list(table.b)) == ([labels[2]] * 2, labels[:2])


def test_a_users_player_runs_on_workers_and_can_be_swept(mine):
    settings = SMALL | {"openings": "none", "jobs": 2, "games": 2}
    games = hexlab.sweep(
        {"a.index": [0, 3]}, a="nth", b="random", config_dir=mine, **settings
    ).games
    as_black = games[games.a_colour == "black"]
    assert [moves[0] for moves in as_black.moves] == ["a1", "d1"]


def test_every_game_gets_a_fresh_copy_of_an_object(tmp_path, monkeypatch):
    class Counting:
        calls = 0

        def choose(self, board, rng):
            self.calls += 1
            return hexlab.Decision(board.legal_moves[0], playouts=self.calls)

    monkeypatch.chdir(tmp_path)
    moves = hexlab.match(Counting(), "random", games=4, **SMALL).moves
    assert list(moves[moves.player == "Counting"].groupby("id").playouts.min()) == [1] * 4
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("answer", "reason"), [("z26", "illegal"), (None, "illegal"), ("resign", "resign")]
)
def test_a_move_that_cannot_be_played_forfeits(answer, reason):
    class Stubborn:
        def choose(self, board, rng):
            return answer if board.to_move == "white" else board.legal_moves[0]

    run = hexlab.match(Stubborn, "random", games=4, **SMALL)
    assert list(run.games.reason) == ["connected", reason] * 2
    assert (run.summary.a_wins_second[0], run.summary.forfeits[0]) == (0, 2)


def test_a_dead_worker_costs_no_game(mine, tickets, caplog):
    settings = SMALL | {"config_dir": mine, "games": 20, "jobs": 2}
    killer = {"player": "scripted", "act": "kill the worker", "at": 6}
    run = hexlab.match(killer, "random", **settings)
    assert "a worker died" in caplog.text
    assert played(run) == played(hexlab.match("scripted", "random", **settings | {"jobs": 1}))


def hoard(_):
    """Keep 20 MB more, for long enough that loky looks at the worker's memory."""
    vars(sys).setdefault("hoard", []).append(b"x" * 20_000_000)
    time.sleep(0.3)
    return os.getpid()


@pytest.mark.slow
def test_a_worker_that_has_grown_is_replaced_without_a_warning(monkeypatch, recwarn):
    monkeypatch.setenv("LOKY_MAX_MEMORY_LEAK_SIZE", "1e7")
    tasks = (delayed(hoard)(number) for number in range(8))
    with worker_processes(1) as pool, pool.stream(tasks) as results:
        workers = list(results)
    assert len(workers) == 8 and len(set(workers)) > 1 and not recwarn.list

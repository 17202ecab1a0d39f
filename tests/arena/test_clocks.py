import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.random import default_rng

import hexlab
from hexlab import Board, Clock, HexlabError
from hexlab.config.players import resolve_player
from hexlab.players.seat import Seat
from hexlab.search.time_plan import TimePlan

SMALL = {"size": 3, "games": 2, "openings": "none", "jobs": 1, "progress": False}


def test_a_player_gets_the_clock_that_the_referee_keeps(mine):
    clock = {"seconds": 600, "increment": 0.5}
    run = hexlab.match("timed", "nth", config_dir=mine, clock=clock, **SMALL)
    assert set(run.games.reason) == {"connected"}
    for _, moves in run.moves[run.moves.player == "timed"].groupby("id"):
        assert list(moves.score) == pytest.approx([600, *moves.clock[:-1]], abs=1e-5)
        assert set(moves.value) == {0.5}
        assert (moves.clock <= moves.score + 0.5).all()
    assert hexlab.match("timed", "nth", config_dir=mine, **SMALL).moves.clock.isna().all()


def test_a_player_that_never_returns_loses_on_time(mine):
    stuck = {"player": "timed", "hang_at": 3}
    games = hexlab.match("random", stuck, config_dir=mine, clock=0.5, **SMALL).games
    assert list(games.reason) == ["timeout"] * 2
    assert games.a_won.all()


def test_a_slow_move_loses_even_if_it_wins_on_the_board(monkeypatch):
    monkeypatch.setattr("hexlab.support.timing.Stopwatch.wall_seconds", 4.0)
    games = hexlab.match("random", "random", clock=10, **SMALL).games
    assert list(games.winner) == ["white"] * 2
    assert set(games.detail) == {"move 5 took 4.000 s, with 2.000 s left"}


def test_runs_with_other_clocks_are_other_runs(tmp_path):
    runs = [hexlab.match("random", "greedy", clock=each, **SMALL) for each in (None, 50, 60)]
    assert len({game for run in runs for game in run.games.id}) == 6
    runs[1].save(tmp_path / "timed")
    assert "clock 50 s" in (tmp_path / "timed" / "report.html").read_text("utf-8")


@pytest.mark.parametrize("clock", [0, -1, "soon", {"increment": 2}, {"seconds": 1, "extra": 2}])
def test_a_bad_clock_is_refused(clock):
    with pytest.raises(HexlabError, match="clock"):
        hexlab.match("random", "random", clock=clock, **SMALL)


@given(st.floats(0.01, 1e4), st.floats(0, 100), st.integers(2, 19))
def test_the_plan_lasts_to_the_end_of_the_longest_game(seconds, increment, size):
    board = Board(size)
    for _ in range((size**2 + 1) // 2):
        planned = TimePlan().seconds(board, Clock(seconds, 0, increment))
        assert 0 <= planned <= seconds / 2
        seconds += increment - planned


def test_the_plan_keeps_back_what_its_moves_run_over(monkeypatch):
    now, plan, board = 0.0, TimePlan(), Board(11)
    monkeypatch.setattr("hexlab.search.time_plan.perf_counter", lambda: now)
    for move in board.legal_moves[:110]:  # all but the last row
        if board.to_move == "black":
            with plan.move(board, Clock(3 - now, 0)) as deadline:
                now = deadline + 0.03
        board = board.play(move)
    assert 2 < now < 3


@pytest.mark.parametrize("name", ["uct", "alphabeta", "phased", "phased_plus", "rave", "zero"])
def test_forced_moves_need_no_search_and_no_time_is_no_obstacle(name):
    forced = Board.from_moves(["b1", "a1", "b2"], size=3).play("b3").play("c1")
    with Seat(resolve_player(name), 3, default_rng(0)) as seat:
        turn = seat.play(forced, Clock(1e5, 1e5))
        assert (turn.move, turn.notes["phase"]) == ("a3", "forced")
        assert seat.play(Board(5), Clock(0, 0)).after.moves


def test_a_side_may_have_a_clock_of_its_own(mine, tmp_path):
    odds = {"a.clock": 500, "a.clock.increment": 0.5, "out": tmp_path / "odds"}
    run = hexlab.match("timed", "random", config_dir=mine, clock=100, **odds, **SMALL)
    by_player = run.moves.groupby("player", observed=True).clock
    assert by_player.min()["timed"] > 400
    assert by_player.max()["random"] <= 100
    assert "clock 500 s + 0.5 s against 100 s" in (run.path / "report.html").read_text("utf-8")
    with pytest.raises(HexlabError, match=r"a\.clock was"):
        hexlab.match(
            "timed", "random", config_dir=mine, clock=100, **odds | {"a.clock": 9}, **SMALL
        )


def test_a_sides_clock_can_be_swept_while_the_other_has_none():
    run = hexlab.sweep({"a.clock": [50, 60]}, a="random", b="greedy", **SMALL)
    assert list(run.moves.groupby("a.clock").clock.max().round()) == [50, 60]
    assert run.moves[run.moves.player == "greedy"].clock.isna().all()
    with pytest.raises(HexlabError, match="clock has no effect"):
        hexlab.sweep({"clock": [1, 2]}, **{"a.clock": 5, "b.clock": 5}, **SMALL)

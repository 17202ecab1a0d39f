import pytest
from numpy.random import default_rng

import hexlab.runs.api
from hexlab import Board
from hexlab.arena.workers import this_process
from hexlab.config.players import resolve_player
from hexlab.game.cells import cell_index
from hexlab.search.limit import Limit
from hexlab.search.threads import on_threads

BOARD = Board.from_moves(["a2", "d4"], size=7)


def player(name, **settings):
    return resolve_player({"player": name} | settings).factory.create()


@pytest.mark.parametrize(("name", "playouts"), [("rave", 3001), ("zero", 301)])
def test_threads_share_the_playouts_and_their_time_is_reported(name, playouts):
    decision = player(name, threads=3, playouts=playouts).choose(BOARD, default_rng(0))
    assert 0.9 * playouts <= decision.playouts <= playouts
    assert 0.9 * playouts <= sum(each.visits for each in decision.candidates) <= 2 * playouts
    assert decision.helper_seconds > 0


def test_raves_threads_build_on_the_tree_of_the_last_move():
    rave = player("rave", threads=2, playouts=5000)
    first = rave.choose(BOARD, default_rng(0))
    assert sum(each.visits for each in first.candidates) == first.playouts == 5000
    board = BOARD.play(first.line[0]).play(first.line[1])
    second = rave.choose(board, default_rng(1))
    assert sum(each.visits for each in second.candidates) > second.playouts == 5000
    assert {each.move for each in second.candidates} <= set(board.legal_moves)


def test_raves_threads_keep_to_the_cells_that_are_worth_playing():
    search = player("rave", threads=2).new_rave(2)
    among = [cell_index(move, BOARD.size) for move in ("c4", "e3")]
    decision = search.search(BOARD, Limit(playouts=2000), default_rng(0), among)
    assert {each.move for each in decision.candidates} == {"c4", "e3"}
    assert sum(each.visits for each in decision.candidates) == 2000


@pytest.mark.parametrize("settings", [{}, {"connections": True}])
def test_a_shared_tree_proves_what_is_true_and_leaves_no_move_waiting(settings):
    zero = player("zero", threads=2, playouts=20_000, **settings)
    decision = zero.choose(Board(3), default_rng(0))
    assert (decision.proved, decision.value) == (True, 1)
    assert decision.move in ("a2", "a3", "b2", "c1", "c2")
    assert not zero.searches[0].tree_at(Board(3), default_rng(0)).root["pending"].any()


def test_a_fault_in_one_thread_stops_the_others():
    def work(number, limit):
        while number and limit.allows(0):
            pass
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        on_threads(2, Limit(seconds=1e6), work)


def test_the_default_jobs_allow_for_threads(monkeypatch):
    asked = []
    monkeypatch.setattr("hexlab.runs.playing.cpu_count", lambda: 7)
    monkeypatch.setattr(
        "hexlab.runs.playing.worker_processes", lambda n, _: asked.append(n) or this_process()
    )
    hexlab.match({"player": "rave", "threads": 3, "playouts": 9}, "random", size=3, games=8)
    assert asked == [2]

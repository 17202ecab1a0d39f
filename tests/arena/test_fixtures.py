"""A game is the same in every study that needs it."""

import json
import tempfile
from contextlib import chdir
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import hexlab
from hexlab.arena import batches
from hexlab.cli.main import main

pytestmark = pytest.mark.usefixtures("no_report")
PLAYERS = [{"player": "random"}, {"player": "greedy"}] + [
    {"player": "uct", "playouts": count} for count in (3, 9)
]
with_fixtures = settings(
    max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
rules = st.fixed_dictionaries(
    {
        "size": st.integers(3, 5),
        "swap": st.booleans(),
        "openings": st.sampled_from(["none", "random"]),
        "seed": st.integers(0, 2**64 - 1),
        "jobs": st.just(1),
    }
)
line_ups = st.permutations(range(len(PLAYERS))).flatmap(
    lambda order: st.integers(2, len(order)).map(lambda count: order[:count])
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def played(monkeypatch):
    """The ids of the games that are really played. A number in it is when Ctrl-C comes."""

    class Played(list):
        stop_at = None

    ids, play = Played(), batches.play

    def counting(fixture, hosted):
        if len(ids) == ids.stop_at:
            raise KeyboardInterrupt
        ids.append(fixture.id)
        return play(fixture, hosted)

    monkeypatch.setattr(batches, "play", counting)
    return ids


def labelled(numbers, prefix=""):
    return [PLAYERS[number] | {"label": f"{prefix}{number}"} for number in numbers]


def facts(run):
    """By who had Black, who had White, and the pair. A label ends with its player's number."""
    rows = run.games.itertuples()
    return {(g.black[-1], g.white[-1], g.pair): (g.id, g.moves, g.winner) for g in rows}


def command(*words):
    return main(["sweep", "a=uct", "b=random", "size=4", "games=4", "jobs=1", *words])


@pytest.mark.slow
@with_fixtures
@given(rules, line_ups, st.text("甲x ", max_size=3))
def test_a_game_is_the_same_in_a_match_a_sweep_and_a_tournament(rules, numbers, prefix):
    every_game = facts(hexlab.tournament(labelled(range(len(PLAYERS))), games=6, **rules))
    first, *others = players = labelled(numbers, prefix)
    for run in (
        hexlab.match(first, others[0], games=2, **rules),
        hexlab.sweep({"a": others}, b=first, games=4, **rules),
        hexlab.tournament(players, gauntlet=others[-1]["label"], games=6, **rules),
    ):
        assert len(facts(run)) == len(run.games) and facts(run).items() <= every_game.items()


@pytest.mark.slow
@with_fixtures
@given(rules, st.lists(st.tuples(line_ups, st.none() | st.integers(0, 12)), min_size=1, max_size=3))
def test_a_stopped_or_grown_run_equals_a_fresh_one(played, rules, steps):
    final = labelled(range(len(PLAYERS)), "x")
    fresh = facts(hexlab.tournament(final, games=6, **rules))
    played.clear()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for games, (numbers, stop_at) in zip((2, 4, 4, 6), [*steps, (None, None)], strict=False):
            played.stop_at = stop_at and len(played) + stop_at
            players = labelled(numbers) if numbers else final
            study = {"players": players, "games": 6 if players is final else games} | rules
            Path("study.yaml").write_text(json.dumps(study))
            assert main(["run", "study.yaml", "out=run"]) in (0, 130)
        assert facts(hexlab.load_run("run")) == fresh
        assert len(played) == len(set(played)) == len(fresh)


def test_workers_do_not_change_the_games():
    runs = (hexlab.tournament(labelled([2, 0, 3]), size=4, games=6, jobs=jobs) for jobs in (1, 2))
    assert facts(next(runs)) == facts(next(runs))


def test_equal_players_do_not_play_each_game_twice():
    run = hexlab.tournament(
        ["random", "random", "greedy"], size=5, games=10, jobs=1, openings="none"
    )
    assert run.games.moves.nunique() == 30


def test_conditions_that_need_the_same_games_share_them(played):
    run = hexlab.sweep({"games": [4, 10]}, a="greedy", b="random", size=4, jobs=1)
    assert list(run.summary.games) == [4, 10] and len(played) == 10
    assert len(run.moves) == run.games.length.sum() and len(hexlab.load_run([run]).games) == 10


def test_a_damaged_default_folder_is_left_for_a_new_one(caplog):
    assert command("a.playouts=3,9") == 0
    (journal,) = Path("results").glob("*/games.jsonl")
    journal.write_bytes(damaged := b"{\n" + journal.read_bytes())
    caplog.clear()
    assert command("a.playouts=3,9") == 0 and journal.read_bytes() == damaged
    assert len(hexlab.load_run(f"{journal.parent}-2").games) == 8
    assert len(caplog.text.splitlines()) == 1 and "line 1 is damaged" in caplog.text

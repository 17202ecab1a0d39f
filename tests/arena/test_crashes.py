import sys
from pathlib import Path

import pytest

import hexlab
from hexlab import HexlabError, PlayerError
from hexlab.report.caveats import caveats
from hexlab.report.verdicts import verdicts

SMALL = {"b": "random", "size": 3, "games": 20, "openings": "random", "jobs": 1}


class SoreLoser:
    """Plays at random, and fails when it is about to lose."""

    def choose(self, board, rng):
        opponent = "white" if board.to_move == "black" else "black"
        if wins := board.winning_cells(board.to_move):
            return wins[0]
        if board.winning_cells(opponent):
            raise RuntimeError("I would rather not")
        return rng.choice(board.legal_moves)


@pytest.fixture
def engine(tmp_path):
    """Crashes at its first `genmove`, and never again."""
    fake = Path(__file__).parents[1] / "players/fake_engine.py"
    command = [sys.executable, "-I", "-S", str(fake), str(tmp_path / "log"), "die-once"]
    return {"player": "htp", "command": command, "label": "shaky", "_outputs_": ["log"]}


def test_a_crash_survives_a_resume_and_shows_everywhere(engine, tmp_path):
    out = tmp_path / "run"
    hexlab.match(engine, **SMALL | {"games": 2}, on_crash="replay", out=out)
    run = hexlab.match(engine, **SMALL | {"games": 4}, on_crash="replay", out=out, resume=True)
    assert (run.summary.a_crashes[0], run.summary.b_crashes[0], run.summary.forfeits[0]) == (
        1,
        0,
        0,
    )
    assert "But shaky crashed 1 time" in verdicts(run)[0]
    assert "Crashes" in (out / "table.md").read_text(encoding="utf-8")
    assert "shaky crashed 1 time" in (out / "report.html").read_text(encoding="utf-8")


def test_a_crash_loses_the_game(engine):
    run = hexlab.match("random", engine, openings="none", size=3, games=2, jobs=1)
    assert list(run.games.reason) == ["crash", "connected"] and run.games.a_won[0]
    assert "exited with status 3" in run.games.detail[0]
    assert (run.summary.a_crashes[0], run.summary.b_crashes[0]) == (0, 1)


def test_an_exception_is_a_loss_too(caplog):
    run = hexlab.match(SoreLoser, **SMALL)
    assert run.summary.a_crashes[0] == (run.games.reason == "crash").sum() > 0
    assert not run.games.query("reason == 'crash'").a_won.any()
    assert caplog.text.count("RuntimeError: I would rather not") == 1


def test_with_replay_an_exception_stops_the_run(tmp_path, no_report):
    for _ in range(2):
        with pytest.raises(PlayerError, match="rather not"):
            hexlab.match(SoreLoser, **SMALL, on_crash="replay", out=tmp_path, resume=True)
    assert hexlab.load_run(tmp_path).summary.a_crashes[0] >= 2
    with pytest.raises(HexlabError, match='on_crash was "replay" and is now "lose"'):
        hexlab.match(SoreLoser, **SMALL, out=tmp_path)


@pytest.mark.parametrize(("games", "jobs"), [(4, 1), (200, 1), (200, 2)])
def test_a_player_that_crashes_from_the_start_stops_the_run(mine, tickets, tmp_path, games, jobs):
    player, settings = (
        {"player": "scripted", "act": "raise", "at": -1},
        {"games": games, "jobs": jobs},
    )
    with pytest.raises(
        PlayerError, match=r"(?s)each of its first.*own_players\.py.*my own mistake"
    ):
        hexlab.match(player, config_dir=mine, out=tmp_path / "run", **SMALL | settings)
    assert len(hexlab.load_run(tmp_path / "run").games) == 0
    assert len(list(tickets.iterdir())) < 100


class Confused:
    def choose(self, board, rng):
        return {}["mine"] if board.to_move == "black" else (0, 0)


@pytest.mark.parametrize("on_crash", ["lose", "replay"])
def test_illegal_moves_from_the_start_stop_the_run_too(on_crash):
    player = Confused if on_crash == "lose" else type("Tuples", (), {"choose": lambda *_: (0, 0)})
    with pytest.raises((HexlabError, PlayerError), match="an illegal move in each of its first"):
        hexlab.match(player, **SMALL, on_crash=on_crash)


def test_a_player_cannot_escape_a_loss_by_ending_its_process(mine):
    settings = SMALL | {"config_dir": mine, "games": 8}
    dying = hexlab.match(
        {"_target_": "own_players.Quitter", "dies": True}, **settings | {"jobs": 2}
    )
    raising = hexlab.match({"_target_": "own_players.Quitter", "dies": False}, **settings)
    assert list(dying.games.reason) == list(raising.games.reason)
    assert {"crash", "connected"} == set(dying.games.reason)


def test_a_workers_death_is_kept(mine, tickets):
    player = {"player": "scripted", "act": "kill the worker", "at": 3}
    run = hexlab.match(player, config_dir=mine, **SMALL | {"jobs": 2})
    assert "a worker died 1 time" in " ".join(caveats(run.scores))

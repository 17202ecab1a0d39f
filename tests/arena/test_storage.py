import errno
import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import hexlab
from hexlab import HexlabError
from hexlab.report.commands import repeat_command
from hexlab.store import journal
from tests.processes import eventually, is_alive

pytestmark = pytest.mark.usefixtures("no_report")
SMALL = {"size": 4, "openings": "random", "jobs": 1, "games": 6}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "我的 run"


def play(out, **changes):
    return hexlab.match(**{"a": "alphabeta", "b": "random"} | SMALL | changes, out=out)


def lines(out):
    return (out / "games.jsonl").read_bytes().splitlines(keepends=True)


def contents(out):
    return {path.name: path.read_bytes() for path in out.iterdir()}


def test_a_journal_line_has_the_documented_keys(out):
    play(out)
    game = json.loads(lines(out)[0])
    assert game.keys() >= {"id", "condition", "pair", "opening", "size", "black", "white"}
    assert (game["a_colour"], game["reason"]) == ("black", "connected")
    assert game["decisions"][:2] == [None, None]
    assert game["decisions"][2].keys() == {"seconds", "phase", "candidates", "depth", "score"}


def test_more_games_extend_a_run(out):
    play(out)
    before = lines(out)
    extended = play(out, games=10)
    assert lines(out)[:6] == before
    assert list(extended.games.moves) == list(play(None, games=10).games.moves)


@pytest.mark.parametrize("has_ledger", [True, False])
def test_a_note_in_the_settings_is_kept(out, has_ledger):
    play(out)
    if not has_ledger:  # as in format 3
        (out / ".written.json").unlink()
    play(out, games=8)
    config = out / "config.yaml"
    assert "games: 8" in config.read_text("utf-8")
    config.write_bytes(noted := config.read_bytes() + b"# my note\n")
    play(out, games=8)
    assert not (out / "config.new.yaml").exists()
    run = play(out, games=10)
    assert config.read_bytes() == noted and "config.new.yaml" in repeat_command(out)
    assert "games: 10" in (run.save(out / "copy") / "config.yaml").read_text("utf-8")


def test_a_file_that_is_locked_for_a_moment_stops_nothing(out, monkeypatch):
    def locked_at_first(action, refused):
        def attempt(path, *arguments, **options):
            if path.name in (".run.json.new", "games.jsonl") and path not in refused:
                refused.add(path)
                raise PermissionError(errno.EACCES, "Access is denied")
            return action(path, *arguments, **options)

        return attempt

    monkeypatch.setattr(Path, "replace", locked_at_first(Path.replace, replaced := set()))
    monkeypatch.setattr(Path, "open", locked_at_first(Path.open, opened := {out / ".run.json.new"}))
    assert len(play(out).games) == 6 and replaced and len(opened) == 2


def test_more_values_extend_a_sweep(out):
    for depths in [2], [1, 2]:
        run = hexlab.sweep({"a.depth": depths}, a="alphabeta", b="random", out=out, **SMALL)
    assert [json.loads(line)["condition"]["a.depth"] for line in lines(out)] == [2] * 6 + [1] * 6
    assert list(run.summary["a.depth"]) == [1, 2]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"seed": 1}, "seed was 0 and is now 1"),
        ({"a.depth": 2}, "a.depth was 3 and is now 2"),
        ({"b": "greedy"}, 'b was "random" and is now "greedy"'),
        ({"openings": "none"}, 'openings was "random" and is now "none"'),
        ({"games": 2}, "games was 6 and is now 2"),
    ],
)
def test_a_change_of_play_is_refused_and_nothing_is_touched(out, change, named):
    play(out)
    before = contents(out)
    with pytest.raises(HexlabError, match=named):
        play(out, **change)
    assert contents(out) == before


def test_a_new_behaviour_version_is_refused(out, monkeypatch):
    play(out)
    monkeypatch.setattr("hexlab.players.alphabeta.AlphaBeta.version", 99)
    with pytest.raises(HexlabError, match="a's behaviour version was"):
        play(out)


def test_an_edit_of_a_users_class_is_refused(out, mine):
    play(out, a="nth", config_dir=mine)
    module = mine / "own_players.py"
    module.write_text(module.read_text().replace("index=0", "index=1"))
    with pytest.raises(HexlabError, match="a's code has changed"):
        play(out, a="nth", config_dir=mine)


def test_a_half_written_last_line_is_played_again(out):
    whole = list(play(out).games.moves)
    (out / "games.jsonl").write_bytes(b"".join(lines(out)[:4])[:-30])
    assert len(hexlab.load_run(out).games) == 3
    cut = lines(out)[-1]
    assert list(play(out).games.moves) == whole
    assert (out / "games.jsonl.cut").read_bytes() == cut + b"\n"


@pytest.mark.parametrize("end", [b"\r", b"\r\n"])
def test_other_line_ends_lose_no_game(out, end):
    play(out)
    saved = b"".join(lines(out)).replace(b"\n", end)
    (out / "games.jsonl").write_bytes(saved)
    assert len(play(out, games=8).games) == 8
    assert (out / "games.jsonl").read_bytes().startswith(saved)


@pytest.mark.parametrize("tail", [b"", b"\nmy notes"])
def test_only_the_start_of_one_game_is_ever_cut(out, tail):
    play(out)
    saved = b"".join(lines(out)).replace(b"\n", b"", 0 if tail else -1) + tail
    (out / "games.jsonl").write_bytes(saved)
    with pytest.raises(HexlabError, match="is damaged"):
        play(out)
    assert (out / "games.jsonl").read_bytes() == saved


@pytest.mark.parametrize("damage", [b"{broken\n", b'{"id": 3}\n', b"\x00" * 50 + b"\n"])
def test_a_damaged_line_in_the_middle_is_named(out, damage):
    play(out)
    good = lines(out)
    (out / "games.jsonl").write_bytes(b"".join([*good[:2], damage, *good[3:]]))
    for attempt in play, hexlab.load_run:
        with pytest.raises(HexlabError, match="line 3 is damaged"):
            attempt(out)


def test_a_full_disk_loses_no_finished_game(out, monkeypatch):
    append = journal.append

    def fill_up(path, data):
        room = 2000 - (path.stat().st_size if path.exists() else 0)
        append(path, data[:room])
        if len(data) > room:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(HexlabError, match="No space left"):
        patch.setattr(journal, "append", fill_up)
        play(out, games=20)
    kept = lines(out)[:-1]
    assert list(play(out, games=20).games.moves) == list(play(None, games=20).games.moves)
    assert kept and lines(out)[: len(kept)] == kept


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_stopped_run_goes_on_with_the_missing_games(out, mine, tickets, without_processes, name):
    settings = SMALL | {"a": "scripted", "b": "random", "a.act": "wait", "a.at": 4, "games": 10}
    words = [f"{key}={value}" for key, value in (settings | {"jobs": 2, "out": out}).items()]
    command = [sys.executable, "-m", "hexlab", "match", *words, "--config-dir", mine]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, preexec_fn=hear_ctrl_c) as process:
        try:
            assert eventually(lambda: (tickets / "5.pid").exists() and lines(out))
            with pytest.raises(HexlabError, match="in use by another hexlab process"):
                hexlab.match(**settings, config_dir=mine, out=out)
        finally:
            process.send_signal(getattr(signal, name))
    assert process.returncode == (-9 if name == "SIGKILL" else 130)
    workers = {int(pid) for path in tickets.iterdir() if (pid := path.read_text())}
    assert eventually(lambda: not any(map(is_alive, workers)))

    kept, started = lines(out), len(list(tickets.glob("*.pid")))
    (tickets / "go").touch()
    resumed = hexlab.match(**settings, config_dir=mine, out=out, resume=True)
    assert lines(out)[: len(kept)] == kept
    assert len(list(tickets.glob("*.pid"))) - started == 10 - len(kept)
    assert list(resumed.games.moves) == list(hexlab.match(**settings, config_dir=mine).games.moves)


def hear_ctrl_c():
    """A shell's background job inherits an ignored SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)

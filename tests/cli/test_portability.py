"""What went wrong on Windows. A narrow encoding stands in for its pipes elsewhere."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

import hexlab
from hexlab.cli.main import main
from hexlab.support import silence
from tests.processes import eventually

HEXLAB = sys.executable, "-m", "hexlab"
ENGINE = str(Path(__file__).parents[1] / "players" / "plain_engine.py")
PLAYERS = """
import time
from pathlib import Path

class Talker:
    def choose(self, board, rng):
        print("思考中", flush=True)
        return board.legal_moves[0]

class Stuck:
    def choose(self, board, rng):
        while not Path("go").exists():
            time.sleep(0.05)
        return board.legal_moves[0]
"""
SMALL = "b=random", "size=3", "games=2", "openings=none", "--config-dir", "."


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("own.py").write_text(PLAYERS, "utf-8")
    Path("temporary").mkdir()


def run(*words):
    temporary = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(Path("temporary").absolute()))
    environment = os.environ | temporary | {"PYTHONIOENCODING": "cp1252"}
    return subprocess.run([*HEXLAB, *words], capture_output=True, encoding="utf-8", env=environment)


def test_chinese_text_goes_through_pipes_and_no_folder_stays_behind():
    engine = (
        f"b={{player:htp,knows:[clock],_outputs_:heard,command:[{sys.executable},{ENGINE},heard]}}"
    )
    talker = "a={_target_:own.Talker,label:甲方}"
    ended = run("match", talker, engine, *SMALL[1:], "clock=60", "jobs=2")
    assert ended.returncode == 0, ended.stderr
    assert "crash" not in ended.stdout
    assert "games, 甲方 " in ended.stderr
    assert "思考中" in ended.stdout + ended.stderr
    assert eventually(lambda: not list(Path("temporary").glob("hexlab-*")))


def test_a_long_link_is_no_file(capsys):
    moves = "".join(f"{column}{row}" for row in range(2, 19, 2) for column in "abcdefghijklmnopqr")
    assert len(moves) > 260
    assert main(["show", f"https://hexworld.org/board/#19c1,{moves}", "--json"]) == 0
    assert '"r18"' in capsys.readouterr().out


def test_a_closed_pipe_ends_the_command_quietly():
    Path("big.sgf").write_text("(;SZ[11];B[a1];W[b2])\n" * 500)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*HEXLAB, "show", "big.sgf"], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0


def test_windows_word_for_a_closed_pipe_is_known(monkeypatch):
    def write(_):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr("sys.stdout.write", write)
    monkeypatch.setattr("os.dup2", lambda *_: None)
    assert main(["show", "a1"]) == 0


def test_a_file_that_is_open_in_another_program_is_named_and_stops_nothing(
    monkeypatch, capsys, caplog
):
    words, replace = ["match", "a=greedy", *SMALL, "jobs=1", "out=run"], Path.replace
    assert main(words) == 0

    def locked(source, target):
        if Path(target).name == "summary.csv":
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, target)

    if sys.platform != "win32":
        monkeypatch.setattr(Path, "replace", locked)
    with Path("run/summary.csv").open():
        assert main([word.replace("games=2", "games=4") for word in words]) == 0
    assert "4 games" in capsys.readouterr().out
    assert "4 games" in Path("run/report.html").read_text("utf-8")
    assert caplog.text.count("may be open in another program") == 1
    assert "summary.csv" in caplog.text


def test_a_program_is_found_beside_its_file_without_its_ending(monkeypatch):
    monkeypatch.setenv("PATHEXT", ".COM;.EXE")
    Path("mine/player").mkdir(parents=True)
    Path("mine/player/own.yaml").write_text("defaults: [htp]\ncommand: [engine]")
    Path("mine/player/engine.exe").touch(0o755)
    (found,) = hexlab.load_player("own", config_dir="mine").command
    assert Path(found).samefile("mine/player/engine.exe")


@pytest.mark.parametrize("jobs", ["jobs=1", "jobs=2"])
def test_a_silent_player_is_named_in_the_progress_line(monkeypatch, capsys, no_report, jobs):
    def line(console, text="", **_):
        print(text)
        if "no answer from" in str(text):
            Path("go").touch()

    monkeypatch.setattr(silence, "LONG_SECONDS", 1)
    monkeypatch.setattr("hexlab.arena.progress.SECONDS_BETWEEN_LINES", 0)
    monkeypatch.setattr("hexlab.arena.progress.Console.print", line)
    assert main(["match", "a={_target_:own.Stuck,label:卡住}", *SMALL, jobs]) == 0
    assert "0/2 games, 卡住 0:0 random, no answer from 卡住 for 0:0" in capsys.readouterr().out


def test_a_file_that_a_player_leaves_open_is_complete_when_the_command_ends():
    Path("diary.py").write_text(
        "class Writer:\n"
        "    log = open('moves.txt', 'w', encoding='utf-8')\n"
        "    def choose(self, board, rng):\n"
        "        self.log.write('thought')\n"
        "        return board.legal_moves[0]\n",
        "utf-8",
    )
    Path("player").mkdir()
    Path("player/writer.yaml").write_text("_target_: diary.Writer\n", "utf-8")
    command = *HEXLAB, "htp", "writer", "--config-dir", "."
    subprocess.run(command, input=b"genmove black\nquit\n", capture_output=True, check=True)
    assert Path("moves.txt").read_text("utf-8") == "thought"

"""What must not end in a traceback, in silence, or with processes left behind."""

import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import hexlab
from hexlab import HexlabError
from hexlab.cli.main import main
from hexlab.kernels import compilation
from tests.processes import eventually, is_alive

HEXLAB = [sys.executable, "-m", "hexlab"]
UNRULY = """
import ctypes, os, pathlib

class Unruly:
    def __init__(self, act):
        self.act = act

    def choose(self, board, rng):
        if self.act == "exit":
            os._exit(0)
        if self.act == "hold":
            pathlib.Path(f"{os.getpid()}.pid").touch()
            ctypes.PyDLL(None).sleep(100)  # native code that holds the GIL
        os.chdir("..")
        return board.legal_moves[0]
"""
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("player").mkdir()
    Path("unruly.py").write_text(UNRULY)
    Path("player/unruly.yaml").write_text("_target_: unruly.Unruly")


def match(act, *words):
    small = ["b=random", "size=3", "games=2", "openings=none", "out=run", "--config-dir", "."]
    return [*HEXLAB, "match", "a=unruly", f"a.act={act}", *small, *words]


def finished(command, **environment):
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_a_player_that_ends_its_process_is_named_with_one_job():
    done = finished(match("exit", "jobs=1"))
    assert done.returncode == 2 and "unruly crashed in each of its first 2 games" in done.stderr


def test_a_player_cannot_move_the_run_folder(tmp_path, no_report):
    player = {"player": "unruly", "act": "chdir"}
    hexlab.match(player, "random", size=3, games=2, jobs=1, config_dir=".", out="run")
    assert Path.cwd() == tmp_path and len(hexlab.load_run(tmp_path / "run").games) == 2


@posix_only
def test_workers_in_native_code_end_with_a_killed_run():
    with subprocess.Popen(match("hold", "jobs=2"), stderr=subprocess.DEVNULL) as run:
        stuck = eventually(lambda: len(list(Path().glob("*.pid"))) == 2)
        run.send_signal(signal.SIGKILL)
    assert stuck and eventually(
        lambda: not any(is_alive(int(p.stem)) for p in Path().glob("*.pid"))
    )


@posix_only
def test_a_reader_may_stop_early():
    Path("big.sgf").write_text("(;GM[11];B[a1])" * 2000)
    with subprocess.Popen([*HEXLAB, "show", "big.sgf"], stdout=-1, stderr=-1) as show:
        show.stdout.readline()
        show.stdout.close()
        assert (show.stderr.read(), show.wait()) == (b"", 0)


def test_kernels_need_the_jit():
    done = finished([*HEXLAB, "match"], NUMBA_DISABLE_JIT="1")
    assert (
        done.returncode == 2 and "NUMBA_DISABLE_JIT" in done.stderr and done.stderr.count("\n") == 1
    )


def test_a_damaged_cache_is_replaced_and_a_whole_one_needs_no_lock(tmp_path):
    code = (
        "import hexlab, numpy; from hexlab.kernels.playouts.uniform import count_black_wins;"
        "print(count_black_wins(hexlab.Board(2).cells, 1, 99, numpy.random.default_rng(0)))"
    )

    def start():
        return finished([sys.executable, "-c", code], NUMBA_CACHE_DIR=str(tmp_path / "cache"))

    first = start()
    for file in tmp_path.glob("cache/**/*.nb[ic]"):
        file.write_bytes(file.read_bytes()[:100])
    mended = start()
    assert "compiling" in mended.stderr and mended.stdout == first.stdout != ""
    (folder,) = tmp_path.glob("cache/*/*")
    with compilation.FileLock(folder / "lock"):
        again = start()
    assert (again.stdout, again.stderr) == (first.stdout, "")


def test_a_full_disk_during_compilation_is_named(tmp_path, monkeypatch):
    def fail(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(compilation, "_load", fail)
    with pytest.raises(HexlabError, match=r"No space left on device\. Set NUMBA_CACHE_DIR"):
        compilation.compile_kernels("hexlab.kernels.any")


JITTED = """
import numba, pathlib, os
@numba.njit
def beside(cells, row, column):
    return cells[row, column + 1]
@numba.njit
def careless(cells, mover):
    return 1.0 * beside(cells, 0, len(cells) - 1) if (cells > 0).sum() > 4 else 0.0
@numba.njit
def careless_playout(cells, mover, seed):
    return 0.5 + 0 * cells[len(cells), 0]
@numba.njit
def endless(cells, mover):
    with numba.objmode():
        pathlib.Path("started").touch()
    while cells[0, 0] < 3:
        mover += 1
    return mover
"""


@pytest.mark.parametrize("part", ["evaluation=jitted.careless", "playout=jitted.careless_playout"])
def test_a_jitted_function_that_indexes_past_the_board_stops_the_run(part, capsys):
    Path("jitted.py").write_text(JITTED)
    assert main(["match", f"a.{part}", "b=random", "size=4", "jobs=1", "--config-dir", "."]) == 2
    assert f"{part.replace('=', ' ')} used an index past the end" in capsys.readouterr().err


@posix_only
def test_ctrl_c_ends_a_jitted_function_that_never_returns():
    Path("jitted.py").write_text(JITTED)
    code = (
        "import signal, hexlab, jitted; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "hexlab.match({'player': 'greedy', 'evaluation': jitted.endless}, 'random', jobs=1)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.DEVNULL) as run:
        try:
            assert eventually(Path("started").exists)
            run.send_signal(signal.SIGINT)
            assert run.wait(60) == -signal.SIGINT
        finally:
            run.kill()

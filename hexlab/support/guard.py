"""Ending helper processes when their owner ends, however it ends.

A guard is a small process of its own, which waits until its standard input closes. The system
closes that pipe even after SIGKILL. The guard then kills the processes that are listed in its
folder, so this works even while their own code is stuck. An owner that ends in good order kills
them itself.
"""

import gc
import io
import logging
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import IO, Any, cast

import psutil

#: Python's own value has it spend a sixth of its start looking for garbage among the imports.
OBJECTS_BETWEEN_COLLECTIONS = 100_000
#: The arguments of `Popen` for a process that the terminal's Ctrl-C must not reach.
APART: dict[str, Any] = {
    "start_new_session": True,
    "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
}
#: The ids of the helper processes that this process has started.
guarded_processes: set[int] = set()
_CLOSED = "closed"
#: A guard runs this file only after its owner has died, so that it starts quickly.
_GUARD_PROGRAM = (
    "import sys; sys.stdin.read(); import runpy; runpy.run_path(sys.argv[1], run_name='__main__')"
)
_owners_folder: str | None = None


class Guard:
    def __init__(self) -> None:
        # A worker's guard may be killed with the worker. The owner's guard then does its work.
        self.folder = tempfile.mkdtemp(prefix="hexlab-guard-", dir=_owners_folder)
        command = [sys.executable, "-P", "-c", _GUARD_PROGRAM, __file__, self.folder]
        self._process = Popen(command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, **APART)
        guarded_processes.add(self._process.pid)
        self.started = psutil.Process(self._process.pid).create_time()

    def kill_all(self) -> None:
        """Kill the listed processes and their children now. This ends the guard."""
        if self._process.returncode is None:
            _kill_listed(Path(self.folder))
            self._process.kill()
            self._process.communicate()


def put_under_guard(folder: str, pid: int) -> None:
    """The start time tells the process from a later one with the same id."""
    guarded_processes.add(pid)
    with suppress(psutil.NoSuchProcess):
        Path(folder, f"{pid} {_age(psutil.Process(pid))}").touch()


def stop_guarded(process: Popen[bytes], guard: Guard) -> None:
    """End a process that has a guard of its own and a pipe for its input, with its children."""
    guard.kill_all()
    process.kill()
    process.wait()
    if sys.platform == "win32":
        _kill_orphans(process.pid, guard.started)
    with suppress(OSError):
        cast(IO[bytes], process.stdin).close()


def _kill_orphans(parent: int, since: float) -> None:
    """Windows keeps a dead parent's id in its children, and does not reuse it while we hold it."""
    for child in psutil.process_iter():
        with suppress(psutil.Error):
            # The start time comes first, since each call of `ppid` lists all processes.
            if child.create_time() >= since and child.ppid() == parent:
                _kill(child.pid, _age(child))


def set_up_process() -> None:
    """For each of hexlab's own processes. On Windows, a pipe could not take Chinese text."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    logging.basicConfig(format="hexlab: %(message)s")


def keep_standard_output_free() -> None:
    """Send all that this process prints to standard error. Standard output is for results."""
    os.dup2(2, 1)
    sys.stdout = sys.stderr


def start_worker(folder: str) -> None:
    """To be called first in a worker process."""
    global _owners_folder
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for its owner to handle
    set_up_process()
    keep_standard_output_free()
    _owners_folder = folder
    with suppress(OSError):
        put_under_guard(folder, os.getpid())
        if not Path(folder, _CLOSED).exists() and Path(folder).exists():
            return
    os._exit(1)  # the owner has ended already


def owners_folder() -> str | None:
    """In a worker, a folder that it shares with its owner and the other workers."""
    return _owners_folder


def is_first_to_say(word: str) -> bool:
    """Of all the workers of one owner, only the first that asks gets True."""
    try:
        if _owners_folder:
            Path(_owners_folder, f".{word}").touch(exist_ok=False)
    except OSError:
        return False
    return True


def _age(process: psutil.Process) -> int:
    """Since the boot, which a change of the system's clock does not move."""
    return round(process.create_time() - psutil.boot_time())


def _kill(pid: int, age: int) -> None:
    family: list[psutil.Process] = []
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if abs(_age(process) - age) > 2:
            return
        family = [process, *process.children(recursive=True)]
    if sys.platform != "win32":
        # An engine leads a process group, which also holds the children of a dead engine.
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
    for process in family:
        with suppress(psutil.Error):
            process.kill()


def _kill_listed(folder: Path) -> None:
    """Kill the processes that are listed in the folder, and remove it."""
    with suppress(OSError):  # The folder may be gone, or the disk full. The killing must go on.
        (folder / _CLOSED).touch()  # so that no worker can enter too late
    for _, _, names in os.walk(folder):
        for name in (each for each in names if each[0].isdigit()):
            _kill(*map(int, name.split()))
    for _ in range(100):  # on Windows, a killed process holds its files for a moment
        shutil.rmtree(folder, ignore_errors=True)
        if not folder.exists():
            break
        time.sleep(0.02)


if __name__ == "__main__":
    _kill_listed(Path(sys.argv[2]))

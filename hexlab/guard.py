"""Ending helper processes when their owner ends, however it ends.

A guard is a small process of its own, which waits until its standard input closes. The system
closes that pipe even after SIGKILL. The guard then kills the processes that are listed in its
folder, so this works even while their own code is stuck.
"""

import gc
import logging
import os
import shutil
import signal
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import IO, cast

import psutil

#: Python's own value has it spend a sixth of its start looking for garbage among the imports.
OBJECTS_BETWEEN_COLLECTIONS = 100_000
_owners_folder: list[str] = []
#: The ids of the helper processes that this process has started.
guarded_processes: set[int] = set()


class Guard:
    def __init__(self) -> None:
        self.folder = tempfile.mkdtemp(prefix="hexlab-guard-")
        # In a session of its own, so that the terminal's Ctrl-C does not reach it.
        self._process = Popen(
            [sys.executable, "-P", __file__, self.folder],
            stdin=PIPE,
            stdout=DEVNULL,
            stderr=DEVNULL,
            start_new_session=True,
        )
        guarded_processes.add(self._process.pid)

    def kill_all(self) -> None:
        """Kill the listed processes and their children now. This ends the guard."""
        if self._process.returncode is None:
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
    with suppress(OSError):
        cast(IO[bytes], process.stdin).close()


def start_worker(folder: str) -> None:
    """To be called first in a worker process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for its owner to handle
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    logging.basicConfig(format="hexlab: %(message)s")
    _owners_folder.append(folder)
    try:
        put_under_guard(folder, os.getpid())
    except FileNotFoundError:  # the owner has ended already
        os._exit(1)


def is_first_to_say(word: str) -> bool:
    """Of all the workers of one owner, only the first that asks gets True."""
    try:
        for folder in _owners_folder:
            Path(folder, f".{word}").touch(exist_ok=False)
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
            # An engine's own guard is left to do its work and tidy up.
            if __file__ not in process.cmdline():
                process.kill()


def _stand_guard(folder: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdin.read()
    closed = folder.rename(f"{folder}-closed")  # so that no worker can enter it too late
    for entry in closed.glob("[0-9]*"):
        _kill(*map(int, entry.name.split()))
    shutil.rmtree(closed)


if __name__ == "__main__":
    _stand_guard(Path(sys.argv[1]))

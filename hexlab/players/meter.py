"""The time that a move of a user's player costs: all its threads and children, but no compiling."""

import os
import sys
from contextlib import suppress
from functools import cache
from time import monotonic

import psutil

from hexlab.support.guard import guarded_processes
from hexlab.support.timing import Stopwatch
from hexlab.support.uncharged import listen_to_numba, uncharged

#: Numba is slow to import, so a host loads it only if its player does.
_NUMBA_COMPILER = "numba.core.compiler_lock"
#: Listing the children is slow. It is done after a move that has waited at least this long.
_WAIT_SECONDS = 0.001
#: While there are children, they are also listed at this interval.
_SECONDS_BETWEEN_LOOKS = 0.05
#: The CPU seconds of each running child process, when it was last looked at.
_children: dict[int, float] = {}
_next_look = 0.0


@cache
def _watch_this_process() -> list[int]:
    """Hear when Numba is imported. The list holds the number of children started on Windows."""
    started = [0]

    def hear(event: str, arguments: tuple[object, ...]) -> None:
        if event == "_winapi.CreateProcess":
            started[0] += 1
        elif event == "import" and arguments[0] == _NUMBA_COMPILER:
            listen_to_numba()

    if _NUMBA_COMPILER in sys.modules:
        listen_to_numba()
    sys.addaudithook(hear)
    return started


class Meter:
    """Starts when it is made."""

    def __init__(self) -> None:
        self._uncharged = uncharged.cpu, uncharged.wall
        self._ended_children = _ended_children()
        self._started = _watch_this_process()[0]
        self._watch = Stopwatch(all_threads=True)

    def read(self) -> tuple[float, float]:
        """The CPU seconds and the wall seconds."""
        cpu = self._watch.seconds - (uncharged.cpu - self._uncharged[0])
        wall = self._watch.wall_seconds - (uncharged.wall - self._uncharged[1])
        children = _ended_children() - self._ended_children
        if wall - cpu > _WAIT_SECONDS or (_children and monotonic() > _next_look):
            children += _running_children()
        # Windows does not tell the time of a child that has ended, so the wall time stands in.
        least = wall if _watch_this_process()[0] > self._started else 0.0
        return max(cpu + max(children, 0.0), least, 0.0), max(wall, 0.0)


def _ended_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _running_children() -> float:
    """The CPU seconds that they have used since the last call. Engines are not the player's."""
    global _next_look
    now = {}
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            if child.pid not in guarded_processes:
                family = child, *child.children(recursive=True)
                now[child.pid] = sum(sum(each.cpu_times()[:4]) for each in family)
    # A child that has ended is counted in full among the ended ones, except on Windows.
    ended = [] if sys.platform == "win32" else [pid for pid in _children if pid not in now]
    used = sum(now[pid] - _children.get(pid, 0) for pid in now)
    used -= sum(_children[pid] for pid in ended)
    _children.clear()
    _children.update(now)
    _next_look = monotonic() + _SECONDS_BETWEEN_LOOKS
    return used

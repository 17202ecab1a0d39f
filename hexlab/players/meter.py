"""The time that a move of a user's player costs: all its threads and children, but no compiling."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from time import monotonic, perf_counter, process_time
from typing import Any

import psutil

from hexlab.support.guard import guarded_processes
from hexlab.support.timing import Stopwatch

#: Listing the children is slow. It is done after a move that has waited at least this long.
_WAIT_SECONDS = 0.001
#: While there are children, they are also listed at this interval.
_SECONDS_BETWEEN_LOOKS = 0.05
#: The CPU seconds of each running child process, when it was last looked at.
_children: dict[int, float] = {}
_next_look = 0.0


class Compiling:
    """Adds up the time that Numba spends in this process. It compiles a function at first use."""

    def __init__(self) -> None:
        self.cpu = self.wall = 0.0
        #: Is called with True when compiling starts, and with False when it ends.
        self.on_change: Callable[[bool], None] = lambda _: None
        self._depth, self._started = 0, (0.0, 0.0)

    def start(self) -> None:
        """Compilations can be nested. Only the outermost one is timed."""
        self._depth += 1
        if self._depth == 1:
            self._started = process_time(), perf_counter()
            self.on_change(True)

    def end(self) -> None:
        self._depth -= 1
        if self._depth == 0:
            self.cpu += process_time() - self._started[0]
            self.wall += perf_counter() - self._started[1]
            self.on_change(False)


@cache
def compiling() -> Compiling:
    from numba.core import event

    total = Compiling()

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: Any) -> None:
            total.start()

        def on_end(self, _: Any) -> None:
            total.end()

    event.register("numba:compiler_lock", Listener())
    return total


@cache
def _windows_children() -> list[int]:
    """Holds the number of processes that this one has started on Windows."""
    started = [0]

    def count(event: str, _: object) -> None:
        started[0] += event == "_winapi.CreateProcess"

    sys.addaudithook(count)
    return started


class Meter:
    """Starts when it is made."""

    def __init__(self) -> None:
        self._compiled = compiling().cpu, compiling().wall
        self._ended_children = _ended_children()
        self._started = _windows_children()[0]
        self._watch = Stopwatch(all_threads=True)

    def read(self) -> tuple[float, float]:
        """The CPU seconds and the wall seconds."""
        cpu = self._watch.seconds - (compiling().cpu - self._compiled[0])
        wall = self._watch.wall_seconds - (compiling().wall - self._compiled[1])
        children = _ended_children() - self._ended_children
        if wall - cpu > _WAIT_SECONDS or (_children and monotonic() > _next_look):
            children += _running_children()
        # Windows does not tell the time of a child that has ended, so the wall time stands in.
        least = wall if _windows_children()[0] > self._started else 0.0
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

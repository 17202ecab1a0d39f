"""Processes that wait for their next game."""

from collections.abc import Callable, Hashable
from threading import Lock, Timer
from typing import Generic, TypeVar

Process = TypeVar("Process")


class IdleProcesses(Generic[Process]):
    """Idle processes. Each is stopped after `seconds`, since a Dask worker outlives its run."""

    def __init__(self, stop: Callable[[Process], object], seconds: float) -> None:
        self._stop, self._seconds, self._lock = stop, seconds, Lock()
        self._waiting: dict[Process, tuple[Hashable, Timer]] = {}

    @property
    def oldest_first(self) -> list[Process]:
        with self._lock:
            return list(self._waiting)

    def add(self, process: Process, key: Hashable) -> None:
        timer = Timer(self._seconds, self.dismiss, [process])
        timer.daemon = True
        with self._lock:
            self._waiting[process] = key, timer
        timer.start()

    def take(self, key: Hashable) -> Process | None:
        """Take out a process that was added with this key, for the caller alone."""
        with self._lock:
            fitting = [process for process, (its, _) in self._waiting.items() if its == key]
        return next(filter(self._claim, fitting), None)

    def dismiss(self, process: Process) -> None:
        if self._claim(process):
            self._stop(process)

    def dismiss_all(self) -> None:
        for process in self.oldest_first:
            self.dismiss(process)

    def _claim(self, process: Process) -> bool:
        """Remove the process, and tell whether it was still there. Another thread may be first."""
        with self._lock:
            entry = self._waiting.pop(process, None)
        if entry:
            entry[1].cancel()
        return entry is not None

"""Noticing that this process was suspended, as by Ctrl-Z or by a laptop's lid."""

from functools import cache
from threading import Lock, Thread
from time import perf_counter, process_time, sleep

_BEAT_SECONDS = 0.1
#: A busy machine can delay a beat by less than this.
_SHORTEST_PAUSE = 0.3


class _Heartbeat:
    """A late beat shows a pause, unless the process was computing meanwhile."""

    def __init__(self) -> None:
        self._paused, self._last, self._lock = 0.0, (perf_counter(), process_time()), Lock()
        Thread(target=self._keep_beating, daemon=True).start()

    def beat(self) -> float:
        with self._lock:
            (wall, cpu), self._last = self._last, (perf_counter(), process_time())
            idle = (self._last[0] - wall) - (self._last[1] - cpu)
            if idle > _BEAT_SECONDS + _SHORTEST_PAUSE:
                self._paused += idle
            return self._paused

    def _keep_beating(self) -> None:
        while True:
            sleep(_BEAT_SECONDS)
            self.beat()


_heartbeat = cache(_Heartbeat)


def paused_seconds() -> float:
    """For how long this process has been suspended since the first call."""
    return _heartbeat().beat()

"""The time that this process spends on hexlab's own work, such as compiling. No move pays it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from time import perf_counter, process_time


class _Uncharged:
    def __init__(self) -> None:
        self.cpu = self.wall = 0.0
        #: It is called with True when such work starts, and with False when it ends.
        self.on_change: Callable[[bool], None] = lambda _: None
        self._depth, self._started = 0, (0.0, 0.0)

    def start(self, _: object = None) -> None:
        """Such work can be nested. Only the outermost is timed."""
        self._depth += 1
        if self._depth == 1:
            self._started = process_time(), perf_counter()
            self.on_change(True)

    def end(self, _: object = None) -> None:
        self._depth -= 1
        if self._depth == 0:
            self.cpu += process_time() - self._started[0]
            self.wall += perf_counter() - self._started[1]
            self.on_change(False)

    @contextmanager
    def counted(self) -> Iterator[None]:
        self.start()
        try:
            yield
        finally:
            self.end()


uncharged = _Uncharged()


@cache
def listen_to_numba() -> None:
    """Count Numba's work from now on. Numba compiles a function when it is first called."""
    from numba.core import event

    class Listener(event.Listener):  # type: ignore[misc]
        on_start, on_end = staticmethod(uncharged.start), staticmethod(uncharged.end)

    event.register("numba:compiler_lock", Listener())

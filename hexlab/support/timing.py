"""CPU time of a thread or of the process, also where the system's CPU clock is coarse."""

from functools import cache
from time import perf_counter, process_time, thread_time


class Stopwatch:
    """Starts when it is made.

    Windows adds to a thread's CPU time only every 15.6 ms. Between those ticks the wall clock is
    used, and it is never allowed to differ from the CPU clock by more than one tick.
    """

    def __init__(self, *, all_threads: bool = False) -> None:
        self._tick, self.all_threads = cpu_clock_tick(), all_threads
        self._clock = process_time if all_threads else thread_time
        self._cpu, self._wall = self._clock(), perf_counter()

    @property
    def wall_seconds(self) -> float:
        return perf_counter() - self._wall

    @property
    def seconds(self) -> float:
        cpu = self._clock() - self._cpu
        return min(max(self.wall_seconds, cpu - self._tick), cpu + self._tick)

    def has_reached(self, seconds: float) -> bool:
        """Asks the wall clock first, which is far cheaper and never behind one thread's."""
        return (self.all_threads or self.wall_seconds >= seconds) and self.seconds >= seconds


@cache
def cpu_clock_tick() -> float:
    """Measured, because Windows reports a resolution of 100 ns."""
    steps = []
    for _ in range(2):
        start = thread_time()
        while (now := thread_time()) == start:
            pass
        steps.append(now - start)
    return min(steps)

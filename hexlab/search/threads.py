"""One move's work on several threads. The kernels and the network release Python's lock."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event
from typing import TypeVar

from hexlab.search.limit import Limit
from hexlab.support.timing import Stopwatch

Result = TypeVar("Result")


def on_threads(
    count: int, limit: Limit, work: Callable[[int, Limit], Result]
) -> tuple[list[Result], float]:
    """Each thread gets its number, its share of the playouts, and all of the time.

    Returns their results, and the CPU seconds of all but the calling thread.
    """
    seconds, stop = None if limit.seconds is None else limit.seconds_left, Event()

    def timed(number: int) -> tuple[Result, float]:
        watch, playouts = Stopwatch(), (limit.playouts + count - 1 - number) // count
        share = replace(limit, playouts=playouts, seconds=seconds, stop=stop)
        return work(number, share), watch.seconds

    with ThreadPoolExecutor(count - 1) as executor:
        helpers = [executor.submit(timed, number) for number in range(1, count)]
        try:
            results = [timed(0), *(each.result() for each in helpers)]
        finally:
            stop.set()  # after Ctrl-C or a fault, the others must not go on
    return [result for result, _ in results], sum(used for _, used in results[1:])

"""Timing a call."""

from collections.abc import Callable

from hexlab.support.timing import Stopwatch


def calls_a_second(function: Callable[[], object], seconds: float) -> float:
    """After a first call that is not timed, since it may compile."""
    function()
    watch, calls = Stopwatch(), 0
    while (elapsed := watch.seconds) <= seconds or not calls:
        function()
        calls += 1
    return calls / elapsed

"""How much a search may spend on one move."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from math import inf
from threading import Event
from time import perf_counter

from hexlab.support.timing import Stopwatch

_LONGEST_SLICE = 10_000  # playouts between looks at the clock and at Ctrl-C
_MOST_PLAYOUTS = 2**31 - 2 * _LONGEST_SLICE  # visits are 32-bit


@dataclass(kw_only=True, slots=True)
class Limit:
    """`seconds` of CPU time, if given, replace `playouts` and `depth`. They also end at the
    `deadline`, a time of `perf_counter`.

    The time runs from when the limit is made, so all the searches of one move share it.
    """

    playouts: int = 0
    depth: int = 1
    seconds: float | None = None
    deadline: float = inf
    #: Once this is set, nothing is left.
    stop: Event | None = None
    #: Whether the time of the whole process counts, as it must for a user's function.
    all_threads: bool = False
    watch: Stopwatch = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        self.watch = Stopwatch(all_threads=self.all_threads)

    @property
    def seconds_left(self) -> float:
        if self.stop and self.stop.is_set():
            return 0.0
        if self.seconds is None:
            return inf
        return min(self.seconds - self.watch.seconds, self.deadline - perf_counter())

    def share_of(self, share: float, cost: int) -> "Limit":
        """A new limit: that share of what is left, for steps that each take `cost` playouts."""
        seconds = None if self.seconds is None else share * self.seconds_left
        deadline = inf if seconds is None or self.deadline == inf else perf_counter() + seconds
        return Limit(playouts=int(share * self.playouts / cost), seconds=seconds, deadline=deadline)

    def less(self, playouts: int) -> "Limit":
        """What is left after that many playouts, and after the time so far."""
        seconds = None if self.seconds is None else self.seconds_left
        rest = max(self.playouts - playouts, self.playouts // 4)
        return Limit(playouts=rest, seconds=seconds, deadline=self.deadline)

    def allows(self, playouts_done: int) -> bool:
        """Whether one more playout may start."""
        if self.stop and self.stop.is_set():
            return False
        if self.seconds is None:
            return playouts_done < self.playouts
        return not self.watch.has_reached(self.seconds) and perf_counter() < self.deadline

    def spend(self, run: Callable[[int], None], shortest_slice: int = 32) -> int:
        """Call `run` with a few playouts at a time until the limit is reached; count them."""
        done = 0
        for count in self.slices(shortest_slice):
            run(count)
            done += count
        return done

    def slices(self, shortest: int, longest: int = _LONGEST_SLICE) -> Iterator[int]:
        """Yield how many playouts to run before the next look at the clock, up to the limit."""
        if self.seconds is None:
            for done in range(0, self.playouts, _LONGEST_SLICE):
                if self.stop and self.stop.is_set():
                    return
                yield min(_LONGEST_SLICE, self.playouts - done)
            return
        done, count, at_start = 0, shortest, self.seconds_left
        while True:
            yield count
            done += count
            left = self.seconds_left
            if left <= 0 or done >= _MOST_PLAYOUTS:
                return
            half_of_the_rest = done * left / max(at_start - left, 1e-6) / 2
            count = max(shortest, int(min(half_of_the_rest, 4 * count, longest)))

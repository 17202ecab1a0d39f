"""Both sides' time, as GTP's `time_settings` and `time_left` give it."""

from dataclasses import dataclass
from math import inf

from hexlab.game.cells import STONE, Colour, opponent
from hexlab.game.clock import Clock


@dataclass
class _Time:
    """`stones` must be played within `seconds`; 0 stands for the main time."""

    seconds: float
    stones: int = 0


class Clocks:
    def __init__(self) -> None:
        self.set_control(inf, 0, 0)

    def set_control(self, main: float, period: float, stones: int, increment: float = 0) -> None:
        """After the main time, each `period` is for this many stones, or endless with none."""
        self._main = inf if (period and not stones) or not (main or period) else main
        self._period, self._stones, self._increment = period, stones, increment
        self.reset()

    def reset(self) -> None:
        self._times = {colour: _Time(self._main) for colour in STONE}
        for time in self._times.values():
            self._start_period_if_due(time)

    def set_left(self, colour: Colour, seconds: float, stones: int) -> None:
        self._times[colour] = _Time(seconds, stones)
        self._start_period_if_due(self._times[colour])

    def left(self, colour: Colour) -> float:
        return self._times[colour].seconds

    def clock(self, colour: Colour) -> Clock | None:
        """Time that comes again with each stone is planned as an increment."""
        own, others = self._times[colour], self.left(opponent(colour))
        if own.seconds == inf:
            return None
        if own.stones:
            return Clock(own.seconds, others, own.seconds / own.stones / 2)
        a_stone = self._period / self._stones if self._stones else 0.0
        return Clock(own.seconds + a_stone, others, a_stone / 2 + self._increment)

    def spend(self, colour: Colour, seconds: float) -> None:
        """For a controller that does not send `time_left` before each move."""
        own = self._times[colour]
        own.seconds = max(own.seconds - seconds, 0) + self._increment
        if own.stones == 1 and self._stones:
            own.seconds, own.stones = self._period, self._stones
        elif own.stones > 1:
            own.stones -= 1
        self._start_period_if_due(own)

    def _start_period_if_due(self, time: _Time) -> None:
        if not time.seconds and not time.stones and self._stones:
            time.seconds, time.stones = self._period, self._stones

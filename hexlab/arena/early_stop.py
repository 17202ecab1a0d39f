"""The order in which games enter a sequential test, while they are played and when read back."""

from collections import defaultdict
from collections.abc import Hashable
from typing import Generic, Protocol, TypeVar

from hexlab.arena.study import SprtSettings
from hexlab.game.cells import Colour


class Finished(Protocol):
    @property
    def pair(self) -> int: ...
    @property
    def a_colour(self) -> Colour: ...
    @property
    def a_won(self) -> bool: ...
    @property
    def start(self) -> Hashable: ...
    @property
    def course(self) -> str: ...


AnyGame = TypeVar("AnyGame", bound=Finished)


class EarlyStop(Generic[AnyGame]):
    """Feeds the test in the order of the schedule, whatever order games end in.

    A game is held back until all earlier pairs are in, so no game past the stop ever counts.
    """

    def __init__(self, settings: SprtSettings) -> None:
        from hexlab.stats.sprt import Sprt  # SciPy is slow to import

        self.test = Sprt(**settings.model_dump())
        self._pair = 0
        self._waiting: dict[int, dict[Colour, AnyGame]] = defaultdict(dict)

    def release(self, game: AnyGame) -> list[AnyGame]:
        """The games that count from now on."""
        if self.test.accepted:
            return []
        self._waiting[game.pair][game.a_colour] = game
        released = [game] if game.pair == self._pair else []
        while len(self._waiting[self._pair]) == 2:
            pair = self._waiting.pop(self._pair)
            first, second = pair["black"], pair["white"]
            self.test.add_pair(
                first.a_won + second.a_won, opening=first.start, games=(first.course, second.course)
            )
            if self.test.accepted:
                break
            self._pair += 1
            released += self._waiting[self._pair].values()
        return released

    def held_back(self) -> list[AnyGame]:
        """The games behind a gap, unless the test has ended without them."""
        later = (games for pair, games in self._waiting.items() if pair > self._pair)
        return [] if self.test.accepted else [game for games in later for game in games.values()]

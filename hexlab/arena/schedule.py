"""Which games remain to be played, in which order, and which finished games count."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from hexlab.arena.early_stop import EarlyStop
from hexlab.arena.journal import Game, game_id
from hexlab.arena.openings import OpeningBook
from hexlab.arena.referee import Fixture
from hexlab.arena.study import Pairing, Study
from hexlab.game.cells import Colour
from hexlab.game.position import Position

_A_COLOURS: tuple[Colour, Colour] = ("black", "white")
#: Short games are sent in batches of about this many seconds, the most that a kill can lose.
_BATCH_SECONDS = 0.1


class Result(NamedTuple):
    """What the runner needs of a finished game. `line` is ready for the journal."""

    id: str
    pairing: str
    pair: int
    a_colour: Colour
    a_won: bool
    start: Position
    course: str
    line: bytes

    @classmethod
    def of(cls, game: Game, line: bytes = b"") -> "Result":
        outcome = game.a_colour, game.a_won, game.start, game.course
        return cls(game.id, game.pairing, game.pair, *outcome, line)


class Schedule:
    """The pairings take turns, so an unfinished run has games for all of them.

    joblib draws `batches` in a thread of its own; it only reads what `record` writes.
    """

    def __init__(self, study: Study) -> None:
        self.study = study
        self.played = dict.fromkeys((pairing.key for pairing in study.pairings), 0)
        self.a_wins = 0
        self._finished: set[str] = set()
        self._batch_size = dict.fromkeys(self.played, 1)
        self._timed: dict[str, tuple[int, float]] = {}
        self._stops = {
            each.key: EarlyStop[Result](each.sprt) for each in study.pairings if each.sprt
        }
        self._book = cache(OpeningBook)
        self._open = {pairing.key: pairing.games for pairing in study.pairings}

    @property
    def done(self) -> int:
        return sum(self.played.values())

    @property
    def remaining(self) -> int:
        return sum(games - self.played[key] for key, games in self._open.items())

    @property
    def complete(self) -> bool:
        return not self._open

    @property
    def llr(self) -> float | None:
        """The state of the sequential test, if the study is just one."""
        return next((stop.test.llr for stop in self._stops.values() if len(self.played) == 1), None)

    def record(self, result: Result) -> list[Result]:
        """Note a finished game. Returns the games that count from now on."""
        key = result.pairing
        if result.id in self._finished or key not in self._open:
            return []
        self._finished.add(result.id)
        stop = self._stops.get(key)
        counted = stop.release(result) if stop else [result]
        self.played[key] += len(counted)
        self.a_wins += sum(each.a_won for each in counted)
        if self.played[key] == self._open[key] or (stop and stop.test.accepted):
            del self._open[key]
        return counted

    def note_pace(self, key: str, games: int, seconds: float) -> None:
        so_far = self._timed.get(key, (0, 0.0))
        games, seconds = self._timed[key] = so_far[0] + games, so_far[1] + seconds
        # Never more than have been timed: one quick forfeit says little about the next game.
        self._batch_size[key] = max(1, min(games, int(_BATCH_SECONDS * games / (seconds + 1e-6))))

    def is_due(self, fixture: Fixture) -> bool:
        return fixture.pairing.key in self._open and fixture.id not in self._finished

    def batches(self) -> Iterator[list[Fixture]]:
        """The missing games. A batch is of one pairing."""
        queues = {pairing.key: self._missing(pairing) for pairing in self.study.pairings}
        drawn = dict.fromkeys(queues, 0)
        turn = 0
        while queues:
            turn += 1
            for key in [key for key in queues if drawn[key] < turn]:
                batch = list(islice(queues[key], self._batch_size[key]))
                drawn[key] += len(batch)
                if batch:
                    yield batch
                else:
                    del queues[key]

    def _missing(self, pairing: Pairing) -> Iterator[Fixture]:
        book = self._book(
            pairing.openings, pairing.size, pairing.swap, pairing.seed, pairing.openings_order
        )
        salt = self.study.salt(pairing)
        for pair in range(pairing.games // 2):
            for turn, a_colour in enumerate(_A_COLOURS):
                if pairing.key not in self._open:
                    return
                if game_id(pairing.key, pair, a_colour) not in self._finished:
                    yield Fixture(pairing, pair, a_colour, book[pair], (turn, pair, salt))

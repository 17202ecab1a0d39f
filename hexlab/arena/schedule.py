"""Which of a study's games its store lacks, and in which order they are played."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby, islice

from hexlab.arena.openings import OpeningBook
from hexlab.arena.referee import has_host
from hexlab.game.cells import Colour
from hexlab.players.remote import MAX_IDLE_HOSTS
from hexlab.store.games import GameStore
from hexlab.study.early_stop import EarlyStop
from hexlab.study.game import key_of, pair_of
from hexlab.study.pairing import COLOURS, Fixture

#: Short games are sent in batches of about this many seconds, the most that a kill can lose.
_BATCH_SECONDS = 0.1


class Schedule:
    """The pairings take turns, so an unfinished run has games for all of them.

    joblib draws `batches` in a thread of its own, which only reads what `note_games` writes.
    """

    def __init__(self, store: GameStore) -> None:
        self.study, self._outcomes = store.study, store.outcomes
        pairings = self.study.pairings
        self._stops = {row: EarlyStop(each) for row, each in enumerate(pairings) if each.sprt}
        #: For each pairing, the games that it needs and those of them that the store has.
        self._due, self._done = [each.games for each in pairings], [0] * len(pairings)
        self._a_wins = [0] * len(pairings)
        #: Rows that show the same games count only once in the totals.
        rows = {(each.key, each.games, each.sprt): row for row, each in enumerate(pairings)}
        self._distinct = sorted(rows.values())
        self._pace: dict[str, tuple[int, float]] = {}
        self._book = cache(OpeningBook)
        self.note_games(self._outcomes)

    @property
    def done(self) -> int:
        return sum(map(self._done.__getitem__, self._distinct))

    @property
    def remaining(self) -> int:
        return sum(map(self._due.__getitem__, self._distinct)) - self.done

    @property
    def a_wins(self) -> int:
        return sum(map(self._a_wins.__getitem__, self._distinct))

    @property
    def llr(self) -> float | None:
        """The state of the sequential test, if the study is just one."""
        return self._stops[0].test.llr if self._stops and len(self._due) == 1 else None

    def note_games(self, game_ids: Iterable[str]) -> None:
        """To be called with the games that have been added to the store."""
        rows = {row for game_id in game_ids for row in self._count(game_id)}
        for row in rows & self._stops.keys():
            if (due := self._stops[row].games_due(self._outcomes)) < self._due[row]:
                self._due[row] = due
                self._done[row] = self._a_wins[row] = 0
                for pair, colour in ((pair, c) for pair in range(due // 2) for c in COLOURS):
                    self._count_in(row, self.study.pairings[row].game_id(pair, colour))

    def note_pace(self, key: str, games: int, seconds: float) -> None:
        so_far = self._pace.get(key, (0, 0.0))
        self._pace[key] = so_far[0] + games, so_far[1] + seconds

    def is_missing(self, game_id: str) -> bool:
        return game_id not in self._outcomes and bool(self._rows_that_need(game_id))

    def missing_games(self) -> Counter[str]:
        """By the key of each pairing."""
        rows = self.study.rows_by_key.items()
        return Counter({k: max(self._due[row] - self._done[row] for row in own) for k, own in rows})

    def batches(self) -> Iterator[list[Fixture]]:
        """The missing games. A batch is of one pairing."""
        rows = (max(rows, key=self._due.__getitem__) for rows in self.study.rows_by_key.values())
        queues = {row: self._fixtures(row) for row in rows if self._done[row] < self._due[row]}
        for group in self._groups(list(queues)):
            yield from self._in_turns({row: queues[row] for row in group})

    def _groups(self, rows: list[int]) -> list[list[int]]:
        """Split the rows into groups that are played one after another.

        If the hosts of all players cannot wait at once, taking turns would start one for each game.
        Then a few players stay, and meet each of the others in turn.
        """
        pairings = {row: self.study.pairings[row] for row in rows}
        hosted = {row: [p.id for p in e.players if has_host(p, e)] for row, e in pairings.items()}
        players = dict.fromkeys(player for each in hosted.values() for player in each)
        if len(players) <= MAX_IDLE_HOSTS:
            return [rows]
        numbers, staying = (
            {player: number for number, player in enumerate(players)},
            MAX_IDLE_HOSTS - 2,
        )

        def place(row: int) -> tuple[int, int]:
            own = [numbers[player] for player in hosted[row]] or [0]
            return min(own) // staying, max(own)

        return [list(group) for _, group in groupby(sorted(rows, key=place), key=place)]

    def _in_turns(self, queues: dict[int, Iterator[Fixture]]) -> Iterator[list[Fixture]]:
        drawn, turn = dict.fromkeys(queues, 0), 0
        while queues:
            turn += 1
            for row in [row for row in queues if drawn[row] < turn]:
                if batch := list(islice(queues[row], self._batch_size(row))):
                    drawn[row] += len(batch)
                    yield batch
                else:
                    del queues[row]

    def _rows_that_need(self, game_id: str) -> list[int]:
        rows = self.study.rows_by_key.get(key_of(game_id), ())
        return [row for row in rows if 2 * pair_of(game_id) < self._due[row]]

    def _count(self, game_id: str) -> list[int]:
        for row in (rows := self._rows_that_need(game_id)):
            self._count_in(row, game_id)
        return rows

    def _count_in(self, row: int, game_id: str) -> None:
        a_colour = self.study.pairings[row].a_colour_in(game_id)
        self._done[row] += 1
        self._a_wins[row] += self._outcomes[game_id].winner == a_colour

    def _batch_size(self, row: int) -> int:
        """Never more games than have been timed: one quick forfeit says little about the next."""
        games, seconds = self._pace.get(self.study.pairings[row].key, (1, 0.0))
        return max(1, min(games, int(_BATCH_SECONDS * games / (seconds + 1e-6))))

    def _missing(self, row: int) -> Iterator[tuple[int, Colour]]:
        pairing = self.study.pairings[row]
        for pair in range(pairing.games // 2):
            for colour in COLOURS:
                if self._done[row] == self._due[row]:
                    return
                if pairing.game_id(pair, colour) not in self._outcomes:
                    yield pair, colour

    def _fixtures(self, row: int) -> Iterator[Fixture]:
        each = self.study.pairings[row]
        book = self._book(each.openings, each.size, each.swap, each.seed, each.openings_order)
        return (Fixture(each, pair, colour, book[pair]) for pair, colour in self._missing(row))

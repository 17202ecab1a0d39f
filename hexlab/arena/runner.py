"""Play a schedule's missing games on a pool of workers, even if a worker dies."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator

from joblib import delayed

from hexlab.arena.batches import Returns, play_batch
from hexlab.arena.progress import progress_line
from hexlab.arena.recorder import Recorder
from hexlab.arena.schedule import Schedule
from hexlab.arena.workers import Pool
from hexlab.errors import HexlabError
from hexlab.store.games import GameStore
from hexlab.study.game import Crash
from hexlab.study.pairing import Fixture

MAX_DEATHS = 3


def play_missing(store: GameStore, pool: Pool, *, progress: bool = True) -> None:
    """Play the games that the store's study needs and the store lacks."""
    schedule = Schedule(store)
    recorder = Recorder(store, schedule)
    with progress_line(schedule, pool, shown=progress):
        runner = _Runner(store, schedule, pool, recorder)
        while schedule.remaining:
            if lost := runner.play(schedule.batches()):
                logging.getLogger("hexlab").warning("a worker died; its games are played again")
            # One at a time, to find out which of them kills its worker.
            for fixture in lost:
                runner.play_alone(fixture)
            recorder.check_waiting_crashes()


class _Runner:
    def __init__(
        self, store: GameStore, schedule: Schedule, pool: Pool, recorder: Recorder
    ) -> None:
        self._store, self._schedule, self._pool, self._recorder = store, schedule, pool, recorder

    def play(self, batches: Iterable[list[Fixture]]) -> list[Fixture]:
        """Returns the games that were being played when a worker died, if one did.

        It also returns early when the pool has grown, since joblib cannot use new workers.
        """
        in_flight: dict[str, list[Fixture]] = {}
        again: deque[Fixture] = deque()
        size, has_grown = self._pool.size(), False

        def tasks() -> Iterator[object]:
            fresh = iter(batches)
            while not has_grown and (batch := [again.popleft()] if again else next(fresh, None)):
                in_flight[batch[0].id] = batch
                yield delayed(play_batch)(batch, self._pool.hosted)

        try:
            with self._pool.stream(tasks()) as stream:
                for returns in stream:
                    again += self._take(returns, in_flight.pop(returns.first_id))
                    has_grown = self._pool.size() > size
                    if not self._schedule.remaining:
                        break
        except self._pool.deaths:
            lost = [fixture for batch in list(in_flight.values()) for fixture in batch]
            self._store.append([], [Crash(each.id, None, "a worker died") for each in lost[:1]])
            return lost
        return []

    def play_alone(self, fixture: Fixture) -> None:
        for _ in range(MAX_DEATHS):
            if not self._schedule.is_missing(fixture.id) or not self.play([[fixture]]):
                return
        raise HexlabError(
            f"{fixture} killed its worker {MAX_DEATHS} times in a row.\n"
            "The machine may have run out of memory. The finished games are kept."
        )

    def _take(self, returns: Returns, batch: list[Fixture]) -> list[Fixture]:
        """Returns the games to play again."""
        again = self._recorder.record(list(zip(batch, returns.played, strict=False)))
        if returns.failure:
            raise returns.failure
        self._schedule.note_pace(batch[0].pairing.key, len(batch), returns.seconds)
        return again

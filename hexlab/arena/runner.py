"""Play a schedule's missing games on a pool of workers, and go on when a worker dies."""

import logging
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, chdir
from os import curdir

import cloudpickle
from joblib import delayed

from hexlab import __version__
from hexlab.arena.batches import Returns, play_batch
from hexlab.arena.cluster import dask_pool
from hexlab.arena.crashes import Crash
from hexlab.arena.openings import OpeningBook, partial_use
from hexlab.arena.progress import ProgressDisplay
from hexlab.arena.referee import Fixture
from hexlab.arena.remote import stop_idle_hosts
from hexlab.arena.schedule import Schedule
from hexlab.arena.seats import blamed_on, fresh_player
from hexlab.arena.study import Study
from hexlab.arena.workers import Pool, local_pool
from hexlab.errors import HexlabError
from hexlab.players.base import BuiltinPlayer
from hexlab.players.outside.pool import stop_idle_engines
from hexlab.players.protocol import EngineCrashError

MAX_DEATHS = MAX_CRASHES = 3

#: Takes the journal lines of games as they come to count, and any crashes.
Sink = Callable[[list[bytes], list[Crash]], None]

log = logging.getLogger("hexlab")


def prepare(study: Study) -> None:
    """Compile kernels and try the players here, once, before any worker or file exists."""
    seats = ((spec, each.size) for each in study.pairings for spec in (each.a, each.b))
    distinct = {(s.player, str(s.settings), s.sources, size): (s, size) for s, size in seats}
    for spec, size in distinct.values():
        with chdir(curdir), fresh_player(spec, size) as player:
            if isinstance(player, BuiltinPlayer):
                with blamed_on(f"trying {spec.label}", own_errors=spec.is_builtin):
                    player.try_out(size)
    for each in {(each.openings, each.size, each.swap): each for each in study.pairings}.values():
        if each.openings_count is None:
            OpeningBook(each.openings, each.size, each.swap, each.seed)[0]
    for warning in dict.fromkeys(partial_use(each, each.games) for each in study.pairings):
        if warning:
            log.warning(warning)


def open_pool(
    workers: int,
    backend: str,
    scheduler: str | None,
    study: Study | None = None,
    isolated: bool = False,
) -> AbstractContextManager[Pool]:
    """`study` tells which of the user's modules a cluster needs."""
    if backend == "dask":
        return dask_pool(study, workers, scheduler)
    return local_pool(workers, isolated=isolated)


def play_missing(schedule: Schedule, pool: Pool, sink: Sink, *, progress: bool = True) -> None:
    with ExitStack() as stack:
        stack.callback(stop_idle_engines)
        stack.callback(stop_idle_hosts)
        display = stack.enter_context(ProgressDisplay(schedule, shown=progress))
        runner = _Runner(schedule, pool, sink, display)
        while not schedule.complete:
            lost = runner.play(schedule.batches())
            if lost:
                log.warning("a worker died; the games in flight are played again")
            # One at a time, to find out which of them kills its worker.
            for fixture in lost:
                runner.play_alone(fixture)


class _Runner:
    def __init__(
        self, schedule: Schedule, pool: Pool, sink: Sink, display: ProgressDisplay
    ) -> None:
        self._schedule, self._pool, self._sink, self._display = schedule, pool, sink, display
        self._crashes: Counter[str] = Counter()

    def play(self, batches: Iterable[list[Fixture]]) -> list[Fixture]:
        """Returns the games that were in flight when a worker died, if one did.

        It also returns early when the pool has grown, since joblib cannot use new workers.
        """
        in_flight: dict[str, list[Fixture]] = {}
        again: deque[Fixture] = deque()
        size, has_grown = self._pool.size(), False

        def tasks() -> Iterator[object]:
            fresh = iter(batches)
            while not has_grown and (batch := [again.popleft()] if again else next(fresh, None)):
                in_flight[batch[0].id] = batch
                yield delayed(play_batch)(cloudpickle.dumps(batch), __version__)

        try:
            with self._pool.stream(tasks()) as stream:
                for returns in stream:
                    again += self._take(returns, in_flight.pop(returns.first_id))
                    has_grown = self._pool.size() > size
                    if self._schedule.complete:
                        break
        except self._pool.deaths:
            lost = [fixture for batch in list(in_flight.values()) for fixture in batch]
            self._sink([], [Crash(each.id, None, "a worker died") for each in lost[:1]])
            return lost
        return []

    def play_alone(self, fixture: Fixture) -> None:
        for _ in range(MAX_DEATHS):
            if not self._schedule.is_due(fixture) or not self.play([[fixture]]):
                return
        raise HexlabError(
            f"{fixture} killed its worker {MAX_DEATHS} times in a row.\n"
            "A player ends the process or runs out of memory; the finished games are kept."
        )

    def _take(self, returns: Returns, batch: list[Fixture]) -> list[Fixture]:
        """Returns the games to play again."""
        counted = [each for result in returns.results for each in self._schedule.record(result)]
        self._sink([each.line for each in counted], returns.crashes)
        if returns.failure:
            raise returns.failure
        fixtures = {each.id: each for each in batch}
        crashed = [self._after_crash(crash, fixtures[crash.game]) for crash in returns.crashes]
        self._schedule.note_pace(batch[0].pairing.key, len(batch), returns.seconds)
        self._display.update()
        return [each for each in crashed if self._schedule.is_due(each)]

    def _after_crash(self, crash: Crash, fixture: Fixture) -> Fixture:
        self._crashes[fixture.id] += 1
        if fixture.pairing.on_crash == "lose":
            log.warning(f"{fixture} was lost by a crash: {crash.detail}")
        elif self._crashes[fixture.id] < MAX_CRASHES:
            log.warning(f"{fixture} was played again after a crash: {crash.detail}")
        else:
            raise EngineCrashError(
                f"an engine crashed {MAX_CRASHES} times in {fixture}: {crash.detail}"
            )
        return fixture

"""Searches run in worker processes, because a process can be stopped and a thread cannot."""

import json
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty
from time import monotonic

from numpy.random import default_rng

from hexlab.config.players import resolve_player
from hexlab.errors import HexlabError, coded
from hexlab.players.seat import Seat
from hexlab.support.child import Child, ChildEndedError, tell_parent
from hexlab.support.uncharged import listen_to_numba, uncharged
from hexlab.web.messages import refusal
from hexlab.web.roster import ADVISER
from hexlab.web.thinking import MoveRequest, think

MAX_SECONDS = 180
MAX_WORKERS = 4
_HEARTBEAT_SECONDS = 0.5
_IDLE_SECONDS = 3600

Job = Callable[[], str]


class _Worker(Child):
    def __init__(self) -> None:
        super().__init__()
        self.sides: deque[str] = deque(maxlen=4)  # whose players it is likely to hold
        self.is_compiling = False
        self.ask(_report_compiling)


class Workers:
    """Workers are kept between moves, since starting one takes a second or two."""

    def __init__(self, config_dir: Path | None) -> None:
        self._config_dir = config_dir
        self._lock = threading.Lock()
        self._closing = threading.Timer(_IDLE_SECONDS, self.close)
        self._idle: list[_Worker] = []
        self._places = threading.Semaphore(MAX_WORKERS)

    def warm_up(self) -> None:
        (worker := _Worker()).ask(_prepare_adviser)
        self._idle.append(worker)

    def search(self, asked: MoveRequest) -> Iterator[str]:
        job = partial(think, asked, self._config_dir)
        return self.run(job, asked.side, asked.clock.left if asked.clock else 0)

    def run(self, job: Job, side: str | None = None, more_seconds: float = 0) -> Iterator[str]:
        """Yield white space while the job runs, and then its JSON. A tab means "compiling".

        Writing is how the server learns that the page has stopped listening. It then closes this
        generator, which stops the search.
        """
        while not self._places.acquire(timeout=_HEARTBEAT_SECONDS):
            yield " "
        try:
            answer = yield from self._ask(self._take(side), job, MAX_SECONDS + more_seconds)
        finally:
            self._places.release()
        yield answer

    def close(self) -> None:
        """End the idle workers, with the players and engines that they hold."""
        with self._lock:
            self._closing.cancel()
            while self._idle:
                self._idle.pop().stop()

    def _take(self, side: str | None) -> _Worker:
        """A game's move goes to the worker that has its player. Other jobs keep away from those
        workers, since a job that is cancelled ends its worker."""
        with self._lock:
            self._closing.cancel()
            self._closing = threading.Timer(_IDLE_SECONDS, self.close)
            self._closing.daemon = True
            self._closing.start()
            if side:
                ranked = sorted(
                    self._idle, key=lambda each: (side not in each.sides, not each.sides)
                )
            else:
                is_crowded = len(self._idle) >= MAX_WORKERS
                ranked = [each for each in self._idle if is_crowded or not each.sides]
            if ranked:
                self._idle.remove(ranked[0])
        worker = ranked[0] if ranked else _Worker()
        if side and side not in worker.sides:
            worker.sides.append(side)
        return worker

    def _ask(self, worker: _Worker, job: Job, seconds: float) -> Generator[str, None, str]:
        """The job may take `seconds`, and any time in which the worker compiles."""
        left, answer = seconds, ""
        try:
            worker.ask(job)
            while left > 0:
                started, was_compiling = monotonic(), worker.is_compiling
                try:
                    message = worker.reply(_HEARTBEAT_SECONDS)
                except Empty:
                    message = None
                    yield "\t" if was_compiling else " "
                if isinstance(message, str):
                    answer = message
                    return answer
                if message is not None:  # setting up and warming up return None
                    worker.is_compiling = message
                if not was_compiling:
                    left -= monotonic() - started
            english = "no answer within the limit of {seconds} s"
            return json.dumps(refusal(coded("noAnswerInTime", english, seconds=round(seconds))))
        except ChildEndedError:
            return json.dumps(refusal(coded("processEnded", "the player's process ended")))
        finally:
            if answer:
                self._idle.append(worker)
            else:
                worker.stop()


def _report_compiling() -> None:
    """From now on, the worker sends True when it starts to compile, and False when it is done."""
    uncharged.on_change = tell_parent
    listen_to_numba()


def _prepare_adviser() -> None:
    """It is the likeliest player. If this fails, its first move will report it."""
    with suppress(HexlabError), Seat(resolve_player(ADVISER), 11, default_rng()):
        pass

"""A user's player in a process of its own, so that the referee can stop it when its time is up."""

import os
import pickle
import sys
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from queue import Empty, SimpleQueue
from subprocess import PIPE, Popen
from threading import Thread
from typing import IO, Any, cast

import cloudpickle
from numpy.random import Generator

from hexlab.arena.seats import Moved, Mover, local_seat
from hexlab.arena.study import PlayerSpec
from hexlab.errors import HexlabError, PlayerError
from hexlab.game.board import Board
from hexlab.game.clock import Clock
from hexlab.guard import Guard, put_under_guard, stop_guarded
from hexlab.players.protocol import EngineCrashError, ForfeitError

_GRACE_SECONDS = 0.5  # for the answer to arrive; the move itself is timed where it is made
_idle: list["_Host"] = []


class _Host:
    """The process. It serves one game after another, until it has to be stopped."""

    def __init__(self) -> None:
        guard = Guard()
        command = [sys.executable, "-c", f"import {__name__} as m; m.serve()"]
        paths = {"PYTHONPATH": os.pathsep.join(sys.path)}
        self._process = Popen(
            command, stdin=PIPE, stdout=PIPE, env=os.environ | paths, start_new_session=True
        )
        put_under_guard(guard.folder, self._process.pid)
        self.stop = weakref.finalize(self, stop_guarded, self._process, guard)
        self._replies: SimpleQueue[Any] = SimpleQueue()
        Thread(target=_listen, args=(self._process.stdout, self._replies), daemon=True).start()

    def call(self, *request: object, timeout: float | None = None) -> Any:
        pipe = cast(IO[bytes], self._process.stdin)
        try:
            with suppress(OSError):  # a process that has gone shows when it does not reply
                pickle.dump((os.getcwd(), sys.path, cloudpickle.dumps(request)), pipe)  # noqa: PTH109
                pipe.flush()
            reply = self._replies.get(timeout=timeout)
        except (Empty, KeyboardInterrupt):
            self.stop()
            raise
        if isinstance(reply, EngineCrashError):
            self.stop()
        if isinstance(reply, Exception):
            raise reply
        return reply


@contextmanager
def remote_seat(spec: PlayerSpec, size: int, rng: Generator, keeps_search: bool) -> Iterator[Mover]:
    host = _idle.pop() if _idle else _Host()

    def move(board: Board, clock: Clock | None, activity: str) -> Moved:
        try:
            timeout = clock.left + _GRACE_SECONDS if clock else None
            return cast(Moved, host.call("move", board, clock, activity, timeout=timeout))
        except Empty:
            raise ForfeitError("timeout", "its clock ran out, and it was stopped") from None

    try:
        try:
            host.call("start", spec, size, rng, keeps_search)
        except EngineCrashError as error:
            raise PlayerError(f"starting {spec.label} failed: {error}") from None
        yield move
    finally:
        if host.stop.alive:
            with suppress(EngineCrashError):  # the game is finished all the same
                host.call("close")
                _idle.append(host)


def stop_idle_hosts() -> None:
    while _idle:
        _idle.pop().stop()


def serve() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # the player must not reach either pipe
    os.dup2(2, 1)
    with ExitStack() as game, suppress(EOFError):
        while True:
            folder, sys.path[:], request = pickle.load(requests)
            reply: object = None
            try:
                kind, *arguments = cloudpickle.loads(request)
                if kind == "start":
                    os.chdir(folder)
                    seat = game.enter_context(local_seat(*arguments))
                elif kind == "move":
                    reply = seat(*arguments)
                else:
                    game.close()
            except ForfeitError as forfeit:  # a user's subclass might not unpickle
                reply = ForfeitError(forfeit.reason, str(forfeit.detail))
            except (HexlabError, PlayerError) as error:
                reply = error
            pickle.dump(reply, replies)
            replies.flush()


def _listen(pipe: IO[bytes], replies: SimpleQueue[Any]) -> None:
    with pipe, suppress(Exception):  # whatever ends the replies, the referee must hear of it
        while True:
            replies.put(pickle.load(pipe))
    replies.put(EngineCrashError("the player's process ended"))

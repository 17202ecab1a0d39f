"""A seat in a process of its own, which can be stopped, and whose death is its player's crash."""

import os
import pickle
import sys
import weakref
from contextlib import ExitStack, suppress
from queue import Empty, SimpleQueue
from subprocess import PIPE, Popen
from threading import Thread
from time import monotonic
from typing import IO, Any, Self, cast

import cloudpickle

from hexlab.errors import HexlabError, PlayerError
from hexlab.game.board import Board
from hexlab.game.clock import Clock
from hexlab.inputs import Inputs, Watch, watching
from hexlab.players.meter import compiling
from hexlab.players.protocol import EngineCrashError, ForfeitError
from hexlab.players.seat import Seat, Turn
from hexlab.players.silence import waiting_for
from hexlab.support.guard import APART, Guard, put_under_guard, set_up_process, stop_guarded

_GRACE_SECONDS = 0.5  # for the answer to arrive; the move itself is timed where it is made
_idle: list["_Host"] = []


class RemoteSeat(Seat):
    def __enter__(self) -> Self:
        self._host, self._inputs = _idle.pop() if _idle else _Host(), Inputs()
        seat = Seat(self.entrant, self._size, self._rng, keeps_search=self._keeps_search)
        try:
            self._call("start", seat)
        except EngineCrashError as error:
            raise PlayerError(f"starting {self.entrant.label} failed: {error}") from None
        return self

    def __exit__(self, *error: object) -> None:
        if self._host.stop.alive:
            with suppress(EngineCrashError):  # the game is finished all the same
                self._call("close")
                _idle.append(self._host)

    def play(self, board: Board, clock: Clock | None = None) -> Turn:
        try:
            timeout = clock.left + _GRACE_SECONDS if clock else None
            return cast(Turn, self._call("play", board, clock, timeout=timeout))
        except Empty:
            raise ForfeitError("timeout", "its clock ran out, and it was stopped") from None

    def inputs(self) -> Inputs:
        return self._inputs

    def transcript(self) -> str:
        return ""

    def _call(self, *request: object, timeout: float | None = None) -> object:
        with waiting_for(self.entrant.label):
            reply, self._inputs = self._host.call(request, timeout)
        if isinstance(reply, Exception):
            raise reply
        return reply


class _Host:
    """The process. It serves one game after another, until it has to be stopped."""

    def __init__(self) -> None:
        guard = Guard()
        command = [sys.executable, "-c", f"import {__name__} as m; m.serve()"]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        self._process = Popen(command, stdin=PIPE, stdout=PIPE, env=environment, **APART)
        put_under_guard(guard.folder, self._process.pid)
        self.stop = weakref.finalize(self, stop_guarded, self._process, guard)
        self._replies: SimpleQueue[Any] = SimpleQueue()
        Thread(target=_listen, args=(self._process.stdout, self._replies), daemon=True).start()

    def call(self, request: object, timeout: float | None) -> Any:
        pipe = cast(IO[bytes], self._process.stdin)
        try:
            with suppress(OSError):  # a process that has gone shows when it does not reply
                pickle.dump((os.getcwd(), sys.path, cloudpickle.dumps(request)), pipe)  # noqa: PTH109
                pipe.flush()
            reply = self._reply(timeout)
        except (Empty, KeyboardInterrupt):
            self.stop()
            raise
        if reply is None:
            self.stop()
            raise EngineCrashError("the player's process ended")
        return reply

    def _reply(self, timeout: float | None) -> Any:
        """The time stands still between the messages True and False, while Numba compiles."""
        while True:
            started = monotonic()
            if (reply := self._replies.get(timeout=timeout)) is not True:
                return reply
            timeout = timeout and max(timeout - (monotonic() - started), 1e-3)
            if (reply := self._replies.get()) is not False:
                return reply


def stop_idle_hosts() -> None:
    while _idle:
        _idle.pop().stop()


def serve() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # the player must not reach either pipe
    os.dup2(2, 1)
    set_up_process()

    def send(message: object) -> None:
        pickle.dump(message, replies)
        replies.flush()

    compiling().on_change = send
    with ExitStack() as game, suppress(EOFError):
        while True:
            folder, sys.path[:], request = pickle.load(requests)
            with watching(Watch()):  # this imports the user's modules
                action, *arguments = cloudpickle.loads(request)
            reply: object = None
            try:
                if action == "start":
                    os.chdir(folder)
                    (seat,) = arguments
                    game.enter_context(seat)
                elif action == "play":
                    reply = seat.play(*arguments)
                else:
                    game.close()
            except ForfeitError as forfeit:  # a user's subclass might not unpickle
                reply = ForfeitError(forfeit.reason, str(forfeit.detail))
            except (HexlabError, PlayerError) as error:
                reply = error
            send((reply, seat.inputs()))


def _listen(pipe: IO[bytes], replies: SimpleQueue[Any]) -> None:
    with pipe, suppress(Exception):  # whatever ends the replies, the referee must hear of it
        while True:
            replies.put(pickle.load(pipe))
    replies.put(None)

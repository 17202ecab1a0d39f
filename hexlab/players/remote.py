"""A seat in a process of its own, which can be stopped, and whose death is its player's crash."""

import os
import pickle
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import Empty
from time import monotonic
from typing import Any, Self, cast

from hexlab.errors import HexlabError, PlayerError
from hexlab.game.board import Board
from hexlab.game.clock import Clock
from hexlab.identity import snapshot
from hexlab.players.meter import compiling
from hexlab.players.protocol import EngineCrashError, ForfeitError
from hexlab.players.seat import Seat, Turn
from hexlab.support.child import Child, ChildEndedError, tell_parent
from hexlab.support.silence import waiting_for

_GRACE_SECONDS = 0.5  # for the answer to arrive; the move itself is timed where it is made
#: The processes that wait for their next game, each with the snapshot that it has installed.
_idle: list[tuple[Child, snapshot.Snapshot | None]] = []


class RemoteSeat(Seat):
    def __enter__(self) -> Self:
        self._child, installed = _idle.pop() if _idle else (Child(), None)
        seat = Seat(self.entrant, self._size, self._rng, keeps_search=self._keeps_search)
        try:
            if snapshot.installed is not installed:
                self._call(snapshot.install, snapshot.installed)
            self._call(_start, snapshot.dumps(seat), Path.cwd())
        except EngineCrashError as error:
            raise PlayerError(f"starting {self.entrant.label} failed: {error}") from None
        return self

    def __exit__(self, *error: object) -> None:
        if self._child.stop.alive:
            with suppress(EngineCrashError):  # the game is finished all the same
                self._call(_close)
                _idle.append((self._child, snapshot.installed))

    def play(self, board: Board, clock: Clock | None = None) -> Turn:
        try:
            timeout = clock.left + _GRACE_SECONDS if clock else None
            return cast(Turn, self._call(_play, board, clock, timeout=timeout))
        except Empty:
            raise ForfeitError("timeout", "its clock ran out, and it was stopped") from None

    def transcript(self) -> str:
        return ""

    def _call(self, *request: Any, timeout: float | None = None) -> object:
        try:
            with waiting_for(self.entrant.label):
                self._child.ask(_result_or_error, *request)
                reply = self._reply(timeout)
        except (Empty, KeyboardInterrupt):
            self._child.stop()
            raise
        except ChildEndedError:
            raise EngineCrashError("the player's process ended") from None
        if isinstance(reply, Exception):
            raise reply
        return reply

    def _reply(self, timeout: float | None) -> object:
        """The time stands still between the messages True and False, while Numba compiles."""
        while True:
            started = monotonic()
            if (reply := self._child.reply(timeout)) is not True:
                return reply
            timeout = timeout and max(timeout - (monotonic() - started), 1e-3)
            if (reply := self._child.reply()) is not False:
                return reply


def stop_idle_hosts() -> None:
    while _idle:
        _idle.pop()[0].stop()


# The rest runs in the child.
_game = ExitStack()
_seat: Seat


def _result_or_error(function: Callable[..., object], *arguments: object) -> object:
    try:
        return function(*arguments)
    except ForfeitError as forfeit:  # a user's subclass might not unpickle
        return ForfeitError(forfeit.reason, str(forfeit.detail))
    except (HexlabError, PlayerError) as error:
        return error


def _start(seat: bytes, folder: Path) -> None:
    global _seat
    compiling().on_change = tell_parent
    os.chdir(folder)
    _seat = _game.enter_context(pickle.loads(seat))


def _play(board: Board, clock: Clock | None) -> Turn:
    return _seat.play(board, clock)


def _close() -> None:
    _game.close()

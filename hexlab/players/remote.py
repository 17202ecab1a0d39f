"""A user's Python player plays in a process of its own, its *host*, as an engine does.

The player shares no module and no global with any other. The host can be stopped when its clock
runs out, and its death is the player's crash. A host plays many games, all for one player.
"""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from queue import Empty
from tempfile import TemporaryFile
from time import monotonic
from typing import Any, Self

from numpy.random import Generator

from hexlab.errors import HexlabError, PlayerError
from hexlab.game.board import Board
from hexlab.game.clock import Clock
from hexlab.players.outside.transcript import LOGGED, MAX_BYTES, REPLIED, Transcript
from hexlab.players.protocol import EngineCrashError, ForfeitError
from hexlab.players.seat import Seat, Turn, opened
from hexlab.study.game import MoveNotes
from hexlab.study.player import Entrant
from hexlab.support.child import Child, ChildEndedError, tell_parent
from hexlab.support.idle import IdleProcesses
from hexlab.support.silence import waiting_for
from hexlab.support.uncharged import uncharged

#: In each worker, this many hosts may wait for their next game.
MAX_IDLE_HOSTS = 6
#: Past this memory, only the hosts of the last game's two players wait.
_MAX_IDLE_BYTES = 500 * 10**6
_GRACE_SECONDS = 0.5  # for the answer to arrive; the move itself is timed where it is made


class _Host(Child):
    """With `is_logged`, what the player prints is kept in `transcript`, and is not shown."""

    def __init__(self, *, is_logged: bool) -> None:
        self._output = TemporaryFile(buffering=0) if is_logged else None  # noqa: SIM115
        self.transcript = Transcript()
        super().__init__(self._output)

    def note_output(self) -> None:
        if self._output:
            self._output.seek(0)
            for line in self._output.read(MAX_BYTES + 1).splitlines():
                self.transcript.add(LOGGED, line)
            self._output.seek(0)
            self._output.truncate()


_idle = IdleProcesses[_Host](_Host.finish, seconds=600.0)
stop_idle_hosts = _idle.dismiss_all


def seat_for(player: Entrant, size: int, rng: Generator, *, keeps_search: bool = False) -> Seat:
    """Make a seat for a game without a referee, in which the user's Python has a host."""
    kind = RemoteSeat if player.runs_plain_python else Seat
    return kind(player, size, rng, keeps_search=keeps_search)


class RemoteSeat(Seat):
    """A fresh player in its host.

    With `is_logged`, its output goes to `transcript()`. With `enforces_clock`, it is stopped when
    its clock has run out.
    """

    def __init__(
        self,
        entrant: Entrant,
        size: int,
        rng: Generator,
        *,
        keeps_search: bool = False,
        is_logged: bool = False,
        enforces_clock: bool = False,
    ) -> None:
        super().__init__(entrant, size, rng, keeps_search=keeps_search)
        self._is_logged, self._enforces_clock = is_logged, enforces_clock
        self._key = entrant.id, entrant.label, entrant.factory.packed.source, is_logged, Path.cwd()

    def __enter__(self) -> Self:
        if waiting := _idle.take(self._key):
            with suppress(EngineCrashError):  # A host that has died while it waited is replaced.
                return self._started_in(waiting, is_new=False)
        try:
            return self._started_in(_new_host(is_logged=self._is_logged), is_new=True)
        except EngineCrashError as error:
            raise PlayerError(f"starting {self.entrant.label} failed: {error}") from None

    def _started_in(self, host: _Host, *, is_new: bool) -> Self:
        self._host = host
        with ExitStack() as on_failure:
            on_failure.callback(host.stop)
            if is_new:
                self._call(_adopt, self.entrant)
            self._call(_start, self._size, self._rng, self._keeps_search)
            on_failure.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        if not self._host.stop.alive:
            return
        # A crash in `close` does not matter, since the game is finished.
        with suppress(EngineCrashError), ExitStack() as on_failure:
            on_failure.callback(self._host.stop)
            self._call(_close)
            on_failure.pop_all()
            _idle.add(self._host, self._key)

    def play(self, board: Board, clock: Clock | None = None) -> Turn:
        timeout = clock.left + _GRACE_SECONDS if clock and self._enforces_clock else None
        try:
            move, notes, wall = self._call(_play, board, clock, timeout=timeout)
        except Empty:
            raise ForfeitError("timeout", "its clock ran out, and it was stopped") from None
        if self._is_logged:
            self._host.transcript.add(REPLIED, move.encode())
        return Turn(board.play(move), notes, wall)

    def check_rules(self, board: Board, clock: Clock | None) -> None:
        self._call(_check_rules, board, clock)

    def transcript(self) -> str:
        return self._host.transcript.take()

    def _call(self, *request: Any, timeout: float | None = None) -> Any:
        try:
            with waiting_for(self.entrant.label):
                self._host.ask(_result_or_error, *request)
                reply = self._reply(timeout)
        except (Empty, KeyboardInterrupt):
            self._host.stop()
            raise
        except ChildEndedError:
            raise EngineCrashError("the player's process ended") from None
        finally:
            self._host.note_output()
        if isinstance(reply, Exception):
            raise reply
        return reply

    def _reply(self, timeout: float | None) -> object:
        """Wait for the reply. The timeout is paused while Numba compiles.

        The host sends True when a compilation starts, and False when it ends. A thread of the
        player's may still be compiling when the reply comes, so these need not be in pairs.
        """
        while True:
            started = monotonic()
            reply = self._host.reply(timeout)
            timeout = timeout and max(timeout - (monotonic() - started), 1e-3)
            if reply is True:
                with uncharged.counted():  # This tells the board's server of the compilation.
                    reply = self._host.reply()
            if not isinstance(reply, bool):
                return reply


def _new_host(*, is_logged: bool) -> _Host:
    """Start a host, after the ones that have waited longest have made room for it."""
    waiting = _idle.oldest_first
    while len(waiting) >= MAX_IDLE_HOSTS or (
        len(waiting) > 2 and sum(each.memory() for each in waiting) > _MAX_IDLE_BYTES
    ):
        _idle.dismiss(waiting.pop(0))
    return _Host(is_logged=is_logged)


# The rest runs in the host.
_process, _game = ExitStack(), ExitStack()
_player: Entrant
_seat: Seat


def _result_or_error(function: Callable[..., object], *arguments: object) -> object:
    try:
        return function(*arguments)
    except ForfeitError as forfeit:  # a user's subclass might not unpickle
        return ForfeitError(forfeit.reason, str(forfeit.detail))
    except (HexlabError, PlayerError) as error:
        return error


def _adopt(player: Entrant) -> None:
    """Import the player, and keep its modules and working directory for the rest of the process."""
    global _player
    uncharged.on_change = tell_parent
    factory = opened(player)
    _process.enter_context(factory.running())
    _player = player.changed(factory=replace(factory, space=None))


def _start(size: int, rng: Generator, keeps_search: bool) -> None:
    global _seat
    _seat = _game.enter_context(Seat(_player, size, rng, keeps_search=keeps_search))


def _check_rules(board: Board, clock: Clock | None) -> None:
    _seat.check_rules(board, clock)


def _play(board: Board, clock: Clock | None) -> tuple[str, MoveNotes, float]:
    turn = _seat.play(board, clock)
    return turn.move, turn.notes, turn.wall


def _close() -> None:
    _game.close()

"""A player for the length of one game. Everything in hexlab asks for moves through a `Seat`."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, nullcontext, redirect_stdout
from os import curdir
from typing import Any, NamedTuple, Self

from numpy.random import Generator

from hexlab.game.board import Board
from hexlab.game.clock import Clock
from hexlab.game.decision import as_decision
from hexlab.identity.bundle import Packed
from hexlab.players.answers import board_after, move_notes, search_notes
from hexlab.players.base import BuiltinPlayer
from hexlab.players.blame import blamed_on
from hexlab.players.meter import Meter
from hexlab.study.game import MoveNotes
from hexlab.study.player import Entrant, PlayerFactory
from hexlab.support.silence import waiting_for
from hexlab.support.timing import Stopwatch
from hexlab.support.user_functions import signature_of

#: The players that have been tried out in this process, each with the size of the board.
_tried: set[tuple[str, int]] = set()


class Turn(NamedTuple):
    """The board after a move, what the player reported, and the wall seconds that it took."""

    after: Board
    notes: MoveNotes
    wall: float

    @property
    def move(self) -> str:
        return self.after.moves[-1]


class Seat:
    """A fresh player in this process. Use it in a `with` block, which prepares and closes it.

    With `keeps_search`, the notes on a move include the visits and the expected line.
    """

    def __init__(
        self, entrant: Entrant, size: int, rng: Generator, *, keeps_search: bool = False
    ) -> None:
        self.entrant, self._size, self._rng, self._keeps_search = entrant, size, rng, keeps_search
        self._closing, self._has_moved = ExitStack(), False

    def __enter__(self) -> Self:
        factory = self.entrant.factory
        self._factory = opened(self.entrant) if isinstance(factory.source, Packed) else factory
        if (self.entrant.id, self._size) not in _tried and self._has_outside_parts():
            # Faults show here, and a function that compiles at its first call does so here.
            with chdir(curdir), self._fresh_player() as trial, self._running("trying"):
                trial.try_out(self._size)
            _tried.add((self.entrant.id, self._size))
        with ExitStack() as stack:
            stack.enter_context(chdir(curdir))  # a player's change of folder ends with its game
            self._player = stack.enter_context(self._fresh_player())
            self._closing = stack.pop_all()
        self._takes_clock = _takes_clock(self._player)
        return self

    def __exit__(self, *error: object) -> None:
        self._closing.close()

    def play(self, board: Board, clock: Clock | None = None) -> Turn:
        """Raises `ForfeitError` if the player gives up or errs, and `PlayerError` if it fails."""
        player, extras = self._player, {"clock": clock} if self._takes_clock else {}
        # Compiled code needs no modules, and entering them would slow a match of short moves.
        with self._running("the move of", among_modules=not self.entrant.is_jitted):
            if clock and not self._has_moved and isinstance(player, BuiltinPlayer):
                player.get_ready(board, clock)
            self._has_moved = True
            meter, watch = Meter() if self.entrant.runs_users_code else None, Stopwatch()
            decision = as_decision(player.choose(board, self._rng, **extras))
            seconds, wall = meter.read() if meter else (0.0, watch.wall_seconds)
            if decision.helper_seconds or not meter:
                seconds = max(seconds, watch.seconds + float(decision.helper_seconds))
            after, notes = board_after(board, decision.move), move_notes(decision, seconds)
            if self._keeps_search:
                notes |= search_notes(decision, board)
            return Turn(after, notes, wall)

    def check_rules(self, board: Board, clock: Clock | None) -> None:
        """Raises `HexlabError` if the player cannot play a game that starts like this."""
        if isinstance(self._player, BuiltinPlayer):
            with self._running("starting"):
                self._player.check_rules(board, clock)

    def transcript(self) -> str:
        """What an engine has heard and said since the last call."""
        return self._player.transcript() if isinstance(self._player, BuiltinPlayer) else ""

    def _has_outside_parts(self) -> bool:
        source, entrant = self._factory.source, self.entrant
        is_hexlabs = isinstance(source, type) and issubclass(source, BuiltinPlayer)
        return is_hexlabs and bool(entrant.code or entrant.data or not entrant.is_builtin)

    @contextmanager
    def _fresh_player(self) -> Iterator[Any]:
        """A user's player may have `prepare` and `close`."""
        with self._running("starting"):
            player = self._factory.create()
        try:
            with self._running("starting"):
                meter = Meter() if self.entrant.runs_users_code else None
                getattr(player, "prepare", lambda: None)()
                if isinstance(player, BuiltinPlayer):
                    player.prepare_for(self._size)
                if meter:
                    meter.read()  # so that no move pays for what its children did until now
            yield player
        finally:
            with self._running("closing"):
                getattr(player, "close", lambda: None)()

    @contextmanager
    def _running(self, activity: str, *, among_modules: bool = True) -> Iterator[None]:
        factory, label = self._factory, self.entrant.label
        with (
            _among_modules(factory) if factory.space and among_modules else nullcontext(),
            blamed_on(f"{activity} {label}", own_errors=factory.is_hexlabs),
            waiting_for(label),
        ):
            yield


def opened(player: Entrant) -> PlayerFactory:
    """Import the player's code. Jitted players may share modules, since they cannot change them."""
    with blamed_on(f"importing {player.label}", own_errors=True), redirect_stdout(sys.stderr):
        factory: PlayerFactory = player.factory.opened("" if player.is_jitted else player.id)
    return factory


@contextmanager
def _among_modules(factory: PlayerFactory) -> Iterator[None]:
    """What the player prints stays out of standard output, which is for the results."""
    with factory.running(), redirect_stdout(sys.stderr):
        yield


def _takes_clock(player: Any) -> bool:
    try:
        return "clock" in signature_of(player.choose).parameters
    except (TypeError, ValueError):  # a compiled function may not tell
        return False

"""Play one game by the rules, and write down what happened."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from time import perf_counter, process_time
from typing import Literal, NamedTuple

from numpy.random import default_rng

from hexlab.arena.crashes import Crash
from hexlab.arena.journal import Elapsed, Game, MoveNotes, game_id
from hexlab.arena.study import Opening, Pairing, PlayerSpec
from hexlab.errors import HexlabError, PlayerError
from hexlab.game.board import Board
from hexlab.game.cells import Colour, opponent
from hexlab.game.decision import Decision
from hexlab.players.asking import ask, visits_by_move
from hexlab.players.base import BuiltinPlayer
from hexlab.players.protocol import EngineCrashError, ForfeitError, Player

_MAX_DETAIL = 2_000
_COLOURS: tuple[Colour, Colour] = ("black", "white")


@dataclass(frozen=True, slots=True)
class Fixture:
    """A game to be played. `entropy` fixes both players' random numbers."""

    pairing: Pairing
    pair: int
    a_colour: Colour
    opening: Opening
    entropy: tuple[int, ...]

    @property
    def id(self) -> str:
        return game_id(self.pairing.key, self.pair, self.a_colour)

    def spec(self, colour: Colour) -> PlayerSpec:
        return self.pairing.a if colour == self.a_colour else self.pairing.b

    def __str__(self) -> str:
        condition = "".join(f", {key}={value}" for key, value in self.pairing.condition.items())
        players = f"{self.spec('black').label} against {self.spec('white').label}"
        return f"game {self.id} ({players}{condition})"


class Played(NamedTuple):
    """After a crash there is a game only with `on_crash=lose`; otherwise `error` is its cause."""

    game: Game | None
    crash: Crash | None = None
    error: Exception | None = None


@contextmanager
def blamed_on(activity: str, *, own_errors: bool = False) -> Iterator[None]:
    """Turn an exception in a user's code into a `PlayerError` that carries their traceback.

    With `own_errors`, the player is hexlab's. Its `HexlabError` needs no traceback, unless that
    came through a function of the user's.
    """
    try:
        yield
    except (ForfeitError, EngineCrashError, PlayerError):
        raise
    except (Exception, SystemExit) as error:
        if own_errors and isinstance(error, HexlabError) and not _passed_users_code(error):
            raise
        report = traceback.TracebackException.from_exception(error)
        del report.stack[0]
        raise PlayerError(f"{activity} failed.\n{''.join(report.format()).rstrip()}") from error


def _passed_users_code(error: BaseException) -> bool:
    frames = traceback.walk_tb(error.__traceback__)
    packages = {str(frame.f_globals.get("__name__")).partition(".")[0] for frame, _ in frames}
    return not packages <= {"hexlab", *sys.stdlib_module_names}


@contextmanager
def fresh_player(spec: PlayerSpec, size: int | None = None) -> Iterator[Player]:
    """A new player, prepared, and closed afterwards. Both methods are optional."""
    with blamed_on(f"starting {spec.label}", own_errors=spec.is_builtin):
        player = spec.create()
    try:
        with blamed_on(f"starting {spec.label}", own_errors=spec.is_builtin):
            getattr(player, "prepare", lambda: None)()
            if size and isinstance(player, BuiltinPlayer):
                player.prepare_for(size)
        yield player
    finally:
        with blamed_on(f"closing {spec.label}", own_errors=spec.is_builtin):
            getattr(player, "close", lambda: None)()


def play(fixture: Fixture) -> Played:
    game = _GameInPlay(fixture)
    with ExitStack() as stack:
        players = {
            colour: stack.enter_context(fresh_player(fixture.spec(colour), fixture.pairing.size))
            for colour in _COLOURS
        }
        try:
            while game.board.winner is None:
                game.move(players[game.board.to_move])
        except ForfeitError as forfeit:
            return Played(game.ended(forfeit.reason, str(forfeit.detail)))
        except (EngineCrashError, PlayerError) as error:
            side: Literal["a", "b"] = "a" if game.board.to_move == fixture.a_colour else "b"
            crash = Crash(fixture.id, side, str(error)[-_MAX_DETAIL:])
            if fixture.pairing.on_crash == "lose":
                return Played(game.ended("crash", crash.detail), crash)
            return Played(None, crash, error)
    return Played(game.ended("connected"))


class _GameInPlay:
    def __init__(self, fixture: Fixture) -> None:
        self._fixture, pairing = fixture, fixture.pairing
        self.board = Board.from_moves(fixture.opening, pairing.size, pairing.swap)
        self._decisions: list[MoveNotes | None] = [None] * len(fixture.opening)
        self._rngs = {
            colour: default_rng([side, *fixture.entropy]) for side, colour in enumerate(_COLOURS)
        }
        self._elapsed = {
            colour: Elapsed(wall=0, process=0)
            for colour in _COLOURS
            if fixture.spec(colour).sources is not None
        }

    def move(self, player: Player) -> None:
        board, colour = self.board, self.board.to_move
        wall, process = perf_counter(), process_time()
        try:
            after, decision = ask(player, board, self._rngs[colour])
            notes = _notes(decision)
            if self._fixture.pairing.keep == "search":
                notes |= _search_notes(decision, board)
        except (Exception, SystemExit):
            mover = self._fixture.spec(colour)
            activity = f"{mover.label}'s move {len(board.moves) + 1} of {self._fixture}"
            with blamed_on(activity, own_errors=mover.is_builtin):
                raise
        if elapsed := self._elapsed.get(colour):
            elapsed["wall"] = round(elapsed["wall"] + perf_counter() - wall, 6)
            elapsed["process"] = round(elapsed["process"] + process_time() - process, 6)
        self.board = after
        self._decisions.append(notes)

    def ended(self, reason: str, detail: str | None = None) -> Game:
        """Unless the board has a winner, the side to move has lost."""
        fixture, pairing, board = self._fixture, self._fixture.pairing, self.board
        return Game(
            id=fixture.id,
            condition=pairing.condition,
            pair=fixture.pair,
            opening=fixture.opening,
            size=pairing.size,
            swap=pairing.swap,
            black=fixture.spec("black").label,
            white=fixture.spec("white").label,
            a_colour=fixture.a_colour,
            winner=board.winner or opponent(board.to_move),
            reason=reason,
            detail=detail and detail[:_MAX_DETAIL],
            moves=board.moves,
            decisions=tuple(self._decisions),
            elapsed=self._elapsed or None,
        )


def _notes(decision: Decision) -> MoveNotes:
    notes: MoveNotes = {"seconds": round(decision.seconds or 0, 6)}
    if decision.phase is not None:
        notes["phase"] = decision.phase
    if len(decision.candidates):
        notes["candidates"] = len(decision.candidates)
    if decision.playouts is not None:
        notes["playouts"] = decision.playouts
    if decision.depth is not None:
        notes["depth"] = decision.depth
    if decision.value is not None:
        notes["value"] = round(decision.value, 6)
    if decision.score is not None:
        notes["score"] = decision.score
    if decision.proved:
        notes["proved"] = True
    return notes


def _search_notes(decision: Decision, board: Board) -> MoveNotes:
    notes: MoveNotes = {}
    if len(decision.line):
        notes["line"] = [str(move)[:20] for move in decision.line[: board.size**2 + 1]]
    if visits := visits_by_move(decision, board):
        notes["visits"] = visits
    return notes

"""A player for the length of one game: starting it, timing its moves, and naming its faults."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter, process_time
from typing import NamedTuple

from numpy.random import Generator

from hexlab.arena.journal import Elapsed, MoveNotes
from hexlab.arena.study import PlayerSpec
from hexlab.errors import HexlabError, PlayerError
from hexlab.game.board import Board
from hexlab.game.clock import Clock
from hexlab.game.decision import Decision
from hexlab.players.asking import ask, visits_by_move
from hexlab.players.base import BuiltinPlayer
from hexlab.players.htp import Htp
from hexlab.players.protocol import EngineCrashError, ForfeitError, Player


class Moved(NamedTuple):
    after: Board
    notes: MoveNotes
    elapsed: Elapsed


#: Takes the board, the clock, and the words for this move in the message of a fault.
Mover = Callable[[Board, Clock | None, str], Moved]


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


@contextmanager
def local_seat(spec: PlayerSpec, size: int, rng: Generator, keeps_search: bool) -> Iterator[Mover]:
    is_first = True

    def move(board: Board, clock: Clock | None, activity: str) -> Moved:
        nonlocal is_first
        if clock and is_first and isinstance(player, Htp):
            player.get_ready(board)
        is_first, wall, process = False, perf_counter(), process_time()
        try:
            after, decision = ask(player, board, rng, clock)
            notes = _notes(decision) | (_search_notes(decision, board) if keeps_search else {})
        except (Exception, SystemExit):
            with blamed_on(activity, own_errors=spec.is_builtin):
                raise
        elapsed = Elapsed(wall=perf_counter() - wall, process=process_time() - process)
        return Moved(after, notes, elapsed)

    with fresh_player(spec, size) as player:
        yield move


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

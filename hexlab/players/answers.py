"""Checking what a player has answered, and noting it down in plain numbers."""

import math
import reprlib
from collections.abc import Mapping
from numbers import Real

import numpy as np

from hexlab.errors import IllegalMoveError, InvalidMoveError
from hexlab.game.board import Board
from hexlab.game.cells import SWAP, SWAP_WORDS
from hexlab.game.decision import Candidate, Decision, candidate_count
from hexlab.players.protocol import ForfeitError
from hexlab.study.game import MoveNotes

_LARGEST = 1e300  # JSON has no infinity
_MOST_STATS, _LONGEST_NAME = 50, 40


def board_after(board: Board, move: str) -> Board:
    """Raises `ForfeitError` for a resignation or an illegal move."""
    word = move.strip().lower() if isinstance(move, str) else None
    try:
        return board.play(SWAP if word in SWAP_WORDS else move)
    except IllegalMoveError as error:
        raise ForfeitError("illegal", str(error)) from error
    except InvalidMoveError as error:
        if word == "resign":
            raise ForfeitError("resign", "the player resigned") from error
        raise ForfeitError("illegal", f"{reprlib.repr(move)} is not a move") from error


def move_notes(decision: Decision, measured_seconds: float) -> MoveNotes:
    """A user's player may report NumPy numbers, which JSON does not take."""
    seconds = measured_seconds if decision.seconds is None else float(decision.seconds)
    if not 0 <= seconds < math.inf:
        raise ValueError(f"Decision.seconds must be a time, not {seconds}")
    notes: MoveNotes = {"seconds": round(seconds, 6)}
    if decision.phase is not None:
        notes["phase"] = str(decision.phase)
    if candidates := candidate_count(decision):
        notes["candidates"] = candidates
    if decision.playouts is not None:
        notes["playouts"] = int(decision.playouts)
    if decision.depth is not None:
        notes["depth"] = int(decision.depth)
    if decision.value is not None:
        if not 0 <= (value := float(decision.value)) <= 1:
            raise ValueError(f"Decision.value must be a chance from 0 to 1, not {value}")
        notes["value"] = round(value, 6)
    if decision.score is not None:
        if math.isnan(score := float(decision.score)):
            raise ValueError("Decision.score must be a number or None, not nan")
        notes["score"] = min(max(score, -_LARGEST), _LARGEST)
    if decision.proved:
        notes["proved"] = True
    if decision.stats:
        notes["stats"] = _checked_stats(decision.stats)
    return notes


def _checked_stats(stats: Mapping[str, float]) -> dict[str, float]:
    """NaN stands for a number that was not measured in this move."""
    if not isinstance(stats, Mapping) or len(stats) > _MOST_STATS:
        raise ValueError(f"Decision.stats must be a dict of at most {_MOST_STATS} numbers")
    for name, value in stats.items():
        if not (isinstance(name, str) and 0 < len(name) <= _LONGEST_NAME):
            raise ValueError(f"a name in stats must be text of 1 to {_LONGEST_NAME} characters")
        if not isinstance(value, Real | np.bool_) or math.isinf(value):
            raise ValueError(f"{name} in stats must be a finite number, not {reprlib.repr(value)}")
    return {name: float(value) for name, value in stats.items() if not math.isnan(value)}


def search_notes(decision: Decision, board: Board) -> MoveNotes:
    """The expected line, and the visits of the candidates that are legal and were visited."""
    notes: MoveNotes = {}
    if len(decision.line):
        notes["line"] = [str(move)[:20] for move in decision.line[: board.size**2 + 1]]
    legal = set(board.legal_moves)
    candidates = (Candidate(*each) for each in decision.candidates if not isinstance(each, str))
    visits = {str(c.move): int(c.visits) for c in candidates if c.visits and c.move in legal}
    if visits := {move: count for move, count in visits.items() if count > 0}:
        notes["visits"] = visits
    return notes

"""Checking what a player has answered, and noting it down in plain numbers."""

import math
import reprlib

from hexlab.errors import IllegalMoveError, InvalidMoveError
from hexlab.game.board import Board
from hexlab.game.cells import SWAP, SWAP_WORDS
from hexlab.game.decision import Candidate, Decision, candidate_count
from hexlab.players.protocol import ForfeitError
from hexlab.study.game import MoveNotes

_LARGEST = 1e300  # JSON has no infinity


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
    return notes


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

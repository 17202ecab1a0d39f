"""One move of one player, as it is made inside a worker process."""

import json
from pathlib import Path
from time import thread_time
from typing import Any

from numpy.random import default_rng

from hexlab.arena.referee import blamed_on, fresh_player
from hexlab.config.players import resolve_player
from hexlab.errors import HexlabError, PlayerError
from hexlab.game.board import Board
from hexlab.game.decision import Candidate, Decision, as_decision
from hexlab.players.protocol import ForfeitError
from hexlab.web.game_state import Line, Message
from hexlab.web.roster import Seat, rule_of


class MoveRequest(Message):
    line: Line
    seat: Seat


def think(seat: Seat, board: Board, config_dir: Path | None) -> str:
    """JSON: the move with what the search saw, a resignation, or an error."""
    try:
        spec = resolve_player(seat.player, seat.settings, config_dir)
        activity = f"{spec.label}'s move"
        with fresh_player(spec) as player, blamed_on(activity, own_errors=spec.is_builtin):
            started = thread_time()
            answer = player.choose(board, default_rng())
            report = _report(answer, board, thread_time() - started)
            return json.dumps(
                report | {"player": spec.label, "rule": rule_of(spec)}, allow_nan=False
            )
    except (HexlabError, PlayerError, ForfeitError) as error:
        if isinstance(error, ForfeitError) and error.reason == "resign":
            return json.dumps({"resigned": True, "player": spec.label})
        return json.dumps({"error": str(error)})


def _report(answer: str | Decision, board: Board, measured: float) -> dict[str, Any]:
    decision = as_decision(answer)
    legal = set(board.legal_moves)
    return {
        "move": _legal(decision.move, board),
        "phase": _maybe(str, decision.phase),
        "count": len(decision.candidates),
        "visits": {
            move: int(visits)
            for move, _, visits in (Candidate(*each) for each in decision.candidates)
            if visits and move in legal
        },
        "playouts": _maybe(int, decision.playouts),
        "depth": _maybe(int, decision.depth),
        "seconds": measured if decision.seconds is None else float(decision.seconds),
    }


def _legal(move: str, board: Board) -> str:
    if str(move).strip().lower() == "resign":
        raise ForfeitError("resign", "the player resigned")
    try:
        return board.play(move).moves[-1]
    except HexlabError as error:
        raise ForfeitError("illegal", str(error)) from error


def _maybe(plain: type, value: object) -> object:
    """A user's player may report NumPy numbers, which JSON does not take."""
    return None if value is None else plain(value)

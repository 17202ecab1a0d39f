"""One move of one player, as it is made inside a worker process."""

import json
from pathlib import Path
from typing import Any

from numpy.random import default_rng

from hexlab.arena.seats import blamed_on, fresh_player
from hexlab.config.players import resolve_player
from hexlab.errors import HexlabError, PlayerError
from hexlab.game.board import Board
from hexlab.game.decision import Decision
from hexlab.players.asking import ask, visits_by_move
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
            report = _report(ask(player, board, default_rng())[1], board)
            return json.dumps(
                report | {"player": spec.label, "rule": rule_of(spec)}, allow_nan=False
            )
    except (HexlabError, PlayerError, ForfeitError) as error:
        if isinstance(error, ForfeitError) and error.reason == "resign":
            return json.dumps({"resigned": True, "player": spec.label})
        return json.dumps({"error": str(error)})


def _report(decision: Decision, board: Board) -> dict[str, Any]:
    told = ("move", "phase", "playouts", "depth", "seconds", "value", "score", "proved")
    return {name: getattr(decision, name) for name in told} | {
        "count": len(decision.candidates),
        "visits": visits_by_move(decision, board),
    }

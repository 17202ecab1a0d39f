"""One move of one player, as it is made inside a worker process."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from numpy.random import default_rng
from pydantic import Field

from hexlab.arena.seats import blamed_on, fresh_player
from hexlab.arena.study import PlayerSpec
from hexlab.config.players import resolve_player
from hexlab.errors import HexlabError, PlayerError
from hexlab.game.board import Board
from hexlab.game.clock import Clock
from hexlab.game.decision import Decision
from hexlab.players.asking import ask, visits_by_move
from hexlab.players.protocol import ForfeitError, Player
from hexlab.web.game_state import Line, Message
from hexlab.web.roster import Seat, rule_of

MAX_CLOCK_SECONDS = 86_400
_MOST_KEPT = 4
_Seconds = Annotated[float, Field(ge=0, le=10 * MAX_CLOCK_SECONDS)]


class TimeLeft(Message):
    left: _Seconds
    opponent_left: _Seconds
    increment: _Seconds


class MoveRequest(Message):
    """With a `side`, which names one side of one game, the player is kept for its next move."""

    line: Line
    seat: Seat
    side: Annotated[str, Field(max_length=100)] | None = None
    clock: TimeLeft | None = None


@dataclass
class _Kept:
    player: Player
    last: MoveRequest
    closing: ExitStack = field(repr=False)

    def goes_on_to(self, asked: MoveRequest) -> bool:
        """As in a study, a player sees only later positions of its game."""
        earlier = self.last.line.moves
        is_later = asked.line.moves[: len(earlier)] == earlier != asked.line.moves
        return is_later and asked.seat == self.last.seat


_kept: dict[str | None, _Kept] = {}


def think(asked: MoveRequest, config_dir: Path | None) -> str:
    """JSON: the move with what the search saw, a resignation, or an error."""
    board = asked.line.boards()[-1]
    clock = Clock(**asked.clock.model_dump()) if asked.clock else None
    try:
        spec = resolve_player(asked.seat.player, asked.seat.settings, config_dir)
        if clock and not clock.left and spec.player == "htp":
            clock = None  # it would be stopped at once, and the page ends no game on time
        activity = f"{spec.label}'s move"
        with _player(asked, spec) as player, blamed_on(activity, own_errors=spec.is_builtin):
            report = _report(ask(player, board, default_rng(), clock)[1], board)
            return json.dumps(
                report | {"player": spec.label, "rule": rule_of(spec)}, allow_nan=False
            )
    except (HexlabError, PlayerError, ForfeitError) as error:
        if isinstance(error, ForfeitError) and error.reason == "resign":
            return json.dumps({"resigned": True, "player": spec.label})
        return json.dumps({"error": str(error)})


@contextmanager
def _player(asked: MoveRequest, spec: PlayerSpec) -> Iterator[Player]:
    """One that fails is not kept."""
    kept = _kept.pop(asked.side, None)
    if kept and not kept.goes_on_to(asked):
        kept.closing.close()
        kept = None
    with kept.closing if kept else ExitStack() as closing:
        player = kept.player if kept else closing.enter_context(fresh_player(spec, asked.line.size))
        yield player
        if asked.side:
            _kept[asked.side] = _Kept(player, asked, closing.pop_all())
    close_kept_players(but=_MOST_KEPT)


def close_kept_players(but: int = 0) -> None:
    while len(_kept) > but:
        _kept.pop(next(iter(_kept))).closing.close()


def _report(decision: Decision, board: Board) -> dict[str, Any]:
    told = ("move", "phase", "playouts", "depth", "seconds", "value", "score", "proved")
    return {name: getattr(decision, name) for name in told} | {
        "count": len(decision.candidates),
        "visits": visits_by_move(decision, board),
        "line": [str(move)[:20] for move in decision.line[: board.size**2]],
    }

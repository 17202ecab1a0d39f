"""One move of one player, as it is made inside a worker process."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from numpy.random import default_rng
from pydantic import Field

from hexlab.config.players import resolve_player
from hexlab.errors import HexlabError, PlayerError
from hexlab.game.clock import Clock
from hexlab.players.protocol import ForfeitError
from hexlab.players.remote import seat_for
from hexlab.players.seat import Seat
from hexlab.web.game_state import Line, Message
from hexlab.web.messages import refusal
from hexlab.web.roster import PlayerChoice, rule_of

MAX_CLOCK_SECONDS = 86_400
_MOST_KEPT = 4
_UNREPORTED = dict.fromkeys(("phase", "playouts", "depth", "value", "score"))
_Seconds = Annotated[float, Field(ge=0, le=10 * MAX_CLOCK_SECONDS)]


class TimeLeft(Message):
    left: _Seconds
    opponent_left: _Seconds
    increment: _Seconds


class MoveRequest(Message):
    """With a `side`, which names one side of one game, the player is kept for its next move."""

    line: Line
    seat: PlayerChoice
    side: Annotated[str, Field(max_length=100)] | None = None
    clock: TimeLeft | None = None


@dataclass
class _Kept:
    seat: Seat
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
        with _seat(asked, config_dir) as seat:
            spec = seat.entrant
            if clock and not clock.left and spec.is_engine:
                clock = None  # it would be stopped at once, and the page ends no game on time
            turn = seat.play(board, clock)
        notes = {"visits": {}, "line": [], "proved": False} | dict(turn.notes)
        told = {"move": turn.move, "count": notes.pop("candidates", 0), "rule": rule_of(spec)}
        return json.dumps(_UNREPORTED | notes | told | {"player": spec.label}, allow_nan=False)
    except (HexlabError, PlayerError, ForfeitError) as error:
        if isinstance(error, ForfeitError) and error.reason == "resign":
            return json.dumps({"resigned": True, "player": spec.label})
        return json.dumps(refusal(error))


@contextmanager
def _seat(asked: MoveRequest, config_dir: Path | None) -> Iterator[Seat]:
    """One that fails is not kept."""
    kept = _kept.pop(asked.side, None)
    if kept and not kept.goes_on_to(asked):
        kept.closing.close()
        kept = None
    with kept.closing if kept else ExitStack() as closing:
        if kept:
            seat = kept.seat
        else:
            spec = resolve_player(asked.seat.player, asked.seat.settings, config_dir)
            fresh = seat_for(spec, asked.line.size, default_rng(), keeps_search=True)
            seat = closing.enter_context(fresh)
        yield seat
        if asked.side:
            _kept[asked.side] = _Kept(seat, asked, closing.pop_all())
    close_kept_players(but=_MOST_KEPT)


def close_kept_players(but: int = 0) -> None:
    while len(_kept) > but:
        _kept.pop(next(iter(_kept))).closing.close()

"""Asking a player for a move, and checking its answer. The referee, the board and HTP all do."""

import math
import reprlib
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import lru_cache
from inspect import signature
from typing import Any

from numpy.random import Generator

from hexlab.errors import IllegalMoveError, InvalidMoveError
from hexlab.game.board import Board
from hexlab.game.clock import Clock
from hexlab.game.decision import Candidate, Decision, as_decision
from hexlab.players.protocol import ForfeitError, Player
from hexlab.timing import Stopwatch

_LARGEST = 1e300  # JSON has no infinity


def ask(
    player: Player, board: Board, rng: Generator, clock: Clock | None = None
) -> tuple[Board, Decision]:
    """The board after the player's move, and its decision in plain numbers, with `seconds` set.

    Raises `ForfeitError` for a resignation or an illegal move.
    """
    choose = getattr(player.choose, "__func__", player.choose)
    extras = {"clock": clock} if isinstance(choose, Hashable) and _takes_clock(choose) else {}
    watch = Stopwatch()
    answer = player.choose(board, rng, **extras)
    measured = watch.seconds
    decision = as_decision(answer)
    try:
        after = board.play(decision.move)
    except IllegalMoveError as error:
        raise ForfeitError("illegal", str(error)) from error
    except InvalidMoveError as error:
        if isinstance(decision.move, str) and decision.move.strip().lower() == "resign":
            raise ForfeitError("resign", "the player resigned") from error
        raise ForfeitError("illegal", f"{reprlib.repr(decision.move)} is not a move") from error
    measured += float(decision.helper_seconds)
    seconds = measured if decision.seconds is None else float(decision.seconds)
    if not 0 <= seconds < math.inf:
        raise ValueError(f"Decision.seconds must be a time, not {seconds}")
    value, score = _maybe(float, decision.value), _maybe(float, decision.score)
    if value is not None and not 0 <= value <= 1:
        raise ValueError(f"Decision.value must be a chance from 0 to 1, not {value}")
    if score is not None and math.isnan(score):
        raise ValueError("Decision.score must be a number or None, not nan")
    return after, replace(
        decision,
        move=after.moves[-1],
        phase=_maybe(str, decision.phase),
        playouts=_maybe(int, decision.playouts),
        depth=_maybe(int, decision.depth),
        seconds=seconds,
        value=value,
        score=score and min(max(score, -_LARGEST), _LARGEST),
        proved=bool(decision.proved),
    )


@lru_cache(maxsize=64)
def _takes_clock(choose: Callable[..., object]) -> bool:
    try:
        return "clock" in signature(choose).parameters
    except (TypeError, ValueError):  # a compiled function may not tell
        return False


def visits_by_move(decision: Decision, board: Board) -> dict[str, int]:
    """Of the candidates that are legal and were visited."""
    legal = set(board.legal_moves)
    candidates = (Candidate(*each) for each in decision.candidates if not isinstance(each, str))
    return {str(move): int(n) for move, _, n in candidates if n and n > 0 and move in legal}


def _maybe(plain: type, value: object) -> Any:
    """A user's player may report NumPy numbers, which JSON does not take."""
    return None if value is None else plain(value)

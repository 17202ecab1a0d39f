"""The circuit's view of a position and of a game, as JSON. An infinite value becomes null."""

import math
from typing import Any

from pydantic import Field

from hexlab.evaluation.resistance import candidates, currents, evaluate, resistances
from hexlab.web.game_state import Line, Message


class AnalysisRequest(Message):
    line: Line
    cutoff: float = Field(ge=0, le=1)


def analysis(request: AnalysisRequest) -> dict[str, Any]:
    board = request.line.boards()[-1]
    r_black, r_white = resistances(board)
    return {
        "size": board.size,
        "r_black": _finite(r_black),
        "r_white": _finite(r_white),
        "evaluation": _finite(evaluate(board)),
        "currents": {"black": currents(board, "black"), "white": currents(board, "white")},
        "candidates": {move: weight for move, weight, *_ in candidates(board, request.cutoff)},
        "weights": [candidate.weight for candidate in candidates(board, 0.0)],
    }


def evaluations(line: Line) -> list[float | None]:
    return [_finite(evaluate(board)) for board in line.boards()]


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None

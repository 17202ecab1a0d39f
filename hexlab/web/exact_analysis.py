"""What the connections, the solver and a review say of a position or a game, as JSON."""

import json
from functools import lru_cache
from threading import Lock
from typing import Any

from pydantic import Field

from hexlab.reviewing.facts import Connection, facts_of
from hexlab.reviewing.judge import MISTAKE, judge_game
from hexlab.search.solver import Solver
from hexlab.search.solving import solve_with
from hexlab.web.game_state import Line, Message

#: The page asks again and again, for as long as it wants the solver to go on.
SOLVER_SECONDS = 0.5
_one_at_a_time = Lock()


class ReviewRequest(Message):
    """The first `opening_moves` were nobody's choice."""

    line: Line
    opening_moves: int = Field(ge=0)


@lru_cache(maxsize=1)
def _solver(size: int) -> Solver:
    return Solver(size, megabytes=200)


def exact(line: Line) -> dict[str, Any]:
    board = line.boards()[-1]
    with _one_at_a_time:
        facts = facts_of(board)
        solution = solve_with(_solver, board, SOLVER_SECONDS)
    return {
        "winner": solution.winner,
        "move": solution.move,
        "seconds": SOLVER_SECONDS,
        # A swap can answer what no stone does.
        "must_play": None if board.can_swap else facts.must_play,
        "connections": [each._asdict() for each in _spanning(facts.connections)],
    }


def _spanning(connections: list[Connection]) -> list[Connection]:
    """The smallest connections that join what can be joined; all of them would hide the board."""
    parts: dict[str, set[str]] = {}
    kept = []
    for each in connections:
        first, second = (parts.setdefault(end, {end}) for end in each.ends)
        if each.carrier and first is not second:
            kept.append(each)
        first |= second
        parts.update(dict.fromkeys(second, first))
    return kept


def review(asked: ReviewRequest) -> str:
    judged = judge_game(asked.line.record(), asked.opening_moves, asked.line.swap)
    moves = [each._asdict() | {"is_mistake": each.cost >= MISTAKE} for each in judged]
    return json.dumps({"moves": moves})

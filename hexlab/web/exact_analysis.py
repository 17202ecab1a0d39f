"""What the connections, the solver and a review say of a position or a game, as JSON."""

import json
from threading import Lock
from typing import Any

from hexlab.reviewing.facts import Connection, facts_of
from hexlab.reviewing.judge import MISTAKE, judge_game
from hexlab.search.solving import solve
from hexlab.web.game_state import Line

SOLVER_SECONDS = 0.5
_one_at_a_time = Lock()


def exact(line: Line) -> dict[str, Any]:
    board = line.boards()[-1]
    with _one_at_a_time:
        facts = facts_of(board)
        solution = solve(board, SOLVER_SECONDS, memory=16, progress=False)
    return {
        "winner": solution.winner,
        "move": solution.move,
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


def review(line: Line) -> str:
    judged = judge_game(line.record(), swap=line.swap)
    moves = [each._asdict() | {"is_mistake": each.cost >= MISTAKE} for each in judged]
    return json.dumps({"moves": moves})

"""Rules that pick the search for a move: `f(board, candidates)` is "alphabeta" or "uct"."""

import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from hexlab.evaluation.choice import named_candidates
from hexlab.game.board import Board
from hexlab.kernels.layout import Struct
from hexlab.parts.part import Part, read_part
from hexlab.support.user_functions import plain_python

Phase = Literal["alphabeta", "uct"]
#: It gets the candidates as an array of MOVE.
PhaseRule = Callable[[Board, Struct], Phase]


@dataclass(frozen=True)
class CountRule:
    """The paper's rule. Fewer candidates than `threshold` are few."""

    threshold: int
    alphabeta_when: Literal["few", "many"]

    def __call__(self, board: Board, candidates: Struct) -> Phase:
        supply = "few" if len(candidates) < self.threshold else "many"
        return "alphabeta" if supply == self.alphabeta_when else "uct"


@dataclass(frozen=True)
class CustomRule:
    """A user's function. A jitted one runs as plain Python, since a `Board` is not a Numba type."""

    part: Part

    def __call__(self, board: Board, candidates: Struct) -> Phase:
        assert self.part.function is not None
        named = named_candidates(candidates, board.size)
        phase = plain_python(self.part.function)(board, named, **self.part.keywords)
        if isinstance(phase, str) and phase in ("alphabeta", "uct"):
            return "uct" if phase == "uct" else "alphabeta"
        raise self.part.fault(f"must return 'alphabeta' or 'uct', not {reprlib.repr(phase)}")


def new_phase_rule(setting: Any, count: CountRule) -> PhaseRule:
    part = read_part("phase_rule", setting)
    return CustomRule(part) if part.function else count

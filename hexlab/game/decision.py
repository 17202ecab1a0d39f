"""A player's move, with what its search saw."""

from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple


class Candidate(NamedTuple):
    """A move that the player considered.

    `weight` is the evaluation's, from 0 to 1. `value` is the mover's chance to win after the move,
    and `prior` its probability before the search. Each is None where the player has no such thing.
    """

    move: str
    weight: float | None = None
    visits: int | None = None
    value: float | None = None
    prior: float | None = None


@dataclass(frozen=True)
class Decision:
    """A move, with what the search saw. Everything but `move` is optional.

    Where `seconds` is set, the referee records it in place of its own measurement.
    """

    move: str
    _: KW_ONLY
    phase: str | None = None
    candidates: tuple[Candidate, ...] = ()
    playouts: int | None = None
    depth: int | None = None
    seconds: float | None = None
    #: The mover's chance to win after this move.
    value: float | None = None
    #: Alpha-beta's score for the mover.
    score: float | None = None
    #: Whether `value` is exact: proved over all moves, not only over the candidates.
    proved: bool = False
    #: The expected moves, from this one on.
    line: tuple[str, ...] = ()
    #: CPU seconds of other threads, which the referee adds to its own measurement.
    helper_seconds: float = 0.0


def as_decision(answer: str | Decision) -> Decision:
    """A player may answer with a bare move."""
    return answer if isinstance(answer, Decision) else Decision(answer)

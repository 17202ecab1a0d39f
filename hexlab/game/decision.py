"""A player's move, with what its search saw."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple, Self


class _Candidate(NamedTuple):
    move: str
    weight: float | None = None
    visits: int | None = None


class Candidate(_Candidate):
    """A move that the player considered. It unpacks to `move`, `weight` and `visits`.

    `weight` is the evaluation's, from 0 to 1. `value` is the mover's chance to win after the move,
    and `prior` its probability before the search. Each is None where the player has no such thing.
    """

    value: float | None
    prior: float | None

    def __new__(
        cls,
        move: str,
        weight: float | None = None,
        visits: int | None = None,
        value: float | None = None,
        prior: float | None = None,
    ) -> Self:
        candidate = tuple.__new__(cls, (move, weight, visits))
        candidate.value, candidate.prior = value, prior
        return candidate

    @classmethod
    def _make(cls, iterable: Iterable[Any]) -> Self:  # type: ignore[override]
        return cls(*iterable)

    def _replace(self, **changes: Any) -> Self:
        return type(self)(**self._asdict() | vars(self) | changes)

    def __repr__(self) -> str:
        known = {name: each for name, each in vars(self).items() if each is not None}
        return f"Candidate({', '.join(f'{k}={v!r}' for k, v in (self._asdict() | known).items())})"


@dataclass(frozen=True)
class Decision:
    """Everything but `move` is optional. `docs/own-player.md` describes the fields.

    `seconds` is CPU time spent outside this thread, such as an engine's. Where it is set, the
    referee records it in place of its own measurement.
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

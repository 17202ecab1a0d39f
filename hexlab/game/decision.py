"""A player's move, with what its search saw."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

#: The phase of a move that needed no search, because it was the only one worth playing.
FORCED = "forced"
#: hexlab adds this name to a move's `stats` if the tree of a user's search has stopped growing.
TREE_FULL = "tree_full"

Item = TypeVar("Item")


class Candidate(NamedTuple):
    """A move that the player considered. A field is None if the player has no such number.

    Attributes:
        move: The name of the cell, such as "f6".
        weight: How the evaluation function rates the move, from 0 to 1.
        visits: The number of playouts that began with the move.
        value: The mover's chance to win after the move.
        prior: The probability of the move before the search.
    """

    move: str
    weight: float | None = None
    visits: int | None = None
    value: float | None = None
    prior: float | None = None


class Deferred(Generic[Item]):
    """A tuple that is built when it is first read, so that no player is charged for building it.

    `length` is its length, where that is known beforehand.
    """

    __slots__ = ("build", "length")

    def __init__(self, build: Callable[[], Iterable[Item]], length: int | None = None) -> None:
        self.build, self.length = build, length


class _TupleField(Generic[Item]):
    """A field that always reads as a tuple, although it may be given as a `Deferred`."""

    def __set_name__(self, _: type, name: str) -> None:
        self._name = name

    def __get__(self, decision: object, _: type) -> tuple[Item, ...]:
        if decision is None:
            return ()  # the default of the field
        items = vars(decision)[self._name]
        if isinstance(items, Deferred):
            items = vars(decision)[self._name] = tuple(items.build())
        return items  # type: ignore[no-any-return]

    def __set__(self, decision: object, items: tuple[Item, ...] | Deferred[Item]) -> None:
        vars(decision)[self._name] = items


@dataclass(frozen=True)
class Decision:
    """A move, with a report of the search that chose it. Only `move` is required.

    If `seconds` is set, the referee records it in place of the CPU time that it has measured.
    """

    move: str
    _: KW_ONLY
    phase: str | None = None
    candidates: _TupleField[Candidate] = _TupleField()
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
    line: _TupleField[str] = _TupleField()
    #: CPU seconds of other threads, which the referee adds to its own measurement.
    helper_seconds: float = 0.0
    #: The player's own numbers for this move, by name. Each becomes a column of the results.
    stats: Mapping[str, float] = field(default_factory=dict, hash=False)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"candidates": self.candidates, "line": self.line}


def as_decision(answer: str | Decision) -> Decision:
    """Return the answer as a decision. A player may answer with a bare move."""
    return answer if isinstance(answer, Decision) else Decision(answer)


def revised(decision: Decision, **changes: Any) -> Decision:
    """Return a copy with some other fields. Unlike `dataclasses.replace`, it builds no tuple."""
    copy = object.__new__(Decision)
    vars(copy).update(vars(decision), **changes)
    return copy


def candidate_count(decision: Decision) -> int:
    """Count the candidates without building them."""
    given = vars(decision)["candidates"]
    is_known = isinstance(given, Deferred) and given.length is not None
    return int(given.length) if is_known else len(decision.candidates)

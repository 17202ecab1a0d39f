"""What the built-in players that think have in common: their searches, and the swap rule."""

from abc import abstractmethod
from dataclasses import replace
from functools import cached_property
from math import inf
from typing import Any, Generic, Self, TypeVar

from numpy.random import Generator

from hexlab.game.board import Board
from hexlab.game.cells import SWAP, cell_index, opponent
from hexlab.game.clock import Clock
from hexlab.game.decision import Decision
from hexlab.kernels.cell_sets import width_for
from hexlab.kernels.compilation import compile_kernels
from hexlab.kernels.connections.linked_circuit import LinkedCircuits
from hexlab.players.base import BuiltinPlayer
from hexlab.players.settings import has_functions, try_parts
from hexlab.search.limit import Limit
from hexlab.search.root import forced
from hexlab.search.time_plan import TimePlan

Searches = TypeVar("Searches")


class _Workspace:
    """A player's searches and time plan. They are no part of its value: a copy starts empty."""

    def __init__(self) -> None:
        self.searches: Any = None
        self.plan = TimePlan()
        #: Whether a part is a user's function, whose threads must be charged too.
        self.has_users_parts = False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Workspace)

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _Workspace, ()


class SearchingPlayer(BuiltinPlayer, Generic[Searches]):
    """A player that builds its evaluation and searches from its settings, once for each game."""

    @cached_property
    def _workspace(self) -> _Workspace:
        """A private attribute of pydantic's would be slow to read in each move."""
        return _Workspace()

    @abstractmethod
    def build(self) -> Searches:
        """New searches, with their kernels compiled."""

    @abstractmethod
    def limit(self) -> Limit:
        """What a move may cost, in a game without a clock."""

    @abstractmethod
    def search(self, board: Board, limit: Limit, rng: Generator) -> Decision:
        """The cell to play."""

    @property
    def searches(self) -> Searches:
        if self._workspace.searches is None:
            self.prepare()
        searches: Searches = self._workspace.searches
        return searches

    def prepare(self) -> None:
        if self._workspace.searches is None:
            self._workspace.searches = self.build()
            self._workspace.has_users_parts = has_functions(dict(self))

    def decide(self, board: Board, rng: Generator, clock: Clock | None) -> Decision:
        """A clock replaces `playouts` and `depth`. `time` still holds."""
        self.prepare()
        if clock is None:
            return self.search_or_swap(board, self._limit(), rng)
        if not board.can_swap and (move := forced_move(board)):
            return forced(board, move)
        with self._workspace.plan.move(board, clock) as deadline:
            limit = self._limit()
            limit = replace(limit, seconds=limit.seconds or inf, deadline=deadline)
            return self.search_or_swap(board, limit, rng)

    def _limit(self) -> Limit:
        limit = self.limit()
        return replace(limit, all_threads=True) if self._workspace.has_users_parts else limit

    def search_or_swap(self, board: Board, limit: Limit, rng: Generator) -> Decision:
        if board.can_swap and is_worth_swapping(board.moves[0], board.size):
            return Decision(SWAP)
        return self.search(board, limit, rng)

    def prepare_for(self, size: int) -> None:
        if "connections" in (getattr(self, kind, None) for kind in ("evaluation", "prior")):
            compile_kernels(LinkedCircuits.__module__, width_for(size))

    def try_out(self, size: int) -> None:
        try_parts(dict(self), Board(size))

    def close(self) -> None:
        self._workspace.searches = None

    def __copy__(self) -> Self:
        copy = super().__copy__()
        vars(copy).pop("_workspace", None)
        return copy


def forced_move(board: Board) -> str | None:
    """A win at once, or else the cell on which the opponent would win."""
    cells = board.winning_cells(board.to_move) or board.winning_cells(opponent(board.to_move))
    return cells[0] if cells else None


def is_worth_swapping(first_move: str, size: int) -> bool:
    """Swap a stone on the short diagonal, or one that is off Black's borders and out of the
    acute corners, which are the cells up to two steps from a1 and from the cell opposite."""
    row, column = divmod(cell_index(first_move, size), size)
    if row + column == size - 1:
        return True
    in_acute_corner = min(row + column, 2 * (size - 1) - row - column) <= 2
    return 0 < row < size - 1 and not in_acute_corner

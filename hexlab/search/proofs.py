"""Exact search before a tree search: it finds a proved win, or the moves that may still win."""

from typing import Protocol

from numpy.random import Generator

from hexlab.game.board import Board
from hexlab.game.cells import cell_index
from hexlab.game.decision import Candidate, Decision, revised
from hexlab.search.limit import Limit
from hexlab.search.solver import Solver

_MEGABYTES = 32


class Search(Protocol):
    def search(self, board: Board, limit: Limit, rng: Generator) -> Decision: ...

    def prepare_for(self, size: int) -> None:
        """Do the slow set-up for that size of board, so that no move pays for it."""


class TreeSearch(Search, Protocol):
    def search(
        self, board: Board, limit: Limit, rng: Generator, among: list[int] | None = None
    ) -> Decision:
        """`among` are the only cells that are worth playing, if that is known."""


class SolverFirst:
    """Gives the solver a `share` of the limit, when fewer than `below` moves matter.

    One of the solver's positions takes as long as `cost` playouts of the tree.
    """

    def __init__(self, tree: TreeSearch, *, share: float, below: int, cost: int) -> None:
        self._tree, self._share, self._below, self._cost = tree, share, below, cost
        self._solvers: dict[int, Solver] = {}

    def prepare_for(self, size: int) -> None:
        if size not in self._solvers:
            self._tree.prepare_for(size)
            self._solvers[size] = Solver(size, megabytes=_MEGABYTES)

    def search(self, board: Board, limit: Limit, rng: Generator) -> Decision:
        self.prepare_for(board.size)
        solver = self._solvers[board.size]
        before, proof = solver.positions, solver.solve(board, Limit(playouts=0))
        if proof is None and self._share and 1 < len(solver.moves_left()) < self._below:
            proof = solver.solve(board, limit.share_of(self._share, self._cost))
        if proof and proof.move:
            candidates = (Candidate(proof.move, value=1.0),)
            return Decision(
                proof.move,
                phase="solver",
                candidates=candidates,
                value=1.0,
                proved=True,
                line=(proof.move,),
            )
        # In a lost position the tree searches all moves, to make the win hard to find.
        among = None if proof else [cell_index(move, board.size) for move in solver.moves_left()]
        rest = limit.less(self._cost * (solver.positions - before))
        decision = self._tree.search(board, rest, rng, among)
        return revised(decision, value=0.0, proved=True) if proof else decision

"""Who wins a position, by proof-number search with the network's advice on what to try first."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hexlab.evaluation.network import load_network
from hexlab.game.board import Board
from hexlab.game.cells import STONE, Colour, cell_index, cell_names, opponent
from hexlab.kernels.connections.hsearch import ANY_MOVE
from hexlab.kernels.layout import BLACK, Stones
from hexlab.kernels.planes import PlaneMaker
from hexlab.kernels.trees.proof_numbers import NEEDS_RANKING, SOLVED, ProofTree
from hexlab.search.limit import Limit


@dataclass(frozen=True)
class Proof:
    """`move` wins, if the mover does. `cells` are the only empty ones that the winner needs."""

    winner: Colour
    move: str | None
    cells: frozenset[str]


class Solver:
    """For one size of board, without the swap rule. Its table is kept from call to call."""

    def __init__(self, size: int, *, megabytes: float, templates: bool = True) -> None:
        self._tree = ProofTree(size, int(megabytes * 1e6), templates=templates)
        self._network = load_network(None)
        self._planes = PlaneMaker(size, self._network.planes)
        self._names = cell_names(size)

    @property
    def positions(self) -> int:
        """How many it has searched in all."""
        return self._tree.positions

    def solve(
        self, board: Board, limit: Limit, report: Callable[[], None] = lambda: None
    ) -> Proof | None:
        """None if the limit comes first. Its `playouts` count positions."""
        if board.winner:
            return Proof(board.winner, None, frozenset())
        if wins := board.winning_cells(board.to_move):
            return Proof(board.to_move, wins[0], frozenset(wins[:1]))
        tree, before = self._tree, self.positions
        tree.set_root(board.cells, STONE[board.to_move])
        state, turns = tree.run(), 0
        while state != SOLVED:
            turns += 1  # a search among known positions must end too
            if not limit.allows(max(tree.positions - before, turns)):
                return None
            report()
            state = (
                tree.rank(*self._advice(*tree.position)) if state == NEEDS_RANKING else tree.run()
            )
        mover_wins, cell, needed = tree.result()
        cells = frozenset(self._names[each] for each in needed)
        if not mover_wins:
            return Proof(opponent(board.to_move), None, cells)
        move = self._likeliest_move(board) if cell == ANY_MOVE else self._names[cell]
        return Proof(board.to_move, move, cells | {move})

    def moves_left(self) -> list[str]:
        """After a search that reached its limit: the root's moves that may still win."""
        return [self._names[cell] for cell in self._tree.moves_left()]

    def _advice(self, stones: Stones, mover: int) -> tuple[np.ndarray, float]:
        logits, values = self._network(self._planes(stones, mover))
        return logits if mover == BLACK else logits.reshape(stones.shape).T.ravel(), float(
            values[0]
        )

    def _likeliest_move(self, board: Board) -> str:
        logits, _ = self._advice(board.cells, STONE[board.to_move])
        empty = (self._names[cell] for cell in np.flatnonzero(board.cells == 0))
        return max(empty, key=lambda move: logits[cell_index(move, board.size)])

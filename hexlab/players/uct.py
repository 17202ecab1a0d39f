"""The paper's baseline."""

from collections.abc import Mapping
from typing import Annotated

import numpy as np
from numpy.random import Generator
from pydantic import Field

from hexlab.evaluation.resistance import STONE
from hexlab.game.board import Board
from hexlab.game.cells import cell_names
from hexlab.game.decision import Candidate, Decision
from hexlab.kernels.trees.root import RootMoves
from hexlab.kernels.trees.uct import UctTree
from hexlab.players.budget import Budget, Playouts, Seconds
from hexlab.players.searching import SearchingPlayer

_TIMED_CAPACITY = 5_000_000  # a tree of 330 MB at the very most, however long the search
_PLAYOUTS_A_SECOND = 5_000_000  # more than any machine does


class Uct(SearchingPlayer):
    """Plain UCT: no Hex knowledge, one uniformly random playout for each descent."""

    version = 1

    playouts: Playouts
    time: Seconds
    exploration: Annotated[
        float, Field(ge=0, le=100, description="c in mean + c * sqrt(ln N / n), for wins of 0 to 1")
    ]

    def search(self, board: Board, rng: Generator) -> Decision:
        budget = Budget(self.time)
        if wins := board.winning_cells(board.to_move):
            return Decision(wins[0], phase="uct", candidates=(Candidate(wins[0]),), playouts=0)
        cells = np.flatnonzero(board.cells == 0).tolist()
        moves, playouts = self.run_uct(board, rng, budget, dict.fromkeys(cells, 0.0), mix=0)
        names = cell_names(board.size)
        visits = sorted(moves.visits_by_cell().items())
        seen = tuple(Candidate(names[cell], None, count) for cell, count in visits)
        return Decision(
            names[moves.most_visited()], phase="uct", candidates=seen, playouts=playouts
        )

    def run_uct(
        self, board: Board, rng: Generator, budget: Budget, root: Mapping[int, float], *, mix: float
    ) -> tuple[RootMoves, int]:
        timed_capacity = min(int((self.time or 0) * _PLAYOUTS_A_SECOND), _TIMED_CAPACITY)
        tree = UctTree(
            board.cells,
            STONE[board.to_move],
            rng,
            root_moves=root,
            exploration=self.exploration,
            mix=mix,
            capacity=timed_capacity or self.playouts,
        )
        playouts = budget.spend(tree.run, self.playouts)
        return tree.root_moves(), playouts

"""The paper's player."""

from typing import Annotated, Literal

import numpy as np
from numpy.random import Generator
from pydantic import Field

from hexlab.evaluation.resistance import named_candidates
from hexlab.game.board import Board
from hexlab.game.cells import cell_names
from hexlab.game.decision import Decision
from hexlab.kernels.layout import TIE, Struct
from hexlab.players.alphabeta import AlphaBeta
from hexlab.players.budget import Budget
from hexlab.players.uct import Uct

Threshold = Annotated[int, Field(ge=0, description="fewer candidates than this are few")]


class Phased(AlphaBeta, Uct):
    """The paper's player: the evaluation picks candidates, and their number picks the search."""

    version = 1

    threshold: Threshold
    alphabeta_when: Annotated[
        Literal["few", "many"], Field(description="the candidates that alpha-beta takes on")
    ]
    mix: Annotated[float, Field(ge=0, le=1, description="the evaluation's share at UCT's root")]

    def search(self, board: Board, rng: Generator) -> Decision:
        budget = Budget(self.time)
        candidates = self.find_candidates(board)
        supply = "few" if len(candidates) < self.threshold else "many"
        if supply == self.alphabeta_when:
            return self.by_alphabeta(board, candidates, budget)
        return self._by_uct(board, candidates, budget, rng)

    def _by_uct(self, board: Board, candidates: Struct, budget: Budget, rng: Generator) -> Decision:
        searched = candidates[: self.max_candidates]
        cell, visits, playouts = searched["cell"][0], {}, 0
        if len(searched) > 1 and self.mix < 1:
            root = dict(zip(searched["cell"].tolist(), _scaled(searched["weight"]), strict=True))
            moves, playouts = self.run_uct(board, rng, budget, root, mix=self.mix)
            cell, visits = moves.most_visited(), moves.visits_by_cell()
        return Decision(
            cell_names(board.size)[cell],
            phase="uct",
            candidates=named_candidates(candidates, board.size, visits),
            playouts=playouts,
        )


def _scaled(weights: Struct) -> list[float]:
    """From 0 for the worst to 1 for the best; 1 if all are equal."""
    spread = np.ptp(weights)
    return ((weights - weights.min()) / spread).tolist() if spread > TIE else [1.0] * len(weights)

"""The paper's idea at its best."""

from numpy.random import Generator

from hexlab.evaluation.resistance import named_candidates
from hexlab.game.board import Board
from hexlab.game.cells import cell_names
from hexlab.game.decision import Decision
from hexlab.players.alphabeta import AlphaBeta
from hexlab.players.budget import Budget
from hexlab.players.phased import Threshold
from hexlab.players.rave import Rave


class PhasedPlus(AlphaBeta, Rave):
    """The paper's two phases, with rave as the tree search and alpha-beta for forcing play."""

    version = 1

    threshold: Threshold

    def search(self, board: Board, rng: Generator) -> Decision:
        budget = Budget(self.time)
        candidates = self.find_candidates(board)
        if len(candidates) < self.threshold or len(candidates) == 1:
            return self.by_alphabeta(board, candidates, budget)
        # The prior takes the place of the paper's cutoff and mix: the root may play any move.
        moves, playouts = self.run_rave(board, rng, budget)
        return Decision(
            cell_names(board.size)[moves.most_visited()],
            phase="uct",
            candidates=named_candidates(candidates, board.size, moves.visits_by_cell()),
            playouts=playouts,
        )

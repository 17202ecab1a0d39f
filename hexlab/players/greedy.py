"""The evaluation alone."""

from math import inf

from numpy.random import Generator

from hexlab.evaluation.choice import deferred_candidates, new_evaluation
from hexlab.game.board import Board
from hexlab.game.cells import STONE, cell_names
from hexlab.game.decision import Decision
from hexlab.kernels.evaluations import Evaluation
from hexlab.players.searching import SearchingPlayer
from hexlab.players.settings import EvaluationChoice
from hexlab.search.limit import Limit


class Greedy(SearchingPlayer[Evaluation]):
    """The best evaluation after one move."""

    version = 1

    evaluation: EvaluationChoice = "resistance"

    def build(self) -> Evaluation:
        return new_evaluation(self.evaluation)

    def limit(self) -> Limit:
        return Limit(depth=1)

    def search(self, board: Board, limit: Limit, rng: Generator) -> Decision:
        ranked = self.searches.candidates(board.cells, STONE[board.to_move], cutoff=0)
        move, wins = cell_names(board.size)[ranked["cell"][0]], ranked["score"][0] == inf
        return Decision(
            move,
            candidates=deferred_candidates(ranked, board.size),
            depth=1,
            value=1.0 if wins else None,
            proved=bool(wins),
            line=(move,),
        )

"""The evaluation alone."""

from numpy.random import Generator

from hexlab.evaluation.candidates import Evaluation, named_candidates, new_evaluation
from hexlab.game.board import Board
from hexlab.game.cells import STONE
from hexlab.game.decision import Decision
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
        moves = named_candidates(ranked, board.size)
        wins = board.play(moves[0].move).winner is not None
        return Decision(
            moves[0].move,
            candidates=moves,
            depth=1,
            value=1.0 if wins else None,
            proved=wins,
            line=(moves[0].move,),
        )

"""Alpha-beta alone."""

from numpy.random import Generator

from hexlab.evaluation.candidates import new_evaluation
from hexlab.game.board import Board
from hexlab.game.decision import Decision
from hexlab.players.base import Settings
from hexlab.players.searching import SearchingPlayer
from hexlab.players.settings import Cutoff, Depth, EvaluationChoice, MaxCandidates, Seconds
from hexlab.search.alphabeta import AlphaBetaSearch
from hexlab.search.limit import Limit


class AlphaBetaSettings(Settings):
    depth: Depth
    time: Seconds
    cutoff: Cutoff
    max_candidates: MaxCandidates
    evaluation: EvaluationChoice = "resistance"

    def new_alphabeta(self) -> AlphaBetaSearch:
        evaluation = new_evaluation(self.evaluation)
        return AlphaBetaSearch(evaluation, cutoff=self.cutoff, width=self.max_candidates)


class AlphaBeta(AlphaBetaSettings, SearchingPlayer[AlphaBetaSearch]):
    """Alpha-beta over the candidates of an evaluation."""

    version = 1

    def build(self) -> AlphaBetaSearch:
        return self.new_alphabeta()

    def search(self, board: Board, limit: Limit, rng: Generator) -> Decision:
        return self.parts.search(board, limit, rng)

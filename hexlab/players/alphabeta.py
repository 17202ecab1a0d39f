"""Alpha-beta alone."""

from typing import Annotated

from numpy.random import Generator
from pydantic import Field

from hexlab.evaluation.choice import new_evaluation
from hexlab.game.board import Board
from hexlab.game.decision import Decision
from hexlab.players.base import PlayerSettings, Unused
from hexlab.players.searching import SearchingPlayer
from hexlab.players.settings import Cutoff, Depth, EvaluationChoice, MaxCandidates, Seconds
from hexlab.search.alphabeta_search import AlphaBetaSearch
from hexlab.search.limit import Limit


class AlphaBetaSettings(PlayerSettings):
    depth: Depth
    time: Seconds
    cutoff: Cutoff
    max_candidates: MaxCandidates
    evaluation: EvaluationChoice = "resistance"
    transpositions: Annotated[
        bool, Field(description="whether alpha-beta uses a transposition table")
    ] = True

    def new_alphabeta(self) -> AlphaBetaSearch:
        evaluation = new_evaluation(self.evaluation)
        return AlphaBetaSearch(
            evaluation,
            cutoff=self.cutoff,
            width=self.max_candidates,
            transpositions=self.transpositions,
        )


class AlphaBeta(AlphaBetaSettings, SearchingPlayer[AlphaBetaSearch]):
    """Alpha-beta over the candidates of an evaluation."""

    version = 1

    def build(self) -> AlphaBetaSearch:
        return self.new_alphabeta()

    def limit(self) -> Limit:
        return Limit(depth=self.depth, seconds=self.time)

    def unused_settings(self, size: int) -> Unused:
        if self.max_candidates == 1:
            return dict.fromkeys(
                ("depth", "time", "cutoff", "transpositions"), "max_candidates is 1"
            )
        return {"depth": "time is set"} if self.time else {}

    def search(self, board: Board, limit: Limit, rng: Generator) -> Decision:
        return self.searches.search(board, limit, rng)

"""The paper's player."""

from typing import Annotated, Literal

from numpy.random import Generator
from pydantic import Field

from hexlab.evaluation.candidates import named_candidates
from hexlab.game.board import Board
from hexlab.game.decision import Decision
from hexlab.players.alphabeta import AlphaBetaSettings
from hexlab.players.searching import SearchingPlayer
from hexlab.players.settings import PhaseRuleChoice, Threshold
from hexlab.players.uct import UctSettings
from hexlab.search.alphabeta import AlphaBetaSearch
from hexlab.search.limit import Limit
from hexlab.search.phase_rules import CountRule, OwnRule, PhaseRule
from hexlab.search.uct import MixAt, MixedUctSearch

_Parts = tuple[PhaseRule, AlphaBetaSearch, MixedUctSearch]


class Phased(AlphaBetaSettings, UctSettings, SearchingPlayer[_Parts]):
    """The paper's player: the evaluation picks candidates, and a rule picks the search."""

    version = 1

    threshold: Threshold
    alphabeta_when: Annotated[
        Literal["few", "many"], Field(description="the candidates that alpha-beta takes on")
    ]
    mix: Annotated[float, Field(ge=0, le=1, description="the evaluation's share at UCT's root")]
    mix_at: Annotated[
        MixAt, Field(description="whether the mix steers UCT, or only picks the move")
    ] = "selection"
    phase_rule: PhaseRuleChoice = "count"

    def build(self) -> _Parts:
        count = CountRule(self.threshold, self.alphabeta_when)
        uct = MixedUctSearch(
            self.new_uct(), mix=self.mix, mix_at=self.mix_at, width=self.max_candidates
        )
        rule: PhaseRule = OwnRule(self.phase_rule) if callable(self.phase_rule) else count
        return rule, self.new_alphabeta(), uct

    def search(self, board: Board, limit: Limit, rng: Generator) -> Decision:
        rule, alphabeta, uct = self.parts
        candidates = alphabeta.find_candidates(board)
        if rule(board, named_candidates(candidates, board.size)) == "alphabeta":
            return alphabeta.search(board, limit, rng, candidates)
        return uct.search(board, limit, rng, candidates)

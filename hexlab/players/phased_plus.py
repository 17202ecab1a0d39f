"""The paper's idea with a stronger tree search."""

from dataclasses import replace

from numpy.random import Generator

from hexlab.evaluation.candidates import named_candidates
from hexlab.game.board import Board
from hexlab.game.decision import Decision
from hexlab.players.alphabeta import AlphaBetaSettings
from hexlab.players.rave import RaveSettings
from hexlab.players.searching import SearchingPlayer
from hexlab.players.settings import PhaseRuleChoice, Threshold
from hexlab.search.alphabeta import AlphaBetaSearch
from hexlab.search.limit import Limit
from hexlab.search.phase_rules import CountRule, OwnRule, PhaseRule
from hexlab.search.rave import RaveSearch
from hexlab.search.root import with_visits

_Parts = tuple[PhaseRule, AlphaBetaSearch, RaveSearch]


class PhasedPlus(AlphaBetaSettings, RaveSettings, SearchingPlayer[_Parts]):
    """The paper's two phases, with rave as the tree search and alpha-beta for forcing play."""

    version = 1

    threshold: Threshold
    phase_rule: PhaseRuleChoice = "count"

    def build(self) -> _Parts:
        count = CountRule(max(self.threshold, 2), "few")  # a lone candidate needs no tree
        rule: PhaseRule = OwnRule(self.phase_rule) if callable(self.phase_rule) else count
        return rule, self.new_alphabeta(), self.new_rave()

    def search(self, board: Board, limit: Limit, rng: Generator) -> Decision:
        rule, alphabeta, rave = self.parts
        candidates = alphabeta.find_candidates(board)
        listed = named_candidates(candidates, board.size)
        if rule(board, listed) == "alphabeta":
            return alphabeta.search(board, limit, rng, candidates)
        # The prior takes the place of the paper's cutoff and mix: the root may play any move.
        decision = rave.search(board, limit, rng)
        return replace(decision, candidates=with_visits(listed, decision.candidates))

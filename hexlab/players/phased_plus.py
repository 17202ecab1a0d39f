"""The paper's idea with a stronger tree search."""

from numpy.random import Generator

from hexlab.evaluation.choice import deferred_candidates
from hexlab.game.board import Board
from hexlab.game.decision import Decision, revised
from hexlab.players.alphabeta import AlphaBetaSettings
from hexlab.players.base import Unused
from hexlab.players.rave import RaveSettings
from hexlab.players.searching import SearchingPlayer
from hexlab.players.settings import PhaseRuleChoice, Threshold
from hexlab.search.alphabeta_search import AlphaBetaSearch
from hexlab.search.limit import Limit
from hexlab.search.phase_rules import CountRule, PhaseRule, new_phase_rule
from hexlab.search.rave import RaveSearch
from hexlab.search.root import with_visits

_Searches = tuple[PhaseRule, AlphaBetaSearch, RaveSearch]


class PhasedPlus(AlphaBetaSettings, RaveSettings, SearchingPlayer[_Searches]):
    """The paper's two phases, with rave as the tree search and alpha-beta for forcing play."""

    version = 1

    threshold: Threshold
    phase_rule: PhaseRuleChoice = "count"

    def build(self) -> _Searches:
        count = CountRule(max(self.threshold, 2), "few")  # a lone candidate needs no tree
        rule = new_phase_rule(self.phase_rule, count)
        return rule, self.new_alphabeta(), self.new_rave()

    def limit(self) -> Limit:
        return Limit(playouts=self.playouts, depth=self.depth, seconds=self.time)

    def unused_settings(self, size: int) -> Unused:
        unused = dict.fromkeys(("playouts", "depth"), "time is set") if self.time else {}
        if self.phase_rule != "count":
            return unused | {"threshold": "phase_rule is set"}
        reason = f"threshold={self.threshold} gives every move to one search"
        if self.threshold <= 2:
            return unused | dict.fromkeys(("depth", "max_candidates"), reason)
        if self.threshold > size**2:
            return unused | dict.fromkeys(RaveSettings.model_fields.keys() - {"time"}, reason)
        return unused

    def search(self, board: Board, limit: Limit, rng: Generator) -> Decision:
        rule, alphabeta, rave = self.searches
        candidates = alphabeta.find_candidates(board)
        if rule(board, candidates) == "alphabeta":
            return alphabeta.search(board, limit, rng, candidates)
        # The prior takes the place of the paper's cutoff and mix: the root may play any move.
        decision = rave.search(board, limit, rng)
        listed = deferred_candidates(candidates, board.size)
        return revised(decision, candidates=with_visits(listed, decision))

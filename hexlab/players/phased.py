"""The paper's player."""

from functools import cache, partial
from typing import Annotated, Literal

from numpy.random import Generator
from pydantic import Field

from hexlab.evaluation.chances import measured_slope
from hexlab.game.board import Board
from hexlab.game.decision import Decision
from hexlab.parts.part import read_part
from hexlab.players.alphabeta import AlphaBetaSettings
from hexlab.players.base import Unused
from hexlab.players.searching import SearchingPlayer
from hexlab.players.settings import PhaseRuleChoice, Threshold
from hexlab.players.uct import UctSettings
from hexlab.search.alphabeta_search import AlphaBetaSearch
from hexlab.search.limit import Limit
from hexlab.search.parts_tree import TREE_PARTS
from hexlab.search.phase_rules import CountRule, PhaseRule, new_phase_rule
from hexlab.search.uct_search import MixAt, MixedUctSearch

_Searches = tuple[PhaseRule, AlphaBetaSearch, MixedUctSearch]


class Phased(AlphaBetaSettings, UctSettings, SearchingPlayer[_Searches]):
    """The paper's player: the evaluation picks candidates, and a rule picks the search."""

    version = 3

    threshold: Threshold
    alphabeta_when: Annotated[
        Literal["few", "many"],
        Field(description="whether alpha-beta searches few or many candidates"),
    ]
    mix: Annotated[
        float,
        Field(
            ge=0, le=1, description="the weight of the evaluation against UCT's mean, at the root"
        ),
    ]
    mix_at: Annotated[
        MixAt, Field(description="whether the mix steers UCT, or only picks the move")
    ] = "selection"
    phase_rule: PhaseRuleChoice = "count"

    def build(self) -> _Searches:
        count = CountRule(self.threshold, self.alphabeta_when)
        slope = cache(partial(measured_slope, read_part("evaluation", self.evaluation)))
        uct = MixedUctSearch(
            self.new_uct(), slope, mix=self.mix, mix_at=self.mix_at, width=self.max_candidates
        )
        rule = new_phase_rule(self.phase_rule, count)
        return rule, self.new_alphabeta(), uct

    def prepare_for(self, size: int) -> None:
        super().prepare_for(size)
        self.searches[2].prepare_for(size)

    def limit(self) -> Limit:
        return Limit(playouts=self.playouts, depth=self.depth, seconds=self.time)

    def unused_settings(self, size: int) -> Unused:
        alphabeta, tree = ["depth", "transpositions"], [*TREE_PARTS, "widening"]
        tree += ["playouts", "exploration", "mix_at"]
        unused = self.unused_by_the_rule()
        unused |= dict.fromkeys(("playouts", "depth"), "time is set") if self.time else {}
        if self.mix == 1:
            unused |= dict.fromkeys(tree, "mix is 1")
        if self.max_candidates == 1:
            unused |= dict.fromkeys([*alphabeta, *tree, "mix", "time"], "max_candidates is 1")
        if self.phase_rule != "count":
            return unused | dict.fromkeys(("threshold", "alphabeta_when"), "phase_rule is set")
        if not 2 < self.threshold <= size**2:  # a lone candidate needs no search
            is_all_alphabeta = (self.threshold > 2) == (self.alphabeta_when == "few")
            names, search = (
                ([*tree, "mix"], "UCT") if is_all_alphabeta else (alphabeta, "alpha-beta")
            )
            reason = f"threshold={self.threshold} gives no move to {search} on {size}x{size}"
            unused |= dict.fromkeys(names, reason)
        return unused

    def search(self, board: Board, limit: Limit, rng: Generator) -> Decision:
        rule, alphabeta, uct = self.searches
        candidates = alphabeta.find_candidates(board)
        if not alphabeta.has_choice(candidates) or rule(board, candidates) == "alphabeta":
            return alphabeta.search(board, limit, rng, candidates)
        return uct.search(board, limit, rng, candidates)

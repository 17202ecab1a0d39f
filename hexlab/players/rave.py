"""A tree search with learned patterns."""

from typing import Annotated

from numpy.random import Generator
from pydantic import Field

from hexlab.game.board import Board
from hexlab.game.decision import Decision
from hexlab.kernels.trees.rave import RaveTree
from hexlab.kernels.trees.rave_weights import load_weights
from hexlab.players.base import PlayerSettings, Unused
from hexlab.players.proofs import ProofSettings
from hexlab.players.searching import SearchingPlayer, forced_move
from hexlab.players.settings import Playouts, Seconds, Threads, WeightsFile
from hexlab.search.limit import Limit
from hexlab.search.proofs import Search
from hexlab.search.rave import RaveSearch
from hexlab.search.root import forced


class RaveSettings(PlayerSettings):
    playouts: Playouts
    time: Seconds
    exploration: Annotated[
        float, Field(ge=0, le=100, description="the weight of the prior in the selection")
    ]
    sharpness: Annotated[
        float, Field(ge=0.1, le=10, description="the power to which the prior is raised")
    ]
    rave: Annotated[
        float,
        Field(ge=0, le=1e6, description="the AMAF statistics count for at most this many visits"),
    ]
    expand_after: Annotated[
        int,
        Field(ge=0, le=1_000_000, description="a move gets its own node after this many visits"),
    ]
    replies: Annotated[bool, Field(description="whether playouts answer the last move")]
    keep_tree: Annotated[
        bool, Field(description="whether a search starts from the subtree of the last search")
    ]
    weights: WeightsFile = None

    def new_rave(self, threads: int = 1) -> RaveSearch:
        tree = RaveTree(
            load_weights(self.weights, sharpness=self.sharpness, replies=self.replies),
            threads,
            exploration=self.exploration,
            rave=self.rave,
            expand_after=self.expand_after,
        )
        return RaveSearch(tree, keep_tree=self.keep_tree)


class Rave(ProofSettings, RaveSettings, SearchingPlayer[Search]):
    """Tree search with a learned prior, RAVE and playouts that reply."""

    version = 1

    threads: Threads = 1

    def build(self) -> Search:
        return self.with_proofs(self.new_rave(self.threads), cost=100)

    def prepare_for(self, size: int) -> None:
        self.searches.prepare_for(size)

    def limit(self) -> Limit:
        return Limit(playouts=self.playouts, seconds=self.time)

    def unused_settings(self, size: int) -> Unused:
        return super().unused_settings(size) | ({"playouts": "time is set"} if self.time else {})

    def search(self, board: Board, limit: Limit, rng: Generator) -> Decision:
        move = forced_move(board)
        return forced(board, move) if move else self.searches.search(board, limit, rng)

"""A tree search that a self-taught network guides."""

from typing import Annotated

from numpy.random import Generator, default_rng
from pydantic import Field

from hexlab.evaluation.network import load_network
from hexlab.game.board import Board
from hexlab.game.cells import SWAP
from hexlab.game.decision import Decision, revised
from hexlab.kernels.trees.puct import compile_tree
from hexlab.players.base import Unused
from hexlab.players.proofs import ProofSettings
from hexlab.players.searching import SearchingPlayer
from hexlab.players.settings import Seconds, Threads, WeightsFile
from hexlab.search.limit import Limit
from hexlab.search.proofs import Search
from hexlab.search.puct import PuctSearch


class Zero(ProofSettings, SearchingPlayer[tuple[PuctSearch, Search]]):
    """A tree search that a self-taught network guides."""

    version = 3

    playouts: Annotated[
        int,
        Field(
            ge=0,
            le=100_000,
            description="network evaluations per move; 0 plays the policy without a search",
        ),
    ]
    time: Seconds
    exploration: Annotated[
        float, Field(ge=0, le=100, description="the weight of the prior in the selection")
    ]
    sharpness: Annotated[
        float, Field(ge=0.1, le=10, description="the power to which the prior is raised")
    ]
    caution: Annotated[
        float, Field(ge=0, le=1, description="how much worse an untried move is taken to be")
    ]
    connections: Annotated[
        bool, Field(description="whether every node drops the moves that lose to a connection")
    ]
    threads: Threads
    weights: WeightsFile

    def build(self) -> tuple[PuctSearch, Search]:
        puct = self.new_puct()
        return puct, self.with_proofs(puct, cost=3)

    def new_puct(self) -> PuctSearch:
        compile_tree()
        return PuctSearch(
            load_network(self.weights),
            exploration=self.exploration,
            caution=self.caution,
            sharpness=self.sharpness,
            connections=self.connections,
            threads=self.threads,
        )

    def limit(self) -> Limit:
        return Limit(playouts=self.playouts, seconds=self.time)

    def unused_settings(self, size: int) -> Unused:
        if not (self.time or self.playouts):
            searching = "exploration", "caution", "threads", *ProofSettings.model_fields
            return dict.fromkeys(searching, "playouts is 0")
        return super().unused_settings(size) | ({"playouts": "time is set"} if self.time else {})

    def uses_shipped_network(self) -> bool:
        return self.weights is None or super().uses_shipped_network()

    def try_out(self, size: int) -> None:
        self.searches[0].tree_at(Board(size), default_rng(0))

    def prepare_for(self, size: int) -> None:
        self.searches[1].prepare_for(size)

    def search_or_swap(self, board: Board, limit: Limit, rng: Generator) -> Decision:
        if board.swap and not board.moves:
            return self._most_even_first_move(board, limit, rng)
        decision = self.search(board, limit, rng)
        # A swap gives this player the opponent's position.
        if board.can_swap and decision.value is not None and decision.value < 0.5:
            return revised(decision, move=SWAP, value=1 - decision.value, line=(SWAP,))
        return decision

    def search(self, board: Board, limit: Limit, rng: Generator) -> Decision:
        tree, with_proofs = self.searches
        is_policy_alone = limit.seconds is None and not limit.playouts
        return (tree if is_policy_alone else with_proofs).search(board, limit, rng)

    def _most_even_first_move(self, board: Board, limit: Limit, rng: Generator) -> Decision:
        """The opponent takes the better side, so the first stone should favour neither."""
        search, _ = self.searches
        before = search.evaluations
        moves = board.legal_moves
        values: dict[str, float] = {}
        # The other half of the board is the same, rotated by 180 degrees.
        for index in rng.permutation((len(moves) + 1) // 2):
            value = float(search.tree_at(board.play(moves[index]), rng).root["mean"])
            values[moves[index]] = min(value, 1 - value)
            if limit.seconds_left <= 0:  # `playouts` may be too few to find an even stone
                break
        move = max(values, key=values.__getitem__)
        playouts = search.evaluations - before
        return Decision(move, phase="puct", playouts=playouts, value=values[move], line=(move,))

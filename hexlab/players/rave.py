"""hexlab's strongest player."""

from typing import Annotated

from numpy.random import Generator
from pydantic import Field, PrivateAttr

from hexlab.evaluation.resistance import STONE
from hexlab.game.board import Board
from hexlab.game.cells import SWAP, cell_index, cell_names, opponent
from hexlab.game.decision import Candidate, Decision
from hexlab.kernels.trees.rave import RaveTree
from hexlab.kernels.trees.rave_weights import shipped_weights
from hexlab.kernels.trees.root import RootMoves
from hexlab.players.budget import Budget, Playouts, Seconds
from hexlab.players.searching import SearchingPlayer


class Rave(SearchingPlayer):
    """Tree search with a learned prior, RAVE and playouts that reply. The strongest built-in."""

    version = 1

    playouts: Playouts
    time: Seconds
    exploration: Annotated[float, Field(ge=0, le=100, description="the weight of the prior")]
    sharpness: Annotated[float, Field(ge=0.1, le=10, description="the prior's power")]
    rave: Annotated[
        float, Field(ge=0, le=1e6, description="the most visits that all-moves-as-first is worth")
    ]
    expand_after: Annotated[
        int, Field(ge=0, le=1_000_000, description="the visits of a move before it gets a node")
    ]
    replies: Annotated[bool, Field(description="whether playouts answer the last move")]
    keep_tree: Annotated[bool, Field(description="whether a search builds on the last one")]

    _tree: RaveTree | None = PrivateAttr(None)
    _searched: Board | None = PrivateAttr(None)

    def search(self, board: Board, rng: Generator) -> Decision:
        budget = Budget(self.time)
        forced = board.winning_cells(board.to_move) or board.winning_cells(opponent(board.to_move))
        if forced:
            return Decision(forced[0], phase="uct", candidates=(Candidate(forced[0]),), playouts=0)
        moves, playouts = self.run_rave(board, rng, budget)
        names = cell_names(board.size)
        seen = (Candidate(names[cell], None, n) for cell, n in moves.visits_by_cell().items())
        move = names[moves.most_visited()]
        return Decision(move, phase="uct", candidates=tuple(seen), playouts=playouts)

    def run_rave(self, board: Board, rng: Generator, budget: Budget) -> tuple[RootMoves, int]:
        self._tree = tree = self._tree or RaveTree(
            shipped_weights(sharpness=self.sharpness, replies=self.replies),
            exploration=self.exploration,
            rave=self.rave,
            expand_after=self.expand_after,
        )
        recent = [cell_index(move, board.size) for move in board.moves if move != SWAP]
        keep = self._moves_since_last_search(board) if self.keep_tree else 0
        tree.set_root(board.cells, STONE[board.to_move], recent, rng, keep=keep)
        self._searched = board
        playouts = budget.spend(tree.run, self.playouts)
        return tree.root_moves(), playouts

    def _moves_since_last_search(self, board: Board) -> int:
        """0 unless stones played on the last searched board lead to this one."""
        if (earlier := self._searched) is None:
            return 0
        since = board.moves[len(earlier.moves) :]
        for move in since:
            if move == SWAP or move not in earlier.legal_moves:
                return 0
            earlier = earlier.play(move)
        return len(since) if earlier == board else 0

    def close(self) -> None:
        self._tree = self._searched = None

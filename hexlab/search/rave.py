"""The search of `rave`, which can keep its tree from one move of a game to the next."""

from functools import partial

from numpy.random import Generator

from hexlab.game.board import Board
from hexlab.game.cells import STONE, SWAP, cell_index
from hexlab.game.decision import Decision, revised
from hexlab.kernels.trees.rave import RaveTree
from hexlab.kernels.trees.root import most_visited
from hexlab.search.limit import Limit
from hexlab.search.root import forced, tree_decision
from hexlab.search.threads import on_threads


class RaveSearch:
    def __init__(self, tree: RaveTree, *, keep_tree: bool) -> None:
        self._tree, self._keep_tree = tree, keep_tree
        self._searched: Board | None = None

    def prepare_for(self, size: int) -> None:
        """Its kernels serve every size."""

    def search(
        self, board: Board, limit: Limit, rng: Generator, among: list[int] | None = None
    ) -> Decision:
        if wins := board.winning_cells(board.to_move):
            return forced(board, wins[0])
        recent = [cell_index(move, board.size) for move in board.moves if move != SWAP]
        keep = self._moves_since_last_search(board) if self._keep_tree else 0
        self._tree.set_root(board.cells, STONE[board.to_move], recent, rng, keep=keep)
        self._searched = board
        if among:
            self._tree.keep_only(among)
        playouts, helper_seconds = self._spend(limit)
        moves = self._tree.root_moves()
        cell, mean = most_visited(moves)
        decision = tree_decision(board, moves, self._tree.line(cell), mean, playouts, sort=False)
        return revised(decision, helper_seconds=helper_seconds)

    def _spend(self, limit: Limit) -> tuple[int, float]:
        """Returns the playouts of all threads, and the other threads' CPU seconds."""
        tree = self._tree
        if tree.threads == 1:
            return limit.spend(tree.run), 0.0
        playouts, helper_seconds = on_threads(
            tree.threads, limit, lambda thread, share: share.spend(partial(tree.run, thread=thread))
        )
        return sum(playouts), helper_seconds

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

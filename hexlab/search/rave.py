"""The search of `rave`, which can keep its tree from one move of a game to the next."""

from collections import defaultdict
from dataclasses import replace

from numpy.random import Generator

from hexlab.game.board import Board
from hexlab.game.cells import STONE, SWAP, cell_index
from hexlab.game.decision import Candidate, Decision
from hexlab.kernels.trees.rave import RaveTree
from hexlab.search.limit import Limit
from hexlab.search.root import tree_decision, unsearched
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
            return unsearched(board, wins[0])
        recent = [cell_index(move, board.size) for move in board.moves if move != SWAP]
        keep = self._moves_since_last_search(board) if self._keep_tree else 0
        self._tree.set_root(board.cells, STONE[board.to_move], recent, rng, keep=keep)
        self._searched = board
        if among:
            self._tree.keep_only(among)
        playouts = limit.spend(self._tree.run)
        moves = self._tree.root_moves()
        return tree_decision(board, moves, self._tree.line(moves.most_visited()), playouts)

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


class SeparateTrees:
    """Each thread grows a tree of its own, and the move with the most visits in all is played."""

    def __init__(self, trees: list[RaveSearch]) -> None:
        self._trees = trees

    def prepare_for(self, size: int) -> None:
        """Its kernels serve every size."""

    def search(
        self, board: Board, limit: Limit, rng: Generator, among: list[int] | None = None
    ) -> Decision:
        rngs = rng.spawn(len(self._trees))
        decisions, helper_seconds = on_threads(
            len(rngs), limit, lambda n, share: self._trees[n].search(board, share, rngs[n], among)
        )
        by_move = defaultdict(list)
        for candidate in (each for decision in decisions for each in decision.candidates):
            by_move[candidate.move].append(candidate)
        candidates = tuple(map(_summed, by_move.values()))
        best = max(candidates, key=lambda each: (each.visits or 0, each.value or 0))
        lines = (each.line for each in decisions if each.move == best.move)
        return replace(
            decisions[0],
            move=best.move,
            candidates=candidates,
            playouts=sum(each.playouts or 0 for each in decisions),
            value=best.value,
            line=next(lines, (best.move,)),
            helper_seconds=helper_seconds,
        )


def _summed(alike: list[Candidate]) -> Candidate:
    visits = sum(each.visits or 0 for each in alike)
    wins = sum((each.visits or 0) * (each.value or 0) for each in alike)
    return alike[0]._replace(visits=visits, value=wins / visits if visits else alike[0].value)

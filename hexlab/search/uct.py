"""UCT over all moves, or over an evaluation's candidates with that evaluation mixed in."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from numpy.random import Generator

from hexlab.evaluation.candidates import named_candidates
from hexlab.evaluation.chances import chances
from hexlab.game.board import Board
from hexlab.game.cells import STONE, cell_names
from hexlab.game.decision import Decision
from hexlab.kernels.compilation import compile_kernels
from hexlab.kernels.layout import EMPTY, TIE, Struct
from hexlab.kernels.trees.root import RootMoves
from hexlab.kernels.trees.uct import UctTree
from hexlab.parts.part import read_part
from hexlab.search.limit import Limit
from hexlab.search.parts_tree import PartsTree, Widening
from hexlab.search.root import tree_decision, unsearched, with_visits

MixAt = Literal["selection", "choice"]
TREE_PARTS = "selection", "prior", "reply", "playout"

_TIMED_CAPACITY = 5_000_000  # a tree of 330 MB at the very most, however long the search
_PLAYOUTS_A_SECOND = 15_000_000  # more than any machine does


class UctSearch:
    """`parts` holds settings of the kinds in `TREE_PARTS`. A missing one has its default."""

    def __init__(
        self, *, exploration: float, widening: Widening | None = None, **parts: Any
    ) -> None:
        chosen = {kind: read_part(kind, parts.get(kind, {})) for kind in TREE_PARTS}
        names = [chosen[kind].choice for kind in ("selection", "reply", "playout")]
        self._exploration = exploration
        self._new_tree: Callable[..., UctTree | PartsTree] = UctTree
        if widening or names != ["ucb1", "none", "random"]:
            self._new_tree = PartsTree(chosen, widening).start
        else:
            compile_kernels(UctTree.__module__)
        #: A part that is not the built-in's may be slow, so the clock is looked at more often.
        self._shortest_slice = 32 if self._new_tree is UctTree else 1

    def search(self, board: Board, limit: Limit, rng: Generator) -> Decision:
        if wins := board.winning_cells(board.to_move):
            return unsearched(board, wins[0])
        cells = np.flatnonzero(board.cells == EMPTY).tolist()
        tree, playouts = self.grow(board, limit, rng, dict.fromkeys(cells, 0.0), mix=0)
        moves = tree.root_moves().in_row_order()
        return tree_decision(board, moves, tree.line(moves.most_visited()), playouts)

    def grow(
        self, board: Board, limit: Limit, rng: Generator, root: Mapping[int, float], *, mix: float
    ) -> tuple[UctTree | PartsTree, int]:
        """The tree and its playouts. `root` maps the root's cells to their evaluations, 0 to 1."""
        timed_capacity = int(min((limit.seconds or 0) * _PLAYOUTS_A_SECOND, _TIMED_CAPACITY))
        tree = self._new_tree(
            board.cells,
            STONE[board.to_move],
            rng,
            root_moves=root,
            exploration=self._exploration,
            mix=mix,
            capacity=timed_capacity or limit.playouts,
        )
        return tree, limit.spend(tree.run, shortest_slice=self._shortest_slice)


class MixedUctSearch:
    """The paper's UCT phase. Only the best `width` candidates are searched.

    `slope(size)` turns the evaluation's scores into log-odds on a board of that size.
    """

    def __init__(
        self,
        uct: UctSearch,
        slope: Callable[[int], float],
        *,
        mix: float,
        mix_at: MixAt,
        width: int | None,
    ) -> None:
        self._uct, self._slope = uct, slope
        self._mix, self._mix_at, self._width = mix, mix_at, width

    def prepare_for(self, size: int) -> None:
        if 0 < self._mix < 1:
            self._slope(size)

    def search(self, board: Board, limit: Limit, rng: Generator, candidates: Struct) -> Decision:
        searched = candidates[: self._width]
        if len(searched) == 1 or self._mix == 1:
            decision = unsearched(board, cell_names(board.size)[searched["cell"][0]])
        else:
            h = chances(searched["score"], self._slope(board.size) if self._mix else 0)
            root = dict(zip(searched["cell"].tolist(), h.tolist(), strict=True))
            steers = self._mix_at == "selection"
            tree, playouts = self._uct.grow(board, limit, rng, root, mix=self._mix * steers)
            moves = tree.root_moves()
            cell = moves.most_visited() if steers else self._best_mix(moves, root)
            decision = tree_decision(board, moves, tree.line(cell), playouts)
        listed = named_candidates(candidates, board.size)
        return replace(
            decision,
            candidates=with_visits(listed, decision.candidates if decision.playouts else ()),
        )

    def _best_mix(self, moves: RootMoves, root: Mapping[int, float]) -> int:
        """The visited move with the highest (1 - mix) * mean + mix * h."""
        h = np.array([root[cell] for cell in moves.cells.tolist()])
        mixed = np.where(moves.visits > 0, (1 - self._mix) * moves.means + self._mix * h, -1)
        return int(moves.cells[mixed >= mixed.max() - TIE].min())

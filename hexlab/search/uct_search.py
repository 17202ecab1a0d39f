"""UCT over all moves, or over an evaluation's candidates with that evaluation mixed in."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.random import Generator

from hexlab.evaluation.chances import chances
from hexlab.evaluation.choice import deferred_candidates
from hexlab.game.board import Board
from hexlab.game.cells import STONE, cell_names
from hexlab.game.decision import Decision, revised
from hexlab.kernels.compilation import compile_kernels
from hexlab.kernels.layout import CELLS, TIE, Struct
from hexlab.kernels.rng import new_seed
from hexlab.kernels.trees.root import NOT_SEARCHED, RootValues, most_visited
from hexlab.kernels.trees.ucb1_tree import UctTree
from hexlab.parts.part import read_part
from hexlab.search.limit import Limit
from hexlab.search.parts_tree import TREE_PARTS, PartsTree, Widening
from hexlab.search.root import forced, tree_decision, with_visits

MixAt = Literal["selection", "choice"]

_TIMED_CAPACITY = 5_000_000  # a tree of 330 MB at the very most, however long the search
_ALL_MOVES = np.zeros(CELLS)


class UctSearch:
    """`parts` holds settings of the kinds in `TREE_PARTS`. A missing one has its default."""

    def __init__(
        self, *, exploration: float, widening: Widening | None = None, **parts: Any
    ) -> None:
        chosen = {kind: read_part(kind, parts.get(kind, {})) for kind in TREE_PARTS}
        names = [chosen[kind].choice for kind in ("selection", "reply", "playout")]
        is_plain = not widening and names == ["ucb1", "none", "random"]
        compile_kernels(most_visited.__module__)
        self.tree = UctTree(exploration) if is_plain else PartsTree(exploration, chosen, widening)
        #: A part that is not the built-in's may be slow, so the clock is looked at more often.
        self._shortest_slice = 32 if is_plain else 1

    def search(self, board: Board, limit: Limit, rng: Generator) -> Decision:
        if wins := board.winning_cells(board.to_move):
            return forced(board, wins[0])
        playouts = self.grow(board, limit, rng, _ALL_MOVES, mix=0.0)
        moves = self.tree.root_moves()
        cell, mean = most_visited(moves)
        return tree_decision(board, moves, self.tree.line(cell), mean, playouts)

    def grow(self, board: Board, limit: Limit, rng: Generator, h: RootValues, *, mix: float) -> int:
        """Search with a new tree, and return the number of playouts."""
        capacity = limit.playouts if limit.seconds is None else _TIMED_CAPACITY
        self.tree.start(board.cells, STONE[board.to_move], new_seed(rng), h, mix, capacity)
        return limit.spend(self.tree.run, self._shortest_slice)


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
        listed = deferred_candidates(candidates, board.size)
        if self._mix == 1:
            move = cell_names(board.size)[candidates["cell"][0]]
            unvisited = with_visits(listed, None)
            return Decision(move, phase="uct", candidates=unvisited, playouts=0, line=(move,))
        searched, h = candidates[: self._width], np.full(CELLS, NOT_SEARCHED)
        h[searched["cell"]] = chances(
            searched["score"], self._slope(board.size) if self._mix else 0
        )
        steers, tree = self._mix_at == "selection", self._uct.tree
        playouts = self._uct.grow(board, limit, rng, h, mix=self._mix if steers else 0.0)
        moves = tree.root_moves()
        cell, mean = most_visited(moves) if steers else self._best_mix(moves, h)
        decision = tree_decision(board, moves, tree.line(cell), mean, playouts)
        return revised(decision, candidates=with_visits(listed, decision))

    def _best_mix(self, moves: Struct, h: RootValues) -> tuple[int, float]:
        """Return the cell and mean of the visited move with the highest mix of mean and h."""
        mixed = (1 - self._mix) * moves["mean"] + self._mix * h[moves["cell"]]
        mixed[moves["visits"] == 0] = -1
        best = moves[mixed >= mixed.max() - TIE]
        first = best[best["cell"].argmin()]
        return int(first["cell"]), float(first["mean"])

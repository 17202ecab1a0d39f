"""UCT over all moves, or over an evaluation's candidates with that evaluation mixed in."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np
from numpy.random import Generator

from hexlab.evaluation.candidates import named_candidates
from hexlab.game.board import Board
from hexlab.game.cells import STONE, cell_names
from hexlab.game.decision import Decision
from hexlab.kernels.compilation import compile_kernels
from hexlab.kernels.layout import EMPTY, TIE, Struct
from hexlab.kernels.trees.root import RootMoves
from hexlab.kernels.trees.uct import UctTree
from hexlab.kernels.trees.uct_own_playout import OwnPlayoutTree
from hexlab.search.limit import Limit
from hexlab.search.playout_function import PlayoutFunction
from hexlab.search.root import tree_decision, unsearched, with_visits
from hexlab.user_functions import Function

MixAt = Literal["selection", "choice"]

_TIMED_CAPACITY = 5_000_000  # a tree of 330 MB at the very most, however long the search
_PLAYOUTS_A_SECOND = 5_000_000  # more than any machine does
_STEEPNESS = 3.0  # of the logistic curve that turns a gain into a chance


class UctSearch:
    def __init__(self, *, exploration: float, playout: Literal["random"] | Function) -> None:
        self._exploration = exploration
        self._playout = PlayoutFunction(playout) if callable(playout) else None
        if self._playout is None:
            compile_kernels(UctTree.__module__)

    def search(self, board: Board, limit: Limit, rng: Generator) -> Decision:
        if wins := board.winning_cells(board.to_move):
            return unsearched(board, wins[0])
        cells = np.flatnonzero(board.cells == EMPTY).tolist()
        tree, playouts = self.grow(board, limit, rng, dict.fromkeys(cells, 0.0), mix=0)
        moves = tree.root_moves().in_row_order()
        return tree_decision(board, moves, tree.line(moves.most_visited()), playouts)

    def grow(
        self, board: Board, limit: Limit, rng: Generator, root: Mapping[int, float], *, mix: float
    ) -> tuple[UctTree, int]:
        """The tree and its playouts. `root` maps the root's cells to their evaluations, 0 to 1."""
        timed_capacity = int(min((limit.seconds or 0) * _PLAYOUTS_A_SECOND, _TIMED_CAPACITY))
        tree = (OwnPlayoutTree if self._playout else UctTree)(
            board.cells,
            STONE[board.to_move],
            rng,
            root_moves=root,
            exploration=self._exploration,
            mix=mix,
            capacity=timed_capacity or limit.playouts,
        )
        if self._playout and isinstance(tree, OwnPlayoutTree):
            return tree, limit.spend(partial(self._playout.run, tree), shortest_slice=1)
        return tree, limit.spend(tree.run)


class MixedUctSearch:
    """The paper's UCT phase. Only the best `width` candidates are searched."""

    def __init__(self, uct: UctSearch, *, mix: float, mix_at: MixAt, width: int | None) -> None:
        self._uct, self._mix, self._mix_at, self._width = uct, mix, mix_at, width

    def search(self, board: Board, limit: Limit, rng: Generator, candidates: Struct) -> Decision:
        searched = candidates[: self._width]
        if len(searched) == 1 or self._mix == 1:
            decision = unsearched(board, cell_names(board.size)[searched["cell"][0]])
        else:
            root = dict(zip(searched["cell"].tolist(), _scaled(searched["weight"]), strict=True))
            mix = self._mix if self._mix_at == "selection" else 0
            tree, playouts = self._uct.grow(board, limit, rng, root, mix=mix)
            moves = tree.root_moves()
            is_mixed = self._mix_at == "selection"
            cell = moves.most_visited() if is_mixed else self._best_mix(moves, searched)
            decision = tree_decision(board, moves, tree.line(cell), playouts)
        listed = named_candidates(candidates, board.size)
        return replace(
            decision,
            candidates=with_visits(listed, decision.candidates if decision.playouts else ()),
        )

    def _best_mix(self, moves: RootMoves, candidates: Struct) -> int:
        """The visited move with the highest (1 - mix) * mean + mix * h."""
        scores = dict(zip(candidates["cell"].tolist(), candidates["score"].tolist(), strict=True))
        behind = candidates["score"][0] - np.array([scores[cell] for cell in moves.cells.tolist()])
        h = (1 - np.tanh(_STEEPNESS * behind / 2)) / 2  # 1 / (1 + exp(x)), without overflow
        mixed = np.where(moves.visits > 0, (1 - self._mix) * moves.means + self._mix * h, -1)
        return int(moves.cells[mixed >= mixed.max() - TIE].min())


def _scaled(weights: Struct) -> list[float]:
    """From 0 for the worst to 1 for the best; 1 if all are equal."""
    spread = np.ptp(weights)
    return ((weights - weights.min()) / spread).tolist() if spread > TIE else [1.0] * len(weights)

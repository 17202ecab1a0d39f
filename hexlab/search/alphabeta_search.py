"""Alpha-beta with iterative deepening, on any evaluation."""

from collections.abc import Iterator
from itertools import repeat
from math import isnan

import numpy as np
from numpy.random import Generator

from hexlab.evaluation.choice import deferred_candidates
from hexlab.game.board import Board
from hexlab.game.cells import MAX_SIZE, STONE, cell_names, opponent
from hexlab.game.decision import FORCED, Decision, Deferred
from hexlab.kernels.callbacks import Callback
from hexlab.kernels.compilation import compile_kernels, new_struct
from hexlab.kernels.evaluations import Evaluation
from hexlab.kernels.layout import CELLS, Struct
from hexlab.kernels.moves import MOVE
from hexlab.kernels.trees.alphabeta_kernel import SEARCH, WIN, search_root, set_root
from hexlab.kernels.trees.transpositions import new_table
from hexlab.search.limit import Limit
from hexlab.search.root import until_the_end

LONGEST_GAME = MAX_SIZE**2
#: The most evaluations between two looks at the time and at Ctrl-C.
_LONGEST_SLICE = 64


class AlphaBetaSearch:
    """Every node searches its best `width` moves of weight `cutoff` or more."""

    def __init__(
        self,
        evaluation: Evaluation,
        *,
        cutoff: float,
        width: int | None,
        transpositions: bool = False,
    ) -> None:
        compile_kernels(search_root.__module__)
        self._evaluation, self._cutoff = evaluation, cutoff
        self._width = min(width or LONGEST_GAME, LONGEST_GAME)
        self._state, self._query = new_struct(SEARCH), evaluation.query
        self._state["width"], self._query["cutoff"] = self._width, cutoff
        self._table, self._stack = new_table(is_on=transpositions), np.empty(CELLS * CELLS, MOVE)
        self._clock = Callback(self._state["clock"], self._allow_next_slice)
        self._slices: Iterator[int] = iter(())

    @property
    def nodes(self) -> int:
        """The positions below the root that the last search has visited."""
        return int(self._state["nodes"])

    def find_candidates(self, board: Board) -> Struct:
        return self._evaluation.candidates(board.cells, STONE[board.to_move], self._cutoff)

    def has_choice(self, candidates: Struct) -> bool:
        """Tell whether there is more than one move to search."""
        return len(candidates) > 1 and self._width > 1

    def search(
        self, board: Board, limit: Limit, rng: Generator, candidates: Struct | None = None
    ) -> Decision:
        """`candidates` are those of `find_candidates`, if the caller has them already."""
        candidates = self.find_candidates(board) if candidates is None else candidates
        score, line = min(float(candidates["score"][0]), WIN - 1), candidates["cell"][:1]
        depth, is_proved, has_choice = 1, _is_decided(score), self.has_choice(candidates)
        if has_choice:
            for score, is_proved, line in self._deepen(board, limit, candidates):  # noqa: B007
                depth += 1
        return Decision(
            cell_names(board.size)[line[0]],
            phase="alphabeta" if has_choice else FORCED,
            candidates=deferred_candidates(candidates, board.size),
            depth=depth if has_choice else None,
            value=float(score > 0) if _is_decided(score) else None,
            score=score,
            proved=bool(is_proved),
            line=Deferred(lambda: until_the_end(board, line[np.cumprod(line >= 0) > 0])),
        )

    def _deepen(
        self, board: Board, limit: Limit, candidates: Struct
    ) -> Iterator[tuple[float, bool, Struct]]:
        """Yield the score, the proof and the line of each depth from 2 on that is finished."""
        state, query, table, stones = self._state, self._query, self._table, board.cells
        self._evaluation.set_size(stones)
        set_root(state, query, table, stones, STONE[board.to_move])
        is_timed = limit.seconds is not None
        self._slices = limit.slices(1, _LONGEST_SLICE) if is_timed else repeat(_LONGEST_SLICE)
        moves = candidates[: self._width].copy()
        others_lose = len(moves) == len(candidates) and (
            len(moves) == stones.size - np.count_nonzero(stones)
            or bool(board.winning_cells(opponent(board.to_move)))
        )
        for depth in range(2, (LONGEST_GAME if is_timed else limit.depth) + 1):
            score, proved = search_root(state, query, table, self._stack, moves, others_lose, depth)
            if isnan(score):
                if not state["clock"]["is_done"]:
                    self._clock.raise_error()
                if not query["find"]["is_done"]:
                    self._evaluation.raise_error()
                return
            yield score, proved, state["lines"][0].copy()
            if _is_decided(score):
                return

    def _allow_next_slice(self) -> None:
        self._state["allowed"] = next(self._slices, 0)


def _is_decided(score: float) -> bool:
    return abs(score) >= WIN - LONGEST_GAME

"""Alpha-beta with iterative deepening, on any evaluation."""

from numpy.random import Generator

from hexlab.evaluation.candidates import Evaluation, named_candidates
from hexlab.game.board import Board
from hexlab.game.cells import MAX_SIZE, STONE, cell_names, opponent
from hexlab.game.decision import Decision
from hexlab.kernels.circuit.custom_candidates import CustomCircuits
from hexlab.kernels.compilation import compile_kernels
from hexlab.kernels.layout import Struct
from hexlab.kernels.trees.alphabeta import WIN, AlphaBetaTree
from hexlab.kernels.trees.alphabeta_custom import CustomCircuitSearch
from hexlab.kernels.trees.transpositions import Table
from hexlab.search.limit import Limit

LONGEST_GAME = MAX_SIZE**2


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
        compile_kernels(AlphaBetaTree.__module__)
        self._searched = (
            CustomCircuitSearch(evaluation)
            if isinstance(evaluation, CustomCircuits)
            else evaluation
        )
        self._table = Table(is_on=transpositions)
        self._evaluation, self._cutoff = evaluation, cutoff
        self._width = min(width or LONGEST_GAME, LONGEST_GAME)

    def find_candidates(self, board: Board) -> Struct:
        return self._evaluation.candidates(board.cells, STONE[board.to_move], self._cutoff)

    def search(
        self, board: Board, limit: Limit, rng: Generator, candidates: Struct | None = None
    ) -> Decision:
        """`candidates` are those of `find_candidates`, if the caller has them already."""
        candidates = self.find_candidates(board) if candidates is None else candidates
        tree = self.start(board, candidates)
        if min(len(candidates), self._width) > 1:
            for _ in tree.deepen(limit.depth if limit.seconds is None else LONGEST_GAME):
                if limit.seconds_left <= 0:
                    break
        names, best = cell_names(board.size), tree.best
        return Decision(
            names[best.cell],
            phase="alphabeta",
            candidates=named_candidates(candidates, board.size),
            depth=best.depth,
            value=float(best.value > 0) if abs(best.value) >= WIN - LONGEST_GAME else None,
            score=best.value,
            proved=best.is_proved,
            line=tuple(names[cell] for cell in best.line),
        )

    def start(self, board: Board, candidates: Struct) -> AlphaBetaTree:
        return AlphaBetaTree(
            self._searched,
            self._table,
            board.cells,
            STONE[board.to_move],
            candidates,
            cutoff=self._cutoff,
            width=self._width,
            is_forced=bool(board.winning_cells(opponent(board.to_move))),
        )

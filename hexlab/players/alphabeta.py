"""Alpha-beta on the resistance evaluation."""

from typing import Annotated

from numpy.random import Generator
from pydantic import Field

from hexlab.evaluation.resistance import STONE, named_candidates
from hexlab.game.board import Board
from hexlab.game.cells import MAX_SIZE, cell_names
from hexlab.game.decision import Decision
from hexlab.kernels.circuit.candidates import ranked_candidates
from hexlab.kernels.layout import Struct
from hexlab.kernels.trees.alphabeta import AlphaBetaSearch
from hexlab.players.budget import Budget, Seconds
from hexlab.players.searching import SearchingPlayer

_LONGEST_GAME = MAX_SIZE**2


class AlphaBeta(SearchingPlayer):
    """Alpha-beta over the candidates of the resistance evaluation."""

    version = 1

    depth: Annotated[int, Field(ge=1, le=_LONGEST_GAME, description="plies, the root's included")]
    time: Seconds
    cutoff: Annotated[float, Field(ge=0, le=1, description="the least weight of a candidate")]
    max_candidates: Annotated[int | None, Field(ge=1, description="search only the best so many")]

    def search(self, board: Board, rng: Generator) -> Decision:
        budget = Budget(self.time)
        return self.by_alphabeta(board, self.find_candidates(board), budget)

    def find_candidates(self, board: Board) -> Struct:
        return ranked_candidates(board.cells, STONE[board.to_move], self.cutoff)

    def by_alphabeta(self, board: Board, candidates: Struct, budget: Budget) -> Decision:
        width = min(self.max_candidates or _LONGEST_GAME, _LONGEST_GAME)
        search = AlphaBetaSearch(
            board.cells, STONE[board.to_move], candidates, cutoff=self.cutoff, width=width
        )
        if min(len(candidates), width) > 1:
            for _ in search.deepen(_LONGEST_GAME if self.time else self.depth):
                if self.time and budget.seconds_left <= 0:
                    break
        return Decision(
            cell_names(board.size)[search.best.cell],
            phase="alphabeta",
            candidates=named_candidates(candidates, board.size),
            depth=search.best.depth,
        )

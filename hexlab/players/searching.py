"""What the built-in players that think have in common: kernels, a clock and the swap rule."""

from abc import abstractmethod

from numpy.random import Generator

from hexlab.game.board import Board
from hexlab.game.cells import SWAP, cell_index
from hexlab.game.decision import Decision
from hexlab.kernels.compilation import compile_kernels
from hexlab.players.base import BuiltinPlayer


class SearchingPlayer(BuiltinPlayer):
    def prepare(self) -> None:
        compile_kernels()

    def decide(self, board: Board, rng: Generator) -> Decision:
        if board.can_swap and is_worth_swapping(board.moves[0], board.size):
            return Decision(SWAP)
        self.prepare()
        return self.search(board, rng)

    @abstractmethod
    def search(self, board: Board, rng: Generator) -> Decision:
        """The cell to play."""


def is_worth_swapping(first_move: str, size: int) -> bool:
    """Swap a stone on the short diagonal, or one that is off Black's borders and out of the
    acute corners, which are the cells up to two steps from a1 and from the cell opposite."""
    row, column = divmod(cell_index(first_move, size), size)
    if row + column == size - 1:
        return True
    in_acute_corner = min(row + column, 2 * (size - 1) - row - column) <= 2
    return 0 < row < size - 1 and not in_acute_corner

"""How much of its clock a built-in player spends on a move."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from hexlab.game.board import Board
from hexlab.game.clock import Clock

# Kept back, so that a stall of the machine and the quickest moves to the very end still fit.
_RESERVE_SECONDS, _RESERVE_A_MOVE, _RESERVE_SHARE = 0.1, 0.002, 0.02
_MEMORY = 0.75  # of the running mean


class TimePlan:
    """For one game. It learns by how much its moves run over, as they do on a busy machine."""

    def __init__(self) -> None:
        self._overrun = 0.0

    def seconds(self, board: Board, clock: Clock) -> float:
        """Most games are decided while half of the board is empty, so early moves get the most."""
        empties = len(board.legal_moves)
        a_move = max(max(_RESERVE_A_MOVE, self._overrun) - clock.increment, 0)
        spare = max((1 - _RESERVE_SHARE) * clock.left - _RESERVE_SECONDS - a_move * empties / 2, 0)
        return min(spare / max(empties / 12, 4) + 0.9 * clock.increment, spare / 2)

    @contextmanager
    def move(self, board: Board, clock: Clock) -> Iterator[float]:
        """Gives the deadline, as a time of `perf_counter`."""
        deadline = perf_counter() + self.seconds(board, clock)
        yield deadline
        self._overrun += (1 - _MEMORY) * (max(perf_counter() - deadline, 0) - self._overrun)

"""How much of its clock a built-in player spends on a move."""

from hexlab.game.board import Board
from hexlab.game.clock import Clock

# Kept back, so that a stall of the machine and the quickest moves to the very end still fit.
_RESERVE_SECONDS, _RESERVE_A_MOVE, _RESERVE_SHARE = 0.1, 0.003, 0.02


def planned_seconds(board: Board, clock: Clock) -> float:
    """Most games are decided while half of the board is empty, so early moves get the most."""
    empties = len(board.legal_moves)
    reserve = _RESERVE_SECONDS + max(_RESERVE_A_MOVE - clock.increment, 0) * empties / 2
    spare = max((1 - _RESERVE_SHARE) * clock.left - reserve, 0)
    return min(spare / max(empties / 9, 4) + 0.9 * clock.increment, spare / 2)

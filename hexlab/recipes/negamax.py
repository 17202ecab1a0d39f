"""Alpha-beta on the circuit, which looks one ply deeper after a forcing move.

Settings:
    playouts: The budget. One evaluation of all moves counts as a playout.
    depth: The greatest depth, in plies. The search deepens until the budget is spent.
    width: The number of best moves that are searched in each position.
    forcing: A move that gains more than this much score is a forcing move.
    extends: Whether the search looks one ply deeper after a forcing move.
"""

import math

import numba
import numpy as np

from hexlab import jit


@numba.njit
def value_of(
    board: jit.Cells,
    colour: int,
    search: jit.Search,
    depth: int,
    alpha: float,
    beta: float,
    score_now: float,
    width: int,
    forcing: float,
) -> tuple[float, int]:
    """The position's value for `colour`, and its best move. NaN says that the budget has ended."""
    if not search.goes_on():
        return math.nan, -1
    scores = search.evaluate_moves(board, colour)
    best, best_move = -math.inf, -1
    for _ in range(width):
        move = int(np.argmax(scores))
        score, scores[move] = scores[move], -math.inf
        if score == -math.inf:  # no move is left
            break
        # IDEA: a move that gains much is forcing. Then search one more ply, to see the answer.
        is_forcing = depth == 1 and score - score_now > forcing
        value = score
        if score < math.inf and (depth > 1 or is_forcing):
            board.flat[move], other = colour, jit.opponent(colour)
            low, high = -beta, -max(alpha, best)
            value = -value_of(board, other, search, depth - 1, low, high, -score, width, forcing)[0]
            board.flat[move] = jit.EMPTY
        if math.isnan(value):
            return math.nan, -1
        if value > best or best_move < 0:
            best, best_move = value, move
        if best >= beta:
            break
    return best, best_move


@numba.njit
def negamax(
    cells: jit.Cells,
    mover: int,
    search: jit.Search,
    depth: int = 99,
    width: int = 10,
    forcing: float = 0.3,
    extends: bool = True,
) -> int:
    choice = int(np.argmax(search.evaluate_moves(cells, mover)))
    search.report_depth(1)
    gain = forcing if extends else math.inf
    for plies in range(2, depth + 1):
        value, move = value_of(cells, mover, search, plies, -math.inf, math.inf, 0.0, width, gain)
        # If every move loses, keep the previous choice, which delays the loss the longest.
        if math.isnan(value) or value == -math.inf:
            break
        choice = move
        search.report_depth(plies)
        if value == math.inf:
            break
    return choice

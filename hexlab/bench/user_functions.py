"""What the searches add to a user's function, measured with functions that do next to nothing."""

import numba
import numpy as np
from numpy.typing import NDArray

from hexlab.evaluation.choice import new_evaluation
from hexlab.game.board import Board
from hexlab.search.alphabeta_search import AlphaBetaSearch
from hexlab.search.limit import Limit


def _evaluation(cells: NDArray[np.int8], mover: int) -> float:
    return 0.0


def _playout(cells: NDArray[np.int8], mover: int, seed: int) -> float:
    return seed & 1


_jitted_evaluation, jitted_playout = numba.njit(_evaluation), numba.njit(_playout)


def added_microseconds(board: Board, seconds: float, *, jitted: bool) -> float:
    """All of alpha-beta's time, over the number of calls that it made."""
    evaluation = new_evaluation(_jitted_evaluation if jitted else _evaluation)
    search = AlphaBetaSearch(evaluation, cutoff=0, width=15)
    limit = Limit(seconds=seconds)
    depth = search.search(board, limit, np.random.default_rng(0)).depth or 1
    # A node makes one call for itself and one for each empty cell. The deepest nodes make fewest.
    calls = search.nodes * (len(board.legal_moves) - depth + 1)
    return 1e6 * limit.watch.seconds / max(calls, 1)

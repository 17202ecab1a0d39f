"""An evaluation's scores as chances to win, so that they can be mixed with UCT's means.

Each evaluation has its own units. So hexlab measures its slope: how much the log-odds of a random
playout rise with the score, from one candidate move to another.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

import numpy as np
from numpy.random import Generator, default_rng
from numpy.typing import NDArray

from hexlab.evaluation.choice import new_evaluation
from hexlab.game.board import Board
from hexlab.game.cells import STONE, cell_names, opponent
from hexlab.kernels.evaluations import Evaluation
from hexlab.kernels.layout import TIE, WHITE, Struct
from hexlab.kernels.playouts.uniform import count_black_wins
from hexlab.parts.part import Part

_POSITIONS, _MOVES_PER_POSITION, _PLAYOUTS_PER_MOVE = 41, 8, 1000
_MOST_POSITIONS_TRIED = 200
_CUTOFF = 0.25
#: A sample game ends when its playouts are this far from even, since all moves look alike then.
_DECIDED_LOG_ODDS = 2.0


def chances(scores: NDArray[np.float64], slope: float) -> NDArray[np.float64]:
    """Each move's chance to win, if the best move leads to an even game."""
    log_odds = slope * (scores - scores.max())
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2)  # the logistic curve, without overflow


def measured_slope(evaluation: Part, size: int) -> float:
    """The median slope over some sample positions. It is 0 for an evaluation that misleads.

    The sample is always the same, so the slope depends only on the evaluation and the board.
    """
    if isinstance(evaluation.as_setting, str):
        return _measured_slope(evaluation, size, b"")
    # A function in a notebook stays the same object when a global that it uses is changed.
    probe = new_evaluation(evaluation.as_setting).candidates(Board(size).play("a2").cells, WHITE, 0)
    return _measured_slope(evaluation, size, probe["score"].tobytes())


@lru_cache(maxsize=64)
def _measured_slope(evaluation: Part, size: int, _probe: bytes) -> float:
    slopes = _slopes(new_evaluation(evaluation.as_setting), size, default_rng(0))
    return max(float(np.median(list(islice(slopes, _POSITIONS)) or [0.0])), 0.0)


def _slopes(evaluation: Evaluation, size: int, rng: Generator) -> Iterator[float]:
    """Play games of random candidates, and fit a line in each position."""
    board = Board(size)
    for _ in range(_MOST_POSITIONS_TRIED):
        moves = evaluation.candidates(board.cells, STONE[board.to_move], _CUTOFF)
        places = np.linspace(0, len(moves) - 1, min(len(moves), _MOVES_PER_POSITION))
        moves = moves[places.round().astype(int)]
        log_odds = _log_odds(board, moves, rng)
        if len(moves) > 1 and np.ptp(moves["score"]) > TIE:
            spread = moves["score"] - moves["score"].mean()
            yield float(spread @ log_odds / (spread @ spread))
        board = board.play(cell_names(size)[rng.choice(moves["cell"])])
        if board.winner or abs(log_odds.mean()) > _DECIDED_LOG_ODDS:
            board = Board(size)


def _log_odds(board: Board, moves: Struct, rng: Generator) -> NDArray[np.float64]:
    """The mover's log-odds in random playouts, after each of the moves."""
    next_mover, wins = STONE[opponent(board.to_move)], []
    for cell in moves["cell"].tolist():
        stones = board.cells.copy()
        stones.flat[cell] = STONE[board.to_move]
        wins.append(count_black_wins(stones, next_mover, _PLAYOUTS_PER_MOVE, rng))
    for_black = np.log((np.array(wins) + 1) / (_PLAYOUTS_PER_MOVE + 1 - np.array(wins)))
    return np.asarray(for_black if board.to_move == "black" else -for_black)

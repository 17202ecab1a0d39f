"""Openings that are drawn at random, and then made fair by their last stone."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from numpy.random import Generator

from hexlab.game.board import Board
from hexlab.game.cells import cell_index, cell_names
from hexlab.game.position import Position, position_after
from hexlab.study.pairing import Opening

#: The supply has run out after this many draws in a row without a new opening.
_PATIENCE = 500
#: How far from even a balanced opening may be, in units of the best move's gain.
_TOLERANCE = 0.1
#: How far from 50% the chances of an even opening may be. Each failed draw allows a little more,
#: since on a small board nearly every position is decided.
_EVEN_WITHIN, _MORE_AFTER_A_MISS = 0.03, 0.002
_LAST_MOVES_TRIED, _LAST_MOVES_SEARCHED = 24, 2


def balanced(size: int, rng: Generator) -> Iterator[Opening]:
    """By the resistance evaluation."""
    return _distinct(size, rng, lambda board, misses: _balancing_moves(board))


def even(size: int, rng: Generator, playouts: int = 64) -> Iterator[Opening]:
    """By the search of `zero`."""
    return _distinct(size, rng, partial(_even_moves, rng, playouts))


def _distinct(
    size: int, rng: Generator, last_moves: Callable[[Board, int], list[str]]
) -> Iterator[Opening]:
    """One to three random stones, and one of the `last_moves`.

    No position comes twice, in another order of moves or turned by half a circle.
    """
    names = cell_names(size)
    seen: set[Position] = set()
    misses = 0
    while misses < _PATIENCE:
        misses += 1
        drawn = rng.choice(len(names), rng.integers(1, 4), replace=False)
        board = Board.from_moves([names[cell] for cell in drawn], size)
        moves = last_moves(board, misses)
        for index in rng.permutation(len(moves)):
            opening = (*board.moves, moves[index])
            turned = [names[-1 - cell_index(name, size)] for name in opening]
            position = min(position_after(opening, size), position_after(turned, size))
            if position not in seen:
                seen.add(position)
                misses = 0
                yield opening
                break


def _balancing_moves(board: Board) -> list[str]:
    """Moves that put the mover ahead by half the best gain: the worth of the turn that it gives up.

    A lead is ln(R_opponent / R_mover).
    """
    from hexlab.evaluation.resistance import evaluate, evaluate_moves  # Numba is slow to import

    sign = -1 if board.to_move == "black" else 1
    ratios = evaluate_moves(board)
    if not ratios or not all(0 < ratio < math.inf for ratio in ratios.values()):
        return []
    leads = {move: sign * math.log(ratio) for move, ratio in ratios.items()}
    best_gain = max(leads.values()) - sign * math.log(evaluate(board))
    # On the smallest boards every stone is decisive, and nothing is close to even.
    slack = (_TOLERANCE if board.size > 3 else 1) * best_gain + 1e-9
    return [move for move, lead in leads.items() if abs(lead - best_gain / 2) <= slack]


def _even_moves(rng: Generator, playouts: int, board: Board, misses: int) -> list[str]:
    from hexlab.evaluation.network import load_network  # Numba is slow to import
    from hexlab.search.limit import Limit
    from hexlab.search.puct import PuctSearch

    # Not `zero`'s defaults, so that tuning those does not change the openings.
    search = PuctSearch(load_network(None), exploration=0.8, caution=0.15, sharpness=1.0)

    def lead(move: str, evaluations: int) -> float:
        decision = search.search(board.play(move), Limit(playouts=evaluations), rng)
        return abs((decision.value or 0) - 0.5)

    if board.winner or board.winning_cells(board.to_move):
        return []
    tried = rng.permutation(board.legal_moves)[:_LAST_MOVES_TRIED].tolist()
    likeliest = sorted(tried, key=partial(lead, evaluations=0))[:_LAST_MOVES_SEARCHED]
    allowed = _EVEN_WITHIN + _MORE_AFTER_A_MISS * misses
    return next(([move] for move in likeliest if lead(move, playouts) <= allowed), [])

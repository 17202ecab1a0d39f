"""Resistances, E and candidates, by the kernels. `reference` defines them."""

import math
from collections.abc import Mapping

from hexlab.game.board import Board
from hexlab.game.cells import Colour, cell_names
from hexlab.game.decision import Candidate
from hexlab.kernels.circuit.candidates import flow, ranked_candidates, ratios_after
from hexlab.kernels.layout import BLACK, WHITE, Struct

STONE: dict[Colour, int] = {"black": BLACK, "white": WHITE}


def resistances(board: Board) -> tuple[float, float]:
    """R_black and R_white: 0 for a winner, infinite for a loser."""
    if board.winner:
        return (0.0, math.inf) if board.winner == "black" else (math.inf, 0.0)
    cells = board.cells
    return flow(cells, BLACK).resistance, flow(cells, WHITE).resistance


def evaluate(board: Board) -> float:
    """E = R_black / R_white: 0 when Black has won, infinite when White has."""
    black, white = resistances(board)
    return black / white if white else math.inf


def evaluate_moves(board: Board) -> dict[str, float]:
    """E after the side to move takes each empty cell; empty once the game is over."""
    if board.winner:
        return {}
    ratios = ratios_after(board.cells, STONE[board.to_move])
    # The swap, if legal, comes last and has no value.
    return dict(zip(board.legal_moves, ratios.tolist(), strict=False))


def candidates(board: Board, cutoff: float) -> tuple[Candidate, ...]:
    """The forced moves, or else those of weight `cutoff` or more; best first."""
    if board.winner:
        return ()
    moves = ranked_candidates(board.cells, STONE[board.to_move], cutoff)
    return named_candidates(moves, board.size)


def named_candidates(
    moves: Struct, size: int, visits: Mapping[int, int] | None = None
) -> tuple[Candidate, ...]:
    """The kernels' candidates as a decision reports them. `visits` is by cell index."""
    names = cell_names(size)
    return tuple(
        Candidate(names[cell], weight, None if visits is None else visits.get(cell, 0))
        for _, weight, cell in moves.tolist()
    )


def currents(board: Board, colour: Colour) -> dict[str, float]:
    """The share of the colour's current through each empty cell; empty once the game is over."""
    if board.winner:
        return {}
    _, cells, shares = flow(board.cells, STONE[colour])
    names = cell_names(board.size)
    return {names[cell]: share for cell, share in zip(cells, shares.tolist(), strict=True)}

"""Resistances, E and candidates of a board, by the kernels. `reference` defines them."""

import math
import threading

from hexlab.evaluation.choice import named_candidates
from hexlab.game.board import Board
from hexlab.game.cells import STONE, Colour, cell_names
from hexlab.game.decision import Candidate
from hexlab.kernels.circuit.candidates import Circuits
from hexlab.kernels.layout import BLACK, WHITE

_this_thread = threading.local()


def resistances(board: Board) -> tuple[float, float]:
    """Return the resistances R_black and R_white. A winner's is 0, and a loser's is infinite."""
    if board.winner:
        return (0.0, math.inf) if board.winner == "black" else (math.inf, 0.0)
    cells, circuits = board.cells, _circuits()
    return circuits.flow(cells, BLACK).resistance, circuits.flow(cells, WHITE).resistance


def evaluate(board: Board) -> float:
    """Return the paper's evaluation E = R_black / R_white. A lower value is better for Black.

    E is 0 when Black has won, and infinite when White has won.
    """
    black, white = resistances(board)
    return black / white if white else math.inf


def evaluate_moves(board: Board) -> dict[str, float]:
    """Return E after each move of the side to move, by cell. A finished game has no moves."""
    if board.winner:
        return {}
    ratios = _circuits().ratios_after(board.cells, STONE[board.to_move])
    # The swap, if legal, comes last and has no value.
    return dict(zip(board.legal_moves, ratios.tolist(), strict=False))


def candidates(board: Board, cutoff: float) -> tuple[Candidate, ...]:
    """The forced moves, or else those of weight `cutoff` or more; best first."""
    if board.winner:
        return ()
    moves = _circuits().candidates(board.cells, STONE[board.to_move], cutoff)
    return named_candidates(moves, board.size)


def currents(board: Board, colour: Colour) -> dict[str, float]:
    """The share of the colour's current through each empty cell; empty once the game is over."""
    if board.winner:
        return {}
    _, cells, shares = _circuits().flow(board.cells, STONE[colour])
    names = cell_names(board.size)
    return {names[cell]: share for cell, share in zip(cells, shares.tolist(), strict=True)}


def _circuits() -> Circuits:
    """The workspace of the functions here. No search uses it."""
    if not hasattr(_this_thread, "circuits"):
        _this_thread.circuits = Circuits()
    circuits: Circuits = _this_thread.circuits
    return circuits

"""`hexlab.solve`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import inf
from numbers import Real

from hexlab.errors import HexlabError
from hexlab.game.board import Board
from hexlab.game.cells import SWAP, Colour
from hexlab.search.limit import Limit
from hexlab.search.solver import Solver
from hexlab.support.progress import status_line

MAX_MEGABYTES = 64_000


@dataclass(frozen=True)
class Solution:
    """What `solve` has proved about a position.

    Attributes:
        winner: The winner with best play, or None if the time ran out.
        move: A winning move, if the side to move wins.
        seconds: The CPU time that the search took.
        positions: The number of positions that were searched.
        winning_moves: All winning moves, if they were asked for and found in time.
    """

    winner: Colour | None
    move: str | None
    seconds: float
    positions: int
    winning_moves: tuple[str, ...] | None = None


def solve(
    board: Board,
    time: float | None = 60,
    *,
    all_moves: bool = False,
    memory: float = 500,
    progress: bool = True,
) -> Solution:
    """Prove who wins a position with best play.

    Args:
        board: The position.
        time: The limit in CPU seconds, or None for no limit.
        all_moves: Whether to find all winning moves, and not only one.
        memory: The size of the transposition table, in MB.
        progress: Whether to show the progress of a long search.
    """
    if not isinstance(board, Board):
        raise HexlabError(f"solve takes a Board, not a {type(board).__name__}")
    if time is not None and not (isinstance(time, Real) and time > 0):
        raise HexlabError(f"the time must be a number of seconds above 0, not {time!r}")
    if not (isinstance(memory, Real) and 1 <= memory <= MAX_MEGABYTES):
        raise HexlabError(f"the memory must be from 1 to {MAX_MEGABYTES:,} MB, not {memory!r}")
    solver = partial(Solver, megabytes=memory)
    return solve_with(solver, board, time or inf, all_moves=all_moves, progress=progress)


def solve_with(
    solver_for: Callable[[int], Solver],
    board: Board,
    seconds: float,
    *,
    all_moves: bool = False,
    progress: bool = False,
) -> Solution:
    """`solver_for` gives a solver for a size. One that has searched the board goes on with it."""
    if board.winner or (board.swap and not board.moves):  # White takes the better side
        return Solution(board.winner or "white", None, 0.0, 0, () if all_moves else None)
    solver, limit = solver_for(board.size), Limit(seconds=seconds)

    def state() -> str:
        return f"solving: {solver.positions:,} positions in {limit.watch.seconds:.0f} s"

    with status_line(state, shown=progress) as report:
        proof, wins = solver.solve(board, limit, report), None
        winner, move = (proof.winner, proof.move) if proof else (None, None)
        if proof and all_moves:
            wins = _winning_moves(solver, board, limit, report) if move else ()
    if board.can_swap and proof and not move:
        winner, move, wins = board.to_move, SWAP, (SWAP,) if all_moves else None
    return Solution(winner, move, limit.watch.seconds, solver.positions, wins)


def _winning_moves(
    solver: Solver, board: Board, limit: Limit, report: Callable[[], None]
) -> tuple[str, ...] | None:
    moves = [move for move in board.legal_moves if move != SWAP]
    left, wins = set(moves), []
    for move in moves:
        if move in left:
            proof = solver.solve(board.play(move), limit, report)
            if proof is None:
                return None
            if proof.winner == board.to_move:
                wins.append(move)
            else:  # the same proof answers every move that it does not need
                left &= proof.cells
    return tuple(wins)

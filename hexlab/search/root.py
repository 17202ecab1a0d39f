"""From what a tree found at its root to a decision."""

from collections.abc import Iterable, Iterator
from math import isnan

from hexlab.game.board import Board
from hexlab.game.cells import cell_names
from hexlab.game.decision import FORCED, Candidate, Decision, Deferred
from hexlab.kernels.layout import Struct


def tree_decision(
    board: Board, moves: Struct, line: Struct, value: float, playouts: int, *, sort: bool = True
) -> Decision:
    """Decide on the first cell of `line`. `moves` are ROOT_MOVE, and `sort` gives row order."""
    return Decision(
        cell_names(board.size)[line[0]],
        phase="uct",
        candidates=Deferred(lambda: _candidates(moves, board.size, sort), len(moves)),
        playouts=playouts,
        value=value,
        line=Deferred(lambda: until_the_end(board, line)),
    )


def _candidates(moves: Struct, size: int, sort: bool) -> Iterator[Candidate]:
    names = cell_names(size)
    for cell, visits, mean, _, prior in sorted(moves.tolist()) if sort else moves.tolist():
        value = mean if visits else None
        yield Candidate(names[cell], None, visits, value, None if isnan(prior) else prior)


def until_the_end(board: Board, cells: Iterable[int]) -> Iterator[str]:
    """Name the moves up to the end of the game. A tree goes on past it, to a full board."""
    for cell in cells:
        board = board.play(cell_names(board.size)[cell])
        yield board.moves[-1]
        if board.winner:
            return


def forced(board: Board, move: str) -> Decision:
    """Decide on a move that needs no search."""
    wins = move in board.winning_cells(board.to_move)
    value = 1.0 if wins else None
    candidates = (Candidate(move, value=value),)
    return Decision(
        move, phase=FORCED, candidates=candidates, value=value, proved=wins, line=(move,)
    )


def with_visits(listed: Deferred[Candidate], searched: Decision | None) -> Deferred[Candidate]:
    """Add what a tree search has found, if there was one, to an evaluation's candidates."""

    def merged() -> Iterator[Candidate]:
        found = {each.move: each for each in searched.candidates} if searched else {}
        for each in listed.build():
            yield found.get(each.move, Candidate(each.move, visits=0))._replace(weight=each.weight)

    return Deferred(merged, listed.length)

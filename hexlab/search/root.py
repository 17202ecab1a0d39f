"""From what a tree found at its root to a decision."""

from collections.abc import Iterable

from hexlab.game.board import Board
from hexlab.game.cells import cell_names
from hexlab.game.decision import Candidate, Decision
from hexlab.kernels.trees.root import RootMoves


def tree_decision(board: Board, moves: RootMoves, line: list[int], playouts: int) -> Decision:
    """The decision to play the first move of `line`."""
    names = cell_names(board.size)
    priors = [None] * len(moves.cells) if moves.priors is None else moves.priors.tolist()
    columns = moves.cells.tolist(), moves.visits.tolist(), moves.means.tolist(), priors
    candidates = {
        cell: Candidate(names[cell], None, visits, mean if visits else None, prior)
        for cell, visits, mean, prior in zip(*columns, strict=True)
    }
    return Decision(
        names[line[0]],
        phase="uct",
        candidates=tuple(candidates.values()),
        playouts=playouts,
        value=candidates[line[0]].value,
        line=until_the_end(board, [names[cell] for cell in line]),
    )


def until_the_end(board: Board, line: list[str]) -> tuple[str, ...]:
    """A tree goes on past the end of the game, since the winner cannot change."""
    for played, move in enumerate(line, start=1):
        if (board := board.play(move)).winner:
            return tuple(line[:played])
    return tuple(line)


def unsearched(board: Board, move: str) -> Decision:
    """A tree search's decision for a move that needs no search."""
    wins = board.play(move).winner is not None
    value = 1.0 if wins else None
    candidates = (Candidate(move, value=value),)
    return Decision(
        move, phase="uct", candidates=candidates, playouts=0, value=value, proved=wins, line=(move,)
    )


def with_visits(
    listed: Iterable[Candidate], searched: Iterable[Candidate]
) -> tuple[Candidate, ...]:
    """An evaluation's candidates, with what the tree found for each."""
    found = {each.move: each for each in searched}
    pairs = ((each, found.get(each.move, Candidate(each.move, visits=0))) for each in listed)
    return tuple(
        Candidate(own.move, own.weight, seen.visits, seen.value, seen.prior) for own, seen in pairs
    )

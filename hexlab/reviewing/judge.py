"""What each move of a game cost: proved where the solver can, and else by `zero`'s search."""

from collections.abc import Sequence
from typing import NamedTuple, cast

from numpy.random import default_rng

from hexlab.config.players import load_player
from hexlab.game.board import Board
from hexlab.game.cells import SWAP
from hexlab.players.zero import Zero
from hexlab.records import Record
from hexlab.search.limit import Limit
from hexlab.search.solver import Solver

#: A move that loses this much of the chance to win is a mistake.
MISTAKE = 0.2
EVALUATIONS = 100  # of the network, for each position
POSITIONS = 400  # of the solver, for each position
_FAILURES = 3  # going back from the end, the solver gives up after this many in a row


class Opinion(NamedTuple):
    """The mover's chance to win, and its best move."""

    chance: float
    move: str | None
    proved: bool


class Judged(NamedTuple):
    """A move, counted from 1, with the mover's chances. `proved` says that both are exact."""

    number: int
    move: str
    better: str | None
    before: float
    after: float
    proved: bool

    @property
    def cost(self) -> float:
        return max(self.before - self.after, 0.0)


def judge_game(record: Record, first: int = 0, swap: bool = False) -> list[Judged]:
    """All moves after the `first` so many. Under the swap rule, the first move and a swap are
    left out, since that move is not meant to be the best."""
    if swap or record.swap_sides or SWAP in record.moves:
        first = max(first, 2 if SWAP in record.moves else 1)
    steps = []
    for index in range(first, len(record.moves)):
        before = record.position(index)
        if before.winner:  # some records go on after the end
            break
        steps.append((index + 1, before, record.moves[index]))
    boards = (each for _, board, move in steps for each in (board, _after(board, move)))
    opinions = _opinions(list(dict.fromkeys(boards)), record.size)
    return [_judged(n, move, opinions[b], opinions[_after(b, move)]) for n, b, move in steps]


def _after(board: Board, move: str) -> Board:
    """Without its history, so that it equals the next move's position."""
    after = board.play(move)
    black, white = after.stones("black"), after.stones("white")
    return Board.from_stones(black, white, size=board.size, to_move=after.to_move)


def _opinions(boards: Sequence[Board], size: int) -> dict[Board, Opinion]:
    """From the end backwards, so that each search can use the later ones. No clock is involved."""
    solver, rng = Solver(size, megabytes=16), default_rng(0)
    tree = cast(Zero, load_player("zero")).new_puct()
    opinions, failures = {}, 0
    for board in reversed(boards):
        proof = solver.solve(board, Limit(playouts=POSITIONS)) if failures < _FAILURES else None
        failures = 0 if proof else failures + 1
        if proof:
            opinions[board] = Opinion(float(proof.winner == board.to_move), proof.move, True)
        else:
            found = tree.search(board, Limit(playouts=EVALUATIONS), rng)
            opinions[board] = Opinion(found.value or 0.0, found.move, found.proved)
    return opinions


def _judged(number: int, move: str, before: Opinion, reply: Opinion) -> Judged:
    after = 1 - reply.chance
    if before.proved and (before.chance == 0 or move == before.move):
        return Judged(number, move, None, before.chance, before.chance, True)
    if move == before.move or after >= before.chance:
        return Judged(number, move, None, after, after, reply.proved and after == 1)
    return Judged(number, move, before.move, before.chance, after, before.proved and reply.proved)

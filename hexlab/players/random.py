"""The floor of every ladder."""

from numpy.random import Generator

from hexlab.game.board import Board
from hexlab.game.clock import Clock
from hexlab.game.decision import Decision
from hexlab.players.base import BuiltinPlayer


class Random(BuiltinPlayer):
    """Any legal move, uniformly."""

    version = 1

    def decide(self, board: Board, rng: Generator, clock: Clock | None) -> Decision:
        moves = board.legal_moves
        return Decision(moves[rng.integers(len(moves))])

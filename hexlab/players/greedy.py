"""The evaluation alone."""

from numpy.random import Generator

from hexlab.evaluation.resistance import candidates
from hexlab.game.board import Board
from hexlab.game.decision import Decision
from hexlab.players.searching import SearchingPlayer


class Greedy(SearchingPlayer):
    """The best evaluation after one move."""

    version = 1

    def search(self, board: Board, rng: Generator) -> Decision:
        moves = candidates(board, cutoff=0)
        return Decision(moves[0].move, candidates=moves, depth=1)

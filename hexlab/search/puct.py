"""A tree search that a network's policy and value guide, as in AlphaZero."""

from math import isnan

from numpy.random import Generator

from hexlab.evaluation.network import Network
from hexlab.game.board import Board
from hexlab.game.cells import STONE, cell_names
from hexlab.game.decision import Candidate, Decision
from hexlab.kernels.trees.puct import ANY_MOVE, OPEN, PuctTree
from hexlab.search.limit import Limit


class PuctSearch:
    """Keeps its tree for as long as it lives. `evaluations` counts the calls of the network."""

    def __init__(
        self, network: Network, *, exploration: float, caution: float, sharpness: float
    ) -> None:
        self._network = network
        self._settings = {"exploration": exploration, "caution": caution, "sharpness": sharpness}
        self._tree: PuctTree | None = None
        self.evaluations = 0

    def search(self, board: Board, limit: Limit, rng: Generator) -> Decision:
        before = self.evaluations
        tree = self.tree_at(board, rng)
        # A step that finds no new position counts too, or a small board's search would not end.
        steps = self.evaluations - before
        while limit.allows(steps) and _has_choice(tree) and not tree.is_full:
            if tree.descend():
                self._evaluate(tree)
            steps += 1
        return _decision(tree, self.evaluations - before)

    def tree_at(self, board: Board, rng: Generator) -> PuctTree:
        """The tree, with the board as its root and that root evaluated."""
        if self._tree is None or self._tree.size != board.size:
            self._tree = PuctTree(board.size, rng, **self._settings)
        self._tree.set_root(board.cells, STONE[board.to_move])
        if self._tree.descend(ANY_MOVE, 0):
            self._evaluate(self._tree)
        return self._tree

    def simulate(self, tree: PuctTree, first: int) -> None:
        """One descent, through the root's move of that index."""
        if tree.descend(first, 1):
            self._evaluate(tree)

    def _evaluate(self, tree: PuctTree) -> None:
        logits, values = self._network(tree.planes)
        self.evaluations += 1
        if not tree.expand(logits, float(values[0])):
            raise self._network.fault("must give finite logits, and a value from 0 to 1")


def _has_choice(tree: PuctTree) -> bool:
    root = tree.root
    return bool(root["proof"] == OPEN and root["count"] > 1)


def _decision(tree: PuctTree, evaluations: int) -> Decision:
    names, moves, root = cell_names(tree.size), tree.branches(), tree.root
    best, proved = moves.best(), bool(root["proof"] != OPEN)
    columns = (each.tolist() for each in (moves.cells, moves.visits, moves.values, moves.priors))
    return Decision(
        names[moves.cells[best]],
        phase="puct",
        candidates=tuple(
            Candidate(names[cell], None, visits, None if isnan(value) else value, prior)
            for cell, visits, value, prior in zip(*columns, strict=True)
        ),
        playouts=evaluations,
        value=float(root["mean"] if proved or isnan(moves.values[best]) else moves.values[best]),
        proved=proved,
        line=tuple(names[cell] for cell in tree.line()),
    )

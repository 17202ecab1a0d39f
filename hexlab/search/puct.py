"""A tree search that a network's policy and value guide, as in AlphaZero."""

from dataclasses import replace
from math import isnan

from numpy.random import Generator

from hexlab.evaluation.network import Network
from hexlab.game.board import Board
from hexlab.game.cells import STONE, cell_names
from hexlab.game.decision import Candidate, Decision
from hexlab.kernels.connections.finder import ConnectionFinder
from hexlab.kernels.connections.hsearch import IN_A_TREE
from hexlab.kernels.trees.puct import ANY_MOVE, LOST, OPEN, PuctTree
from hexlab.search.limit import Limit


class PuctSearch:
    """Keeps its tree for as long as it lives. `evaluations` counts the calls of the network.

    With `connections`, each new position keeps only its moves that matter, and may be lost.
    """

    def __init__(
        self,
        network: Network,
        *,
        exploration: float,
        caution: float,
        sharpness: float,
        connections: bool = False,
    ) -> None:
        self._network = network
        self._settings = {"exploration": exploration, "caution": caution, "sharpness": sharpness}
        self._tree: PuctTree | None = None
        self._uses_connections = connections
        self._finders: dict[int, ConnectionFinder] = {}
        self._when_lost: PuctSearch | None = None
        self.evaluations = 0

    def prepare_for(self, size: int) -> None:
        if self._uses_connections and size not in self._finders:
            self._finders[size] = ConnectionFinder(size, IN_A_TREE)

    def search(
        self, board: Board, limit: Limit, rng: Generator, among: list[int] | None = None
    ) -> Decision:
        before = self.evaluations
        tree = self.tree_at(board, rng)
        if among:
            tree.keep_only(among)
        # A step that finds no new position counts too, or a small board's search would not end.
        steps = self.evaluations - before
        while limit.allows(steps) and _has_choice(tree) and not tree.is_full:
            if tree.descend():
                self._evaluate(tree)
            steps += 1
        if self._uses_connections and tree.root["proof"] == LOST:
            # The proofs make all moves look alike, but the opponent may not know them.
            self._when_lost = self._when_lost or PuctSearch(
                self._network, connections=False, **self._settings
            )
            decision = self._when_lost.search(board, limit.less(steps), rng)
            return replace(decision, value=0.0, proved=True)
        return _decision(tree, self.evaluations - before)

    def tree_at(self, board: Board, rng: Generator) -> PuctTree:
        """The tree, with the board as its root and that root evaluated."""
        if self._tree is None or self._tree.size != board.size:
            self._tree = PuctTree(board.size, rng, **self._settings)
            self.prepare_for(board.size)
        self._tree.set_root(board.cells, STONE[board.to_move])
        if self._tree.descend(ANY_MOVE, 0):
            self._evaluate(self._tree)
        return self._tree

    def simulate(self, tree: PuctTree, first: int) -> None:
        """One descent, through the root's move of that index."""
        if tree.descend(first, 1):
            self._evaluate(tree)

    def _evaluate(self, tree: PuctTree) -> None:
        finder = self._finders.get(tree.size)
        if finder and not tree.narrow(finder.moves_that_matter(*tree.leaf)):
            return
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

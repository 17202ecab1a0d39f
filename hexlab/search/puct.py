"""A tree search that a network's policy and value guide, as in AlphaZero."""

from collections.abc import Iterator
from math import isnan
from threading import Lock

import numpy as np
from numpy.random import Generator

from hexlab.evaluation.network import IMPROPER_NUMBERS, Network
from hexlab.game.board import Board
from hexlab.game.cells import STONE, cell_names
from hexlab.game.decision import Candidate, Decision, Deferred, revised
from hexlab.kernels.connections.finder import ConnectionFinder
from hexlab.kernels.connections.workspace import IN_A_TREE
from hexlab.kernels.trees.descents import LOST, OPEN
from hexlab.kernels.trees.puct import Branches, PuctTree
from hexlab.search.limit import Limit
from hexlab.search.threads import on_threads

# With several threads, each takes a few positions at a time, so that they seldom wait for each
# other. A short search has too few good leaves for that.
_BATCH, _STEPS_PER_BATCH_SLOT = 8, 48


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
        threads: int = 1,
    ) -> None:
        self._network = network
        self._settings = {"exploration": exploration, "caution": caution, "sharpness": sharpness}
        self._tree: PuctTree | None = None
        self._uses_connections = connections
        self._threads = threads
        self._finders: dict[int, list[ConnectionFinder]] = {}  # for each size and thread
        self._forks: list[PuctTree] = []
        self._lock = Lock()  # for the tree; the network runs outside it
        self._when_lost: PuctSearch | None = None
        self.evaluations = 0

    def prepare_for(self, size: int) -> None:
        if self._uses_connections and size not in self._finders:
            self._finders[size] = [ConnectionFinder(size, IN_A_TREE) for _ in range(self._threads)]

    def search(
        self, board: Board, limit: Limit, rng: Generator, among: list[int] | None = None
    ) -> Decision:
        before = self.evaluations
        tree = self.tree_at(board, rng)
        if among:
            tree.keep_only(among)
        steps, helper_seconds = self.evaluations - before, 0.0
        if tree.can_grow and self._threads > 1:
            made, helper_seconds = self._search_together(tree, limit.less(steps))
            steps += made
        elif tree.can_grow:
            steps = self._search_alone(tree, limit, steps)
        if self._uses_connections and tree.root["proof"] == LOST:
            # The proofs make all moves look alike, but the opponent may not know them.
            if self._when_lost is None:
                self._when_lost = PuctSearch(
                    self._network, connections=False, threads=self._threads, **self._settings
                )
            decision = self._when_lost.search(board, limit.less(steps), rng)
            helper_seconds += decision.helper_seconds
            return revised(decision, value=0.0, proved=True, helper_seconds=helper_seconds)
        return revised(_decision(tree, self.evaluations - before), helper_seconds=helper_seconds)

    def tree_at(self, board: Board, rng: Generator) -> PuctTree:
        """The tree, with the board as its root and that root evaluated."""
        if self._tree is None or self._tree.size != board.size:
            self._tree = PuctTree(board.size, self._network.planes, rng, **self._settings)
            self._forks = []
            self.prepare_for(board.size)
        self._tree.set_root(board.cells, STONE[board.to_move])
        if self._tree.descend(tries=0):
            self._evaluate(self._tree)
        return self._tree

    def _search_alone(self, tree: PuctTree, limit: Limit, steps: int) -> int:
        """This loop does as little as it can: each evaluation pushes it out of the CPU's cache."""
        while limit.allows(steps):
            # A step that finds no new position counts too, or a small board's search would not end.
            steps += 1
            if tree.descend():
                self._evaluate(tree)
            elif not tree.can_grow:
                break
        return steps

    def _evaluate(self, tree: PuctTree) -> None:
        if self._uses_connections and not self._narrow(tree, thread=0):
            return
        logits, value = self._network(tree.planes)
        self.evaluations += 1
        if not tree.expand(logits, value.item()):
            raise self._network.fault(IMPROPER_NUMBERS)

    def _evaluate_batch(self, forks: list[PuctTree], thread: int) -> None:
        if self._uses_connections:
            forks = [fork for fork in forks if self._narrow(fork, thread)]
        if not forks:
            return
        logits, values = self._network(np.concatenate([fork.planes for fork in forks]))
        answers = zip(forks, logits.reshape(len(forks), -1), values.tolist(), strict=True)
        with self._lock:
            self.evaluations += len(forks)
            if not all(fork.expand(own, value) for fork, own, value in answers):
                raise self._network.fault(IMPROPER_NUMBERS)

    def _narrow(self, fork: PuctTree, thread: int) -> bool:
        matters = self._finders[fork.size][thread].moves_that_matter(*fork.leaf)
        with self._lock:
            return fork.narrow(matters)

    def _search_together(self, tree: PuctTree, limit: Limit) -> tuple[int, float]:
        """All threads in one tree. Returns their steps, and the other threads' CPU seconds."""
        self._forks = self._forks or [tree.fork() for _ in range(self._threads * _BATCH)]
        for fork in self._forks:
            fork.follow(tree)

        def work(thread: int, share: Limit) -> int:
            return self._grow_in_batches(self._forks[thread :: self._threads], share, thread)

        try:
            steps, helper_seconds = on_threads(self._threads, limit, work)
        except BaseException:
            self._tree = None  # some of its moves still wait for the network
            raise
        return sum(steps), helper_seconds

    def _grow_in_batches(self, forks: list[PuctTree], limit: Limit, thread: int) -> int:
        steps = 0
        while limit.allows(steps) and forks[0].can_grow:
            batch = forks[: 1 + steps // _STEPS_PER_BATCH_SLOT]
            batch = batch if limit.seconds else batch[: limit.playouts - steps]
            steps += len(batch)
            with self._lock:
                batch = [fork for fork in batch if fork.descend()]
            self._evaluate_batch(batch, thread)
        return steps


def _decision(tree: PuctTree, evaluations: int) -> Decision:
    names, moves, root = cell_names(tree.size), tree.branches(), tree.root
    line, proved = tree.line(), bool(root["proof"] != OPEN)
    value = moves.values[moves.cells == line[0]].item()
    return Decision(
        names[line[0]],
        phase="puct",
        candidates=Deferred(lambda: _candidates(moves, names), len(moves.cells)),
        playouts=evaluations,
        value=float(root["mean"]) if proved or isnan(value) else value,
        proved=proved,
        line=tuple(names[cell] for cell in line),
    )


def _candidates(moves: Branches, names: tuple[str, ...]) -> Iterator[Candidate]:
    columns = (each.tolist() for each in (moves.cells, moves.visits, moves.values, moves.priors))
    for cell, visits, value, prior in zip(*columns, strict=True):
        yield Candidate(names[cell], None, visits, None if isnan(value) else value, prior)

"""rave's selection and backup, step by step against the formulas in plain Python."""

import math

import numpy as np
import pytest

from hexlab.game.cells import STONE
from hexlab.kernels.playouts.grid import PATTERNS, cells_of, point_of
from hexlab.kernels.trees.rave import RaveTree
from hexlab.kernels.trees.rave_weights import load_weights
from tests.positions import board_of, random_game


class Node:
    """Only its moves and priors are taken from the kernel."""

    def __init__(self, kernel_node, size):
        count = int((kernel_node["prior"] > 0).sum())
        self.cells = cells_of(kernel_node["point"][:count], size).tolist()
        self.priors = kernel_node["prior"][:count].tolist()
        self.wins, self.visits = [0] * count, [0] * count
        self.amaf_wins, self.amaf_visits = [4] * count, [8] * count

    def bounds(self, exploration, rave):
        for move, prior in enumerate(self.priors):
            b = rave / (rave + self.amaf_visits[move])
            wins = self.wins[move] + b * self.amaf_wins[move] + 0.01
            visits = self.visits[move] + b * self.amaf_visits[move] + 0.02
            bonus = exploration * prior * math.sqrt(sum(self.visits) + 1) / (1 + self.visits[move])
            yield wins / visits + bonus

    def add(self, move, won, owned):
        self.wins[move] += won
        self.visits[move] += 1
        for other, cell in enumerate(self.cells):
            self.amaf_visits[other] += owned[cell]
            self.amaf_wins[other] += owned[cell] and won


@pytest.mark.parametrize(("size", "exploration", "rave"), [(5, 1, 150), (7, 0.3, 5), (6, 2, 0)])
def test_each_descent_and_each_count_is_that_of_the_formulas(size, exploration, rave):
    board, weights = random_game(size, 0)[3], load_weights(None, sharpness=1.5, replies=True)
    tree = RaveTree(weights, exploration=exploration, rave=rave, expand_after=3)
    tree.set_root(board.cells, STONE[board.to_move], [], np.random.default_rng(0), keep=0)
    nodes, points = {}, [point_of(cell, size) for cell in range(size * size)]
    for _ in range(400):
        tree.run(1)
        final = tree._grids[1]["code"][points] // PATTERNS
        winner = STONE[board_of(final.reshape(size, size), 1).winner]
        path, index = [], int(tree._search["root"])
        while index > 0:
            node = nodes.setdefault(index, Node(tree._nodes[index], size))
            move, bounds = tree._search["path"][len(path), 1], list(node.bounds(exploration, rave))
            assert bounds[move] == pytest.approx(max(bounds), abs=1e-5)
            path.append((node, move))
            index = int(tree._nodes[index]["child"][move])
            assert (index != 0) == (node.visits[move] >= 3)
        movers = [(STONE[board.to_move] + ply - 1) % 2 + 1 for ply in range(len(path) + 1)]
        winner = movers[-1] if index < 0 else winner  # the side to move wins at once
        for (node, move), mover in zip(path, movers, strict=False):
            assert final[node.cells[move]] == mover
            node.add(move, winner == mover, (final == mover).tolist())
    assert len(nodes) > 20
    for index, node in nodes.items():
        for name in "wins", "visits", "amaf_wins", "amaf_visits":
            assert tree._nodes[index][name][: len(node.cells)].tolist() == getattr(node, name)

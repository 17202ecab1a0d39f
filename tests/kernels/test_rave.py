"""rave's selection and backup, step by step against the formulas in plain Python."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from hexlab import Board
from hexlab.game.cells import STONE
from hexlab.kernels.playouts.grid import PATTERNS, cells_of, point_of
from hexlab.kernels.trees.rave import _MOVER_WINS, RaveTree
from hexlab.kernels.trees.rave_counts import EXACT_COUNTS, TALLIES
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


def tree_at(board, *, threads, exploration=1, rave=150, expand_after=3, most_nodes=None):
    weights = load_weights(None, sharpness=1.5, replies=True)
    tree = RaveTree(weights, threads, exploration=exploration, rave=rave, expand_after=expand_after)
    tree._nodes = tree._nodes[:most_nodes]
    tree.set_root(board.cells, STONE[board.to_move], [], np.random.default_rng(0), keep=0)
    return tree


def run_together(tree, playouts):
    with ThreadPoolExecutor(tree.threads) as executor:
        list(executor.map(lambda thread: tree.run(playouts, thread), range(tree.threads)))


@pytest.mark.parametrize(("threads", "batch"), [(1, 1), (2, 1), (2, 2)])
@pytest.mark.parametrize(("size", "exploration", "rave"), [(5, 1, 150), (7, 0.3, 5), (6, 2, 0)])
def test_each_descent_and_each_count_is_that_of_the_formulas(
    size, exploration, rave, threads, batch
):
    board = random_game(size, 0)[3]
    tree = tree_at(board, threads=threads, exploration=exploration, rave=rave)
    nodes, points = {}, [point_of(cell, size) for cell in range(size * size)]
    for descent in range(400):
        tree.run(batch, descent % threads)
        own, path, index = tree._workspaces[descent % threads], [], int(tree._tree["root"])
        while index > 0:
            node = nodes.setdefault(index, Node(tree._nodes[index], size))
            move, bounds = own.search["path"][len(path), 1], list(node.bounds(exploration, rave))
            assert bounds[move] == pytest.approx(max(bounds), abs=1e-5)
            path.append((node, move))
            index = int(tree._nodes[index]["child"][move])
            assert (index != 0) == (node.visits[move] >= 3)
        movers = [(STONE[board.to_move] + ply - 1) % 2 + 1 for ply in range(len(path) + 1)]
        for grid in own.grids[1 : 1 + batch]:
            final = grid["code"][points] // PATTERNS
            winner = STONE[board_of(final.reshape(size, size), 1).winner]
            winner = movers[-1] if index < 0 else winner  # the side to move wins at once
            for (node, move), mover in zip(path, movers, strict=False):
                assert final[node.cells[move]] == mover
                node.add(move, winner == mover, (final == mover).tolist())
    assert len(nodes) > 20
    for index, node in nodes.items():
        for name in "wins", "visits", "amaf_wins", "amaf_visits":
            assert tree._nodes[index][name][: len(node.cells)].tolist() == getattr(node, name)


@pytest.mark.parametrize(("size", "most_nodes"), [(4, None), (7, None), (7, 500)])
def test_threads_lose_no_playout_and_no_node(size, most_nodes):
    tree = tree_at(Board(size), threads=4, expand_after=0, most_nodes=most_nodes)
    run_together(tree, 20_001)
    nodes = tree._nodes[: tree._tree["nodes_used"][0]]
    assert most_nodes in (None, len(nodes))
    assert nodes[1]["total"] == 4 * 20_001
    assert (nodes["visits"].sum(axis=1) == nodes["total"][:, 0]).all()
    assert (nodes["wins"] <= nodes["visits"]).all()
    assert nodes["child"].min() >= _MOVER_WINS  # none is left half made
    has_node = nodes["child"] > 0
    children = nodes["child"][has_node]
    assert sorted(children) == list(range(2, len(nodes)))  # each has one parent
    # A playout that went on through the child was won by one of the two sides.
    stopped_here = nodes["visits"][has_node] - nodes["total"][children, 0]
    won_here = nodes["wins"][has_node] - (nodes["visits"] - nodes["wins"])[children].sum(axis=1)
    assert ((won_here >= 0) & (won_here <= stopped_here)).all()


def test_a_thread_that_is_alone_in_a_shared_tree_searches_as_usual():
    """It sees the counts that it has not yet handed in."""
    plain, shared = (tree_at(Board(6), threads=threads) for threads in (1, 2))
    for tree in plain, shared:
        tree.run(50_001)
    used = plain._tree["nodes_used"][0]
    assert (plain._nodes[:used]["total"] > 128).sum() > 2 * TALLIES  # so they must take turns
    assert (plain._nodes[:used] == shared._nodes[:used]).all()


def test_threads_play_different_playouts():
    tree = tree_at(Board(7), threads=2)
    assert len({int(own.search["seed"]) for own in tree._workspaces}) == 2


@pytest.mark.parametrize("threads", [1, 3])
def test_counts_are_halved_before_they_stop_growing(threads):
    tree = tree_at(Board(5), threads=threads)
    root = tree._nodes[1]
    root["total"] = root["visits"][0] = EXACT_COUNTS - 1000
    run_together(tree, 2000)
    for count in root["total"][0], root["visits"].sum():
        assert count == pytest.approx(EXACT_COUNTS / 2, abs=2000 * threads)

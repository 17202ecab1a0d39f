"""Tree search with a prior on moves, AMAF statistics (RAVE) and replying playouts.

A node keeps the WIDTH likeliest moves. It picks the one with the highest

    (wins + b * amaf_wins) / (visits + b * amaf_visits)
        + exploration * prior * sqrt(node's visits) / (1 + visits)

where amaf counts every playout in which the mover got that cell, and b = rave / (rave +
amaf_visits) lets those playouts weigh as much as `rave` real visits at the most.
"""

import math
from typing import Any

import numpy as np

from hexlab.kernels.atomics import atomic_add, atomic_load, compare_and_swap
from hexlab.kernels.circuit.conductance import CIRCUIT, set_stones
from hexlab.kernels.compilation import (
    compile_kernels,
    entry_point,
    inlined,
    kernel,
    new_struct,
    new_structs,
)
from hexlab.kernels.layout import BLACK, CELLS, WHITE, Stones, Struct, struct_layout
from hexlab.kernels.playouts.grid import (
    GRID,
    PATTERNS,
    cells_of,
    copy_grid,
    play,
    point_of,
    set_grid,
)
from hexlab.kernels.playouts.replies import REPLIES, play_out_both, winner_of
from hexlab.kernels.simd import lane_max, load, repeat, where_greater
from hexlab.kernels.trees.rave_counts import (
    EXACT_COUNTS,
    NODE,
    TALLIES,
    TALLY,
    WIDTH,
    add_amaf,
    add_visits,
    halve,
    hand_in,
    tally_for,
)
from hexlab.kernels.trees.rave_prior import NETWORK, PRIOR, find_prior
from hexlab.kernels.trees.rave_weights import KernelWeights
from hexlab.kernels.trees.root import ROOT_MOVE, most_visited

_MAX_NODES = 250_000  # 224 MB; a full tree stops growing
_MOVER_WINS = -1  # a child in which the side to move wins at once
_EXPANDING = -2  # a child that another thread is making

_TREE = struct_layout(root=np.int64, nodes_used=(np.int64, 1))
_SEARCH = struct_layout(
    lane=(np.float32, WIDTH),  # 0, 1, 2, ...
    owned=(np.float32, WIDTH),
    path=(np.uint32, (CELLS, 2)),  # the node and move of each step of this descent
    winners=(np.int64, 3),  # [i] for the playout on the i-th grid
    exploration=np.float32,
    rave=np.float32,
    expand_after=np.float32,
    threads=np.int64,
    seed=np.uint64,
)


class _Workspace:
    """What each thread has of its own."""

    def __init__(self, **settings: float) -> None:
        self.search = new_struct(_SEARCH)
        self.search["lane"] = range(WIDTH)
        for name, value in settings.items():
            self.search[name] = value
        self.grids = new_structs(3, GRID)  # the root, two playouts
        self.tallies = new_structs(TALLIES + 1, TALLY)
        self.prior, self.circuit = new_struct(PRIOR), new_struct(CIRCUIT)


class RaveTree:
    """A search that can be continued, and kept from move to move."""

    def __init__(
        self,
        weights: KernelWeights,
        threads: int = 1,
        /,
        *,
        exploration: float,
        rave: float,
        expand_after: int,
    ) -> None:
        compile_kernels(__name__)
        compile_kernels(most_visited.__module__)
        self.threads, self._weights = threads, weights
        self._workspaces = [
            _Workspace(
                # Never quite 0, which would turn a missing move's minus infinity into no number.
                exploration=max(exploration, 1e-30),
                rave=rave,
                expand_after=expand_after,
                threads=threads,
            )
            for _ in range(threads)
        ]
        self._tree = new_struct(_TREE)
        self._nodes = new_structs(_MAX_NODES, NODE)  # costs only as far as it is used
        self._stones: Stones = np.zeros((0, 0), np.int8)

    def set_root(
        self, stones: Stones, mover: int, recent: list[int], rng: np.random.Generator, *, keep: int
    ) -> None:
        """The last `keep` of the `recent` moves lead here from the last root; 0 starts afresh.

        The game must not be over, nor the mover able to win at once.
        """
        root = 0
        if keep and self._tree["nodes_used"][0] < _MAX_NODES // 2:
            root = self._tree["root"]
            for cell in recent[-keep:]:
                node = self._nodes[root]
                children = node["child"][node["point"] == point_of(cell, len(stones))]
                if not (root := children.max(initial=0)):
                    break
        self._stones, self._tree["root"] = stones, root
        if not root:
            self._tree["nodes_used"] = 1
        for own in self._workspaces:
            own.search["seed"] = rng.integers(2**63)
            set_stones(own.circuit, stones)
            set_grid(own.grids[0], stones, mover, recent)
        self.run(0)

    def keep_only(self, cells: list[int]) -> None:
        """Drop the root's other moves, unless that would leave none."""
        root = self._nodes[self._tree["root"]]
        wanted = np.isin(root["point"], [point_of(cell, len(self._stones)) for cell in cells])
        if (root["prior"][wanted] > 0).any():
            root["prior"][~wanted] = -math.inf

    def run(self, playouts: int, thread: int = 0) -> None:
        """Threads with different numbers may call this at once, while nothing else is called."""
        own = self._workspaces[thread]
        workspaces = own.search, own.tallies, own.grids, own.prior, own.circuit
        _simulate(self._tree, self._nodes, *workspaces, *self._weights, playouts)

    def root_moves(self) -> Struct:
        """Return a new array of ROOT_MOVE."""
        root = self._nodes[self._tree["root"]]
        kept = root["prior"] > 0
        moves, visits = np.empty(np.count_nonzero(kept), ROOT_MOVE), root["visits"][kept]
        moves["cell"] = cells_of(root["point"][kept], len(self._stones))
        moves["visits"], moves["prior"] = visits, root["prior"][kept]
        # Counts that are halved while playouts are under way can end with more wins than visits.
        moves["mean"] = moves["value"] = np.minimum(root["wins"][kept] / np.maximum(visits, 1), 1)
        return moves

    def line(self, cell: int) -> list[int]:
        """The root's move on `cell`, and the most visited moves after it."""
        size, root = len(self._stones), self._nodes[self._tree["root"]]
        points, index = [], root["child"][root["point"] == point_of(cell, size)].max(initial=0)
        while index > 0 and (node := self._nodes[index])["total"][0] > 0:
            best = node["visits"].argmax()
            points.append(node["point"][best])
            index = node["child"][best]
        return [cell, *cells_of(np.array(points, np.uint16), size).tolist()]


@entry_point(_TREE, [NODE], _SEARCH, [TALLY], [GRID], PRIOR, CIRCUIT, NETWORK, REPLIES, int)
def _simulate(
    tree: Struct,
    nodes: Struct,
    search: Struct,
    tallies: Struct,
    grids: Struct,
    prior: Struct,
    circuit: Struct,
    network: Struct,
    replies: Struct,
    playouts: int,
) -> None:
    start, grid, twin = grids[0], grids[1], grids[2]
    if tree.root == 0:
        tree.root = _expand(tree, nodes, start, prior, circuit, network)
    root, is_shared = tree.root, search.threads > 1
    for done in range(0, playouts, 2):
        count = min(2, playouts - done)
        copy_grid(start, grid)
        index, depth = root, 0
        while index > 0:
            node = nodes[index]
            tally = (
                tally_for(tallies, nodes, index, search.threads) if is_shared else tallies[TALLIES]
            )
            move = _select(search, node, tally)
            search.path[depth, 0], search.path[depth, 1], depth = index, move, depth + 1
            play(grid, node.point[move])
            visits = node.visits[move] + tally.visits[move]
            if is_shared:
                add_visits(node, tally, move, count)
            is_due = node.child[move] == 0 and visits >= search.expand_after
            is_due = is_due and tree.nodes_used[0] < len(nodes)
            if is_due and compare_and_swap(node.child, move, 0, _EXPANDING):
                child = _expand(tree, nodes, grid, prior, circuit, network)
                compare_and_swap(node.child, move, _EXPANDING, child)
            index = atomic_load(node.child, move)
        mover = grid.mover
        copy_grid(grid, twin)
        play_out_both(grid, twin, replies, search)
        for playout in range(1, 1 + count):
            winner = mover if index == _MOVER_WINS else winner_of(grids[playout])
            if is_shared:
                search.winners[playout] = winner
            else:
                _back_up(search, nodes, grids[playout], depth, start.mover, winner)
        if is_shared:
            _back_up_shared(search, nodes, tallies, grids, count, depth)
    for slot in range(TALLIES):
        hand_in(tallies[slot], nodes)


@inlined
def _select(search: Struct, node: Struct, tally: Struct) -> int:
    visits, amaf_visits = (
        _both(node.visits, tally.visits),
        _both(node.amaf_visits, tally.amaf_visits),
    )
    amaf_weight = search.rave / (search.rave + amaf_visits)
    wins = _both(node.wins, tally.wins) + amaf_weight * _both(node.amaf_wins, tally.amaf_wins)
    exploration = search.exploration * np.float32(math.sqrt(node.total[0] + tally.total + 1))
    bonus = exploration * load(node.prior, 0, WIDTH) / (visits + 1)
    bounds = (wins + 0.01) / (visits + amaf_weight * amaf_visits + 0.02) + bonus
    highest = repeat(lane_max(bounds), WIDTH)
    return int(lane_max(where_greater(highest, bounds, -1, load(search.lane, 0, WIDTH))))


@inlined
def _both(shared: Any, own: Any) -> Any:
    return load(shared, 0, WIDTH) + load(own, 0, WIDTH)


@kernel
def _expand(
    tree: Struct, nodes: Struct, grid: Struct, prior: Struct, circuit: Struct, network: Struct
) -> int:
    if not find_prior(prior, grid, circuit, network):
        return _MOVER_WINS
    index = atomic_add(tree.nodes_used, 0, 1)
    if index >= len(nodes):  # another thread took the last one
        return 0
    node = nodes[index]
    node.total[0] = 0
    for move in range(WIDTH):
        node.wins[move] = node.visits[move] = node.child[move] = node.point[move] = 0
        node.amaf_wins[move], node.amaf_visits[move], node.prior[move] = 4, 8, -math.inf
    for cell in range(grid.empties):
        chance, place = prior.chance[cell], WIDTH - 1
        if chance > max(node.prior[place], 0):
            while place > 0 and chance > node.prior[place - 1]:
                node.prior[place], node.point[place] = node.prior[place - 1], node.point[place - 1]
                place -= 1
            node.prior[place], node.point[place] = chance, prior.point[cell]
    return index  # type: ignore[no-any-return]


@inlined
def _back_up(
    search: Struct, nodes: Struct, grid: Struct, depth: int, mover: int, winner: int
) -> None:
    for step in range(depth):
        node, move = nodes[search.path[step, 0]], search.path[step, 1]
        won = np.float32(winner == mover)
        node.wins[move] += won
        node.visits[move] += 1
        node.total[0] += 1
        owned = _owned(search, node, grid, mover)
        add_amaf(node, owned, owned * won)
        if node.total[0] > EXACT_COUNTS:
            halve(node)
        mover = BLACK + WHITE - mover


@inlined
def _back_up_shared(
    search: Struct, nodes: Struct, tallies: Struct, grids: Struct, count: int, depth: int
) -> None:
    """Sums the playouts first, to write each node only once. It has its visits already."""
    mover = grids[0].mover
    for step in range(depth):
        index, move = search.path[step, 0], search.path[step, 1]
        node, tally = nodes[index], tallies[index % TALLIES]
        wins = np.float32(0)
        amaf_visits = amaf_wins = repeat(wins, WIDTH)
        for playout in range(1, 1 + count):
            won = np.float32(search.winners[playout] == mover)
            owned = _owned(search, node, grids[playout], mover)
            wins, amaf_visits, amaf_wins = wins + won, amaf_visits + owned, amaf_wins + owned * won
        if tally.node == index:
            tally.wins[move] += wins
            add_amaf(tally, amaf_visits, amaf_wins)
        else:
            atomic_add(node.wins, move, wins)
            add_amaf(node, amaf_visits, amaf_wins)
        mover = BLACK + WHITE - mover


@inlined
def _owned(search: Struct, node: Struct, grid: Struct, mover: int) -> Any:
    """For each of the node's moves, 1 if the mover got that cell."""
    for move in range(WIDTH):
        search.owned[move] = grid.code[node.point[move]] // PATTERNS == mover
    return load(search.owned, 0, WIDTH)

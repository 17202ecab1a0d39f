"""Tree search with a prior on moves, all-moves-as-first statistics (RAVE) and replying playouts.

A node keeps the WIDTH likeliest moves. It picks the one with the highest

    (wins + b * amaf_wins) / (visits + b * amaf_visits)
        + exploration * prior * sqrt(node's visits) / (1 + visits)

where amaf counts every playout in which the mover got that cell, and b = rave / (rave +
amaf_visits) lets those playouts weigh as much as `rave` real visits at the most.
"""

import math

import numpy as np

from hexlab.kernels.circuit.conductance import CIRCUIT, set_stones
from hexlab.kernels.compilation import compile_kernels, entry_point, inlined, kernel, new_struct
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
from hexlab.kernels.simd import lane_max, load, repeat, store, where_greater
from hexlab.kernels.trees.rave_prior import NETWORK, PRIOR, find_prior
from hexlab.kernels.trees.rave_weights import KernelWeights
from hexlab.kernels.trees.root import RootMoves

WIDTH = 32
_MAX_NODES = 250_000  # 210 MB; a full tree stops growing
_MOVER_WINS = -1  # a child in which the side to move wins at once
_EXACT_COUNTS = 2**23  # float32 counts no further than twice this

_NODE = struct_layout(
    wins=(np.float32, WIDTH),
    visits=(np.float32, WIDTH),
    amaf_wins=(np.float32, WIDTH),
    amaf_visits=(np.float32, WIDTH),
    prior=(np.float32, WIDTH),  # minus infinity where there is no move
    child=(np.int32, WIDTH),  # 0 for none
    point=(np.uint16, WIDTH),
    total=np.float32,
)
_SEARCH = struct_layout(
    lane=(np.float32, WIDTH),  # 0, 1, 2, ...
    owned=(np.float32, WIDTH),
    path=(np.uint32, (CELLS, 2)),  # the node and move of each step of this descent
    exploration=np.float32,
    rave=np.float32,
    expand_after=np.float32,
    root=np.int64,
    nodes_used=np.int64,
    seed=np.uint64,
)


class RaveTree:
    """A search that can be continued, and kept from move to move."""

    def __init__(
        self, weights: KernelWeights, *, exploration: float, rave: float, expand_after: int
    ) -> None:
        compile_kernels(__name__)
        self._weights = weights
        self._search = search = new_struct(_SEARCH)
        search["lane"], search["expand_after"] = range(WIDTH), expand_after
        # Never quite 0, which would turn a missing move's minus infinity into no number.
        search["exploration"], search["rave"] = max(exploration, 1e-30), rave
        self._grids, self._prior = np.zeros(3, GRID), new_struct(PRIOR)  # the root, two playouts
        self._nodes = np.empty(_MAX_NODES, _NODE)  # costs only as far as it is used
        self._circuit = new_struct(CIRCUIT)
        self._stones: Stones = np.zeros((0, 0), np.int8)

    def set_root(
        self, stones: Stones, mover: int, recent: list[int], rng: np.random.Generator, *, keep: int
    ) -> None:
        """The last `keep` of the `recent` moves lead here from the last root; 0 starts afresh.

        The game must not be over, nor the mover able to win at once.
        """
        search, root = self._search, 0
        if keep and search["nodes_used"] < _MAX_NODES // 2:
            root = search["root"]
            for cell in recent[-keep:]:
                node = self._nodes[root]
                children = node["child"][node["point"] == point_of(cell, len(stones))]
                if not (root := children.max(initial=0)):
                    break
        self._stones, search["seed"] = stones, rng.integers(2**63)
        set_stones(self._circuit, stones)
        set_grid(self._grids[0], stones, mover, recent)
        search["root"] = root
        if not root:
            search["nodes_used"] = 1
        self.run(0)

    def keep_only(self, cells: list[int]) -> None:
        """Drop the root's other moves, unless that would leave none."""
        root = self._nodes[self._search["root"]]
        wanted = np.isin(root["point"], [point_of(cell, len(self._stones)) for cell in cells])
        if (root["prior"][wanted] > 0).any():
            root["prior"][~wanted] = -math.inf

    def run(self, playouts: int) -> None:
        workspaces = self._grids, self._prior, self._circuit
        _simulate(self._search, self._nodes, *workspaces, *self._weights, playouts)

    def root_moves(self) -> RootMoves:
        root = self._nodes[self._search["root"]]
        moves = root["prior"] > 0
        visits = root["visits"][moves]
        means = root["wins"][moves] / np.maximum(visits, 1)
        cells = cells_of(root["point"][moves], len(self._stones))
        return RootMoves(cells, visits.astype(np.int32), means, means, root["prior"][moves])

    def line(self, cell: int) -> list[int]:
        """The root's move on `cell`, and the most visited moves after it."""
        size, root = len(self._stones), self._nodes[self._search["root"]]
        points, index = [], root["child"][root["point"] == point_of(cell, size)].max(initial=0)
        while index > 0 and (node := self._nodes[index])["total"] > 0:
            best = node["visits"].argmax()
            points.append(node["point"][best])
            index = node["child"][best]
        return [cell, *cells_of(np.array(points, np.uint16), size).tolist()]


@entry_point(_SEARCH, [_NODE], [GRID], PRIOR, CIRCUIT, NETWORK, REPLIES, int)
def _simulate(
    search: Struct,
    nodes: Struct,
    grids: Struct,
    prior: Struct,
    circuit: Struct,
    network: Struct,
    replies: Struct,
    playouts: int,
) -> None:
    start, grid, twin = grids[0], grids[1], grids[2]
    if search.root == 0:
        search.root = _expand(search, nodes, start, prior, circuit, network)
    for done in range(0, playouts, 2):
        copy_grid(start, grid)
        index, depth = search.root, 0
        while index > 0:
            node = nodes[index]
            move = _select(search, node)
            search.path[depth, 0], search.path[depth, 1], depth = index, move, depth + 1
            play(grid, node.point[move])
            is_due = node.child[move] == 0 and node.visits[move] >= search.expand_after
            if is_due and search.nodes_used < len(nodes):
                node.child[move] = _expand(search, nodes, grid, prior, circuit, network)
            index = node.child[move]
        mover = grid.mover
        copy_grid(grid, twin)
        play_out_both(grid, twin, replies, search)
        for playout in range(1, 1 + min(2, playouts - done)):
            winner = mover if index == _MOVER_WINS else winner_of(grids[playout])
            _back_up(search, nodes, grids[playout], depth, start.mover, winner)


@inlined
def _select(search: Struct, node: Struct) -> int:
    visits, amaf_visits = load(node.visits, 0, WIDTH), load(node.amaf_visits, 0, WIDTH)
    amaf_weight = search.rave / (search.rave + amaf_visits)
    wins = load(node.wins, 0, WIDTH) + amaf_weight * load(node.amaf_wins, 0, WIDTH)
    exploration = search.exploration * np.float32(math.sqrt(node.total + 1))
    bonus = exploration * load(node.prior, 0, WIDTH) / (visits + 1)
    bounds = (wins + 0.01) / (visits + amaf_weight * amaf_visits + 0.02) + bonus
    highest = repeat(lane_max(bounds), WIDTH)
    return int(lane_max(where_greater(highest, bounds, -1, load(search.lane, 0, WIDTH))))


@kernel
def _expand(
    search: Struct, nodes: Struct, grid: Struct, prior: Struct, circuit: Struct, network: Struct
) -> int:
    if not find_prior(prior, grid, circuit, network):
        return _MOVER_WINS
    index, search.nodes_used = search.nodes_used, search.nodes_used + 1
    node = nodes[index]
    node.total = 0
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
        node.total += 1
        for other in range(WIDTH):
            search.owned[other] = grid.code[node.point[other]] // PATTERNS == mover
        owned = load(search.owned, 0, WIDTH)
        store(node.amaf_visits, 0, load(node.amaf_visits, 0, WIDTH) + owned)
        store(node.amaf_wins, 0, load(node.amaf_wins, 0, WIDTH) + owned * won)
        if node.total > _EXACT_COUNTS:
            node.total /= 2
            for counts in node.wins, node.visits, node.amaf_wins, node.amaf_visits:
                store(counts, 0, load(counts, 0, WIDTH) / 2)
        mover = BLACK + WHITE - mover

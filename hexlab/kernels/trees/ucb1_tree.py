"""Plain UCT: descend by UCB1, add one node, play one uniformly random playout.

This is the search of `parts_tree` with all parts at their defaults, in far less memory.

A node tries each of its moves once before it chooses among them. Until then it is a small
node, called a *bud* here, which keeps one bit for each result. After that it gets a *block*: an
edge for every slot, side by side, so that the choice is a scan over vectors.
"""

import math
from typing import Any

import numpy as np

from hexlab.kernels.compilation import (
    SQUARE,
    compile_kernels,
    entry_point,
    inlined,
    kernel,
    new_struct,
)
from hexlab.kernels.layout import BLACK, CELLS, WHITE, Stones, Struct, signed, struct_layout
from hexlab.kernels.playouts.uniform import PLAYOUT_FIELDS, ROWS, random_playout, set_position
from hexlab.kernels.rng import below, random_bits
from hexlab.kernels.simd import lane_max, load, repeat, store, where_greater
from hexlab.kernels.trees.root import NOT_SEARCHED, ROOT_MOVE, RootValues

_LANES = 8

_SEARCH = struct_layout(
    lane=(np.float32, _LANES),  # 0, 1, 2, ...
    root_black=(np.uint32, ROWS),
    root_empty=(np.uint32, ROWS),
    **PLAYOUT_FIELDS,
    bias=(np.float32, CELLS),  # added to the value of the root's edges
    path=(np.uint32, (CELLS, 2)),  # the block and slot of each move of this descent
    width=np.int64,  # of a block: the slots, padded to whole vectors
    mover=np.int64,
    exploration=np.float64,
    mix=np.float64,
    playouts=np.int64,
    edges_used=np.int64,
    buds_used=np.int64,
)
# child: 0 for none, minus the index of a bud, or the first edge of a block
_EDGE = struct_layout(wins=np.int32, visits=np.int32, child=np.int32)
_BUD = struct_layout(won=(np.uint32, CELLS // 32), last_slot=np.uint16, tried=np.uint16)


class UctTree:
    """A workspace that holds one tree at a time."""

    def __init__(self, exploration: float) -> None:
        compile_kernels(__name__)
        self._search = search = new_struct(_SEARCH)
        search["exploration"], search["lane"] = exploration, range(_LANES)
        self._capacity = 0

    def start(
        self, stones: Stones, mover: int, seed: int, h: RootValues, mix: float, capacity: int
    ) -> None:
        """Replace the tree by a new one. Past `capacity` playouts, it may stop growing."""
        if capacity != self._capacity:
            # Memory that the tree does not reach is never touched, and so costs nothing.
            self._capacity, edges = capacity, CELLS + 2 * capacity
            self._edges, self._buds = np.empty(edges, _EDGE), np.empty(capacity // 2 + 2, _BUD)
            self._scores = np.empty(2 * edges, np.float32)
        _open_root(self._search, self._edges, self._scores, stones, mover, seed, h, mix)

    def run(self, playouts: int) -> None:
        _simulate(self._search, self._edges, self._scores, self._buds, playouts)

    def root_moves(self) -> Struct:
        """Return a new array of ROOT_MOVE."""
        moves = np.empty(CELLS, ROOT_MOVE)
        return moves[: _list_root(self._search, self._edges, self._scores, moves)]

    def line(self, cell: int) -> Struct:
        """Return the root's move on `cell`, and the most visited moves after it."""
        line = np.empty(CELLS, np.uint16)
        return line[: _follow_visits(self._search, self._edges, cell, line)]


@entry_point(_SEARCH, [_EDGE], [np.float32], SQUARE, int, int, [float], float)
def _open_root(
    search: Struct,
    edges: Struct,
    scores: Struct,
    stones: Stones,
    mover: int,
    seed: int,
    h: RootValues,
    mix: float,
) -> None:
    set_position(search, stones, seed)
    store(search.root_black, 0, load(search.black, 0, ROWS))
    store(search.root_empty, 0, load(search.empty, 0, ROWS))
    width = -(-search.slots // _LANES) * _LANES
    search.mover, search.mix, search.width = mover, mix, width
    search.playouts, search.edges_used, search.buds_used = 0, width, 1
    for slot in range(width):
        edges[slot].wins, edges[slot].visits, edges[slot].child = 0, 0, 0
        scores[slot], scores[width + slot] = -math.inf, 0.0
        if slot < search.slots and h[search.slot_cell[slot]] != NOT_SEARCHED:
            scores[slot] = math.inf  # untried moves come first
            search.bias[slot] = mix * h[search.slot_cell[slot]]


@entry_point(_SEARCH, [_EDGE], [np.float32], [ROOT_MOVE])
def _list_root(search: Struct, edges: Struct, scores: Struct, moves: Struct) -> int:
    count = 0
    for slot in range(search.slots):
        if scores[slot] > -math.inf:
            move, edge = moves[count], edges[slot]
            move.cell, move.visits = search.slot_cell[slot], edge.visits
            move.mean = edge.wins / max(edge.visits, 1)
            move.value, move.prior = scores[slot], math.nan
            count += 1
    return count


@entry_point(_SEARCH, [_EDGE], int, [np.uint16])
def _follow_visits(search: Struct, edges: Struct, cell: int, line: Struct) -> int:
    _start_descent(search)
    block, slot, length = 0, 0, 0
    while search.slot_cell[slot] != cell:
        slot += 1
    while True:
        _play(search, slot, search.mover)
        line[length], block, most = search.slot_cell[slot], edges[block + slot].child, 0
        length += 1
        if block <= 0:
            return length
        for other in range(search.slots):
            if edges[block + other].visits > most and _is_empty(search, other):
                slot, most = other, edges[block + other].visits


@entry_point(_SEARCH, [_EDGE], [np.float32], [_BUD], int)
def _simulate(search: Struct, edges: Struct, scores: Struct, buds: Struct, playouts: int) -> None:
    """A block's part of `scores` holds its edges' values, then their 1 / sqrt(visits)."""
    for _ in range(playouts):
        block, depth, visits, mover = _start_descent(search)
        while True:
            edge = edges[_step_down(search, scores, block, depth, visits, mover)]
            depth, visits, mover = depth + 1, edge.visits, BLACK + WHITE - mover
            if edge.child <= 0 and visits > 0 and depth < search.slots:
                _grow(search, edge, edges, scores, buds, search.slots - depth)
            if edge.child <= 0:
                break
            block = edge.child
        if edge.child < 0:
            winner = _try_next_move(search, buds[-edge.child], search.slots - depth, mover)
        else:
            winner = random_playout(search, search.slots - depth, mover)
        _back_up(search, edges, scores, depth, np.int32(winner == search.mover))


@inlined
def _start_descent(search: Struct) -> tuple[int, int, int, int]:
    """The root's block, depth, visits and mover."""
    store(search.black, 0, load(search.root_black, 0, ROWS))
    store(search.empty, 0, load(search.root_empty, 0, ROWS))
    return 0, 0, search.playouts, search.mover


@inlined
def _step_down(
    search: Struct, scores: Struct, block: int, depth: int, visits: int, mover: int
) -> int:
    """Choose and play a move of the block. Returns the index of its edge."""
    slot = _select(search, scores, block, visits)
    search.path[depth, 0], search.path[depth, 1] = block, slot
    _play(search, slot, mover)
    return block + slot


@inlined
def _select(search: Struct, scores: Struct, block: int, visits: int) -> int:
    """The slot with the highest value + exploration * sqrt(ln(node's visits) / edge's visits)."""
    exploration = np.float32(search.exploration * math.sqrt(math.log(max(visits, 1))))
    best, best_start = repeat(np.float32(-math.inf), _LANES), repeat(np.float32(0), _LANES)
    for start in range(0, search.width, _LANES):
        values = load(scores, 2 * block + start, _LANES)
        bounds = values + exploration * load(scores, 2 * block + search.width + start, _LANES)
        best_start = where_greater(bounds, best, start, best_start)
        best = where_greater(bounds, best, bounds, best)
    slots = best_start + load(search.lane, 0, _LANES)
    return int(lane_max(where_greater(repeat(lane_max(best), _LANES), best, -1, slots)))


@inlined
def _play(search: Struct, slot: int, mover: int) -> int:
    row, bit = search.slot_row[slot], search.slot_bit[slot]
    search.empty[row] ^= bit
    search.black[row] |= bit if mover == BLACK else 0
    return BLACK + WHITE - mover


@inlined
def _is_empty(search: Struct, slot: int) -> bool:
    return bool(search.empty[search.slot_row[slot]] & search.slot_bit[slot])


@inlined
def _grow(
    search: Struct, edge: Struct, edges: Struct, scores: Struct, buds: Struct, empties: int
) -> None:
    """Give a leaf a bud, or a bud that has tried every move a block, while there is room."""
    if edge.child == 0:
        if search.buds_used < len(buds):
            _add_bud(search, edge, buds)
    elif buds[-edge.child].tried >= empties and search.edges_used + search.width <= len(edges):
        _open_block(search, edges, scores, buds[-edge.child])
        edge.child = search.edges_used
        search.edges_used += search.width


@inlined
def _add_bud(search: Struct, edge: Struct, buds: Struct) -> None:
    edge.child, bud = -search.buds_used, buds[search.buds_used]
    search.buds_used += 1
    bud.tried, bud.last_slot = 0, below(random_bits(search), search.slots)


@kernel
def _open_block(search: Struct, edges: Struct, scores: Struct, bud: Struct) -> None:
    block = search.edges_used
    for slot in range(search.width):
        edge, won = edges[block + slot], bud.won[slot >> 5] >> (slot & 31) & 1
        edge.wins, edge.visits, edge.child = won, 1, 0
        scores[2 * block + slot] = won if _is_empty(search, slot) else -math.inf
        scores[2 * block + search.width + slot] = 1.0


@inlined
def _next_slot(search: Struct, bud: Struct) -> int:
    slot = signed(bud.last_slot)
    while True:
        slot = slot + 1 if slot + 1 < search.slots else 0
        if _is_empty(search, slot):
            return slot


@inlined
def _try_next_move(search: Struct, bud: Struct, empties: int, mover: int) -> int:
    slot = _next_slot(search, bud)
    winner = random_playout(search, empties - 1, _play(search, slot, mover))
    bit = 1 << (slot & 31)
    bud.won[slot >> 5] = bud.won[slot >> 5] & ~bit | (bit if winner == mover else 0)
    bud.last_slot, bud.tried = slot, min(bud.tried + 1, empties)
    return winner


@inlined
def _back_up(search: Struct, edges: Struct, scores: Struct, depth: int, result: Any) -> None:
    """`result` is 1 if the root's mover has won, and else 0."""
    for ply in range(depth):
        block, slot = search.path[ply, 0], search.path[ply, 1]
        edge, score = edges[block + slot], 2 * block + slot
        edge.wins += 1 - result if ply & 1 else result
        edge.visits += 1
        mean = edge.wins / edge.visits
        scores[score] = mean if ply else (1 - search.mix) * mean + search.bias[slot]
        scores[score + search.width] = 1 / math.sqrt(edge.visits)
    search.playouts += 1

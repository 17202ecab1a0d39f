"""A tree's memory, and the steps that add nodes to it. A node's children form one *block*."""

import math
from typing import Any

import numba
import numpy as np

from hexlab.kernels.compilation import called_by_address, entry_point, inlined, kernel
from hexlab.kernels.custom_search.state import SEARCH
from hexlab.kernels.layout import (
    BLACK,
    CELLS,
    EMPTY,
    WHITE,
    Struct,
    signed,
    struct_layout,
    unsigned,
)
from hexlab.kernels.playouts.on_cells import BUFFER, has_won
from hexlab.kernels.pointers import array_at, struct_at
from hexlab.kernels.rng import below, random_bits

#: A tree stops growing at this many nodes. Memory that it does not reach is never touched.
MAX_NODES = 2**23
MAX_STATISTICS = 16
#: A rule scores this many nodes at a time.
LANES = 8
#: The length of a tree's arrays. A vector may reach past the last node.
LENGTH = MAX_NODES + 16
#: `child_count` of a node whose game is over.
OVER = -1
#: The root has no move. Unlike -1, this number is refused as an index.
NO_MOVE = -(2**15)
#: The room for AMAF statistics, in numbers, and for blocks that have a key.
AMAF_LENGTH, MAX_KEYS = 2**26, 2**20

#: The arrays that have an entry for each node.
BY_NODE = {
    "visits": np.float64,
    "wins": np.float64,
    "parent": np.int32,
    "first_child": np.int32,
    "child_count": np.int16,
    "move": np.int16,
    "colour": np.int8,
}
TREE = struct_layout(
    **{name: (kind, LENGTH) for name, kind in BY_NODE.items()},
    order=(np.int16, 2 * CELLS),  # all cells in a random order, twice
    statistics=(np.int64, MAX_STATISTICS),  # their addresses
    starts=(np.float64, MAX_STATISTICS),  # their values for a new node
    statistic_count=np.int64,
    statistics_given=np.int64,  # a kept tree has statistics before the search asks for them
    nodes=np.int64,
    size=np.int64,
    seed=np.uint64,
    expanded=np.int64,  # the node that `add_children` is asked about
    key=np.int64,  # of its position, if `has_key`
    has_key=np.int64,
    # These are addresses. The last two are 0 until the search needs them.
    add_children=np.int64,
    search=np.int64,
    amaf=np.int64,
    keys=np.int64,
)
AMAF = struct_layout(
    rows=(np.float32, AMAF_LENGTH),  # for a node: Black's means and visits, then White's
    start=(np.int32, LENGTH),  # [node]: where its rows start. The rows at 0 stay empty.
    used=np.int64,
)
#: A hash table that needs no clearing: a slot is in use only if its entry points back at it.
KEYS = struct_layout(
    entries=(struct_layout(key=np.int64, slot=np.int32, first=np.int32, count=np.int64), MAX_KEYS),
    slots=(np.uint32, 2 * MAX_KEYS),
    count=np.int64,
)
statistic_at = array_at(np.float64, (LENGTH,))
search_at, amaf_at, keys_at = (struct_at(numba.from_dtype(each)) for each in (SEARCH, AMAF, KEYS))


@entry_point(TREE, SEARCH)
def start_tree(tree: Struct, search: Struct) -> None:
    """Make the root, which is node 0, in memory that holds only zeros."""
    tree.size, tree.seed, area = search.size, random_bits(search), search.size * search.size
    for cell in range(area):
        other = below(random_bits(tree), cell + 1)
        tree.order[cell] = tree.order[other]
        tree.order[other] = cell
    for index in range(area):
        tree.order[area + index] = tree.order[index]
    tree.visits[0], tree.wins[0], tree.parent[0], tree.move[0] = 0.0, 0.0, -1, NO_MOVE
    tree.colour[0], tree.nodes = BLACK + WHITE - search.mover, 1
    tree.statistic_count, tree.statistics_given, tree.amaf, tree.keys = 0, 0, 0, 0


@called_by_address(TREE, BUFFER, numba.types.voidptr)
def add_children(tree: Struct, position: Struct, _: Any) -> None:
    node, search = tree.expanded, search_at(tree.search)
    if has_won(position, signed(tree.colour[node])):
        tree.child_count[node] = OVER
    elif not (tree.has_key and _share_block(tree, node)):
        if search.has_choice:
            for cell in range(tree.size * tree.size):
                position.cells[cell] = EMPTY if search.is_chosen[cell] else BLACK
        _add_block(tree, node, position.cells)
        if tree.has_key:
            is_noted = note_key(tree, tree.key, tree.first_child[node], tree.child_count[node])
            search.tree_is_full |= not is_noted


@kernel
def _add_block(tree: Struct, node: int, cells: Struct) -> None:
    """Each block starts at a random place in the order, so that ties fall at random."""
    area, first, end = tree.size * tree.size, tree.nodes, tree.nodes
    start, colour = below(random_bits(tree), area), BLACK + WHITE - tree.colour[node]
    for index in range(start, start + area):
        tree.move[unsigned(end)] = cell = tree.order[unsigned(index)]
        end += cells[unsigned(cell)] == EMPTY
    tree.move[end] = 0
    tree.first_child[node], tree.child_count[node], tree.nodes = first, end - first, end
    for child in range(unsigned(first), unsigned(end)):
        tree.visits[child], tree.wins[child], tree.parent[child] = 0.0, 0.0, node
        tree.child_count[child], tree.colour[child] = 0, colour
    for index in range(tree.statistic_count):
        statistic, value = statistic_at(tree.statistics[index]), tree.starts[index]
        for child in range(unsigned(first), unsigned(end)):
            statistic[child] = value


@inlined
def _share_block(tree: Struct, node: int) -> bool:
    """Give the node the children of an earlier node with the same key, if there is one."""
    keys = keys_at(tree.keys)
    slot, is_found = _slot_for(keys, tree.key)
    if is_found:
        entry = keys.entries[keys.slots[slot]]
        tree.first_child[node], tree.child_count[node] = entry.first, entry.count
    return is_found


@kernel
def note_key(tree: Struct, key: int, first: int, count: int) -> bool:
    """Enter a block under a new key. Returns False if the table is full."""
    keys = keys_at(tree.keys)
    if keys.count == MAX_KEYS:
        return False
    entry, slot = keys.entries[keys.count], _slot_for(keys, key)[0]
    entry.key, entry.slot, entry.first, entry.count = key, slot, first, count
    keys.slots[slot] = keys.count
    keys.count += 1
    return True


@kernel
def _slot_for(keys: Struct, key: int) -> tuple[int, bool]:
    """Find the key's slot, or else a free one, and tell which."""
    slot = below(key * 0x5851F42D4C957F2D >> 32, len(keys.slots))  # a user's keys may be regular
    while keys.slots[slot] < keys.count and keys.entries[keys.slots[slot]].slot == slot:
        if keys.entries[keys.slots[slot]].key == key:
            return slot, True
        slot = (slot + 1) % len(keys.slots)
    return slot, False


@inlined
def row_width(tree: Struct) -> int:
    """The cells of the board, padded to whole vectors of 64."""
    return signed(tree.size * tree.size + 63) & -64


@inlined
def new_amaf_rows(tree: Struct, node: int) -> int:
    """Give the node its four rows, and return their start. It is 0 if there is no room."""
    amaf, length = amaf_at(tree.amaf), 4 * row_width(tree)
    start = max(amaf.used, 4 * CELLS)
    if start + length > AMAF_LENGTH:
        search_at(tree.search).tree_is_full = True
        return 0
    for index in range(unsigned(start), unsigned(start + length)):
        amaf.rows[index] = 0
    amaf.start[node], amaf.used = start, start + length
    return signed(start)


@entry_point(TREE, SEARCH, int, [np.int16])
def read_tree(tree: Struct, search: Struct, cell: int, line: Struct) -> int:
    """Report the root's children, unless the search has reported them itself.

    Then write the root's move on `cell` and the most visited moves after it, and count them.
    """
    node, length, line[0] = 0, 1, cell
    for child in range(tree.first_child[0], tree.first_child[0] + tree.child_count[0]):
        move, visits = tree.move[child], tree.visits[child]
        if math.isnan(search.visits[move]):
            search.visits[move] = visits
        if math.isnan(search.values[move]) and visits > 0:
            search.values[move] = tree.wins[child] / visits
        node = child if move == cell else node
    while node and length < CELLS:
        first, count, most, node = tree.first_child[node], tree.child_count[node], 0.0, 0
        for child in range(first, first + count):
            if tree.visits[child] > most:
                node, most = child, tree.visits[child]
        line[length] = tree.move[node]
        length += node > 0
    return length

"""A tree's memory, and the steps that add nodes to it. They are compiled only once."""

import math
from functools import cache, partial
from typing import Any

import numba
import numpy as np
from numba import types

from hexlab.kernels.compilation import compile_part, entry_point, kernel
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
from hexlab.kernels.pointers import array_at
from hexlab.kernels.rng import below, random_bits
from hexlab.kernels.simd import repeat, store

#: A tree stops growing at so many nodes. Memory that it does not reach is never touched.
MAX_NODES = 2**23
MAX_STATISTICS = 16
#: A rule scores so many nodes at a time.
LANES = 16
#: The length of a tree's arrays. A vector may reach past the last node.
LENGTH = MAX_NODES + LANES
#: `child_count` of a node whose game is over.
OVER = -1

TREE = struct_layout(
    visits=(np.float64, LENGTH),
    wins=(np.float64, LENGTH),
    parent=(np.int32, LENGTH),
    first_child=(np.int32, LENGTH),
    child_count=(np.int16, LENGTH),
    move=(np.int16, LENGTH),
    colour=(np.int8, LENGTH),
    order=(np.int16, 2 * CELLS),  # all cells in a random order, twice
    statistics=(np.int64, MAX_STATISTICS),  # their addresses
    starts=(np.float64, MAX_STATISTICS),  # their values for a new node
    statistic_count=np.int64,
    nodes=np.int64,
    size=np.int64,
    seed=np.uint64,
    expanded=np.int64,  # the node that `add_children` is asked about
    add_children=np.int64,  # its address
    search=np.int64,  # the address of the SEARCH
)
statistic_at = array_at(np.float64, (LENGTH,))


@entry_point(TREE, SEARCH)
def start_tree(tree: Struct, search: Struct) -> None:
    """Make the root, which is node 0, and its children."""
    tree.size, tree.seed, area = search.size, random_bits(search), search.size * search.size
    for cell in range(area):
        other = below(random_bits(tree), cell + 1)
        tree.order[cell] = tree.order[other]
        tree.order[other] = cell
    for index in range(area):
        tree.order[area + index] = tree.order[index]
    tree.visits[0], tree.wins[0], tree.parent[0], tree.move[0] = 0.0, 0.0, -1, -1
    tree.colour[0], tree.nodes, tree.statistic_count = BLACK + WHITE - search.mover, 1, 0
    _add_block(tree, 0, search.cells)


@kernel
def _add_block(tree: Struct, node: int, cells: Struct) -> None:
    """Each block starts at a random place in the order, so that ties fall at random."""
    area, first, end = tree.size * tree.size, tree.nodes, tree.nodes
    start, colour = below(random_bits(tree), area), BLACK + WHITE - tree.colour[node]
    for index in range(start, start + area):
        tree.move[unsigned(end)] = cell = tree.order[unsigned(index)]
        end += cells[unsigned(cell)] == EMPTY
    tree.first_child[node], tree.child_count[node], tree.nodes = first, end - first, end
    # A rule also sees the rest of the last vector, so nothing of an earlier move may be there.
    store(tree.move, end, repeat(np.int16(0), LANES))
    for child in range(unsigned(first), unsigned(end + LANES)):
        tree.visits[child], tree.wins[child], tree.parent[child] = 0.0, 0.0, node
        tree.child_count[child], tree.colour[child] = 0, colour
    for index in range(tree.statistic_count):
        statistic, value = statistic_at(tree.statistics[index]), tree.starts[index]
        for child in range(unsigned(first), unsigned(end + LANES)):
            statistic[child] = value


def _add_children(tree: Struct, buffer: Struct, _: Any) -> None:
    if has_won(buffer, signed(tree.colour[tree.expanded])):
        tree.child_count[tree.expanded] = OVER
    else:
        _add_block(tree, tree.expanded, buffer.cells)


@cache
def compiled_add_children() -> Any:
    signature = types.void(numba.from_dtype(TREE), numba.from_dtype(BUFFER), types.voidptr)
    return compile_part(partial(numba.cfunc, signature), _add_children, "add_children")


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

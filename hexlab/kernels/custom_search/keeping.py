"""Keeping a subtree for the next move: it is copied into a new tree, without the gaps."""

from hexlab.kernels.compilation import entry_point, inlined, kernel
from hexlab.kernels.custom_search.nodes import (
    NO_MOVE,
    TREE,
    amaf_at,
    keys_at,
    new_amaf_rows,
    note_key,
    row_width,
    statistic_at,
)
from hexlab.kernels.custom_search.state import SEARCH
from hexlab.kernels.layout import Struct, signed

#: In the old tree, the `parent` of a copied block's first node is this, less the block's new start.
_COPIED = -2


@entry_point(TREE, SEARCH, int)
def find_position(tree: Struct, search: Struct, plies: int) -> int:
    """Find the node, `plies` below the root, whose moves are all on the board. Or else give -1."""
    node = 0
    for _ in range(plies):
        first, count, node = tree.first_child[node], tree.child_count[node], -1
        for child in range(first, first + count):
            was_played = search.cells[tree.move[child]] == tree.colour[child]
            if was_played and (node < 0 or tree.visits[child] > tree.visits[node]):
                node = child
        if node < 0:
            break
    return node


@entry_point(TREE, int, TREE, SEARCH)
def copy_subtree(old: Struct, root: int, new: Struct, search: Struct) -> None:
    """`new` has been started, with memory for the same statistics. This spoils `old`."""
    new.statistic_count = old.statistic_count
    for index in range(old.statistic_count):
        new.starts[index] = old.starts[index]
    _copy_node(old, root, new, 0, -1)
    new.move[0], node = NO_MOVE, 0
    while node < new.nodes:  # breadth first
        if new.child_count[node] > 0:
            _copy_children(old, new, node, search)
        node += 1
    for index in range(keys_at(old.keys).count if old.keys else 0):
        entry = keys_at(old.keys).entries[index]
        if old.parent[entry.first] <= _COPIED:
            note_key(new, entry.key, _COPIED - old.parent[entry.first], entry.count)


@inlined
def _copy_children(old: Struct, new: Struct, node: int, search: Struct) -> None:
    """The node still points at its block in the old tree. The root keeps only its chosen moves."""
    first, count, start = new.first_child[node], new.child_count[node], new.nodes
    if old.parent[first] <= _COPIED:  # another node shares the block
        new.first_child[node] = _COPIED - old.parent[first]
        return
    for child in range(first, first + count):
        if node > 0 or not search.has_choice or search.is_chosen[old.move[child]]:
            _copy_node(old, child, new, new.nodes, node)
            new.nodes += 1
    new.first_child[node], new.child_count[node] = start, new.nodes - start
    if node > 0:
        old.parent[first] = _COPIED - start


@kernel
def _copy_node(old: Struct, source: int, new: Struct, node: int, parent: int) -> None:
    new.visits[node], new.wins[node], new.parent[node] = (
        old.visits[source],
        old.wins[source],
        parent,
    )
    new.move[node], new.colour[node] = old.move[source], old.colour[source]
    new.first_child[node], new.child_count[node] = old.first_child[source], old.child_count[source]
    for index in range(old.statistic_count):
        value = statistic_at(old.statistics[index])[source]
        statistic_at(new.statistics[index])[node] = value
    if old.amaf and amaf_at(old.amaf).start[source]:
        old_start, start = signed(amaf_at(old.amaf).start[source]), new_amaf_rows(new, node)
        for index in range(4 * row_width(old)):
            amaf_at(new.amaf).rows[start + index] = amaf_at(old.amaf).rows[old_start + index]

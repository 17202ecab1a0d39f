"""The tree that `search.tree()` gives. Its methods are compiled into the user's search."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from hexlab.compiler.search.best_child import best_of
from hexlab.compiler.search.handles import handle_type
from hexlab.kernels.custom_search.nodes import LANES, MAX_NODES, MAX_STATISTICS, TREE, statistic_at
from hexlab.kernels.custom_search.state import NEW_STATISTIC, SEARCH, ask
from hexlab.kernels.layout import CELLS, Stones, Struct, signed, unsigned
from hexlab.kernels.playouts.on_cells import BUFFER, copy_in
from hexlab.kernels.pointers import call_address, on_stack, struct_at

_search_at = struct_at(numba.from_dtype(SEARCH))
_NO_NODE = "the tree has no such node"
_NO_CHILDREN = "that node has no children yet; call tree.expand first"


class Tree:
    """A tree in flat arrays. A node is an index into them, and the root is node 0.

    `move` is the move that leads to a node, and `colour` says who made it. The root has the
    colour of the mover's opponent, and its `parent` is -1. The search itself counts the `visits`
    of each node, and its `wins` for the player who made its move.
    """

    visits: NDArray[np.float64]
    wins: NDArray[np.float64]
    move: NDArray[np.int16]
    colour: NDArray[np.int8]
    parent: NDArray[np.int32]
    _state: Struct

    def expand(self, node: int, cells: Stones) -> bool:
        """Give the node a child for each empty cell of its position, in a random order.

        Nothing happens if it has children already. It is False if the node gets none,
        because the game is over there or the tree is full.
        """
        tree = self._state
        if not 0 <= node < tree.nodes:
            raise ValueError(_NO_NODE)
        if tree.child_count[unsigned(node)] == 0 and tree.nodes + CELLS <= MAX_NODES:
            if len(cells) != tree.size:
                raise ValueError("tree.expand needs a board of the game's size")
            buffer, tree.expanded = on_stack(BUFFER), node
            copy_in(buffer, cells)
            call_address(tree.add_children, tree, buffer, buffer.cells)
        return bool(tree.child_count[unsigned(node)] > 0)

    def children(self, node: int) -> range:
        """The range of the node's children. There are none until it is expanded."""
        tree = self._state
        if not 0 <= node < tree.nodes:
            raise ValueError(_NO_NODE)
        first = signed(tree.first_child[node])
        return range(first, first + tree.child_count[node])

    def best_child(self, node: int, rule: Callable[..., float], *arguments: Any) -> int:
        """The first of the children for which `rule(*arguments)` is highest.

        An argument is a number, or an array of the tree, of which the rule gets the child's entry.
        The rule is a jitted function. It runs on 16 children at a time, in 32-bit floats.
        """
        tree = self._state
        if not 0 <= node < tree.nodes or tree.child_count[unsigned(node)] <= 0:
            raise ValueError(_NO_CHILDREN)
        first, count = tree.first_child[unsigned(node)], tree.child_count[unsigned(node)]
        return best_of(first, count, rule, arguments)

    def by_move(self, values: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.int16]]:
        """An argument for `best_child`: its rule gets `values[move]` for each child's move."""
        if len(values) < self._state.size * self._state.size:
            raise ValueError("tree.by_move needs a value for each cell")
        return values, self.move

    def most_visited(self, node: int) -> int:
        """The child with the most visits, and among equals the one with the most wins."""
        tree = self._state
        if not 0 <= node < tree.nodes or tree.child_count[node] <= 0:
            raise ValueError(_NO_CHILDREN)
        best = first = signed(tree.first_child[node])
        for child in range(first, first + tree.child_count[node]):
            lead = tree.visits[child] - tree.visits[best]
            if lead > 0 or (lead == 0 and tree.wins[child] > tree.wins[best]):
                best = child
        return best

    def statistic(self, start: float = 0.0) -> NDArray[np.float64]:
        """A further array with a number for each node. Each node begins with `start`."""
        tree = self._state
        if tree.statistic_count == MAX_STATISTICS:
            raise ValueError("a tree has at most 16 statistics; make them before the loop")
        address = ask(_search_at(tree.search), NEW_STATISTIC)
        tree.statistics[tree.statistic_count], tree.starts[tree.statistic_count] = address, start
        tree.statistic_count += 1
        statistic: NDArray[np.float64] = statistic_at(address)
        for node in range(tree.nodes + LANES):
            statistic[node] = start
        return statistic


_ARRAYS = {"visits": True, "wins": True, "move": False, "colour": False, "parent": False}
tree_at = struct_at(handle_type(Tree, TREE, _ARRAYS))

"""The tree that `search.tree()` gives. Its methods are compiled into the user's search."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hexlab.compiler.search.arguments import choose_moves
from hexlab.compiler.search.best_child import best_of
from hexlab.compiler.search.handles import Handle, HandleType, runs_in_python
from hexlab.kernels.compilation import inlined
from hexlab.kernels.custom_search.nodes import (
    MAX_NODES,
    MAX_STATISTICS,
    TREE,
    amaf_at,
    new_amaf_rows,
    row_width,
    search_at,
    statistic_at,
)
from hexlab.kernels.custom_search.state import AMAF_ROWS, KEY_TABLE, STATISTIC, ask
from hexlab.kernels.layout import BLACK, CELLS, WHITE, Stones, Struct, signed, unsigned
from hexlab.kernels.playouts.on_cells import BUFFER, copy_in
from hexlab.kernels.pointers import address_of, call_address, on_stack, struct_at
from hexlab.kernels.simd import bits_where, load
from hexlab.kernels.trees.amaf import LANES, count_amaf

_NO_NODE = "the tree has no such node"
_NO_CHILDREN = "that node has no children yet; call tree.expand first"
_NO_BOARD = "the tree needs a board of the game's size"


class Tree(Handle):
    """A search tree in flat arrays. A node is an index into them, and the root is node 0.

    `move[node]` is the move that leads to the node, and `colour[node]` is the player who made it.
    The root has no move, the colour of the mover's opponent, and the `parent` -1. The search itself
    counts the `visits` of each node, and its `wins` for the player who made its move. `len(tree)`
    is the number of nodes. The arrays are longer than that, and hold zeros after the last node.
    """

    visits: NDArray[np.float64]
    wins: NDArray[np.float64]
    move: NDArray[np.int16]
    colour: NDArray[np.int8]
    parent: NDArray[np.int32]

    @runs_in_python
    def __len__(self) -> int:
        return int(self._state.nodes)

    def expand(self, node: int, cells: Stones, moves: Any = None, key: int | None = None) -> bool:
        """Give the node its children, in a random order, unless it has them already.

        `cells` is the node's position. The node gets a child for each empty cell, or only for
        `moves`, which are move numbers or a boolean for each cell. If `moves` chooses none, it gets
        all. Nodes with the same `key`, such as that of `jit.zobrist`, share their children. Their
        `parent` is then the node for which `expand` was last called. Returns False if the node has
        no children, because the game is over there or the tree is full.
        """
        tree = self._state
        if not 0 <= node < tree.nodes:
            raise ValueError(_NO_NODE)
        if tree.child_count[unsigned(node)] == 0:
            search, position = search_at(tree.search), on_stack(BUFFER)
            if tree.nodes + CELLS > MAX_NODES:
                search.tree_is_full = True
                return False
            if len(cells) != tree.size:
                raise ValueError(_NO_BOARD)
            copy_in(position, cells)
            choose_moves(search, position.cells, moves)
            tree.expanded, tree.has_key = node, key is not None
            if key is not None:
                tree.key, tree.keys = key, tree.keys or _memory_for(tree, KEY_TABLE)
            call_address(tree.add_children, tree, position, position.cells)
        first, count = tree.first_child[unsigned(node)], tree.child_count[unsigned(node)]
        if key is not None and count > 0 and tree.parent[first] != node:
            tree.parent[first : first + count] = node
        return bool(count > 0)

    @runs_in_python
    def children(self, node: int) -> range:
        """Return the range of the node's children. It is empty until the node is expanded."""
        tree = self._state
        if not 0 <= node < tree.nodes:
            raise ValueError(_NO_NODE)
        first = signed(tree.first_child[node])
        return range(first, first + tree.child_count[node])

    @runs_in_python
    def best_child(self, node: int, rule: Callable[..., float], *arguments: Any) -> int:
        """Return the child for which `rule(*arguments)` is highest.

        An argument is a number, or an array of the tree, of which the rule gets the child's entry.
        The rule gets them all as floats. Among equal scores the first child wins, but an
        unvisited child with an infinite score may come first. A jitted search needs a jitted rule.
        """
        tree = self._state
        if not 0 <= node < tree.nodes or tree.child_count[unsigned(node)] <= 0:
            raise ValueError(_NO_CHILDREN)
        first, count = tree.first_child[unsigned(node)], tree.child_count[unsigned(node)]
        return best_of(signed(node), signed(first), signed(count), self.visits, rule, arguments)

    @runs_in_python
    def by_move(self, values: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.int16]]:
        """Make an argument for `best_child`, whose rule then gets `values[move]` for each child."""
        if len(values) < self._state.size * self._state.size:
            raise ValueError("tree.by_move needs a value for each cell")
        return values, self.move

    def most_visited(self, node: int) -> int:
        """Return the child with the most visits, and among equals the one with the most wins."""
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
        """Return a further array with a number for each node. A new node has the value `start`.

        A kept tree returns its earlier arrays, in the order in which they were first asked for.
        """
        tree = self._state
        index = tree.statistics_given
        if index == MAX_STATISTICS:
            raise ValueError("a tree has at most 16 statistics; make them before the loop")
        if index == tree.statistic_count:
            tree.statistics[index] = _memory_for(tree, STATISTIC)
            statistic_at(tree.statistics[index])[: tree.nodes] = start
            tree.statistic_count += 1
        tree.starts[index], tree.statistics_given = start, index + 1
        return statistic_at(tree.statistics[index])  # type: ignore[no-any-return]

    def count_amaf(self, node: int, cells: Stones, winner: int) -> None:
        """Add a playout to the node's AMAF (all moves as first) statistics, for both colours.

        `cells` is the board at the end of the playout, and `winner` is the colour that won. Each
        stone counts as a visit of its cell. A node without children keeps no such statistics.
        """
        tree = self._state
        if not 0 <= node < tree.nodes:
            raise ValueError(_NO_NODE)
        if tree.child_count[node] <= 0:
            return
        if len(cells) != tree.size or not BLACK <= winner <= WHITE:
            raise ValueError(
                "count_amaf needs a board of the game's size, and the winner as 1 or 2"
            )
        tree.amaf = tree.amaf or _memory_for(tree, AMAF_ROWS)
        amaf, width, position = amaf_at(tree.amaf), row_width(tree), on_stack(BUFFER)
        start = signed(amaf.start[node]) or new_amaf_rows(tree, node)
        copy_in(position, cells)
        for colour in range(BLACK, WHITE + 1 if start else BLACK):
            means, result = start + 2 * width * (colour - BLACK), np.float32(colour == winner)
            for cell in range(0, cells.size, LANES):
                played = bits_where(load(position.cells, cell, LANES), colour)
                count_amaf(amaf.rows, means + cell, means + width + cell, played, result)

    def amaf(self, node: int, colour: int) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Return the colour's AMAF means and AMAF visits at the node, as two arrays by move.

        They hold what `count_amaf` has counted, and zeros before that. Do not write in them.
        """
        tree = self._state
        if not (0 <= node < tree.nodes and BLACK <= colour <= WHITE):
            raise ValueError("tree.amaf needs a node of the tree, and the colour as 1 or 2")
        tree.amaf = tree.amaf or _memory_for(tree, AMAF_ROWS)
        amaf, width, area = amaf_at(tree.amaf), row_width(tree), tree.size * tree.size
        means = amaf.start[node] + 2 * width * (colour - BLACK)
        return amaf.rows[means : means + area], amaf.rows[means + width : means + width + area]


@inlined
def _memory_for(tree: Struct, question: int) -> int:
    search = search_at(tree.search)
    search.asking_tree = address_of(tree.visits)  # the struct starts with its visits
    return ask(search, question)


class TreeType(HandleType):
    pass


_ARRAYS = {"visits": True, "wins": True, "move": False, "colour": False, "parent": False}
tree_at = struct_at(Tree.register(TreeType, TREE, _ARRAYS))

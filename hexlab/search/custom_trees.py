"""The memory of the trees that a user's search asks for."""

import weakref
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from hexlab.kernels.compilation import compile_kernels, new_structs
from hexlab.kernels.custom_search import keeping, nodes
from hexlab.kernels.layout import EMPTY, Stones, Struct


class TreeMemory:
    """One tree's struct, and the further arrays that it has needed so far."""

    def __init__(self) -> None:
        compile_kernels(nodes.__name__)
        memory = new_structs(1, nodes.TREE)
        self.tree, self.address = memory[0], memory.ctypes.data
        self.tree["add_children"] = nodes.add_children()
        self.statistics: list[NDArray[np.float64]] = []

    def statistic_address(self, index: int) -> int:
        if index == len(self.statistics):
            self.statistics.append(np.zeros(nodes.LENGTH))
        return self.statistics[index].ctypes.data

    def amaf_address(self) -> int:
        self._amaf["used"] = 0
        return int(self._amaf.ctypes.data)

    def keys_address(self) -> int:
        self._keys["count"] = 0
        return int(self._keys.ctypes.data)

    def clear(self) -> None:
        """Write zeros over the nodes, so that the next search sees nothing of this one."""
        tree = self.tree
        arrays = [tree[name] for name in nodes.BY_NODE] + self.statistics[: tree["statistic_count"]]
        for array in [*arrays, self._amaf["start"][0]] if tree["amaf"] else arrays:
            array[: tree["nodes"]] = 0

    @cached_property
    def _amaf(self) -> Struct:
        return new_structs(1, nodes.AMAF)

    @cached_property
    def _keys(self) -> Struct:
        return new_structs(1, nodes.KEYS)


#: The games of a process take turns with their memory. Fresh pages would be charged as CPU time,
#: and on some virtual machines they cost as much as a hundred moves.
_cleared: list[TreeMemory] = []
_left_over: list[list[TreeMemory]] = []


class Trees:
    """The trees of one game. Each lasts for one move, but for the one that is kept."""

    def __init__(self, state: Struct, address: int) -> None:
        self._state, self._address = state, address
        self.used: list[TreeMemory] = []
        #: The tree that is kept for the next move, and the position at its root.
        self._kept: tuple[TreeMemory, Stones] | None = None
        weakref.finalize(self, _left_over.append, self.used)

    def tidy(self) -> None:
        """Clear the trees of earlier moves and games, to be used again."""
        kept = [self._kept[0]] if self._kept else []
        spare = [each for each in self.used if each not in kept]
        self.used[:] = kept
        while _left_over:
            spare += _left_over.pop()
        for memory in spare:
            memory.clear()
            _cleared.append(memory)

    def prepare(self) -> None:
        """Have a tree's memory and kernels ready, so that the first move does not wait for them."""
        self.tidy()
        if not _cleared:
            _cleared.append(TreeMemory())

    def at(self, address: int) -> TreeMemory:
        return next(each for each in self.used if each.address == address)

    def new(self) -> TreeMemory:
        self.used.append(memory := _cleared.pop() if _cleared else TreeMemory())
        memory.tree["search"] = self._address
        nodes.start_tree(memory.tree, self._state)
        return memory

    def kept(self) -> TreeMemory:
        """Start a tree with the subtree of the current position, if the last move kept one."""
        compile_kernels(keeping.__name__)
        stones, memory = self._state["cells"][: self._state["size"] ** 2].copy(), self.new()
        earlier, self._kept = self._kept, (memory, stones)
        if earlier and (root := self._node_of(stones, *earlier)) >= 0:
            old, new = earlier[0].tree, memory.tree
            for index in range(old["statistic_count"]):
                new["statistics"][index] = memory.statistic_address(index)
            new["amaf"] = old["amaf"] and memory.amaf_address()
            new["keys"] = old["keys"] and memory.keys_address()
            keeping.copy_subtree(old, root, new, self._state)
        return memory

    def _node_of(self, stones: Stones, memory: TreeMemory, earlier: Stones) -> int:
        if len(stones) != len(earlier) or ((stones != earlier) & (earlier != EMPTY)).any():
            return -1
        plies = int(np.count_nonzero(stones != earlier))
        node = keeping.find_position(memory.tree, self._state, plies)
        return node if node >= 0 and memory.tree["colour"][node] != self._state["mover"] else -1

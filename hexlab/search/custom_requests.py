"""What a compiled search asks Python for: the next slice of its budget, and memory."""

import weakref
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from hexlab.kernels.callbacks import Callback
from hexlab.kernels.compilation import new_structs
from hexlab.kernels.custom_search import nodes
from hexlab.kernels.custom_search.state import NEW_TREE, SLICE
from hexlab.kernels.layout import Struct
from hexlab.parts.part import Part
from hexlab.search.limit import Limit

_MOST_TREES = 8


@dataclass
class _Memory:
    """The trees and the statistics that a search has asked for, each with its address."""

    trees: list[tuple[int, Struct]] = field(default_factory=list)
    statistics: list[tuple[int, NDArray[np.float64]]] = field(default_factory=list)


#: The games of a process take turns with their memory. Fresh pages would be charged as CPU time,
#: and on some virtual machines they cost as much as a hundred moves.
_spare: list[_Memory] = []


class Requests:
    """Answers what a compiled search asks for during one game."""

    def __init__(self, part: Part, states: NDArray[np.void]) -> None:
        self._part, self._state, self._address = part, states[0], states.ctypes.data
        self._memory = _spare.pop() if _spare else _Memory()
        weakref.finalize(self, _spare.append, self._memory)
        self._callback = Callback(self._state["hook"], self._answer)

    def start_move(self, limit: Limit) -> None:
        self._trees_used = self._statistics_used = 0
        self._slices = _budget(self._state, limit)

    def tree_at(self, address: int) -> Struct | None:
        return dict(self._memory.trees).get(address)

    def raise_error(self) -> NoReturn:
        self._callback.raise_error()

    def _answer(self) -> None:
        state = self._state
        if (question := state["question"]) == SLICE:
            state["answer"] = next(self._slices, False)
        else:
            state["answer"] = self._tree() if question == NEW_TREE else self._statistic()

    def _tree(self) -> int:
        if self._trees_used == _MOST_TREES:
            raise self._part.fault(f"made over {_MOST_TREES} trees in one move")
        trees = self._memory.trees
        if self._trees_used == len(trees):
            memory = new_structs(1, nodes.TREE)
            memory["add_children"] = nodes.compiled_add_children().address
            trees.append((memory.ctypes.data, memory[0]))
        address, tree = trees[self._trees_used]
        self._trees_used += 1
        tree["search"] = self._address
        nodes.start_tree(tree, self._state)
        return address

    def _statistic(self) -> int:
        statistics = self._memory.statistics
        if self._statistics_used == len(statistics):
            statistic = np.zeros(nodes.LENGTH)
            statistics.append((statistic.ctypes.data, statistic))
        self._statistics_used += 1
        return statistics[self._statistics_used - 1][0]


def _budget(state: Struct, limit: Limit) -> Iterator[bool]:
    """Each step allows a further slice. Even a search that is stopped gets one playout."""
    done, at_start = 0, limit.seconds_left
    slices = limit.slices(shortest=1)
    state["progress_a_playout"] = 1 / limit.playouts if limit.seconds is None else 0
    for count in chain([next(slices, 1)], slices):
        if limit.seconds is not None and done and at_start > 0:
            state["progress_a_playout"] = (1 - limit.seconds_left / at_start) / done
        state["allowed"] = done = done + count
        yield True
    state["progress_at_zero"] = 1

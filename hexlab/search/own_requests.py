"""What a compiled search asks Python for: the next slice of its budget, and memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from hexlab.kernels.compilation import new_structs
from hexlab.kernels.own_search import nodes
from hexlab.kernels.own_search.state import NEW_TREE, SLICE
from hexlab.parts.part import Part
from hexlab.search.limit import Limit

_MOST_TREES = 8


@dataclass
class Memory:
    """What one move has asked for."""

    trees: list[NDArray[np.void]] = field(default_factory=list)
    statistics: list[NDArray[np.float64]] = field(default_factory=list)


_spare: list[Memory] = []


@contextmanager
def borrowed_memory() -> Iterator[Memory]:
    """All moves and games of a process take turns with it. Fresh pages would be charged as CPU
    time, and on some virtual machines they cost as much as a hundred moves."""
    try:
        memory = _spare.pop()
    except IndexError:
        memory = Memory()
    try:
        yield memory
    finally:
        _spare.append(memory)


class Requests:
    """Answers what the compiled search asks for during one move."""

    def __init__(self, part: Part, states: NDArray[np.void], limit: Limit, memory: Memory) -> None:
        self._part, self._state, self._address = part, states[0], states.ctypes.data
        self._trees, self._statistics = memory.trees, memory.statistics
        self._trees_used = self._statistics_used = 0
        self._slices = self._budget(limit)
        self.error: BaseException | None = None

    def answer(self, *_: object) -> None:
        state = self._state
        try:
            if (question := state["question"]) == SLICE:
                state["answer"] = next(self._slices, False)
            else:
                state["answer"] = self._tree() if question == NEW_TREE else self._statistic()
            state["hook"]["is_done"] = True
        except BaseException as error:  # it cannot pass through compiled code
            self.error = error

    def _budget(self, limit: Limit) -> Iterator[bool]:
        """Each step allows a further slice. Even a search that is stopped gets one playout."""
        state, done, at_start = self._state, 0, limit.seconds_left
        slices = limit.slices(shortest=1)
        state["progress_a_playout"] = 1 / limit.playouts if limit.seconds is None else 0
        for count in chain([next(slices, 1)], slices):
            if limit.seconds is not None and done and at_start > 0:
                state["progress_a_playout"] = (1 - limit.seconds_left / at_start) / done
            state["allowed"] = done = done + count
            yield True
        state["progress_at_zero"] = 1

    def _tree(self) -> int:
        if self._trees_used == _MOST_TREES:
            raise self._part.fault(f"made over {_MOST_TREES} trees in one move")
        if self._trees_used == len(self._trees):
            self._trees.append(new_structs(1, nodes.TREE))
        trees = self._trees[self._trees_used]
        self._trees_used += 1
        trees["search"], trees["add_children"] = (
            self._address,
            nodes.compiled_add_children().address,
        )
        nodes.start_tree(trees[0], self._state)
        return trees.ctypes.data

    def _statistic(self) -> int:
        if self._statistics_used == len(self._statistics):
            self._statistics.append(np.zeros(nodes.LENGTH))
        self._statistics_used += 1
        return self._statistics[self._statistics_used - 1].ctypes.data

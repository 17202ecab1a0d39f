"""What a user's search asks Python for: its budget, memory, the network and virtual connections."""

from collections.abc import Callable, Collection, Iterator
from functools import cache, cached_property
from itertools import chain
from typing import NoReturn

import numpy as np

from hexlab.evaluation.chances import measured_slope
from hexlab.evaluation.network import IMPROPER_NUMBERS, Network, load_network
from hexlab.kernels.callbacks import Callback
from hexlab.kernels.circuit.conductance import CIRCUIT, set_stones
from hexlab.kernels.compilation import compile_kernels, new_structs
from hexlab.kernels.connections.finder import ConnectionFinder
from hexlab.kernels.connections.workspace import IN_A_TREE
from hexlab.kernels.custom_search import answers, keeping
from hexlab.kernels.custom_search import state as questions
from hexlab.kernels.layout import EMPTY, Stones, Struct
from hexlab.kernels.planes import PlaneMaker
from hexlab.kernels.trees.descents import ROUNDING
from hexlab.parts.part import Part, read_part
from hexlab.search.custom_trees import TreeMemory, Trees
from hexlab.search.limit import Limit
from hexlab.support.files import LoadedFile

_MOST_TREES = 8


class Requests:
    """Answers what a search asks for during one game. `state` is the struct at `address`."""

    def __init__(self, part: Part, network: LoadedFile | None, state: Struct, address: int) -> None:
        self._part, self._network_file, self._state = part, network, state
        self.trees = Trees(state, address)
        self._callback = Callback(state["hook"], self._answer)
        self._planes: dict[int, PlaneMaker] = {}
        self._finders: dict[int, ConnectionFinder] = {}

    def prepare_for(self, size: int, names: Collection[str]) -> None:
        """Load what a search with these names in its code will ask for, so that no move waits."""
        if {"evaluate_moves", "candidates"} & {*names}:
            _circuit_kernels()
        if "tree" in names:
            compile_kernels(keeping.__name__)
            self.trees.prepare()
        if "slope" in names:
            _slope(size)
        if "network" in names:
            self._network(self._plane_maker(size)(np.zeros((size, size), np.int8), 1))
        if "must_play" in names:
            self._finder(size)

    def start_move(self, limit: Limit) -> None:
        self._trees_made, self._has_kept = 0, False
        self._state["is_timed"] = limit.seconds is not None
        self._slices = _budget(self._state, limit)

    def raise_error(self) -> NoReturn:
        self._callback.raise_error()

    def _answer(self) -> None:
        self._state["answer"] = _ANSWERS[self._state["question"]](self)

    def _next_slice(self) -> bool:
        return next(self._slices, False)

    def _new_tree(self) -> int:
        self._count_tree()
        return int(self.trees.new().address)

    def _kept_tree(self) -> int:
        if self._has_kept:
            raise self._part.fault("asked twice for a kept tree in one move; only one can be kept")
        self._count_tree()
        self._has_kept = True
        return int(self.trees.kept().address)

    def _count_tree(self) -> None:
        self._trees_made += 1
        if self._trees_made > _MOST_TREES:
            raise self._part.fault(f"made over {_MOST_TREES} trees in one move")

    @property
    def _asking_tree(self) -> TreeMemory:
        return self.trees.at(self._state["asking_tree"])

    def _statistic(self) -> int:
        memory = self._asking_tree
        return memory.statistic_address(memory.tree["statistic_count"])

    def _circuit(self) -> int:
        state, self._circuits = self._state, new_structs(1, CIRCUIT)
        state["evaluate_moves"], state["find_candidates"] = _circuit_kernels()
        set_stones(self._circuits[0], self._asked_position)
        return int(self._circuits.ctypes.data)

    def _measured_slope(self) -> bool:
        self._state["number"] = _slope(int(self._state["size"]))
        return True

    @property
    def _asked_position(self) -> Stones:
        size = self._state["size"]
        stones: Stones = self._state["asked"]["cells"][: size * size].reshape(size, size)
        return stones

    def _run_network(self) -> bool:
        state, stones = self._state, self._asked_position
        if answers.is_over(state):
            return False
        logits, values = self._network(self._plane_maker(len(stones))(stones, state["to_move"]))
        value = values.item()
        if not (answers.read_policy(state, logits) and -ROUNDING <= value <= 1 + ROUNDING):
            raise self._network.fault(IMPROPER_NUMBERS)
        state["number"] = min(max(value, 0.0), 1.0)
        return True

    def _find_must_play(self) -> bool:
        state, stones = self._state, self._asked_position
        if answers.is_over(state):
            return False
        cells = self._finder(len(stones)).must_play(stones, int(state["to_move"]))
        state["by_move"] = 0
        state["by_move"][np.flatnonzero(stones == EMPTY) if cells is None else cells] = 1
        return True

    @cached_property
    def _network(self) -> Network:
        return load_network(self._network_file)

    def _plane_maker(self, size: int) -> PlaneMaker:
        if size not in self._planes:
            self._planes[size] = PlaneMaker(size, self._network.planes)
        return self._planes[size]

    def _finder(self, size: int) -> ConnectionFinder:
        if size not in self._finders:
            self._finders[size] = ConnectionFinder(size, IN_A_TREE)
        return self._finders[size]


_ANSWERS: dict[int, Callable[[Requests], int]] = {
    questions.SLICE: Requests._next_slice,
    questions.NEW_TREE: Requests._new_tree,
    questions.KEPT_TREE: Requests._kept_tree,
    questions.STATISTIC: Requests._statistic,
    questions.AMAF_ROWS: lambda requests: requests._asking_tree.amaf_address(),
    questions.KEY_TABLE: lambda requests: requests._asking_tree.keys_address(),
    questions.CIRCUIT: Requests._circuit,
    questions.SLOPE: Requests._measured_slope,
    questions.NETWORK: Requests._run_network,
    questions.MUST_PLAY: Requests._find_must_play,
}


def _circuit_kernels() -> tuple[int, int]:
    return answers.evaluate_moves(), answers.list_candidates()


@cache
def _slope(size: int) -> float:
    return measured_slope(read_part("evaluation", "resistance"), size)


def _budget(state: Struct, limit: Limit) -> Iterator[bool]:
    """Each step allows a further slice. Even a search that is stopped gets one playout."""
    done, at_start = 0, limit.seconds_left
    slices = limit.slices(shortest=1)
    state["progress_per_playout"] = 1 / limit.playouts if limit.seconds is None else 0
    for count in chain([next(slices, 1)], slices):
        if limit.seconds is not None and done and at_start > 0:
            state["progress_per_playout"] = (1 - limit.seconds_left / at_start) / done
        state["allowed"] = done = done + count
        yield True
    state["progress_offset"] = 1

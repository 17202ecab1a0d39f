"""The tree of parts as a search uses it: its memory, its results, and its parts' faults."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from hexlab.compiler.hooks import Hook
from hexlab.compiler.tree_steps import ROW_OF, STEPS, scores_of, selection_step, statistics_of
from hexlab.evaluation.choice import new_evaluation
from hexlab.game.cells import cell_names
from hexlab.kernels.compilation import compile_kernels, new_struct, new_structs
from hexlab.kernels.layout import CELLS, Stones, Struct
from hexlab.kernels.trees import parts_tree as kernels
from hexlab.kernels.trees.parts_tree import AMAF_MEAN, AMAF_VISITS, EDGE_INDEX, MEAN, PRIOR, VISITS
from hexlab.kernels.trees.root import ROOT_MOVE, RootValues
from hexlab.parts.part import Part

#: The kinds of parts, in the order of their faults.
TREE_PARTS = "selection", "prior", "reply", "playout"
_MOST_ENTRIES = 2**27  # of all blocks: 512 MB. A tree that needs more stops growing.


class Widening(BaseModel):
    """A node with N visits may play its best `start * N ** power` moves by prior."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False)

    start: float = Field(default=4.0, ge=1, le=361)
    power: float = Field(default=0.4, ge=0, le=1)


class PartsTree:
    """A workspace that holds one tree at a time. `parts` has one of each kind in `TREE_PARTS`."""

    def __init__(
        self, exploration: float, parts: Mapping[str, Part], widening: Widening | None
    ) -> None:
        compile_kernels(kernels.__name__)
        self._tree = tree = new_struct(kernels.TREE)
        asked = {ROW_OF[name] for name in parts["selection"].arguments if name in ROW_OF}
        asked |= {AMAF_MEAN, AMAF_VISITS} if asked & {AMAF_MEAN, AMAF_VISITS} else set()
        if widening:
            tree["widening_start"], tree["widening_power"] = widening.start, widening.power
            asked.add(PRIOR)
        kept = list({kernels.RANK, MEAN, VISITS, EDGE_INDEX} | asked)
        tree["is_kept"][kept], tree["exploration"] = True, exploration
        tree["is_32_bit"] = parts["selection"].is_32_bit
        self._rows_in_a_block = len(kept)
        used = {kind: part for kind, part in parts.items() if kind != "prior"}
        if PRIOR in asked:
            used["prior"] = _as_function(parts["prior"])
        scoring = selection_step(is_32_bit=parts["selection"].is_32_bit, explores=exploration > 0)
        steps = STEPS | {"selection": scoring}
        self._hooks = {
            kind: Hook(part, steps[kind], tree[kind], tree)
            for kind, part in used.items()
            if part.function
        }
        self._capacity = 0

    def start(
        self, stones: Stones, mover: int, seed: int, h: RootValues, mix: float, capacity: int
    ) -> None:
        """Replace the tree by a new one. Past `capacity` playouts, it may stop growing."""
        if capacity != self._capacity:
            self._reserve(capacity)
        if fault := kernels.open_root(
            self._tree, self._rows, self._edges, stones, mover, seed, h, mix
        ):
            self._raise(fault)

    def _reserve(self, capacity: int) -> None:
        """Memory that the tree does not reach is never touched, and so costs nothing."""
        entries = min((capacity + 1) * CELLS * self._rows_in_a_block, _MOST_ENTRIES)
        self._capacity, self._rows = capacity, new_structs(entries, np.dtype(np.float32))
        self._edges = np.empty(capacity + CELLS, kernels.EDGE)
        self._memory = self._tree, self._rows, self._rows.view(np.int32), self._edges
        for hook in self._hooks.values():
            hook.data = self._rows

    def run(self, playouts: int) -> None:
        if fault := kernels.simulate(*self._memory, playouts):
            self._raise(fault)

    def root_moves(self) -> Struct:
        """Return a new array of ROOT_MOVE."""
        moves = np.empty(CELLS, ROOT_MOVE)
        return moves[: kernels.list_root(*self._memory, moves)]

    def line(self, cell: int) -> Struct:
        """Return the root's move on `cell`, and the most visited moves after it."""
        line = np.empty(CELLS, np.uint16)
        return line[: kernels.follow_visits(*self._memory, cell, line)]

    def _raise(self, fault: int) -> NoReturn:
        tree, hook = self._tree, self._hooks[TREE_PARTS[fault - 1]]
        if hook.has_failed:
            hook.raise_error()
        names, answer = cell_names(int(tree["size"])), int(tree["answer"])
        last = names[tree["last_cell"]]
        if fault == kernels.BAD_SELECTION:
            asked = statistics_of(hook.part, tree, self._rows)
            given = next(asked[slot] for slot in asked if np.isnan(scores_of(tree)[slot]))
            arguments = ", ".join(f"{name}={value:g}" for name, value in given.items())
            complaint = f"returned NaN for {arguments}"
        elif fault == kernels.BAD_PRIOR:
            complaint = f"gave {last} the weight {tree['result']}; it must be finite and 0 or more"
        elif fault == kernels.BAD_REPLY and 0 <= answer < len(names):
            complaint = f"answered {last} with {names[answer]}, which is taken"
        elif fault == kernels.BAD_REPLY:
            complaint = f"answered {last} with {answer}, which is neither a cell nor -1"
        else:
            complaint = f"must return 0 to 1, not {tree['result']}"
        raise hook.part.fault(complaint)


def _as_function(prior: Part) -> Part:
    """An evaluation as a prior gives each candidate its weight: its share of the best gain."""
    if prior.function or prior.choice == "uniform":
        return prior
    evaluation = new_evaluation(prior.as_setting)

    def by_evaluation(cells: Stones, mover: int) -> NDArray[np.float64]:
        moves, weights = evaluation.candidates(cells, mover, 0), np.zeros(cells.size)
        weights[moves["cell"]] = moves["weight"]
        return weights

    return replace(prior, choice=by_evaluation, settings={})

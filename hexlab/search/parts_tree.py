"""The tree of parts as a search uses it: its memory, its results, and its parts' faults."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NoReturn

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from hexlab.evaluation.candidates import new_evaluation
from hexlab.game.cells import cell_names
from hexlab.kernels.compilation import compile_kernels, new_struct
from hexlab.kernels.hooks import Hook
from hexlab.kernels.layout import Stones
from hexlab.kernels.playouts.uniform import set_position
from hexlab.kernels.trees import parts_tree as kernels
from hexlab.kernels.trees.parts_tree import AMAF_MEAN, AMAF_VISITS, EDGE_INDEX, MEAN, PRIOR, VISITS
from hexlab.kernels.trees.root import RootMoves
from hexlab.kernels.trees.tree_steps import ROW_OF, STEPS, statistics_of
from hexlab.parts.part import Part

_MOST_ENTRIES = 2**27  # of all blocks: 512 MB. A tree that needs more stops growing.


class Widening(BaseModel):
    """A node with N visits may play its best `start * N ** power` moves by prior."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False)

    start: float = Field(default=4.0, ge=1, le=361)
    power: float = Field(default=0.4, ge=0, le=1)


class PartsTree:
    """A workspace that holds one tree at a time. `parts` has one of each kind in `STEPS`."""

    def __init__(self, parts: Mapping[str, Part], widening: Widening | None) -> None:
        compile_kernels(kernels.__name__)
        self._tree = tree = new_struct(kernels.TREE)
        asked = {ROW_OF[name] for name in parts["selection"].arguments if name in ROW_OF}
        asked |= {AMAF_MEAN, AMAF_VISITS} if asked & {AMAF_MEAN, AMAF_VISITS} else set()
        if widening:
            tree["widening_start"], tree["widening_power"] = widening.start, widening.power
            asked.add(PRIOR)
        self._rows_kept = sorted({kernels.RANK, MEAN, VISITS, EDGE_INDEX} | asked)
        used = {kind: part for kind, part in parts.items() if kind != "prior"}
        if PRIOR in asked:
            used["prior"] = _as_function(parts["prior"])
        self._hooks = {
            kind: Hook(part, STEPS[kind], tree[kind], tree)
            for kind, part in used.items()
            if part.function
        }
        self._memory, self._edge_memory = np.empty(0, np.float32), np.empty(0, kernels.EDGE)

    def start(
        self,
        stones: Stones,
        mover: int,
        rng: Generator,
        *,
        root_moves: Mapping[int, float],
        exploration: float,
        mix: float,
        capacity: int,
    ) -> "PartsTree":
        """Replace the tree by a new one. The arguments are those of `UctTree`."""
        tree = self._tree
        tree["slot_bit"], tree["owns"] = 0, 0
        self._cells = cells = set_position(tree, stones, rng)
        width = -(-len(cells) // kernels.LANES) * kernels.LANES
        tree["root_black"], tree["root_empty"] = tree["black"], tree["empty"]
        tree["root_cells"][: stones.size], tree["slot_cell"][: len(cells)] = stones.ravel(), cells
        tree["cell_row"][: stones.size], tree["cell_column"][: stones.size] = np.divmod(
            np.arange(stones.size), len(stones)
        )
        tree["mover"], tree["exploration"], tree["mix"] = mover, exploration, mix
        tree["width"], tree["block_size"] = width, width * len(self._rows_kept)
        tree["row_start"][self._rows_kept] = np.arange(0, tree["block_size"], width)
        h = np.array([root_moves.get(cell, -1.0) for cell in cells.tolist()])
        self._allowed, tree["mixed_in"][: len(h)] = h >= 0, mix * h.clip(0)
        self._reserve(
            min((capacity + 1) * int(tree["block_size"]), _MOST_ENTRIES), capacity + width
        )
        if fault := kernels.open_root(tree, self._rows, self._edges, self._allowed):
            self._raise(fault)
        return self

    def _reserve(self, entries: int, edges: int) -> None:
        """The memory of the last move is used again, since fresh pages are slow."""
        if len(self._memory) < entries:
            self._memory = np.empty(entries, np.float32)
        if len(self._edge_memory) < edges:
            self._edge_memory = np.empty(edges, kernels.EDGE)
        self._rows, self._edges = self._memory[:entries], self._edge_memory[:edges]
        for hook in self._hooks.values():
            hook.data = self._rows

    def run(self, playouts: int) -> None:
        indices = self._rows.view(np.int32)
        if fault := kernels.simulate(self._tree, self._rows, indices, self._edges, playouts):
            self._raise(fault)

    def root_moves(self) -> RootMoves:
        slots = np.flatnonzero(self._allowed)
        edges, is_tried = np.zeros(len(slots), kernels.EDGE), self._row(0, VISITS)[slots] > 0
        edges[is_tried] = self._edges[self._row(0, EDGE_INDEX).view(np.int32)[slots[is_tried]]]
        means = edges["wins"] / np.maximum(edges["visits"], 1)
        priors = self._row(0, PRIOR)[slots] if "prior" in self._hooks else None
        return RootMoves(
            self._cells[slots], edges["visits"], self._row(0, MEAN)[slots], means, priors
        )

    def line(self, cell: int) -> list[int]:
        """The root's move on `cell`, and the most visited moves after it."""
        slots, block = [int(np.argmax(self._cells == cell))], 0
        while self._row(block, VISITS)[slots[-1]]:
            block = self._edges["block"][self._row(block, EDGE_INDEX).view(np.int32)[slots[-1]]]
            if not block or not self._row(block, VISITS).any():
                break
            slots.append(int(self._row(block, VISITS).argmax()))
        return self._cells[slots].tolist()  # type: ignore[no-any-return]

    def _row(self, block: int, row: int) -> NDArray[np.float32]:
        return self._rows[block + self._tree["row_start"][row] :][: len(self._cells)]

    def _raise(self, fault: int) -> NoReturn:
        tree, hook = self._tree, self._hooks[list(STEPS)[fault - 1]]
        if hook.has_failed:
            hook.raise_error()
        names, answer = cell_names(int(tree["size"])), int(tree["answer"])
        last = names[tree["last_cell"]]
        if fault == kernels.BAD_SELECTION:
            asked = statistics_of(hook.part, tree, self._rows)
            given = next(asked[slot] for slot in asked if np.isnan(tree["scores"][slot]))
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

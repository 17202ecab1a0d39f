"""Circuits whose resistances and links come from parts."""

import math
from functools import cache
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from hexlab.compiler.circuit_steps import STEPS
from hexlab.compiler.hooks import Hook
from hexlab.kernels.circuit.conductance import OFF_BOARD, set_stones
from hexlab.kernels.circuit.custom import CUSTOM_CIRCUIT, MAX_LINKS_OF_A_CELL
from hexlab.kernels.circuit.custom_candidates import (
    BAD_LINK,
    BAD_RESISTANCE,
    answer_query,
    check_resistances,
    find_custom_candidates,
)
from hexlab.kernels.compilation import (
    compile_kernels,
    new_structs,
)
from hexlab.kernels.evaluations import ASK, Evaluation
from hexlab.kernels.layout import BLACK, CELLS, RING, WHITE, Stones, Struct
from hexlab.kernels.moves import MOVE
from hexlab.parts.part import Part


class CustomCircuits(Evaluation):
    """Circuits with other resistances, with bridges, or with further links."""

    def __init__(self, bridge: float | None, parts: dict[str, Part]) -> None:
        compile_kernels(find_custom_candidates.__module__)
        self._circuits = new_structs(1, CUSTOM_CIRCUIT)
        self.circuit = circuit = self._circuits[0]
        self._has_plain_links = bridge is None and "links" not in parts
        circuit["bridge"] = math.inf if bridge is None else bridge
        records = {"cell_resistance": circuit["cell_resistance"], "links": circuit["user_links"]}
        self._hooks = {
            kind: Hook(part, STEPS[kind], records[kind], circuit) for kind, part in parts.items()
        }

    def set_size(self, stones: Stones) -> None:
        if self.circuit["size"] != len(stones):
            self.circuit["across"] = _across(len(stones))
        set_stones(self.circuit, stones)

    def candidates(self, stones: Stones, mover: int, cutoff: float) -> NDArray[np.void]:
        """An array of MOVE, best first. A score is ln(R_opponent / R_mover)."""
        moves = np.empty(CELLS, MOVE)
        self.set_size(stones)
        count = find_custom_candidates(self.circuit, mover, float(cutoff), moves)
        return moves[:count] if count > 0 else self._raise(count)

    def connect(self, query: Struct) -> None:
        query["find"]["address"], query["workspace"] = answer_query(), self._circuits.ctypes.data
        if self._has_plain_links:
            query["a_stone"], query["check"]["address"] = ASK, check_resistances()

    def raise_error(self) -> NoReturn:
        self._raise(int(self.query["count"]))

    def _raise(self, fault: int) -> NoReturn:
        circuit = self.circuit
        hook = self._hooks["links" if fault == BAD_LINK else "cell_resistance"]
        if hook.has_failed:
            hook.raise_error()
        entry, size = int(circuit["bad_entry"]), int(circuit["size"])
        if fault == BAD_RESISTANCE:
            value, place = circuit["resistance"][circuit["colour"], entry], divmod(entry, size)
            raise hook.part.fault(f"returned {value} at {list(place)}; it must be 0 or more")
        *ends, extra = circuit["further"][entry].tolist()
        if not all(end in range(size**2 + 2) for end in ends):
            cause = f"an end is off the board: cells and borders are 0 to {size**2 + 1}"
        elif not extra >= 0:
            cause = "a resistance must be 0 or more"
        else:
            cause = f"a cell may have at most {MAX_LINKS_OF_A_CELL} such links"
        raise hook.part.fault(f"returned ({ends[0]:g}, {ends[1]:g}, {extra:g}), but {cause}")


@cache
def _across(size: int) -> NDArray[np.uint16]:
    """The sides are those of the circuit's `neighbours`, in which Black's board is transposed."""
    across, grid = (
        np.full((3, CELLS, 6), OFF_BOARD, np.uint16),
        np.arange(size**2).reshape(size, -1),
    )
    for colour, cells in (BLACK, grid.T), (WHITE, grid):
        padded = np.pad(cells, 2, constant_values=OFF_BOARD)
        for side in range(6):
            down, right = np.add(RING[side], RING[(side + 1) % 6])
            across[colour, cells, side] = padded[2 + down :, 2 + right :][:size, :size]
    return across

"""The candidates by two custom circuits, whose resistances and links come from parts."""

import math
from functools import cache
from typing import Any, NoReturn

import numpy as np
from numba import from_dtype, types
from numpy.typing import NDArray

from hexlab.kernels.callbacks import HOOK, call_hook
from hexlab.kernels.circuit import custom
from hexlab.kernels.circuit.candidates import rank_moves
from hexlab.kernels.circuit.conductance import OFF_BOARD, SINK_CELL, SOURCE_CELL, set_stones
from hexlab.kernels.circuit.custom import CUSTOM_CIRCUIT, MAX_LINKS, MAX_LINKS_OF_A_CELL
from hexlab.kernels.compilation import (
    called_by_address,
    compile_kernels,
    entry_point,
    kernel,
    new_structs,
)
from hexlab.kernels.evaluations import ASK, QUERY, Evaluation, copy_position, moves_at
from hexlab.kernels.hooks import CELLS_TYPE, Hook, Step, show, square
from hexlab.kernels.layout import BLACK, CELLS, EMPTY, RING, WHITE, Stones, Struct
from hexlab.kernels.moves import MOVE
from hexlab.kernels.own_calls import call_part
from hexlab.kernels.pointers import struct_at
from hexlab.parts.answers import as_array, as_square
from hexlab.parts.part import Part
from hexlab.support.user_functions import Function

#: In place of a number of candidates: which part gave an answer that cannot be used.
BAD_RESISTANCE, BAD_LINK = -1, -2


_circuit_at = struct_at(from_dtype(CUSTOM_CIRCUIT))


class CustomCircuits(Evaluation):
    """Circuits with other resistances, with bridges, or with further links."""

    def __init__(self, bridge: float | None, parts: dict[str, Part]) -> None:
        compile_kernels(__name__)
        self._circuits = new_structs(1, CUSTOM_CIRCUIT)
        self.circuit = circuit = self._circuits[0]
        self._has_plain_links = bridge is None and "links" not in parts
        circuit["bridge"] = math.inf if bridge is None else bridge
        records = {"cell_resistance": circuit["cell_resistance"], "links": circuit["user_links"]}
        self._hooks = {
            kind: Hook(part, _STEPS[kind], records[kind], circuit) for kind, part in parts.items()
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
        query["find"]["address"], query["workspace"] = _answer(), self._circuits.ctypes.data
        if self._has_plain_links:
            query["a_stone"], query["check"]["address"] = ASK, _check_resistances()

    def raise_error(self) -> NoReturn:
        self._raise(int(self.query["count"]))

    def _raise(self, fault: int) -> NoReturn:
        circuit, hook = (
            self.circuit,
            self._hooks["links" if fault == BAD_LINK else "cell_resistance"],
        )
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


@entry_point(CUSTOM_CIRCUIT, int, float, [MOVE])
def find_custom_candidates(circuit: Struct, mover: int, cutoff: float, moves: Struct) -> int:
    """Write the candidates into `moves`, best first. Returns their number, or a fault."""
    for colour in range(BLACK, WHITE + 1):
        if not ask_resistances(circuit, colour):
            return BAD_RESISTANCE
        custom.list_neighbours(circuit, colour)
        if circuit.user_links.address and not (
            call_hook(circuit.user_links, circuit, circuit.stones)
            and custom.add_user_links(circuit, colour)
        ):
            return BAD_LINK
        custom.try_every_stone(circuit, colour, mover)
    return rank_moves(circuit, mover, cutoff, moves)


@called_by_address(HOOK, QUERY, types.voidptr)
def _answer(hook: Struct, query: Struct, _: Any) -> None:
    circuit = _circuit_at(query.workspace)
    copy_position(query, circuit)
    query.count = find_custom_candidates(circuit, query.mover, query.cutoff, moves_at(query.moves))
    query.others_lose = circuit.threatened > 0 or query.count == circuit.empties
    hook.is_done = query.count > 0


@called_by_address(HOOK, QUERY, types.voidptr)
def _check_resistances(hook: Struct, query: Struct, _: Any) -> None:
    """A reply can only lower a move's score if that move has changed no other cell's resistance."""
    circuit, area, changed = _circuit_at(query.workspace), query.size**2, 0
    copy_position(query, circuit)
    query.count = BAD_RESISTANCE  # the fault, if a part fails
    if circuit.parent != query.key:
        circuit.parent = 0
        for colour in range(BLACK, WHITE + 1):
            if not ask_resistances(circuit, colour):
                return
            for cell in range(area):
                circuit.parents_resistance[colour, cell] = circuit.resistance[colour, cell]
        circuit.parent = query.key
    circuit.stones[query.last_move] = query.mover
    for colour in range(BLACK, WHITE + 1):
        if not ask_resistances(circuit, colour):
            return
        before, now = circuit.parents_resistance[colour], circuit.resistance[colour]
        for cell in range(area):
            changed += (before[cell] != now[cell]) & (cell != query.last_move)
    query.reply_only_lowers, hook.is_done = changed == 0, True


@kernel
def ask_resistances(circuit: Struct, colour: int) -> bool:
    """Fill `resistance[colour]`. Returns False if the part failed, or gave a faulty value."""
    circuit.colour, resistance = colour, circuit.resistance[colour]
    has_part = circuit.cell_resistance.address != 0
    if has_part and not call_hook(circuit.cell_resistance, circuit, circuit.stones):
        return False
    are_valid = True
    for cell in range(circuit.size**2):
        stone = circuit.stones[cell]
        if_empty = resistance[cell] if has_part else 1.0
        resistance[cell] = if_empty if stone == EMPTY else 0.0 if stone == colour else math.inf
        are_valid &= resistance[cell] >= 0
    resistance[SOURCE_CELL], resistance[SINK_CELL], resistance[OFF_BOARD] = 0.0, 0.0, math.inf
    circuit.bad_entry = 0
    while not are_valid and resistance[circuit.bad_entry] >= 0:
        circuit.bad_entry += 1
    return are_valid


def _resistances(numbers: Any, circuit: Struct, stones: Any) -> None:
    show(circuit, stones, 0)
    answer = call_part(numbers, square(circuit.shown, circuit.size, True), circuit.colour)
    if answer.size != circuit.size**2:
        raise ValueError
    resistance = circuit.resistance[circuit.colour]
    for cell, value in enumerate(answer.flat):
        resistance[cell] = value


def _resistances_in_python(part: Part, function: Function, circuit: Struct, _: Any) -> None:
    answer = as_square(_ask(function, circuit), part, int(circuit["size"]))
    circuit["resistance"][circuit["colour"], : len(answer)] = answer


def _links(numbers: Any, circuit: Struct, stones: Any) -> None:
    show(circuit, stones, 0)
    answer = call_part(numbers, square(circuit.shown, circuit.size, True), circuit.colour)
    circuit.further_count = len(answer)
    if len(answer) > MAX_LINKS:
        raise ValueError
    for index in range(len(answer)):
        link = circuit.further[index]
        link[0], link[1], link[2] = answer[index]


def _links_in_python(part: Part, function: Function, circuit: Struct, _: Any) -> None:
    answer = as_array(_ask(function, circuit), part, _LINKS)
    if answer.size and (answer.ndim != 2 or answer.shape[1] != 3):
        raise part.fault(f"must return {_LINKS}, not an array of shape {answer.shape}")
    if len(answer) > MAX_LINKS:
        raise part.fault(f"returned {len(answer):,} links; the limit is {MAX_LINKS:,}")
    circuit["further_count"] = count = answer.size // 3
    circuit["further"][:count] = answer.reshape(count, 3)


def _ask(function: Function, circuit: Struct) -> Any:
    size = int(circuit["size"])
    return function(circuit["stones"][: size**2].reshape(size, size).copy(), int(circuit["colour"]))


_LINKS, _ARGUMENTS = "a list of (cell, cell, resistance)", (CELLS_TYPE, types.int64)
_STEPS = {
    "cell_resistance": Step(
        _resistances,
        _resistances_in_python,
        CUSTOM_CIRCUIT,
        types.int8,
        _ARGUMENTS,
        "a square array",
    ),
    "links": Step(_links, _links_in_python, CUSTOM_CIRCUIT, types.int8, _ARGUMENTS, _LINKS),
}

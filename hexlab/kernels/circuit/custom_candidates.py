"""The candidates by two custom circuits, whose resistances and links come from parts."""

import math
from typing import Any

from numba import from_dtype, types

from hexlab.kernels.callbacks import HOOK, call_hook
from hexlab.kernels.circuit import custom
from hexlab.kernels.circuit.candidates import rank_moves
from hexlab.kernels.circuit.conductance import OFF_BOARD, SINK_CELL, SOURCE_CELL
from hexlab.kernels.circuit.custom import CUSTOM_CIRCUIT
from hexlab.kernels.compilation import (
    called_by_address,
    entry_point,
    kernel,
)
from hexlab.kernels.evaluations import QUERY, copy_position, moves_at
from hexlab.kernels.layout import BLACK, EMPTY, WHITE, Struct
from hexlab.kernels.moves import MOVE
from hexlab.kernels.pointers import struct_at

#: In place of a number of candidates: which part gave an answer that cannot be used.
BAD_RESISTANCE, BAD_LINK = -1, -2


_circuit_at = struct_at(from_dtype(CUSTOM_CIRCUIT))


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
def answer_query(hook: Struct, query: Struct, _: Any) -> None:
    circuit = _circuit_at(query.workspace)
    copy_position(query, circuit)
    query.count = find_custom_candidates(circuit, query.mover, query.cutoff, moves_at(query.moves))
    query.others_lose = circuit.threatened > 0 or query.count == circuit.empties
    hook.is_done = query.count > 0


@called_by_address(HOOK, QUERY, types.voidptr)
def check_resistances(hook: Struct, query: Struct, _: Any) -> None:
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

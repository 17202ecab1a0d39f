"""The circuit's value after every move, for a search that calls it through an address."""

import math
from functools import cache, partial
from typing import Any

import numba
from numba import types

from hexlab.kernels.circuit.candidates import find_ratios
from hexlab.kernels.circuit.conductance import CIRCUIT
from hexlab.kernels.compilation import compile_kernels, compile_part
from hexlab.kernels.custom_search.state import SEARCH
from hexlab.kernels.layout import BLACK, WHITE, Struct
from hexlab.kernels.playouts.on_cells import BUFFER, has_won
from hexlab.kernels.pointers import struct_at

_circuit_at = struct_at(numba.from_dtype(CIRCUIT))


def _evaluate_moves(search: Struct, buffer: Struct, values: Any) -> None:
    """`search.answer` says whether the game is still going on."""
    search.answer = not (has_won(buffer, BLACK) or has_won(buffer, WHITE))
    if not search.answer:
        return
    circuit, ratios = _circuit_at(search.circuit), search.ratios[:]
    for cell in range(buffer.size * buffer.size):
        circuit.stones[cell], values[cell] = buffer.cells[cell], -math.inf
    sign = -1 if search.to_move == BLACK else 1
    for index in range(find_ratios(circuit, search.to_move, ratios)):
        values[circuit.empty[index]] = sign * math.log(ratios[index])


@cache
def compiled_evaluate_moves() -> Any:
    compile_kernels(find_ratios.__module__)
    structs = map(numba.from_dtype, (SEARCH, BUFFER))
    signature = types.void(*structs, types.CPointer(types.float64))
    return compile_part(partial(numba.cfunc, signature), _evaluate_moves, "evaluate_moves")

"""The value of every move by the two circuits, and the candidates among them."""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import from_dtype
from numba.types import voidptr
from numpy.typing import NDArray

from hexlab.kernels.callbacks import HOOK
from hexlab.kernels.circuit.conductance import CIRCUIT, set_stones, solve_circuit, try_every_stone
from hexlab.kernels.compilation import (
    called_by_address,
    compile_kernels,
    entry_point,
    inlined,
    kernel,
    new_structs,
)
from hexlab.kernels.evaluations import NEVER_HURTS, QUERY, Evaluation, copy_position, moves_at
from hexlab.kernels.layout import BLACK, CELLS, TIE, WHITE, Stones, Struct
from hexlab.kernels.moves import MOVE, insert_move
from hexlab.kernels.pointers import struct_at

circuit_at = struct_at(from_dtype(CIRCUIT))


class Flow(NamedTuple):
    resistance: float
    cells: NDArray[np.uint16]  # the empty cells
    currents: NDArray[np.float64]  # the share of the total current through each


class Circuits(Evaluation):
    """The paper's evaluation, by both players' circuits."""

    def __init__(self) -> None:
        compile_kernels(__name__)
        self._circuits = new_structs(1, CIRCUIT)
        self.circuit = self._circuits[0]

    def flow(self, stones: Stones, colour: int) -> Flow:
        circuit = set_stones(self.circuit, stones)
        _solve(circuit, colour)
        cells = circuit["empty"][: circuit["empties"]].copy()
        voltage, resistance = circuit["voltage"], 1 / float(circuit["conductance"][colour])
        drops = voltage[circuit["node"][cells], None] - voltage[circuit["ends"][: len(cells)]]
        links = np.where(circuit["stones"][circuit["neighbours"][colour, cells]], 1.0, 0.5)
        return Flow(resistance, cells, np.abs(drops * links).sum(axis=1) / 2 * resistance)

    def ratios_after(self, stones: Stones, mover: int) -> NDArray[np.float64]:
        """R_black / R_white after each move, in row order."""
        ratios = np.empty(CELLS)
        return ratios[: find_ratios(set_stones(self.circuit, stones), mover, ratios)]

    def candidates(self, stones: Stones, mover: int, cutoff: float) -> NDArray[np.void]:
        """An array of MOVE, best first. A score is ln(R_opponent / R_mover)."""
        moves, circuit = np.empty(CELLS, MOVE), set_stones(self.circuit, stones)
        return moves[: find_candidates(circuit, mover, float(cutoff), moves)]

    def connect(self, query: Struct) -> None:
        query["find"]["address"], query["workspace"] = _answer(), self._circuits.ctypes.data
        query["a_stone"] = NEVER_HURTS

    def set_size(self, stones: Stones) -> None:
        set_stones(self.circuit, stones)


@entry_point(CIRCUIT, int)
def _solve(circuit: Struct, colour: int) -> None:
    solve_circuit(circuit, colour)


@kernel
def try_every_move(circuit: Struct, mover: int) -> None:
    for colour in range(BLACK, WHITE + 1):
        solve_circuit(circuit, colour)
        try_every_stone(circuit, colour, mover)


@entry_point(CIRCUIT, int, [float])
def find_ratios(circuit: Struct, mover: int, ratios: NDArray[np.float64]) -> int:
    try_every_move(circuit, mover)
    for index in range(circuit.empties):
        if circuit.wins[mover, index]:
            ratios[index] = 0.0 if mover == BLACK else math.inf
        else:
            ratios[index] = circuit.after[WHITE, index] / circuit.after[BLACK, index]
    return circuit.empties  # type: ignore[no-any-return]


@entry_point(CIRCUIT, int, float, [MOVE])
def find_candidates(circuit: Struct, mover: int, cutoff: float, moves: Struct) -> int:
    """Write the candidates into `moves`, best first and in row order among equals; count them."""
    try_every_move(circuit, mover)
    return rank_moves(circuit, mover, cutoff, moves)


@called_by_address(HOOK, QUERY, voidptr)
def _answer(hook: Struct, query: Struct, _: Any) -> None:
    circuit = circuit_at(query.workspace)
    copy_position(query, circuit)
    query.count = find_candidates(circuit, query.mover, query.cutoff, moves_at(query.moves))
    query.others_lose = circuit.threatened > 0 or query.count == circuit.empties
    hook.is_done = True


@inlined
def rank_moves(circuit: Struct, mover: int, cutoff: float, moves: Struct) -> int:
    """If no move gains anything, all have the weight 1."""
    other = BLACK + WHITE - mover
    before = math.log(circuit.conductance[mover] / circuit.conductance[other])
    best_gain, threatened = 0.0, False
    for index in range(circuit.empties):
        if circuit.wins[mover, index]:
            moves[0].cell, moves[0].score, moves[0].weight = circuit.empty[index], math.inf, 1.0
            return 1
        threatened |= circuit.wins[other, index] > 0
        moves[index].score = math.log(circuit.after[mover, index] / circuit.after[other, index])
        best_gain = max(best_gain, moves[index].score - before)
    count, circuit.threatened = 0, threatened
    for index in range(circuit.empties):
        score = moves[index].score
        weight = max(score - before, 0.0) / best_gain if best_gain > TIE else 1.0
        if circuit.wins[other, index] > 0 if threatened else weight >= cutoff - TIE:
            insert_move(moves, count, circuit.empty[index], score, weight)
            count += 1
    return count

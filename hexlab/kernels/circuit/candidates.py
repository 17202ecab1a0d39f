"""The value of every move by the two circuits, and the candidates among them."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hexlab.kernels.circuit.conductance import CIRCUIT, circuit_for, solve_circuit, try_every_stone
from hexlab.kernels.compilation import entry_point, kernel
from hexlab.kernels.layout import BLACK, CELLS, TIE, WHITE, Stones, Struct, struct_layout

MOVE = struct_layout(
    score=np.float64,  # ln(R_opponent / R_mover) after the move; infinite if it wins
    weight=np.float64,
    cell=np.int64,
)


class Flow(NamedTuple):
    resistance: float
    cells: NDArray[np.uint16]  # the empty cells
    currents: NDArray[np.float64]  # the share of the total current through each


def flow(stones: Stones, colour: int) -> Flow:
    """One player's circuit in a game that is not over."""
    circuit = circuit_for(stones)
    _solve(circuit, colour)
    cells = circuit["empty"][: circuit["empties"]].copy()
    voltage, resistance = circuit["voltage"], 1 / float(circuit["conductance"][colour])
    drops = voltage[circuit["node"][cells], None] - voltage[circuit["ends"][: len(cells)]]
    links = np.where(circuit["stones"][circuit["neighbours"][colour, cells]], 1.0, 0.5)
    return Flow(resistance, cells, np.abs(drops * links).sum(axis=1) / 2 * resistance)


def ratios_after(stones: Stones, mover: int) -> NDArray[np.float64]:
    """R_black / R_white after each move, in row order, in a game that is not over."""
    ratios = np.empty(CELLS)
    return ratios[: _ratios_after(circuit_for(stones), mover, ratios)]


def ranked_candidates(stones: Stones, mover: int, cutoff: float) -> NDArray[np.void]:
    """The candidates as an array of MOVE, best first, in a game that is not over."""
    moves = np.empty(CELLS, MOVE)
    return moves[: find_candidates(circuit_for(stones), mover, float(cutoff), moves)]


@entry_point(CIRCUIT, int)
def _solve(circuit: Struct, colour: int) -> None:
    solve_circuit(circuit, colour)


@kernel
def try_every_move(circuit: Struct, mover: int) -> None:
    for colour in range(BLACK, WHITE + 1):
        solve_circuit(circuit, colour)
        try_every_stone(circuit, colour, mover)


@entry_point(CIRCUIT, int, [float])
def _ratios_after(circuit: Struct, mover: int, ratios: NDArray[np.float64]) -> int:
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
    count = 0
    for index in range(circuit.empties):
        score = moves[index].score
        weight = max(score - before, 0.0) / best_gain
        if circuit.wins[other, index] > 0 if threatened else weight >= cutoff - TIE:
            place = count
            while place > 0 and score > moves[place - 1].score + TIE:
                moves[place] = moves[place - 1]
                place -= 1
            moves[place].cell, moves[place].score = circuit.empty[index], score
            moves[place].weight = weight
            count += 1
    return count

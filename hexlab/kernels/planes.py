"""The inputs of a network: PLANES numbers from 0 to 1 for each cell. `docs/zero.md` lists them.

A network sees every position from the mover's side, as if the mover were Black. For White the
board is mirrored in the long diagonal, and the colours are exchanged.
"""

import math

import numpy as np
from numpy.typing import NDArray

from hexlab.kernels.circuit.conductance import CIRCUIT, set_stones, solve_circuit, try_every_stone
from hexlab.kernels.compilation import compile_kernels, entry_point, inlined, kernel, new_struct
from hexlab.kernels.distances import FAR, PATHS, TWO_DISTANCE, find_distances, point_at
from hexlab.kernels.layout import BLACK, EMPTY, WHITE, Struct

PLANES = 16
PLANES_WITHOUT_CIRCUIT = 9  # the first ones, which take a third of the time
# Where a name has two planes, the mover's comes first. _NEARNESS has both borders of each.
_STONES, _EMPTY, _NEARNESS, _ON_PATH, _VOLTAGE, _GAIN = 0, 2, 3, 7, 9, 11
_WEIGHT, _CIRCUIT_LEAD, _DISTANCE_LEAD = 13, 14, 15
_EXCHANGED = np.array([EMPTY, WHITE, BLACK], np.int8)


def seen_by(mover: int, cells: NDArray[np.int8]) -> NDArray[np.int8]:
    return cells if mover == BLACK else (-cells.T % 3).astype(np.int8)


def new_planes(count: int, needed: int, size: int) -> NDArray[np.float32]:
    """Room for the planes of `count` positions, of which a network takes the first `needed`."""
    planes = PLANES if needed > PLANES_WITHOUT_CIRCUIT else PLANES_WITHOUT_CIRCUIT
    return np.zeros((count, planes, size, size), np.float32)


def new_workspaces(size: int) -> tuple[Struct, Struct]:
    """The circuit and the paths that `fill_planes` takes."""
    return set_stones(new_struct(CIRCUIT), np.zeros((size, size), np.int8)), new_struct(PATHS)


def planes_of(positions: NDArray[np.int8], needed: int = PLANES) -> NDArray[np.float32]:
    """(n, planes, size, size) for (n, size, size) unfinished positions with Black to move."""
    compile_kernels(__name__)
    count, size, _ = positions.shape
    planes = new_planes(count, needed, size)
    _fill_each(*new_workspaces(size), positions.flatten(), planes.reshape(-1))
    return planes


class PlaneMaker:
    """The planes of one position at a time, in an array that is used again."""

    def __init__(self, size: int, needed: int) -> None:
        compile_kernels(__name__)
        self.planes, self._stones = new_planes(1, needed, size), np.zeros((size, size), np.int8)
        self._arguments = *new_workspaces(size), self._stones.reshape(-1), self.planes.reshape(-1)

    def __call__(self, stones: NDArray[np.int8], mover: int) -> NDArray[np.float32]:
        self._stones[:] = stones if mover == BLACK else _EXCHANGED[stones.T]
        _fill_each(*self._arguments)
        return self.planes


@entry_point(CIRCUIT, PATHS, [np.int8], [np.float32])
def _fill_each(circuit: Struct, paths: Struct, stones: Struct, planes: Struct) -> None:
    area = circuit.size**2
    count = len(stones) // area
    for index in range(count):
        for cell in range(area):
            circuit.stones[cell] = stones[index * area + cell]
        length = len(planes) // count
        fill_planes(circuit, paths, planes[index * length : (index + 1) * length])


@inlined
def wins_at_once(planes: Struct, area: int, cell: int, colour: int) -> bool:
    """Whether the cell is empty, and next to both of the colour's borders or their groups."""
    first = (_NEARNESS + 2 * (colour - BLACK)) * area + cell
    return planes[first] == 1 and planes[first + area] == 1  # type: ignore[no-any-return]


@kernel
def fill_planes(circuit: Struct, paths: Struct, planes: Struct) -> None:
    """From `circuit.stones`, with Black to move."""
    area = circuit.size**2
    for index in range(len(planes)):
        planes[index] = 0
    for cell in range(area):
        stone = circuit.stones[cell]
        planes[(_EMPTY if stone == EMPTY else _STONES + stone - BLACK) * area + cell] = 1
    own = _add_paths(circuit, paths, planes, BLACK)
    opponents = _add_paths(circuit, paths, planes, WHITE)
    if len(planes) < PLANES * area:
        return
    for colour in range(BLACK, WHITE + 1):
        _add_circuit(circuit, planes, colour)
    _add_weights(circuit, planes)
    lead = circuit.conductance[BLACK] / (circuit.conductance[BLACK] + circuit.conductance[WHITE])
    for cell in range(area):
        planes[_CIRCUIT_LEAD * area + cell] = lead
        planes[_DISTANCE_LEAD * area + cell] = opponents / (own + opponents)


@inlined
def _add_paths(circuit: Struct, paths: Struct, planes: Struct, colour: int) -> int:
    size, side = circuit.size, colour - BLACK
    potential, _ = find_distances(paths, circuit.stones, size, colour, TWO_DISTANCE)
    for row in range(size):
        for column in range(size):
            cell, point, total = row * size + column, point_at(row, column), 0
            for border in range(2):
                distance = paths.distance[border, point]
                total += distance
                if distance < FAR:
                    planes[(_NEARNESS + 2 * side + border) * size * size + cell] = 1 / distance
            if total < FAR:
                planes[(_ON_PATH + side) * size * size + cell] = 1 / max(1 + total - potential, 1)
    return potential


@inlined
def _add_circuit(circuit: Struct, planes: Struct, colour: int) -> None:
    area, side = circuit.size**2, colour - BLACK
    solve_circuit(circuit, colour)
    for cell in range(area):
        if circuit.stones[cell] != BLACK + WHITE - colour:
            planes[(_VOLTAGE + side) * area + cell] = circuit.voltage[circuit.node[cell]]
    try_every_stone(circuit, colour, BLACK)
    for index in range(circuit.empties):
        ratio = circuit.after[colour, index] / circuit.conductance[colour]
        change = 1 - (1 / ratio if colour == BLACK else ratio)
        change = 1.0 if circuit.wins[BLACK, index] else min(max(change, 0.0), 1.0)
        planes[(_GAIN + side) * area + circuit.empty[index]] = math.sqrt(change)


@inlined
def _add_weights(circuit: Struct, planes: Struct) -> None:
    area, best = circuit.size**2, 1e-12
    for cell in range(area):
        both = planes[_GAIN * area + cell] ** 2 + planes[(_GAIN + 1) * area + cell] ** 2
        planes[_WEIGHT * area + cell], best = both, max(best, both)
    for cell in range(area):
        planes[_WEIGHT * area + cell] /= best

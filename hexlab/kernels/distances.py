"""How far each empty cell is from a player's borders, by the shortest path or the two-distance.

Two empty cells are neighbours if they touch, or touch the same group of the player's stones. A
cell next to the border is at distance 1. Any other is one further than its nearest neighbour or,
for the two-distance, than its second nearest, since the opponent can block the nearest.
"""

import numpy as np
from numpy.typing import NDArray

from hexlab.kernels.compilation import compile_kernels, entry_point, inlined, kernel, new_struct
from hexlab.kernels.layout import BLACK, CELLS, WHITE, Struct, struct_layout, unsigned

SHORTEST, TWO_DISTANCE = 1, 2  # how many neighbours must have been reached before a cell is
FAR = 999  # the distance of a cell that is not reached

_STRIDE = 20  # a row and one blocked point, which also lies before the next row
_POINTS = 22 * _STRIDE
_STEPS = (-_STRIDE, 1 - _STRIDE, 1, _STRIDE, _STRIDE - 1, -1)

PATHS = struct_layout(
    distance=(np.uint16, (2, _POINTS)),  # [border, point]
    source=(np.uint16, _POINTS),  # the last empty cell from which the point was reached
    queue=(np.uint16, CELLS),
    stack=(np.uint16, CELLS),
    missing=(np.uint8, _POINTS),  # how many more neighbours must reach the point
    is_own=(np.uint8, _POINTS),
)


class Distances:
    """Evaluates positions by the difference between the players' distances."""

    def __init__(self, rule: int) -> None:
        compile_kernels(__name__)
        self._paths, self._rule = new_struct(PATHS), rule

    def __call__(
        self, positions: NDArray[np.int8], mover: int, values: NDArray[np.float64]
    ) -> None:
        size = positions.shape[1]
        _evaluate(self._paths, positions.reshape(-1), size, self._rule, values)


@entry_point(PATHS, [np.int8], int, int, [float])
def _evaluate(paths: Struct, positions: Struct, size: int, rule: int, values: Struct) -> None:
    """White's potential less Black's. By the two-distance, more best cells break a tie."""
    for index in range(len(values)):
        stones, value = positions[index * size * size :], 0.0
        for colour in range(BLACK, WHITE + 1):
            potential, best_cells = find_distances(paths, stones, size, colour, rule)
            cost = potential - (best_cells / CELLS if rule == TWO_DISTANCE else 0.0)
            value += cost if colour == WHITE else -cost
        values[index] = value


@inlined
def point_at(row: int, column: int) -> int:
    return (row + 1) * _STRIDE + column


@kernel
def find_distances(
    paths: Struct, stones: Struct, size: int, colour: int, rule: int
) -> tuple[int, int]:
    """Fill `distance`. Returns the potential, and the number of cells that have it.

    The potential is the least sum of a cell's two distances, or the number of cells plus one if
    no cell is reached from both borders.
    """
    for border in range(2):
        _search_from(paths, stones, size, colour, rule, border)
    potential, best_cells = size * size + 1, 0
    for point in range(_STRIDE, (size + 1) * _STRIDE):
        total = paths.distance[0, point] + paths.distance[1, point]
        best_cells = 1 if total < potential else best_cells + (total == potential)
        potential = min(potential, total)
    return potential, best_cells


@inlined
def _search_from(
    paths: Struct, stones: Struct, size: int, colour: int, rule: int, border: int
) -> None:
    distance = paths.distance[border]
    for point in range((size + 2) * _STRIDE):
        distance[point], paths.source[point], paths.missing[point] = FAR, 0, 0
    for row in range(size):
        for column in range(size):
            stone, point = stones[unsigned(row * size + column)], point_at(row, column)
            paths.is_own[point] = stone == colour
            paths.missing[point] = rule if stone != BLACK + WHITE - colour else 0
    queued, stacked, line = 0, 0, border * (size - 1)
    for along in range(size):
        point = point_at(line, along) if colour == BLACK else point_at(along, line)
        if paths.missing[point]:
            queued, stacked = _reach(paths, distance, point, 1, queued, stacked, 0)
    queued = _spread(paths, distance, 0, queued, stacked)
    done = 0
    while done < queued:
        paths.stack[0] = paths.queue[done]
        queued = _spread(paths, distance, paths.queue[done], queued, 1)
        done += 1


@inlined
def _spread(paths: Struct, distance: Struct, source: int, queued: int, stacked: int) -> int:
    """Reach the neighbours of the stacked points, and go on through own stones.

    `source` 0 is the border, which cannot be blocked and so is enough alone.
    """
    further = distance[source] + 1 if source else 1
    while stacked:
        stacked -= 1
        start = paths.stack[stacked]
        for step in _STEPS:
            point = unsigned(start + step)
            if paths.missing[point] and (paths.source[point] != source or not source):
                paths.source[point] = source
                missing = paths.missing[point] - 1 if source else 0
                queued, stacked = _reach(paths, distance, point, further, queued, stacked, missing)
    return queued


@inlined
def _reach(
    paths: Struct,
    distance: Struct,
    point: int,
    value: int,
    queued: int,
    stacked: int,
    missing: int,
) -> tuple[int, int]:
    paths.missing[point] = missing
    if paths.is_own[point]:
        paths.stack[stacked] = point
        return queued, stacked + 1
    if missing:
        return queued, stacked
    distance[point], paths.queue[queued] = value, point
    return queued + 1, stacked

"""The candidates by any evaluation of positions, which is asked about every move in turn."""

import math
from collections.abc import Callable
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from hexlab.kernels.callbacks import Callback
from hexlab.kernels.compilation import compile_kernels, entry_point, inlined, new_struct
from hexlab.kernels.distances import PATHS, SHORTEST, find_distances, point_at
from hexlab.kernels.evaluations import Evaluation
from hexlab.kernels.layout import BLACK, CELLS, EMPTY, TIE, WHITE, Stones, Struct, struct_layout
from hexlab.kernels.moves import MOVE, insert_move
from hexlab.kernels.simd import load, store

#: Evaluations beyond this count as this, so that a win is always worth more.
MAX_VALUE = 1e11

#: Writes each position's value for Black, given the side to move. It may overwrite the positions.
EvaluateAll = Callable[[NDArray[np.int8], int, NDArray[np.float64]], None]

_WINS_AT_ONCE = 0
_NODE = struct_layout(
    stones=(np.int8, CELLS),
    cell=(np.uint16, CELLS),  # the empty cells, in row order
    is_threat=(np.uint8, CELLS),  # [i]: the opponent would win on cell[i]
    empties=np.int64,
    threats=np.int64,
    size=np.int64,
    mover=np.int64,
)


class OnePly(Evaluation):
    """Compiled searches call it through Python, which takes little beside all those positions."""

    def __init__(self, evaluate_all: EvaluateAll) -> None:
        compile_kernels(__name__)
        self._evaluate_all = evaluate_all
        self._node, self._paths = new_struct(_NODE), new_struct(PATHS)
        self._memory, self._values = np.empty(CELLS * CELLS, np.int8), np.empty(CELLS)
        self._positions = self._memory[:0].reshape(0, 0, 0)

    def _find(self, stones: Stones, mover: int, cutoff: float, moves: Struct) -> tuple[int, bool]:
        """Write the candidates into `moves`. Returns their number, and whether all others lose."""
        size, node = len(stones), self._node
        if self._positions.shape[1] != size:
            self._positions = self._memory[: (size**2 + 1) * size**2].reshape(-1, size, size)
        count = _lay_out(node, self._paths, stones.reshape(-1), size, mover, self._memory, moves)
        if count == _WINS_AT_ONCE:
            return 1, False
        self._evaluate_all(self._positions[:count], BLACK + WHITE - mover, self._values[:count])
        return _rank(node, self._values, cutoff, moves)

    def candidates(self, stones: Stones, mover: int, cutoff: float) -> NDArray[np.void]:
        """An array of MOVE, best first."""
        moves = np.empty(CELLS, MOVE)
        return moves[: self._find(stones, mover, float(cutoff), moves)[0]]

    def connect(self, query: Struct) -> None:
        self._callback = Callback(query["find"], self._answer)

    def raise_error(self) -> NoReturn:
        self._callback.raise_error()

    def _answer(self) -> None:
        query = self.query
        size, mover, cutoff = int(query["size"]), int(query["mover"]), float(query["cutoff"])
        stones = query["stones"][: size * size].reshape(size, size)
        query["count"], query["others_lose"] = self._find(stones, mover, cutoff, self.found)


@entry_point(_NODE, PATHS, [np.int8], int, int, [np.int8], [MOVE])
def _lay_out(
    node: Struct,
    paths: Struct,
    stones: Struct,
    size: int,
    mover: int,
    positions: Struct,
    moves: Struct,
) -> int:
    """Write the position and then the one after each move; count them. Or write a winning move."""
    area, empties, own = size * size, 0, 0
    for cell in range(area):
        node.stones[cell], node.cell[empties] = stones[cell], cell
        empties += stones[cell] == EMPTY
        own += stones[cell] == mover
    node.size, node.mover, node.empties = size, mover, empties
    if _find_wins(node, paths, mover, own):
        first = 0
        while not node.is_threat[first]:
            first += 1
        moves[0].cell, moves[0].score, moves[0].weight = node.cell[first], math.inf, 1.0
        return _WINS_AT_ONCE
    node.threats = _find_wins(node, paths, BLACK + WHITE - mover, area - empties - own)
    for index in range(empties + 1):
        for start in range(0, area, 32):  # the surplus is overwritten by the next position
            store(positions, index * area + start, load(node.stones, start, 32))
        if index:
            positions[index * area + node.cell[index - 1]] = mover
    return empties + 1


@inlined
def _find_wins(node: Struct, paths: Struct, colour: int, stones: int) -> int:
    """Mark in `is_threat` the cells on which the colour wins at once, and count them."""
    size = node.size
    if stones < size - 1 or find_distances(paths, node.stones[:], size, colour, SHORTEST)[0] > 2:
        return 0
    wins = 0
    for index in range(node.empties):
        point = point_at(node.cell[index] // size, node.cell[index] % size)
        node.is_threat[index] = paths.distance[0, point] + paths.distance[1, point] == 2
        wins += node.is_threat[index]
    return wins


@entry_point(_NODE, [float], float, [MOVE])
def _rank(node: Struct, values: Struct, cutoff: float, moves: Struct) -> tuple[int, bool]:
    """If no move gains anything, all have the weight 1."""
    sign, best_gain = 1.0 if node.mover == BLACK else -1.0, 0.0
    for index in range(node.empties + 1):
        values[index] = sign * min(max(values[index], -MAX_VALUE), MAX_VALUE)
        best_gain = max(best_gain, values[index] - values[0])
    count = 0
    for index in range(node.empties):
        score = values[index + 1]
        weight = max(score - values[0], 0.0) / best_gain if best_gain > TIE else 1.0
        if node.is_threat[index] > 0 if node.threats else weight >= cutoff - TIE:
            insert_move(moves, count, node.cell[index], score, weight)
            count += 1
    return count, node.threats > 0 or count == node.empties

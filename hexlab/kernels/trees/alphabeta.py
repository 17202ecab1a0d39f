"""Alpha-beta over the candidates, which are found afresh at every node.

A value is ln(R_opponent / R_mover) at the leaf, or WIN less the plies to the winning move.
The kernel keeps its own stack, so that it can pause after any node.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hexlab.kernels.circuit.candidates import MOVE, find_candidates
from hexlab.kernels.circuit.conductance import CIRCUIT, circuit_for
from hexlab.kernels.compilation import entry_point, inlined, new_struct
from hexlab.kernels.layout import BLACK, CELLS, EMPTY, TIE, WHITE, Stones, Struct, struct_layout

WIN = 1000.0
_NODES_PER_SLICE = 8

_FRAME = struct_layout(
    alpha=np.float64,
    beta=np.float64,
    best=np.float64,
    count=np.int64,  # of the node's moves
    current=np.int64,  # the index of the move being searched
    killer=np.int64,  # the cell that last caused a cutoff at this ply
)
_SEARCH = struct_layout(
    cutoff=np.float64,
    width=np.int64,
    mover=np.int64,  # at the root
    depth=np.int64,
    ply=np.int64,  # of the node to expand next; 0 once the root's move has its value
    nodes=np.int64,
)


class Best(NamedTuple):
    cell: int
    value: float
    depth: int


class AlphaBetaSearch:
    """Iterative deepening from the root's `candidates`, an array of MOVE, best first."""

    def __init__(
        self, stones: Stones, mover: int, candidates: Struct, *, cutoff: float, width: int
    ) -> None:
        self._stones, self._mover = stones, mover
        self._search = search = new_struct(_SEARCH)
        search["cutoff"], search["width"], search["mover"] = cutoff, width, mover
        self._frames = np.zeros(CELLS, _FRAME)
        self._moves = np.empty(0, MOVE)
        self._order: list[int] = candidates["cell"][:width].tolist()
        #: The result of the deepest finished iteration.
        self.best = Best(self._order[0], min(float(candidates["score"][0]), WIN - 1), 1)

    @property
    def nodes(self) -> int:
        """Positions below the root whose moves were evaluated."""
        return int(self._search["nodes"])

    def deepen(self, max_depth: int) -> Iterator[None]:
        """Search to `max_depth` or to a proven result, yielding every few nodes."""
        while self.best.depth < max_depth and abs(self.best.value) < WIN - CELLS:
            self._search["depth"] = depth = self.best.depth + 1
            self._moves = np.empty(depth * CELLS, MOVE)
            values: dict[int, float] = {}
            highest = -math.inf
            for cell in self._order:
                # Just below the best so far, so that a tie gets its exact value.
                yield from self._search_move(cell, alpha=highest - 2 * TIE)
                values[cell] = float(self._frames["best"][0])
                highest = max(highest, values[cell])
            first = min(cell for cell, value in values.items() if value >= highest - TIE)
            self.best = Best(first, highest, depth)
            self._order.sort(key=lambda cell: cell != first)

    def _search_move(self, cell: int, alpha: float) -> Iterator[None]:
        stones = self._stones.copy()
        stones.flat[cell] = self._mover
        circuit = circuit_for(stones)
        self._frames[0], self._search["ply"] = (alpha, math.inf, -math.inf, 0, 0, 0), 1
        while self._search["ply"]:
            _advance(self._search, circuit, self._frames, self._moves)
            yield


@entry_point(_SEARCH, CIRCUIT, [_FRAME], [MOVE])
def _advance(search: Struct, circuit: Struct, frames: Struct, moves: Struct) -> None:
    for _ in range(_NODES_PER_SLICE):
        ply = search.ply
        _expand(search, circuit, frames, moves[ply * CELLS :], ply)
        while ply and not _has_move_left(search, frames[ply], moves[ply * CELLS :], ply):
            value, ply = -frames[ply].best, ply - 1
            frame = frames[ply]
            frame.best = max(frame.best, value)
            if ply:
                cell = moves[ply * CELLS + frame.current].cell
                circuit.stones[cell] = EMPTY
                frame.current += 1
                if value >= frame.beta:
                    frame.killer = cell
        if ply == 0:
            search.ply = 0
            return
        circuit.stones[moves[ply * CELLS + frames[ply].current].cell] = _mover_at(search, ply)
        search.ply = ply + 1


@inlined
def _mover_at(search: Struct, ply: int) -> int:
    return BLACK + WHITE - search.mover if ply & 1 else search.mover  # type: ignore[no-any-return]


@inlined
def _expand(search: Struct, circuit: Struct, frames: Struct, moves: Struct, ply: int) -> None:
    frame, parent = frames[ply], frames[ply - 1]
    frame.alpha, frame.beta = -parent.beta, -max(parent.alpha, parent.best)
    frame.current, frame.best = 0, -math.inf
    count = find_candidates(circuit, _mover_at(search, ply), search.cutoff, moves)
    frame.count = min(count, search.width)
    search.nodes += 1
    if moves[0].score == math.inf:
        frame.best, frame.count = WIN - (ply + 1), 0
    elif ply + 1 == search.depth:
        frame.best, frame.count = moves[0].score, 0
    for index in range(1, frame.count):
        if moves[index].cell == frame.killer:
            score = moves[index].score
            for place in range(index, 0, -1):
                moves[place] = moves[place - 1]
            moves[0].cell, moves[0].score = frame.killer, score
            break


@inlined
def _has_move_left(search: Struct, frame: Struct, moves: Struct, ply: int) -> bool:
    if frame.best >= frame.beta:
        return False
    # A stone never hurts its owner, so the last reply can only lower a move's score.
    while ply + 2 == search.depth and frame.current < frame.count:
        score = moves[frame.current].score
        if score > max(frame.alpha, frame.best):
            break
        frame.best = max(frame.best, score)
        frame.current += 1
    return bool(frame.current < frame.count)

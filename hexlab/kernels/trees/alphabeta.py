"""Alpha-beta over the candidates, which are found afresh at every node.

A value is the evaluation for the mover at the leaf, or WIN less the plies to the winning move.
The search keeps its own stack and takes one node at a time, so it can pause after any, and does
not care who found that node's moves.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from hexlab.kernels.circuit.candidates import Circuits, find_candidates
from hexlab.kernels.circuit.conductance import CIRCUIT, set_stones
from hexlab.kernels.compilation import compile_kernels, entry_point, inlined, kernel, new_struct
from hexlab.kernels.layout import (
    BLACK,
    CELLS,
    EMPTY,
    TIE,
    WHITE,
    Stones,
    Struct,
    signed,
    struct_layout,
)
from hexlab.kernels.moves import MOVE
from hexlab.kernels.trees.transpositions import (
    ENTRY,
    STONE_KEYS,
    TURN_KEY,
    Table,
    entry_for,
    key_after,
    key_of,
)

WIN = 1e12
NODES_PER_SLICE = 8
_HITS_PER_SLICE = 500

#: Writes the mover's candidates into an array of MOVE. Returns their number, and whether every
#: other move is known to lose.
FindCandidates = Callable[[Stones, int, float, Struct], tuple[int, bool]]

FRAME = struct_layout(
    line=(np.uint16, CELLS),  # the best moves from this node on
    length=np.int64,  # of the line
    key=np.uint64,  # of the node's position
    alpha=np.float64,
    beta=np.float64,
    best=np.float64,
    count=np.int64,  # of the node's moves
    current=np.int64,  # the index of the move being searched
    killer=np.int64,  # the cell that last caused a cutoff at this ply
    is_won=np.int64,  # whether one of the node's moves is proved to win
    unrefuted=np.int64,  # how many of its moves are not proved to lose; the unlisted count as one
)
SEARCH = struct_layout(
    cutoff=np.float64,
    width=np.int64,
    mover=np.int64,  # at the root
    depth=np.int64,
    ply=np.int64,  # of the node to expand next; 0 once the root's move has its value
    nodes=np.int64,
    stones_help=np.int64,  # whether a stone never hurts its owner, by this evaluation
)


#: The types of the arrays that the kernels get: the frames, their moves, and the table.
TREE = ([FRAME], [MOVE], [ENTRY], [MOVE], [np.int64])


class SearchesAlone(ABC):
    """An evaluation that has a kernel of its own for the search."""

    @abstractmethod
    def search(self, search: Struct, stones: Stones, tree: tuple[Struct, ...]) -> Iterator[None]:
        """Search from the position after the root's move, and yield every few nodes."""


class Best(NamedTuple):
    """`is_proved`: the value is a win or a loss against all moves, not only the candidates."""

    line: list[int]
    value: float
    depth: int
    is_proved: bool

    @property
    def cell(self) -> int:
        return self.line[0]


class AlphaBetaTree:
    """Iterative deepening from the root's `candidates`, an array of MOVE, best first.

    With circuits as its evaluation, the whole search runs in one kernel.
    """

    def __init__(
        self,
        evaluation: Circuits | FindCandidates | SearchesAlone,
        table: Table,
        stones: Stones,
        mover: int,
        candidates: Struct,
        *,
        cutoff: float,
        width: int,
        is_forced: bool,
    ) -> None:
        compile_kernels(__name__)
        self._evaluation, self._stones, self._mover = evaluation, stones, mover
        self._table, self._key = (table.entries, table.moves, table.used), key_of(stones, mover)
        table.make_room()
        self._search = search = new_struct(SEARCH)
        search["cutoff"], search["width"], search["mover"] = cutoff, width, mover
        search["stones_help"] = isinstance(evaluation, Circuits)
        self._frames, self._moves = np.zeros(1, FRAME), np.empty(0, MOVE)
        self._order: list[int] = candidates["cell"][:width].tolist()
        self._has_all_moves = is_forced or len(self._order) == np.count_nonzero(stones == EMPTY)
        value = min(float(candidates["score"][0]), WIN - 1)
        #: The result of the deepest finished iteration.
        self.best = Best(self._order[:1], value, 1, value == WIN - 1)

    @property
    def nodes(self) -> int:
        """Positions below the root whose moves were evaluated."""
        return int(self._search["nodes"])

    def deepen(self, max_depth: int) -> Iterator[None]:
        """Search to `max_depth` or to a win or loss, yielding every few nodes."""
        while self.best.depth < max_depth and abs(self.best.value) < WIN - CELLS:
            self._search["depth"] = depth = self.best.depth + 1
            self._moves = np.empty(depth * CELLS, MOVE)
            self._frames = np.append(self._frames, np.zeros(1, FRAME))  # the killers stay
            root, highest, all_lose = self._frames[0], -math.inf, self._has_all_moves
            found: dict[int, Best] = {}
            for cell in self._order:
                # Just below the best so far, so that a tie gets its exact value.
                yield from self._search_move(cell, math.nextafter(highest - 2 * TIE, -math.inf))
                line = [cell, *root["line"][1 : root["length"]].tolist()]
                found[cell] = Best(line, float(root["best"]), depth, bool(root["is_won"]))
                highest = max(highest, found[cell].value)
                all_lose = all_lose and not root["unrefuted"]
            first = min(cell for cell, each in found.items() if each.value >= highest - TIE)
            is_proved = found[first].is_proved or all_lose
            self.best = Best(found[first].line, highest, depth, is_proved)
            self._order.sort(key=lambda cell: cell != first)

    def _search_move(self, cell: int, alpha: float) -> Iterator[None]:
        search, frames, moves, root = self._search, self._frames, self._moves, self._frames[0]
        root["alpha"], root["beta"], root["best"] = alpha, math.inf, -math.inf
        root["is_won"], root["unrefuted"], search["ply"] = False, 1, 1
        frames[1]["key"] = self._key ^ STONE_KEYS[self._mover, cell] ^ TURN_KEY
        stones, tree = self._stones.copy(), (frames, moves, *self._table)
        stones.flat[cell] = self._mover
        if isinstance(self._evaluation, Circuits):
            circuit = set_stones(self._evaluation.circuit, stones)
            while _advance_by_circuits(search, circuit, tree):
                yield
        elif isinstance(self._evaluation, SearchesAlone):
            yield from self._evaluation.search(search, stones, tree)
        else:
            cells, cutoff = stones.reshape(-1), float(search["cutoff"])
            ply = _advance(search, cells, 0, False, tree)
            while ply:
                mover = BLACK + WHITE - self._mover if ply & 1 else self._mover
                found = self._evaluation(stones, mover, cutoff, moves[ply * CELLS :])
                ply = _advance(search, cells, *found, tree)
                yield
        yield


@entry_point(SEARCH, CIRCUIT, TREE)
def _advance_by_circuits(search: Struct, circuit: Struct, tree: Struct) -> bool:
    """Take a few nodes. Returns whether there are more."""
    stones = circuit.stones[:]
    for _ in range(NODES_PER_SLICE):
        ply = take_known_nodes(search, stones, tree)
        if not ply:
            return False
        moves = tree[1][ply * CELLS :]
        count = find_candidates(circuit, mover_at(search, ply), search.cutoff, moves)
        take_new_node(
            search, stones, tree, count, circuit.threatened > 0 or count == circuit.empties
        )
    return bool(search.ply)


@entry_point(SEARCH, [np.int8], int, bool, TREE)
def _advance(search: Struct, stones: Struct, count: int, has_all: bool, tree: Struct) -> int:
    """Take a node's moves, if there are any. Returns the ply of the next node that needs some."""
    if count:
        take_new_node(search, stones, tree, count, has_all)
    return take_known_nodes(search, stones, tree)


@kernel
def take_known_nodes(search: Struct, stones: Struct, tree: Struct) -> int:
    """Go on for a while, as long as the table has the next node. Returns that node's ply."""
    frames, moves, entries, kept, _ = tree
    hits = 0
    while search.ply and len(entries) and hits < _HITS_PER_SLICE:
        entry, hits = entry_for(entries, frames[search.ply].key), hits + 1
        if not entry.kept or entry.key != frames[search.ply].key:
            break
        for index in range(entry.kept):
            moves[search.ply * CELLS + index] = kept[entry.start + index]
        take_node(search, stones, tree, signed(entry.count), entry.has_all > 0, signed(entry.best))
    return search.ply  # type: ignore[no-any-return]


@inlined
def take_new_node(search: Struct, stones: Struct, tree: Struct, count: int, has_all: bool) -> None:
    frames, moves, entries, kept, used = tree
    tried, key = min(count, search.width), frames[search.ply].key
    if used[0] + tried <= len(kept):
        entry = entry_for(entries, key)
        entry.key, entry.start, entry.kept = key, used[0], tried
        entry.count, entry.has_all, entry.best = count, has_all, -1
        for index in range(tried):
            kept[used[0] + index] = moves[search.ply * CELLS + index]
        used[0] += tried
    take_node(search, stones, tree, count, has_all, signed(-1))


@kernel
def take_node(
    search: Struct, stones: Struct, tree: Struct, count: int, has_all: bool, first: int
) -> None:
    """Take the moves of the node at `search.ply`, and go to the next node.

    The move on the cell `first` is searched first.
    """
    ply, frames, moves, entries = search.ply, tree[0], tree[1], tree[2]
    _open(search, frames, moves[ply * CELLS :], ply, count, has_all)
    for cell in frames[ply].killer, first:
        _bring_forward(moves[ply * CELLS :], frames[ply].count, cell)
    while ply and not _has_move_left(search, frames[ply], moves[ply * CELLS :], ply):
        if len(entries) and frames[ply].count:
            entry = entry_for(entries, frames[ply].key)
            entry.best = frames[ply].line[0] if entry.key == frames[ply].key else entry.best
        ply -= 1
        frame = frames[ply]
        cell = moves[ply * CELLS + frame.current].cell if ply else 0
        _take_value(frame, frames[ply + 1], cell)
        if ply:
            stones[cell] = EMPTY
            frame.current += 1
    if ply:
        cell, mover = moves[ply * CELLS + frames[ply].current].cell, mover_at(search, ply)
        stones[cell], frames[ply + 1].key = mover, key_after(frames[ply].key, cell, mover)
    search.ply = ply + 1 if ply else 0


@inlined
def mover_at(search: Struct, ply: int) -> int:
    return BLACK + WHITE - search.mover if ply & 1 else search.mover  # type: ignore[no-any-return]


@inlined
def _open(
    search: Struct, frames: Struct, moves: Struct, ply: int, count: int, has_all: bool
) -> None:
    frame, parent = frames[ply], frames[ply - 1]
    frame.alpha, frame.beta = -parent.beta, -max(parent.alpha, parent.best)
    frame.current, frame.best, frame.count = 0, -math.inf, min(count, search.width)
    frame.is_won, frame.unrefuted = moves[0].score == math.inf, count + (not has_all)
    frame.line[0], frame.length = moves[0].cell, 1
    search.nodes += 1
    if frame.is_won:
        frame.best, frame.count = WIN - (ply + 1), 0
    elif ply + 1 == search.depth:
        frame.best, frame.count = moves[0].score, 0


@inlined
def _bring_forward(moves: Struct, count: int, cell: int) -> None:
    for index in range(1, count):
        if moves[index].cell == cell:
            score = moves[index].score
            for place in range(index, 0, -1):
                moves[place] = moves[place - 1]
            moves[0].cell, moves[0].score = cell, score
            break


@inlined
def _take_value(frame: Struct, child: Struct, cell: int) -> None:
    value = -child.best
    if value > frame.best:
        frame.best, frame.line[0], frame.length = value, cell, child.length + 1
        for step in range(child.length):
            frame.line[step + 1] = child.line[step]
    if value >= frame.beta:
        frame.killer = cell
    frame.is_won |= child.unrefuted == 0
    frame.unrefuted -= child.is_won


@inlined
def _has_move_left(search: Struct, frame: Struct, moves: Struct, ply: int) -> bool:
    if frame.best >= frame.beta:
        return False
    # Where a stone never hurts its owner, the last reply can only lower a move's score.
    while search.stones_help and ply + 2 == search.depth and frame.current < frame.count:
        score = moves[frame.current].score
        if score > max(frame.alpha, frame.best):
            break
        frame.best = max(frame.best, score)
        frame.current += 1
    return bool(frame.current < frame.count)

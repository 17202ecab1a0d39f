"""Depth-first proof-number search (Nagai, 2002), which passes proofs up the tree.

A node estimates the work to prove that its mover wins, `to_win`, and that it loses, `to_lose`:

    to_win = the least to_lose of its children        to_lose = the sum of their to_win

The search stays below a node until one of the two reaches its bound. A solved node has a proof:
the empty cells that the winner needs. So a move that loses takes with it every other move that is
outside the winner's proof. Moves are ranked outside, between two calls, as in `puct.py`.
"""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from hexlab.kernels.cell_sets import (
    CellSet,
    digest,
    first_cell,
    no_cells,
    read,
    set_type,
    unpacked,
    width_for,
    write,
)
from hexlab.kernels.compilation import (
    compile_kernels,
    entry_point_by_width,
    inlined,
    kernel,
    new_struct,
)
from hexlab.kernels.connections.graph import (
    copy_graph,
    empty_graph,
    fill_in,
    graph_layout,
    has_won,
    other,
    place,
    set_position,
    shrunk,
    vulnerable,
    with_killers,
)
from hexlab.kernels.connections.hsearch import (
    ANY_MOVE,
    captured_by,
    find_connections,
    find_win,
    needed_threats,
)
from hexlab.kernels.connections.workspace import THOROUGH, new_search, search_layout
from hexlab.kernels.layout import BLACK, CELLS, EMPTY, WHITE, Stones, Struct, struct_layout

SOLVED, NEEDS_RANKING, PAUSED = 0, 1, 2

_LOST, _OPEN, _WON = -1, 0, 1
_LEFT, _PROOF = 0, 1  # the moves that are not known to lose; and the proof, or its part so far
_SLOTS = 12  # the moves of a node that are searched at one time
_BUCKET = 4  # the places that a key may take in the table
_STEPS = 256  # before Python gets a turn
_HUGE = 1e30
_LEAST_CHANCE = 0.005
_LIKELY_WIN = 0.97  # above this chance, the mover's own connections are searched too
_PATIENCE = 1.3  # a move is searched until it looks this many times as hard as the next


@cache
def _node_layout(width: int) -> np.dtype[np.void]:
    return struct_layout(
        sets=(set_type(width), 2),
        key=np.int64,
        work=np.int64,  # the positions that were searched below it; 0 in an unused place
        to_win=np.float32,
        to_lose=np.float32,
        chance=np.float32,
        move_to_win=(np.float32, _SLOTS),  # these two are for this node's mover
        move_to_lose=(np.float32, _SLOTS),
        cell=(np.int16, _SLOTS),
        best=np.int16,  # the winning move
        slots=np.int8,
        result=np.int8,
        rank=(np.uint8, width),  # [cell]: 16 times the log of the best move's prior over its own
    )


_SEARCH = struct_layout(
    stones=(np.int8, CELLS),  # the root's; then those of the node to be ranked
    win_bound=(np.float64, CELLS),  # [depth]
    lose_bound=(np.float64, CELLS),
    entered_at=(np.int64, CELLS),  # `positions` when the node was entered
    move=(np.int64, CELLS),
    root_mover=np.int64,
    depth=np.int64,
    positions=np.int64,
)


def _arguments(width: int) -> tuple[object, ...]:
    nodes = [_node_layout(width)]
    return _SEARCH, nodes, nodes, [graph_layout(width)], search_layout(width)


class ProofTree:
    """`run` until it is SOLVED. When it NEEDS_RANKING, give `rank` the moves of `position`."""

    def __init__(self, size: int, table_bytes: int, *, templates: bool = True) -> None:
        width = width_for(size)
        compile_kernels(__name__, width)
        self.size, node = size, _node_layout(width)
        self._search = new_struct(_SEARCH)
        self._path = np.zeros(size * size + 1, node)
        self._graphs = np.zeros(
            size * size + 3, graph_layout(width)
        )  # the last is for scratch work
        self._graphs[-2] = empty_graph(size)[0]
        table = np.zeros(max(table_bytes // node.itemsize, 2 * _BUCKET), node)
        self._connections = new_search(size, THOROUGH._replace(templates=templates))
        self._state = self._search, self._path, table, self._graphs, self._connections
        self._stones = self._search["stones"][: size * size].reshape(size, size)

    @property
    def positions(self) -> int:
        """How many have been searched in all."""
        return int(self._search["positions"])

    @property
    def position(self) -> tuple[Stones, int]:
        """The stones and the mover of the node that is being searched."""
        search = self._search
        return self._stones, BLACK + (search["root_mover"] - BLACK + search["depth"]) % 2

    def set_root(self, stones: Stones, mover: int) -> None:
        self._stones[:] = stones
        self._search["root_mover"], self._search["depth"] = mover, -1

    def moves_left(self) -> list[int]:
        """Of an unsolved root: if its mover can win, one of these cells does."""
        killers = self._graphs[0]["killers"][BLACK + WHITE - self._search["root_mover"]]
        return [
            cell for cell in unpacked(self._path[0]["sets"][_LEFT]) if not unpacked(killers[cell])
        ]

    def run(self) -> int:
        return _run(*self._state, np.empty(0, np.float32), 0.0)

    def rank(self, logits: NDArray[np.float32], chance: float) -> int:
        """Take a logit for each cell and the mover's chance to win, and run on."""
        return _run(*self._state, logits, chance)

    def result(self) -> tuple[bool, int, list[int]]:
        """Whether the root's mover wins, a winning cell or ANY_MOVE, and the winner's proof."""
        root, mover = self._path[0], int(self._search["root_mover"])
        wins = bool(root["result"] == _WON)
        captured = self._graphs[0]["captured"][mover if wins else BLACK + WHITE - mover]
        return wins, int(root["best"]), unpacked(root["sets"][_PROOF]) + unpacked(captured)


@entry_point_by_width(lambda width: (*_arguments(width), [np.float32], float))
def _run(
    search: Struct,
    path: Struct,
    table: Struct,
    graphs: Struct,
    connections: Struct,
    logits: Struct,
    chance: float,
) -> int:
    if len(logits):
        _take_ranking(path[search.depth], logits, chance)
        if chance > _LIKELY_WIN:
            _try_to_win(
                path[search.depth], graphs[search.depth], connections, _mover(search, search.depth)
            )
    for _ in range(_STEPS):
        depth = search.depth
        if depth < 0:
            set_position(graphs[0], graphs[-2], search.stones[:])
            search.win_bound[0] = search.lose_bound[0] = math.inf
        else:
            node, graph, mover = path[depth], graphs[depth], _mover(search, depth)
            if node.result == _OPEN:
                _update(node, graph, connections, mover)
            within = (
                node.to_win < search.win_bound[depth] and node.to_lose < search.lose_bound[depth]
            )
            if node.result != _OPEN or not within:
                node.work += search.positions - search.entered_at[depth]
                _store(table, path, depth)
                if not depth:
                    return SOLVED
                _leave(search, path, graphs)
                continue
            _choose(search, node)
            copy_graph(graphs[depth + 1], graph)
            place(graphs[depth + 1], search.move[depth], mover)
        search.depth += 1
        if _enter(search, path, table, graphs[search.depth], connections):
            _show(search, graphs[search.depth])
            return NEEDS_RANKING
    return PAUSED


@inlined
def _mover(search: Struct, depth: int) -> int:
    return other(search.root_mover) if depth & 1 else search.root_mover


@kernel
def _enter(search: Struct, path: Struct, table: Struct, graph: Struct, connections: Struct) -> bool:
    """Look the position up, or else make its node. Returns whether its moves must be ranked."""
    depth = search.depth
    node, mover = path[depth], _mover(search, depth)
    search.entered_at[depth] = search.positions
    fill_in(graph, EMPTY)
    empty = read(graph.stones, EMPTY)
    node.work, node.slots, node.best, node.key = 0, 0, ANY_MOVE, 0
    if graph.is_won:
        node.result = _WON if has_won(graph, mover) else _LOST
        write(node.sets, _PROOF, no_cells(empty))
        return False
    # Black's graph alone decides the game, so more positions share a key than share their stones.
    key = mover
    for cell in empty:
        key += digest(read(graph.links[BLACK], cell), (cell + 1) * 0x2545F4914F6CDD1D)
    start = _bucket(table, key)
    for index in range(start, start + _BUCKET):
        if table[index].key == key and table[index].work:
            path[depth] = table[index]
            return False
    search.positions += 1
    node.key, node.result = key, _OPEN
    moves = empty - vulnerable(graph, empty, mover)
    find_connections(connections, graph, other(mover), moves)
    left, proof = needed_threats(connections, empty, moves)
    write(node.sets, _LEFT, left)
    write(node.sets, _PROOF, proof)
    node.chance = 0.5
    for cell in left:
        node.rank[cell] = 0
    return len(left & moves) > 1


@inlined
def _show(search: Struct, graph: Struct) -> None:
    for stone in range(3):
        for cell in read(graph.stones, stone):
            search.stones[cell] = stone


@inlined
def _try_to_win(node: Struct, graph: Struct, connections: Struct, mover: int) -> None:
    if find_win(connections, graph, mover):
        node.result, node.best = _WON, connections.key
        write(node.sets, _PROOF, read(connections.threat, 0))


@inlined
def _take_ranking(node: Struct, logits: Struct, chance: float) -> None:
    highest = -math.inf
    for cell in read(node.sets, _LEFT):
        highest = max(highest, logits[cell])
    for cell in read(node.sets, _LEFT):
        node.rank[cell] = min(16 * (highest - logits[cell]), 255)
    node.chance = chance


@kernel
def _update(node: Struct, graph: Struct, connections: Struct, mover: int) -> None:
    """Put the best moves that are left into the slots, and sum their numbers."""
    left = read(node.sets, _LEFT)
    moves = left - vulnerable(graph, left, mover)
    if not moves:
        node.result = _LOST
        write(node.sets, _PROOF, with_killers(graph, read(node.sets, _PROOF), left, other(mover)))
        return
    moves = _undominated(graph, connections, moves, mover)
    kept = 0
    for slot in range(node.slots):
        if node.cell[slot] in moves:
            moves -= node.cell[slot]
            node.cell[kept] = node.cell[slot]
            node.move_to_win[kept] = node.move_to_win[slot]
            node.move_to_lose[kept] = node.move_to_lose[slot]
            kept += 1
    # An untried move's numbers come from the node's odds of a win, and from the move's prior.
    chance = min(max(node.chance, _LEAST_CHANCE), 1 - _LEAST_CHANCE)
    odds = chance / (1 - chance)
    while moves and kept < _SLOTS:
        best = first_cell(moves)
        for cell in moves:
            best = cell if node.rank[cell] < node.rank[best] else best
        moves -= best
        node.cell[kept] = best
        node.move_to_win[kept] = math.exp(node.rank[best] / 32) / odds
        node.move_to_lose[kept] = 3 * odds**0.25
        kept += 1
    node.slots, node.to_win, node.to_lose = kept, _HUGE, 0.0
    for slot in range(kept):
        node.to_win = min(node.to_win, node.move_to_win[slot])
        node.to_lose = min(node.to_lose + node.move_to_lose[slot], _HUGE)


@inlined
def _undominated(graph: Struct, connections: Struct, moves: CellSet, mover: int) -> CellSet:
    """A move that another kills or captures can wait: that one's proof will cover it."""
    for cell in moves:
        if read(graph.killers[mover], cell) & moves:
            moves -= cell
    for cell in moves:
        if cell in moves:
            moves -= captured_by(connections, graph, cell, mover)
    return moves


@inlined
def _choose(search: Struct, node: Struct) -> None:
    """Take the most promising move, and bound the work on it (Pawlewicz and Lew, 2007)."""
    depth, best, second = search.depth, 0, math.inf
    for slot in range(1, node.slots):
        if node.move_to_win[slot] < node.move_to_win[best]:
            best, second = slot, node.move_to_win[best]
        else:
            second = min(second, node.move_to_win[slot])
    search.move[depth] = node.cell[best]
    search.lose_bound[depth + 1] = min(search.win_bound[depth], _PATIENCE * second)
    room = search.lose_bound[depth] - node.to_lose
    search.win_bound[depth + 1] = 1.01 * (room + node.move_to_lose[best])


@kernel
def _leave(search: Struct, path: Struct, graphs: Struct) -> None:
    """Go back to the parent, and tell it what was found."""
    search.depth = depth = search.depth - 1
    node, child, move = path[depth], path[depth + 1], search.move[depth]
    mover = _mover(search, depth)
    if child.result == _OPEN:
        for slot in range(node.slots):
            if node.cell[slot] == move:
                node.move_to_win[slot], node.move_to_lose[slot] = child.to_lose, child.to_win
        return
    winner = mover if child.result == _LOST else other(mover)
    proof = read(child.sets, _PROOF) | read(graphs[depth + 1].captured, winner)
    if winner == mover:
        node.result, node.best = _WON, move
        write(node.sets, _PROOF, proof | move)
    else:
        proof = shrunk(graphs[-1], graphs[depth], proof, winner)
        write(node.sets, _LEFT, read(node.sets, _LEFT) & proof)
        write(node.sets, _PROOF, read(node.sets, _PROOF) | proof)


@inlined
def _bucket(table: Struct, key: int) -> int:
    return (key >> 1 & 2**62 - 1) % (len(table) - _BUCKET)


@inlined
def _store(table: Struct, path: Struct, depth: int) -> None:
    """In its old place, or else in place of the node that took the least work."""
    key = path[depth].key
    if not path[depth].work:  # the fill-in has decided it
        return
    start = slot = _bucket(table, key)
    for index in range(start, start + _BUCKET):
        if table[index].key == key:
            slot = index
            break
        if table[index].work < table[slot].work:
            slot = index
    table[slot] = path[depth]

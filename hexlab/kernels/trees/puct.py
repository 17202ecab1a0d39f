"""The tree of a search that a network guides. The network itself runs outside, between two calls.

There is one node for each position, however it is reached and in whichever search of the game, so
the tree is also the cache of evaluations. A node keeps the WIDTH likeliest moves, and picks the
one with the highest

    (1 - child's mean) + exploration * prior * sqrt(node's visits) / (1 + move's visits)

An untried move counts as the node's own mean, less `caution` * sqrt(the tried moves' priors).
A node's mean is that of its evaluation and of its children's means, weighted by its own visits of
them. So what is learned about a position by one order of moves reaches the others.
"""

import math
from copy import copy
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hexlab.kernels.circuit.conductance import CIRCUIT, set_stones
from hexlab.kernels.compilation import compile_kernels, entry_point, inlined, kernel, new_struct
from hexlab.kernels.distances import PATHS
from hexlab.kernels.layout import BLACK, CELLS, EMPTY, WHITE, Stones, Struct, struct_layout
from hexlab.kernels.planes import PLANES, fill_planes

WIDTH = 64
ANY_MOVE = -1
LOST, OPEN, WON = -1, 0, 1  # what is proved about a node, for its mover

_MAX_NODES = 260_000  # 275 MB
_TABLE = 2**19  # places for the nodes, by their keys
_USED = _TABLE  # one more place counts the nodes
_FREE_DESCENTS = 64  # that may end without a new position before Python gets a turn
_SPARE_NODES = 32_768  # for the descents of all forks that are under way
_KEYS = np.random.default_rng(0).integers(2**63, size=(3, CELLS))  # [stone, cell]

_NODE = struct_layout(
    prior=(np.float32, WIDTH),  # in falling order
    visits=(np.int32, WIDTH),
    child=(np.int32, WIDTH),  # 0 for none
    cell=(np.uint16, WIDTH),
    pending=(np.uint16, WIDTH),  # descents through the move that wait for the network
    key=np.int64,
    evaluation=np.float64,  # these two: the mover's chance to win
    mean=np.float64,
    total=np.int32,  # the moves' visits, and one for the evaluation
    count=np.int16,
    is_complete=np.int8,  # whether every move that is left out is known to lose
    proof=np.int8,
)
_SEARCH = struct_layout(
    root_stones=(np.int8, CELLS),
    stones=(np.int8, CELLS),
    matters=(np.uint8, CELLS),  # [cell]: 0 if the new position's mover need not try it
    seen_at=(np.uint16, CELLS),  # [cell as the network sees it]: the cell on the board
    path=(np.int32, (CELLS, 2)),  # the node and move of each step of this descent
    exploration=np.float64,
    caution=np.float64,
    sharpness=np.float64,
    root=np.int64,
    root_key=np.int64,
    root_mover=np.int64,
    key=np.int64,
    depth=np.int64,
    turn_bit=np.int64,  # the bit of a key that turns the board round for the network
)


class Branches(NamedTuple):
    """A node's moves, likeliest first. Values and proofs are for the node's mover."""

    cells: NDArray[np.uint16]
    priors: NDArray[np.float32]
    visits: NDArray[np.int32]
    values: NDArray[np.float64]  # NaN for an untried move
    proofs: NDArray[np.int8]
    children: NDArray[np.int32]

    def best(self) -> int:
        """A proved win; or else the most visited move that is not proved to lose."""
        values = np.nan_to_num(self.values, nan=-1.0)
        return int(np.lexsort((-values, -self.visits, -self.proofs))[0])


class PuctTree:
    """`descend` until it asks for an evaluation of `planes`, then `expand` with the answer."""

    def __init__(
        self,
        size: int,
        rng: np.random.Generator,
        *,
        exploration: float,
        caution: float,
        sharpness: float,
    ) -> None:
        compile_kernels(__name__)
        self.size = size
        self._search = search = new_struct(_SEARCH)
        search["exploration"], search["caution"] = exploration, caution
        search["sharpness"] = sharpness
        search["turn_bit"] = 1 << int(rng.integers(20, 62))
        search["matters"] = 1
        self._nodes = np.empty(_MAX_NODES, _NODE)  # costs only as far as it is used
        self._nodes[0] = 0
        self._table = np.zeros(_TABLE + 1, np.int32)
        self._table[_USED] = 1
        self._make_workspaces()

    def _make_workspaces(self) -> None:
        size, search = self.size, self._search
        self.planes = np.zeros((1, PLANES, size, size), np.float32)
        self._circuit = set_stones(new_struct(CIRCUIT), np.zeros((size, size), np.int8))
        self._tree = search, self._nodes, self._table, self._circuit
        self._inputs = new_struct(PATHS), self.planes.reshape(-1)

    def fork(self) -> "PuctTree":
        """Another way into the same nodes, so that several positions can wait for the network.

        Only one fork at a time may descend, narrow or expand.
        """
        fork = copy(self)
        fork._search = new_struct(_SEARCH)
        fork._make_workspaces()
        return fork

    def follow(self, tree: "PuctTree") -> None:
        """Take the root of the tree from which this was forked."""
        for name in _SEARCH.names or ():
            self._search[name] = tree._search[name]

    @property
    def is_full(self) -> bool:
        return bool(self._table[_USED] >= len(self._nodes) - _SPARE_NODES)

    @property
    def root(self) -> Struct:
        return self._nodes[self._search["root"]]

    def set_root(self, stones: Stones, mover: int) -> None:
        """The game must not be over. A tree that is half full is emptied first."""
        search, cells = self._search, stones.ravel()
        if self._table[_USED] > len(self._nodes) // 2:
            self._table[:], self._table[_USED] = 0, 1
        taken = np.flatnonzero(cells)
        key = np.bitwise_xor.reduce(_KEYS[cells[taken], taken], initial=0)
        search["root_key"] = key ^ (_KEYS[EMPTY, 0] if mover == WHITE else 0)
        search["root_stones"][: len(cells)], search["root_mover"], search["root"] = cells, mover, 0

    def descend(self, first: int = ANY_MOVE, tries: int = _FREE_DESCENTS) -> bool:
        """Search until `planes` holds a new position, or else `tries` times; say which.

        `first` is the index of the root's move to start with. With no tries, only the root is
        looked up.
        """
        return _descend(*self._tree, *self._inputs, first, tries)

    @property
    def leaf(self) -> tuple[Stones, int]:
        """The stones and the mover of the new position."""
        search = self._search
        mover = BLACK + (search["root_mover"] - BLACK + search["depth"]) % 2
        return search["stones"][: self.size**2], mover

    def narrow(self, matters: NDArray[np.uint8]) -> bool:
        """Keep only the flagged moves of the new position. With none it is lost, and needs no
        `expand`; then this returns False."""
        return _narrow(*self._tree, matters)

    def keep_only(self, cells: list[int]) -> None:
        """Drop the root's other moves, unless that would leave none."""
        root = self.root
        kept = np.flatnonzero(np.isin(root["cell"][: root["count"]], cells))
        if len(kept) and root["proof"] == OPEN and (self.branches().proofs[kept] != LOST).any():
            for name in "prior", "visits", "child", "cell":
                root[name][: len(kept)] = root[name][kept]
            root["prior"][: len(kept)] /= root["prior"][: len(kept)].sum()
            root["count"], root["total"] = len(kept), 1 + root["visits"][: len(kept)].sum()

    def expand(self, logits: NDArray[np.float32], value: float) -> bool:
        """Take the network's answer for `planes`. Returns False if it holds no proper numbers."""
        return _expand(*self._tree, logits, value)

    def branches(self, index: int | None = None) -> Branches:
        node = self.root if index is None else self._nodes[index]
        moves = slice(node["count"])
        children = node["child"][moves].copy()
        values = np.where(children, 1 - self._nodes["mean"][children], math.nan)
        cells, priors, visits = (node[name][moves].copy() for name in ("cell", "prior", "visits"))
        return Branches(cells, priors, visits, values, -self._nodes["proof"][children], children)

    def line(self) -> list[int]:
        """The cells of the best moves from the root on, as far as they have been searched."""
        cells: list[int] = []
        index = self._search["root"]
        while index:
            moves = self.branches(index)
            best = moves.best()
            if moves.visits[best] or not cells:
                cells.append(int(moves.cells[best]))
            index = moves.children[best]
        return cells


@entry_point(_SEARCH, [_NODE], [np.int32], CIRCUIT, PATHS, [np.float32], int, int)
def _descend(
    search: Struct,
    nodes: Struct,
    table: Struct,
    circuit: Struct,
    paths: Struct,
    planes: Struct,
    first: int,
    tries: int,
) -> bool:
    search.root = table[_place(nodes, table, search.root_key)]
    for _ in range(tries if search.root else 1):
        mover = _walk(search, nodes, table, first)
        if mover != EMPTY:
            _show(search, circuit, mover)
            fill_planes(circuit, paths, planes)
            if not _add_decided(search, nodes, table, circuit):
                _add_pending(search, nodes, 1)
                return True
        _back_up(search, nodes)
    return False


@inlined
def _add_pending(search: Struct, nodes: Struct, change: int) -> None:
    for step in range(search.depth):
        nodes[search.path[step, 0]].pending[search.path[step, 1]] += change


@inlined
def _walk(search: Struct, nodes: Struct, table: Struct, first: int) -> int:
    """Returns the mover if the descent ends in a new position, and otherwise EMPTY."""
    for cell in range(CELLS):
        search.stones[cell] = search.root_stones[cell]
    index, mover = search.root, search.root_mover
    search.key, search.depth = search.root_key, 0
    while index:
        node = nodes[index]
        if node.proof != OPEN:
            return EMPTY
        is_forced = search.depth == 0 and first != ANY_MOVE
        move = first if is_forced else _select(search, nodes, node)
        search.path[search.depth, 0], search.path[search.depth, 1] = index, move
        search.depth += 1
        search.stones[node.cell[move]] = mover
        search.key ^= _KEYS[mover, node.cell[move]] ^ _KEYS[EMPTY, 0]
        mover = BLACK + WHITE - mover
        if not node.child[move]:
            node.child[move] = table[_place(nodes, table, search.key)]
        index = node.child[move]
        # The child knows more than this move has been credited with, so there is no need to go on.
        if nodes[index].total > node.visits[move] and not is_forced:
            return EMPTY
    return mover  # type: ignore[no-any-return]


@inlined
def _select(search: Struct, nodes: Struct, node: Struct) -> int:
    tried = 0.0
    for move in range(node.count):
        tried += node.prior[move] if node.child[move] else 0.0
    untried_value = node.mean - search.caution * math.sqrt(tried)
    exploration = search.exploration * math.sqrt(node.total)
    best, highest = 0, -math.inf
    for move in range(node.count):
        child = nodes[node.child[move]]
        value = 1 - child.mean if node.child[move] else untried_value
        visits = node.visits[move] + node.pending[move]
        if node.pending[move]:  # they count as losses, which sends the next descent elsewhere
            value = value * node.visits[move] / visits if node.child[move] else -1.0
        bound = value + exploration * node.prior[move] / (1 + visits)
        if bound > highest and child.proof != WON:
            best, highest = move, bound
    return best


@inlined
def _place(nodes: Struct, table: Struct, key: int) -> int:
    place = key & _TABLE - 1
    while table[place] and nodes[table[place]].key != key:
        place = place + 1 & _TABLE - 1
    return place


@inlined
def _show(search: Struct, circuit: Struct, mover: int) -> None:
    """Give the circuit the position from the mover's side; turned round for half of the keys."""
    size = circuit.size
    for row in range(size):
        for column in range(size):
            cell = row * size + column if mover == BLACK else column * size + row
            cell = size * size - 1 - cell if search.key & search.turn_bit else cell
            stone, seen = search.stones[cell], row * size + column
            circuit.stones[seen] = EMPTY if stone == EMPTY else BLACK if stone == mover else WHITE
            search.seen_at[seen] = cell


@kernel
def _add_node(search: Struct, nodes: Struct, table: Struct, value: float) -> int:
    index = table[_USED]
    table[_USED] += 1
    node = nodes[index]
    node.key, node.evaluation, node.mean = search.key, value, value
    node.total, node.count, node.is_complete, node.proof = 1, 0, True, OPEN
    for move in range(WIDTH):
        node.visits[move] = node.child[move] = node.pending[move] = 0
    table[_place(nodes, table, search.key)] = index
    if search.depth:
        last = search.path[search.depth - 1]
        nodes[last[0]].child[last[1]] = index
    else:
        search.root = index
    return index  # type: ignore[no-any-return]


@inlined
def _add_decided(search: Struct, nodes: Struct, table: Struct, circuit: Struct) -> bool:
    """A node that needs no network: the mover wins at once, or faces two threats to."""
    win, threat, threats = -1, -1, 0
    for index in range(circuit.empties):
        if circuit.wins[BLACK, index]:
            win = index
        if circuit.wins[WHITE, index]:
            threat, threats = index, threats + 1
    if win < 0 and threats < 2:
        return False
    node = nodes[_add_node(search, nodes, table, 1.0 if win >= 0 else 0.0)]
    node.cell[0] = search.seen_at[circuit.empty[win if win >= 0 else threat]]
    node.prior[0], node.count, node.proof = 1, 1, WON if win >= 0 else LOST
    return True


@entry_point(_SEARCH, [_NODE], [np.int32], CIRCUIT, [np.uint8])
def _narrow(search: Struct, nodes: Struct, table: Struct, circuit: Struct, matters: Struct) -> bool:
    moves = 0
    for cell in range(len(matters)):
        search.matters[cell], moves = matters[cell], moves + matters[cell]
    if not moves:
        node = nodes[_add_node(search, nodes, table, 0.0)]
        node.cell[0], node.prior[0] = search.seen_at[circuit.empty[0]], 1
        node.count, node.proof = 1, LOST
        _add_pending(search, nodes, -1)
        _back_up(search, nodes)
    return moves > 0


@entry_point(_SEARCH, [_NODE], [np.int32], CIRCUIT, [np.float32], float)
def _expand(
    search: Struct, nodes: Struct, table: Struct, circuit: Struct, logits: Struct, value: float
) -> bool:
    highest, threatened = -math.inf, False
    for index in range(circuit.empties):
        if not math.isfinite(logits[circuit.empty[index]]):
            return False
        highest = max(highest, logits[circuit.empty[index]])
        threatened |= circuit.wins[WHITE, index] > 0
    if not 0 <= value <= 1:
        return False
    node = nodes[_add_node(search, nodes, table, value)]
    for index in range(circuit.empties):
        seen = circuit.empty[index]
        if (
            circuit.wins[WHITE, index] > 0
            if threatened
            else search.matters[search.seen_at[seen]] > 0
        ):
            odds = math.exp(max(search.sharpness * (logits[seen] - highest), -60.0))
            _insert(node, search.seen_at[seen], np.float32(odds))
    total = 0.0
    for move in range(node.count):
        total += node.prior[move]
    for move in range(node.count):
        node.prior[move] /= total
    _add_pending(search, nodes, -1)
    _back_up(search, nodes)
    return True


@inlined
def _insert(node: Struct, cell: int, odds: np.float32) -> None:
    if node.count < WIDTH:
        node.count += 1
    else:
        node.is_complete = False
        if odds <= node.prior[WIDTH - 1]:
            return
    place = node.count - 1
    while place > 0 and odds > node.prior[place - 1]:
        node.prior[place], node.cell[place] = node.prior[place - 1], node.cell[place - 1]
        place -= 1
    node.prior[place], node.cell[place] = odds, cell


@kernel
def _back_up(search: Struct, nodes: Struct) -> None:
    for step in range(search.depth - 1, -1, -1):
        node = nodes[search.path[step, 0]]
        node.visits[search.path[step, 1]] += 1
        node.total += 1
        wins, lost_moves = node.evaluation, 0
        for move in range(node.count):
            if node.child[move]:
                child = nodes[node.child[move]]
                wins += node.visits[move] * (1 - child.mean)
                lost_moves += child.proof == WON
                node.proof = WON if child.proof == LOST else node.proof
        if node.is_complete and lost_moves == node.count:
            node.proof = LOST
        node.mean = wins / node.total if node.proof == OPEN else 1.0 * (node.proof == WON)

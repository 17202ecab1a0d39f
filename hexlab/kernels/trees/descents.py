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

import numpy as np

from hexlab.kernels.circuit.conductance import CIRCUIT
from hexlab.kernels.compilation import entry_point, inlined, kernel
from hexlab.kernels.distances import PATHS
from hexlab.kernels.layout import BLACK, CELLS, EMPTY, WHITE, Struct, struct_layout, unsigned
from hexlab.kernels.planes import fill_planes, wins_at_once

WIDTH = 64
ANY_MOVE = -1
ROUNDING = 1e-5  # ONNX Runtime's sigmoid can give 1.0000001
LOST, OPEN, WON = -1, 0, 1  # what is proved about a node, for its mover

USED = -1  # a table has a power of two of places for nodes, and then their count
KEYS = np.random.default_rng(0).integers(2**63, size=(3, CELLS))  # [stone, cell]

NODE = struct_layout(
    prior=(np.float32, WIDTH),  # in falling order
    visits=(np.int32, WIDTH),
    child=(np.int32, WIDTH),  # 0 for none
    cell=(np.uint16, WIDTH),
    pending=(np.uint16, WIDTH),  # descents through the move that wait for the network
    key=np.int64,
    evaluation=np.float64,  # these two: the mover's chance to win
    mean=np.float64,
    total=np.int32,  # the moves' visits, and one for the evaluation
    count=np.int8,
    reached=np.int8,  # no move from this one on has been picked, so no loop needs to go far
    is_complete=np.int8,  # whether every move that is left out is known to lose
    proof=np.int8,
)
SEARCH = struct_layout(
    odds=(np.float32, CELLS),  # these two: the new position's moves, as yet unsorted
    candidates=(np.uint16, CELLS),
    root_stones=(np.int8, CELLS),
    stones=(np.int8, CELLS),
    matters=(np.uint8, CELLS),  # [cell]: 0 if the new position's mover need not try it
    seen_at=(np.uint16, CELLS),  # [cell as the network sees it]: the cell on the board
    path=(np.int32, (CELLS, 2)),  # the node and move of each step of this descent
    exploration=np.float64,
    caution=np.float64,
    sharpness=np.float64,
    area=np.int64,
    most_nodes=np.int64,  # with this many, the descents stop
    root=np.int64,
    root_key=np.int64,
    root_mover=np.int64,
    key=np.int64,
    depth=np.int64,
    threat=np.int64,  # the cell that the new position's mover must take, or -1
    turn_bit=np.int64,  # the bit of a key that turns the board round for the network
)


@entry_point(SEARCH, [NODE], [np.int32], CIRCUIT, PATHS, [np.float32], int, int)
def descend(
    search: Struct,
    nodes: Struct,
    table: Struct,
    circuit: Struct,
    paths: Struct,
    planes: Struct,
    first: int,
    tries: int,
) -> bool:
    """Whether one of `tries` descents found a new position, which `planes` then holds.

    `first` is the index of the root's move to start with. With tries=0, find the root's node and
    do not descend.
    """
    search.root = table[_place(nodes, table, search.root_key)]
    if table[USED] >= search.most_nodes:
        return False
    for _ in range(tries if search.root else 1):
        mover = _walk(search, nodes, table, first)
        if mover != EMPTY:
            _show(search, circuit, mover)
            fill_planes(circuit, paths, planes)
            if not _add_decided(search, nodes, table, planes):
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
        node.reached = max(node.reached, move + 1)
        search.path[search.depth, 0], search.path[search.depth, 1] = index, move
        search.depth += 1
        search.stones[node.cell[move]] = mover
        search.key ^= KEYS[mover, node.cell[move]] ^ KEYS[EMPTY, 0]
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
    for move in range(node.reached):
        tried += node.prior[move] if node.child[move] else 0.0
    untried_value = node.mean - search.caution * math.sqrt(tried)
    exploration = search.exploration * math.sqrt(node.total)
    best, highest = 0, -math.inf
    for move in range(min(node.reached + 1, node.count)):  # the later ones only have less prior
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
    mask = len(table) - 2
    place = key & mask
    while table[place] and nodes[table[place]].key != key:
        place = place + 1 & mask
    return place


@inlined
def _show(search: Struct, circuit: Struct, mover: int) -> None:
    """Give the circuit the mover's view of the position, rotated for half of the keys."""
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
    index = table[USED]
    table[USED] += 1
    node = nodes[index]
    node.key, node.evaluation, node.mean = search.key, value, value
    node.total, node.count, node.reached, node.is_complete, node.proof = 1, 0, 0, True, OPEN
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
def _add_decided(search: Struct, nodes: Struct, table: Struct, planes: Struct) -> bool:
    """A node that needs no network: the mover wins at once, or faces two threats to."""
    win, search.threat, threats = -1, -1, 0
    for seen in range(search.area):
        if wins_at_once(planes, search.area, seen, BLACK):
            win = search.seen_at[seen]
        if wins_at_once(planes, search.area, seen, WHITE):
            search.threat, threats = search.seen_at[seen], threats + 1
    if win < 0 and threats < 2:
        return False
    node = nodes[_add_node(search, nodes, table, 1.0 if win >= 0 else 0.0)]
    node.cell[0] = win if win >= 0 else search.threat
    node.prior[0], node.count, node.proof = 1, 1, WON if win >= 0 else LOST
    return True


@entry_point(SEARCH, [NODE], [np.int32], [np.uint8])
def narrow(search: Struct, nodes: Struct, table: Struct, matters: Struct) -> bool:
    moves = 0
    for cell in range(len(matters)):
        search.matters[cell], moves = matters[cell], moves + matters[cell]
    if not moves:
        node = nodes[_add_node(search, nodes, table, 0.0)]
        for cell in range(search.area):
            node.cell[0] = cell if search.stones[cell] == EMPTY else node.cell[0]
        node.prior[0], node.count, node.proof = 1, 1, LOST
        _add_pending(search, nodes, -1)
        _back_up(search, nodes)
    return moves > 0


@entry_point(SEARCH, [NODE], [np.int32], [np.float32], float)
def expand(search: Struct, nodes: Struct, table: Struct, logits: Struct, value: float) -> bool:
    """Add the new position with the network's answer, if that holds proper numbers."""
    highest = -math.inf
    for seen in range(search.area):
        if search.stones[search.seen_at[seen]] == EMPTY:
            if not math.isfinite(logits[seen]):
                return False
            highest = max(highest, logits[seen])
    if not -ROUNDING <= value <= 1 + ROUNDING:
        return False
    value = min(max(value, 0.0), 1.0)
    node, count = nodes[_add_node(search, nodes, table, value)], 0
    for seen in range(search.area):
        cell = search.seen_at[seen]
        matters = search.matters[cell] > 0 if search.threat < 0 else cell == search.threat
        if matters and search.stones[cell] == EMPTY:
            odds = math.exp(max(search.sharpness * (logits[seen] - highest), -60.0))
            search.odds[count], search.candidates[count] = odds, cell
            count += 1
    _keep_likeliest(search, node, count)
    total = 0.0
    for move in range(node.count):
        total += node.prior[move]
    for move in range(node.count):
        node.prior[move] /= total
    _add_pending(search, nodes, -1)
    _back_up(search, nodes)
    return True


@inlined
def _keep_likeliest(search: Struct, node: Struct, count: int) -> None:
    """A move's place is the number of likelier ones. Counting runs in vectors, unlike a sort."""
    node.count, node.is_complete = min(count, WIDTH), count <= WIDTH
    for move in range(count):
        odds, place = search.odds[move], np.int32(0)  # narrow, so that a vector holds more
        for other in range(unsigned(move)):
            place = np.int32(place + (search.odds[other] >= odds))
        for other in range(unsigned(move + 1), unsigned(count)):
            place = np.int32(place + (search.odds[other] > odds))
        if place < WIDTH:
            node.prior[place], node.cell[place] = odds, search.candidates[move]


@kernel
def _back_up(search: Struct, nodes: Struct) -> None:
    for step in range(search.depth - 1, -1, -1):
        node = nodes[search.path[step, 0]]
        node.visits[search.path[step, 1]] += 1
        node.total += 1
        wins, lost_moves = node.evaluation, 0
        for move in range(node.reached):
            if node.child[move]:
                child = nodes[node.child[move]]
                wins += node.visits[move] * (1 - child.mean)
                lost_moves += child.proof == WON
                node.proof = WON if child.proof == LOST else node.proof
        if node.is_complete and lost_moves == node.count:
            node.proof = LOST
        node.mean = wins / node.total if node.proof == OPEN else 1.0 * (node.proof == WON)


@entry_point(SEARCH, [NODE], [np.uint16])
def best_line(search: Struct, nodes: Struct, cells: Struct) -> int:
    """Write the best moves from the root on, as far as they have been searched; count them."""
    index, length = search.root, 0
    while index:
        node = nodes[index]
        move = _best_move(nodes, node)
        if node.visits[move] or not length:
            cells[length] = node.cell[move]
            length += 1
        index = node.child[move]
    return length


@kernel
def _best_move(nodes: Struct, node: Struct) -> int:
    """A proved win; or else the most visited move that is not proved to lose."""
    best, highest = 0, (np.int64(LOST), np.int64(-1), 0.0)
    for move in range(node.count):
        child = nodes[node.child[move]]
        value = 1 - child.mean if node.child[move] else -1.0
        rank = -np.int64(child.proof), np.int64(node.visits[move]), value
        if rank > highest:
            best, highest = move, rank
    return best

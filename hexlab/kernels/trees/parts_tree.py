"""UCT that is built from parts: a selection rule, a prior, widening, and a reply or a playout.

A move gets a node on its second visit. A node is a *block* of rows, with an entry in each row for
every slot, so that the compiler can run the rule on vectors. It has only the rows that its rule
asks for. A move that has been tried also has an *edge*, which holds its exact sums.
"""

import math

import numpy as np

from hexlab.kernels.compilation import entry_point, inlined, kernel
from hexlab.kernels.hooks import HOOK, call_hook
from hexlab.kernels.layout import BLACK, CELLS, EMPTY, WHITE, Struct, struct_layout, unsigned
from hexlab.kernels.playouts.uniform import PLAYOUT_FIELDS, ROWS, random_fill, winner_of_full_board
from hexlab.kernels.rng import below, random_bits
from hexlab.kernels.simd import (
    bits_not_below,
    bits_where,
    eight_bytes,
    lane_max,
    load,
    lowest_bit,
    repeat,
    store,
    where_greater,
)

LANES = 8
#: The rows. A slot's RANK is its place in the order of the priors, or infinite if it is no move.
RANK, MEAN, VISITS, EDGE_INDEX, VARIANCE, PRIOR, AMAF_MEAN, AMAF_VISITS = range(8)
#: Which part gave an answer that cannot be used.
NO_FAULT, BAD_SELECTION, BAD_PRIOR, BAD_REPLY, BAD_PLAYOUT = range(5)

TREE = struct_layout(
    scores=(np.float64, CELLS),  # [slot]: the rule's results; -inf where the slot is not open
    weights=(np.float64, CELLS),  # [cell]: the prior's results
    owns=(np.float32, (3, CELLS)),  # [colour, slot]: 1 if it has the cell after the playout
    mixed_in=(np.float32, CELLS),  # [slot]: added to the means at the root
    root_cells=(np.int8, CELLS),
    cells=(np.int8, CELLS),  # the position of this descent
    shown=(np.int8, CELLS),  # a copy, which a part may overwrite
    root_black=(np.uint32, ROWS),
    root_empty=(np.uint32, ROWS),
    **PLAYOUT_FIELDS,
    slot_cell=(np.uint16, CELLS),
    cell_row=(np.uint8, CELLS),
    cell_column=(np.uint8, CELLS),
    free=(np.uint16, CELLS),  # the empty cells of a playout, in any order
    place=(np.uint16, CELLS),  # [cell]: its index in `free`
    draws=(np.int64, CELLS),  # random bits for each move of a playout
    path=(np.int64, (CELLS, 3)),  # the block, slot and edge of each move of this descent
    row_start=(np.int64, 8),  # in a block; 0 for a row that is left out
    selection=HOOK,
    prior=HOOK,
    reply=HOOK,
    playout=HOOK,
    width=np.int64,  # of a row: the slots, padded to whole vectors
    block_size=np.int64,
    mover=np.int64,  # at the root
    exploration=np.float64,
    mix=np.float64,
    widening_start=np.float64,  # 0 for no widening
    widening_power=np.float64,
    rows_used=np.int64,
    edges_used=np.int64,
    # What the steps read and write.
    block=np.int64,
    first=np.int64,  # the rule is asked about the slots from `first` to before `last`
    last=np.int64,
    parent_visits=np.float64,
    open_moves=np.float64,  # a slot of a lower rank is open
    to_move=np.int64,
    last_cell=np.int64,
    part_seed=np.int64,
    free_count=np.int64,  # the reply's step leaves it above 0 if `answer` is no empty cell
    answer=np.int64,
    result=np.float64,  # of the playout, for Black
)
EDGE = struct_layout(
    wins=np.float64,
    squares=np.float64,  # the sum of the squared results
    visits=np.int32,
    block=np.int32,  # 0 for none, except at the root, whose edge is the first
    start=np.int32,  # the slot at which the node's ties start
    untried=np.int32,
)
_CLOSED = np.float32(math.inf)
# Tables, because a branch on a stone would be unpredictable.
_ONE_IF, _RANK_IF_MOVE = np.array([0, 1], np.float32), np.array([math.inf, 0], np.float32)


@entry_point(TREE, [np.float32], [EDGE], [bool])
def open_root(tree: Struct, rows: Struct, edges: Struct, is_allowed: Struct) -> int:
    """Start a new tree, in which the root may play the allowed slots. Returns a fault."""
    _start_descent(tree)
    tree.rows_used, tree.edges_used, root = 0, 1, edges[0]
    root.wins, root.squares, root.visits = 0.0, 0.0, 0
    for slot in range(tree.width):
        rows[slot] = 0.0 if slot < tree.slots and is_allowed[slot] else _CLOSED
    fault = _fill_block(tree, rows, root, tree.mover)
    for slot in range(tree.slots):
        rows[tree.row_start[MEAN] + slot] = (1 - tree.mix) / 2 + tree.mixed_in[slot]
    return fault


@entry_point(TREE, [np.float32], [np.int32], [EDGE], int)
def simulate(tree: Struct, rows: Struct, indices: Struct, edges: Struct, playouts: int) -> int:
    """`indices` is the memory of `rows` again, for the row EDGE_INDEX. Returns a fault."""
    for _ in range(playouts):
        _start_descent(tree)
        node, depth, mover = edges[0], 0, tree.mover
        while True:
            slot = _select(tree, rows, node)
            if slot < 0:
                return BAD_SELECTION
            _play(tree, tree.slot_cell[slot], mover)
            mover, at = BLACK + WHITE - mover, node.block + slot
            is_new = rows[at + tree.row_start[VISITS]] == 0
            if is_new and tree.edges_used == len(edges):  # the tree is full
                empties = tree.slots - depth - 1
                break
            if is_new:
                indices[at + tree.row_start[EDGE_INDEX]] = _new_edge(tree, edges, node)
            edge = indices[at + tree.row_start[EDGE_INDEX]]
            tree.path[depth, 0], tree.path[depth, 1], tree.path[depth, 2] = node.block, slot, edge
            node, depth = edges[edge], depth + 1
            empties = tree.slots - depth
            if not (is_new or node.block) and _open(tree, rows, node, mover):
                return BAD_PRIOR
            if not node.block:
                break
        fault = _play_out(tree, rows, empties, mover)
        if fault != NO_FAULT:
            return fault
        _back_up(tree, rows, edges, depth)
    return NO_FAULT


@inlined
def _start_descent(tree: Struct) -> None:
    store(tree.black, 0, load(tree.root_black, 0, ROWS))
    store(tree.empty, 0, load(tree.root_empty, 0, ROWS))
    for start in range(0, tree.size * tree.size, 32):
        store(tree.cells, start, load(tree.root_cells, start, 32))


@inlined
def _play(tree: Struct, cell: int, mover: int) -> None:
    at = unsigned(cell)
    row, bit = tree.cell_row[at], 1 << tree.cell_column[at]
    tree.empty[row] ^= bit
    tree.black[row] |= bit * (mover & BLACK)
    tree.cells[at], tree.last_cell = mover, cell


@inlined
def _new_edge(tree: Struct, edges: Struct, parent: Struct) -> int:
    edge = edges[tree.edges_used]
    edge.wins, edge.squares, edge.visits, edge.block = 0.0, 0.0, 0, 0
    parent.untried -= 1
    tree.edges_used += 1
    return tree.edges_used - 1  # type: ignore[no-any-return]


@inlined
def _select(tree: Struct, rows: Struct, node: Struct) -> int:
    """The slot of the highest score, and among equals the first from `node.start` on. Or -1."""
    tree.block, tree.parent_visits, tree.open_moves = node.block, max(node.visits, 1), CELLS
    slot, visits = node.start, node.block + tree.row_start[VISITS]
    if tree.widening_start:
        tree.open_moves = math.floor(tree.widening_start * tree.parent_visits**tree.widening_power)
    elif node.untried and not (tree.row_start[PRIOR] or tree.row_start[AMAF_MEAN]):
        # Many rules try every move once. If one untried move is infinitely good, none is better.
        while rows[node.block + slot] == _CLOSED or rows[visits + slot] > 0:
            slot = _next_slot(tree, slot)
        tree.first, tree.last, node.start = slot, slot + 1, _next_slot(tree, slot)
        if not call_hook(tree.selection, tree, rows):
            return -1
        if tree.scores[slot] == math.inf:
            return slot  # type: ignore[no-any-return]
    tree.first, tree.last = 0, tree.width
    if not call_hook(tree.selection, tree, rows):
        return -1
    best, nans = repeat(-math.inf, LANES), 0
    for start in range(0, tree.width, LANES):
        scores = load(tree.scores, start, LANES)
        best = where_greater(scores, best, scores, best)
        nans |= bits_not_below(scores, math.inf) ^ bits_where(scores, math.inf)
    return -1 if nans else _first_with(tree, lane_max(best), slot)


@inlined
def _first_with(tree: Struct, score: float, slot: int) -> int:
    """The first slot of that score from `slot` on. After the last slot comes slot 0."""
    start = slot & -LANES
    found = bits_where(load(tree.scores, start, LANES), score) & -1 << slot - start
    while not found:
        start = start + LANES if start + LANES < tree.width else 0
        found = bits_where(load(tree.scores, start, LANES), score)
    return start + lowest_bit(found)  # type: ignore[no-any-return]


@inlined
def _next_slot(tree: Struct, slot: int) -> int:
    return slot + 1 if slot + 1 < tree.slots else 0


@kernel
def _open(tree: Struct, rows: Struct, node: Struct, mover: int) -> int:
    """Give the node a block, unless the game is over or the tree is full. Returns a fault."""
    if tree.rows_used + tree.block_size > len(rows) or _has_lost(tree, mover):
        return NO_FAULT
    for slot in range(tree.width):
        is_move = tree.empty[tree.slot_row[slot]] & tree.slot_bit[slot] != 0
        rows[unsigned(tree.rows_used + slot)] = _RANK_IF_MOVE[unsigned(is_move)]
    return _fill_block(tree, rows, node, mover)


@kernel
def _fill_block(tree: Struct, rows: Struct, node: Struct, mover: int) -> int:
    """Fill the next block, whose first row already says which slots are moves."""
    node.block = block = tree.rows_used
    tree.rows_used += tree.block_size
    node.start, moves = below(random_bits(tree), tree.slots), 0
    for slot in range(tree.width):
        moves += rows[unsigned(block + slot)] == 0
    node.untried = moves
    for row in range(MEAN, AMAF_VISITS + 1):
        if tree.row_start[row] and row != EDGE_INDEX:
            value = 0.5 if row in (MEAN, AMAF_MEAN) else 1 / moves if row == PRIOR else 0.0
            for start in range(0, tree.width, LANES):
                store(rows, block + tree.row_start[row] + start, repeat(np.float32(value), LANES))
    if tree.prior.address and not _ask_prior(tree, rows, block, mover):
        return BAD_PRIOR
    if tree.widening_start:
        _rank_by_prior(tree, rows, node)
    return NO_FAULT


@inlined
def _ask_prior(tree: Struct, rows: Struct, block: int, mover: int) -> bool:
    """The priors of a node's moves add up to 1. If all weights are 0, they stay uniform."""
    tree.to_move, total = mover, 0.0
    if not call_hook(tree.prior, tree, rows):
        return False
    for slot in range(tree.slots):
        if rows[block + slot] == 0:
            tree.last_cell, tree.result = tree.slot_cell[slot], tree.weights[tree.slot_cell[slot]]
            if not 0 <= tree.result < 1e300:
                return False
            total += tree.result
    for slot in range(tree.slots if total > 0 else 0):
        weight = tree.weights[tree.slot_cell[slot]] if rows[block + slot] == 0 else 0.0
        rows[block + tree.row_start[PRIOR] + slot] = weight / total
    return True


@inlined
def _rank_by_prior(tree: Struct, rows: Struct, node: Struct) -> None:
    """An insertion sort. Equal priors keep the order from `node.start` on."""
    order, priors, slot, count = tree.free, node.block + tree.row_start[PRIOR], node.start, 0
    for _ in range(tree.slots):
        if rows[node.block + slot] == 0:
            place, count = count, count + 1
            while place and rows[priors + order[place - 1]] < rows[priors + slot]:
                order[place], place = order[place - 1], place - 1
            order[place] = slot
        slot = _next_slot(tree, slot)
    for place in range(count):
        rows[node.block + order[place]] = place


@inlined
def _has_lost(tree: Struct, mover: int) -> bool:
    """The last move has won if the mover still loses when it gets all empty cells."""
    given = load(tree.empty, 0, ROWS) & (-1 if mover == BLACK else 0)
    return winner_of_full_board(load(tree.black, 0, ROWS) | given, tree.size) != mover


@inlined
def _play_out(tree: Struct, rows: Struct, empties: int, mover: int) -> int:
    """Set `tree.result`, and leave the last position in the rows of bits. Returns a fault."""
    if tree.playout.address:
        return _ask_playout(tree, rows, mover)
    if not tree.reply.address:
        store(tree.black, 0, random_fill(tree, empties, mover))
        store(tree.empty, 0, repeat(np.uint32(0), ROWS))
    elif not _play_replies(tree, rows, mover):
        return BAD_REPLY
    tree.result = winner_of_full_board(load(tree.black, 0, ROWS), tree.size) == BLACK
    return NO_FAULT


@kernel
def _ask_playout(tree: Struct, rows: Struct, mover: int) -> int:
    if _has_lost(tree, mover):
        tree.result = mover == WHITE
        return NO_FAULT
    tree.to_move, tree.part_seed = mover, random_bits(tree) >> 32 & 0x7FFFFFFF
    if not (call_hook(tree.playout, tree, rows) and 0 <= tree.result <= 1):
        return BAD_PLAYOUT
    for slot in range(tree.slots if tree.row_start[AMAF_MEAN] else 0):
        cell = tree.slot_cell[slot]
        if tree.cells[cell] == EMPTY and BLACK <= tree.shown[cell] <= WHITE:
            _play(tree, cell, tree.shown[cell])
    return NO_FAULT


@kernel
def _play_replies(tree: Struct, rows: Struct, mover: int) -> bool:
    """The step fills the board, so that the part can be compiled into its loop."""
    count = 0
    for slot in range(tree.slots):
        cell = tree.slot_cell[slot]
        tree.free[unsigned(count)], tree.place[cell] = cell, count
        count += tree.cells[cell] == EMPTY
    for move in range(count):
        tree.draws[move] = random_bits(tree)
    tree.to_move, tree.free_count = mover, count
    if not call_hook(tree.reply, tree, rows) or tree.free_count:
        return False
    for row in range(tree.size):
        black = 0
        for start in range(0, tree.size, 8):
            black |= _black_bits(tree.cells, row * tree.size + start) << start
        tree.black[row], tree.empty[row] = black & (1 << tree.size) - 1, 0
    return True


@inlined
def _black_bits(cells: Struct, start: int) -> int:
    """A bit for each of eight cells. The product moves the lowest bit of each byte to the top."""
    return (eight_bytes(cells, start) & 0x0101010101010101) * 0x0102040810204080 >> 56 & 0xFF  # type: ignore[no-any-return]


@inlined
def _back_up(tree: Struct, rows: Struct, edges: Struct, depth: int) -> None:
    edges[0].visits += 1
    if tree.row_start[AMAF_MEAN]:
        _find_owners(tree)
    mover = tree.mover
    for ply in range(depth):
        block, slot, edge = tree.path[ply, 0], tree.path[ply, 1], edges[tree.path[ply, 2]]
        result = tree.result if mover == BLACK else 1 - tree.result
        edge.wins += result
        edge.squares += result * result
        edge.visits += 1
        mean, at = edge.wins / edge.visits, block + slot
        rows[at + tree.row_start[MEAN]] = (
            mean if ply else (1 - tree.mix) * mean + tree.mixed_in[slot]
        )
        rows[at + tree.row_start[VISITS]] = edge.visits
        if tree.row_start[VARIANCE]:
            rows[at + tree.row_start[VARIANCE]] = max(edge.squares / edge.visits - mean * mean, 0.0)
        if tree.row_start[AMAF_MEAN]:
            _count_as_first(tree, rows, block, tree.owns[mover], np.float32(result))
        mover = BLACK + WHITE - mover


@inlined
def _find_owners(tree: Struct) -> None:
    for slot in range(tree.slots):
        row, bit = tree.slot_row[slot], tree.slot_bit[slot]
        tree.owns[BLACK, slot] = _ONE_IF[unsigned(tree.black[row] & bit != 0)]
        tree.owns[WHITE, slot] = _ONE_IF[unsigned((tree.black[row] | tree.empty[row]) & bit == 0)]


@inlined
def _count_as_first(tree: Struct, rows: Struct, block: int, owns: Struct, result: Struct) -> None:
    """Count the result for every move that the node's mover played later on."""
    means, counts = block + tree.row_start[AMAF_MEAN], block + tree.row_start[AMAF_VISITS]
    for start in range(0, tree.width, LANES):
        played, mean = load(owns, start, LANES), load(rows, means + start, LANES)
        count = load(rows, counts + start, LANES) + played
        store(rows, counts + start, count)
        store(rows, means + start, where_greater(played, 0, mean + (result - mean) / count, mean))

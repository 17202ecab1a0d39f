"""UCT that is built from parts: a selection rule, a prior, widening, and a reply or a playout.

A move gets a node on its second visit. A node is a *block* of rows, with an entry in each row for
every slot, so that the compiler can run the rule on vectors. It has only the rows that its rule
asks for. A move that has been tried also has an *edge*, which holds its exact sums.
"""

import math

import numpy as np

from hexlab.kernels.callbacks import HOOK, call_hook
from hexlab.kernels.compilation import SQUARE, entry_point, inlined, kernel
from hexlab.kernels.layout import (
    BLACK,
    CELLS,
    EMPTY,
    WHITE,
    Struct,
    signed,
    struct_layout,
    unsigned,
)
from hexlab.kernels.playouts.uniform import (
    PLAYOUT_FIELDS,
    ROWS,
    has_joined,
    random_fill,
    set_position,
    winner_of_full_board,
)
from hexlab.kernels.rng import below, random_bits
from hexlab.kernels.simd import (
    bits_of_nans,
    bits_where,
    count_bits,
    eight_bytes,
    lane_max,
    lanes_at,
    load,
    lowest_bit,
    repeat,
    store,
    where_bit,
    where_greater,
)
from hexlab.kernels.trees.amaf import LANES, count_amaf
from hexlab.kernels.trees.root import NOT_SEARCHED, ROOT_MOVE

#: The rows. A slot's RANK is its place in the order of the priors, or infinite if it is no move.
RANK, MEAN, VISITS, EDGE_INDEX, VARIANCE, PRIOR, AMAF_MEAN, AMAF_VISITS = range(8)
#: Which part gave an answer that cannot be used.
NO_FAULT, BAD_SELECTION, BAD_PRIOR, BAD_REPLY, BAD_PLAYOUT = range(5)

TREE = struct_layout(
    scores=(np.float64, CELLS),  # [slot]: the rule's results; -inf where the slot is not open
    scores_32=(np.float32, CELLS),  # the same, from a rule that works in 32-bit floats
    weights=(np.float64, CELLS),  # [cell]: the prior's results
    mixed_in=(np.float32, CELLS),  # [slot]: added to the means at the root
    root_cells=(np.int8, CELLS),
    cells=(np.int8, CELLS),  # the position of this descent
    shown=(np.int8, CELLS),  # a copy, which a part may overwrite
    root_black=(np.uint32, ROWS),
    root_empty=(np.uint32, ROWS),
    **PLAYOUT_FIELDS,
    cell_row=(np.uint8, CELLS),
    cell_column=(np.uint8, CELLS),
    owns=(np.uint16, (3, CELLS // LANES)),  # [colour]: a bit for each slot that it has got
    free=(np.uint16, CELLS),  # the empty cells of a playout, in any order
    place=(np.uint16, CELLS),  # [cell]: its index in `free`
    draws=(np.int64, CELLS),  # random bits for each move of a playout
    path=(np.int64, (CELLS, 3)),  # the block, slot and edge of each move of this descent
    is_kept=(np.int64, 8),  # [row]: whether a block has it
    row_start=(np.int64, 8),  # in a block; 0 for a row that is left out
    selection=HOOK,
    prior=HOOK,
    reply=HOOK,
    playout=HOOK,
    width=np.int64,  # of a row: the slots, padded to whole vectors
    block_size=np.int64,
    is_32_bit=np.int64,  # whether the rule writes `scores_32`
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
    choice=np.int16,  # the slot that the rule chose last
    untried=np.int16,
)
_CLOSED = np.float32(math.inf)


@entry_point(TREE, [np.float32], [EDGE], SQUARE, int, int, [float], float)
def open_root(
    tree: Struct,
    rows: Struct,
    edges: Struct,
    stones: Struct,
    mover: int,
    seed: int,
    h: Struct,
    mix: float,
) -> int:
    """Start a new tree. Returns a fault."""
    _set_root(tree, stones, seed)
    tree.mover, tree.mix = mover, mix
    tree.rows_used, tree.edges_used, root = 0, 1, edges[0]
    root.wins, root.squares, root.visits = 0.0, 0.0, 0
    for slot in range(tree.width):
        is_searched = slot < tree.slots and h[tree.slot_cell[slot]] != NOT_SEARCHED
        rows[slot] = 0.0 if is_searched else _CLOSED
        tree.mixed_in[slot] = mix * h[tree.slot_cell[slot]] if is_searched else 0.0
    fault = _fill_block(tree, rows, root, mover)
    for slot in range(tree.slots):
        rows[tree.row_start[MEAN] + slot] = (1 - mix) / 2 + tree.mixed_in[slot]
    return fault


@inlined
def _set_root(tree: Struct, stones: Struct, seed: int) -> None:
    set_position(tree, stones, seed)
    store(tree.root_black, 0, load(tree.black, 0, ROWS))
    store(tree.root_empty, 0, load(tree.empty, 0, ROWS))
    for row in range(tree.size):
        for column in range(tree.size):
            cell = row * tree.size + column
            tree.cell_row[cell], tree.cell_column[cell] = row, column
            tree.root_cells[cell] = tree.cells[cell] = stones[row, column]
    tree.width, tree.block_size = -(-tree.slots // LANES) * LANES, 0
    for row in range(len(tree.row_start)):
        tree.row_start[row] = tree.block_size * tree.is_kept[row]
        tree.block_size += tree.width * tree.is_kept[row]


@entry_point(TREE, [np.float32], [np.int32], [EDGE], [ROOT_MOVE])
def list_root(tree: Struct, rows: Struct, indices: Struct, edges: Struct, moves: Struct) -> int:
    """Write the moves that the root may play, and count them."""
    count = 0
    for slot in range(tree.slots):
        if rows[slot] != _CLOSED:
            move = moves[count]
            move.cell, move.value = tree.slot_cell[slot], rows[tree.row_start[MEAN] + slot]
            move.prior = rows[tree.row_start[PRIOR] + slot] if tree.prior.address else math.nan
            move.visits, move.mean = 0, 0.0
            if rows[tree.row_start[VISITS] + slot]:
                edge = edges[indices[tree.row_start[EDGE_INDEX] + slot]]
                move.visits, move.mean = edge.visits, edge.wins / edge.visits
            count += 1
    return count


@entry_point(TREE, [np.float32], [np.int32], [EDGE], int, [np.uint16])
def follow_visits(
    tree: Struct, rows: Struct, indices: Struct, edges: Struct, cell: int, line: Struct
) -> int:
    """Write the root's move on `cell`, and the most visited moves after it. Count them."""
    block, slot, length, visits = 0, 0, 1, tree.row_start[VISITS]
    while tree.slot_cell[slot] != cell:
        slot += 1
    line[0] = cell
    while rows[block + visits + slot]:
        block, slot = edges[indices[block + tree.row_start[EDGE_INDEX] + slot]].block, 0
        for other in range(tree.slots):
            slot = other if rows[block + visits + other] > rows[block + visits + slot] else slot
        if not (block and rows[block + visits + slot]):
            break
        line[length] = tree.slot_cell[slot]
        length += 1
    return length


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
    """Return the slot of the highest score, or -1 for a fault."""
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
        if (tree.scores_32[slot] if tree.is_32_bit else tree.scores[slot]) == math.inf:
            return slot  # type: ignore[no-any-return]
    tree.first, tree.last = 0, tree.width
    if not call_hook(tree.selection, tree, rows):
        return -1
    if tree.is_32_bit:
        return _best_slot(tree.scores_32[:], tree.width, node)
    return _best_slot(tree.scores[:], tree.width, node)


@inlined
def _best_slot(scores: Struct, width: int, node: Struct) -> int:
    """Return the slot of the highest score, or -1 if a score is NaN.

    Among equals it is the node's last choice, or else the first from `node.start` on.
    """
    best, nans = load(scores, 0, LANES), 0
    for start in range(0, width, LANES):
        more = load(scores, start, LANES)
        best, nans = where_greater(more, best, more, best), nans | bits_of_nans(more)
    if nans:
        return -1
    top = lane_max(best)
    # The processor predicts this branch, and goes on down the tree before the scores are known.
    if scores[unsigned(node.choice)] != top:
        start = node.start & -LANES
        found = bits_where(load(scores, start, LANES), top) & -1 << node.start - start
        while not found:
            start = start + LANES if start + LANES < width else 0
            found = bits_where(load(scores, start, LANES), top)
        node.choice = start + lowest_bit(found)
    return signed(node.choice)


@inlined
def _next_slot(tree: Struct, slot: int) -> int:
    return slot + 1 if slot + 1 < tree.slots else 0


@kernel
def _open(tree: Struct, rows: Struct, node: Struct, mover: int) -> int:
    """Give the node a block, unless the game is over or the tree is full. Returns a fault."""
    if tree.rows_used + tree.block_size > len(rows) or _has_lost(tree, mover):
        return NO_FAULT
    for start in range(0, tree.width, LANES):
        ranks = where_bit(_slots_in(tree, tree.empty[:], start), 0, repeat(_CLOSED, LANES))
        store(rows, tree.rows_used + start, ranks)
    return _fill_block(tree, rows, node, mover)


@kernel
def _fill_block(tree: Struct, rows: Struct, node: Struct, mover: int) -> int:
    """Fill the next block, whose first row already says which slots are moves."""
    node.block = block = tree.rows_used
    tree.rows_used += tree.block_size
    node.start, moves = below(random_bits(tree), tree.slots), 0
    for start in range(0, tree.width, LANES):
        moves += count_bits(bits_where(load(rows, block + start, LANES), 0))
    node.untried, node.choice = moves, node.start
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
    given = load(tree.empty, 0, ROWS) & (-1 if mover == BLACK else 0)
    return has_joined(load(tree.black, 0, ROWS) | given, BLACK + WHITE - mover, tree.size)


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
            means, visits = block + tree.row_start[AMAF_MEAN], block + tree.row_start[AMAF_VISITS]
            for start in range(0, tree.width, LANES):
                played = tree.owns[unsigned(mover), unsigned(start // LANES)]
                count_amaf(rows, means + start, visits + start, played, np.float32(result))
        mover = BLACK + WHITE - mover


@inlined
def _find_owners(tree: Struct) -> None:
    """Only a user's playout can leave a cell empty."""
    for start in range(0, tree.width, LANES):
        black, at = _slots_in(tree, tree.black[:], start), unsigned(start // LANES)
        empty = _slots_in(tree, tree.empty[:], start) if tree.playout.address else 0
        tree.owns[BLACK, at], tree.owns[WHITE, at] = black, ~(black | empty)


@inlined
def _slots_in(tree: Struct, bit_rows: Struct, start: int) -> int:
    """A bit for each of the 16 slots from `start` on: whether its cell is among those bits."""
    rows, bits = load(tree.slot_row, start, LANES), load(tree.slot_bit, start, LANES)
    if tree.size <= LANES:
        words = lanes_at(load(bit_rows, 0, LANES), rows)
    else:
        near = lanes_at(load(bit_rows, 0, LANES), rows & LANES - 1)
        far = lanes_at(load(bit_rows, LANES, LANES), rows & LANES - 1)
        words = where_bit(bits_where(rows & LANES, 0), near, far)
    return bits_where(words & bits, 0) ^ (1 << LANES) - 1  # type: ignore[no-any-return]

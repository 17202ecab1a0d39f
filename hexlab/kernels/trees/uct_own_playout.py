"""The search of `uct` with a playout function of the user's, whose results run from 0 to 1.

A jitted function is called through its address. For any other, the kernel pauses at each leaf.
"""

import math
from typing import Any, ClassVar, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from hexlab.kernels.compilation import entry_point, inlined, kernel
from hexlab.kernels.layout import BLACK, CELLS, WHITE, Stones, Struct, signed, struct_layout
from hexlab.kernels.playouts.uniform import ROWS, winner_of_full_board
from hexlab.kernels.rng import random_bits
from hexlab.kernels.simd import load, store
from hexlab.kernels.trees import uct

#: The address of a function with this signature: (cells, size, mover, seed) -> Black's result.
SIGNATURE = "float64(CPointer(int8), int64, int64, int64)"
PAUSE = 0  # in place of an address

_SEARCH = struct_layout(
    root_cells=(np.int8, CELLS),
    cells=(np.int8, CELLS),  # the leaf; the function may overwrite it
    **uct.UCT_FIELDS,
    slot_cell=(np.uint16, CELLS),
    depth=np.int64,  # of the leaf's edge
    bud=np.int64,  # that tried a move to get to the leaf; 0 for none
    leaf_mover=np.int64,
    leaf_seed=np.int64,
    results_used=np.int64,
)
_EDGE = struct_layout(wins=np.float64, visits=np.int32, child=np.int32)
_BUD = struct_layout(last_result=np.int32, last_slot=np.uint16, tried=np.uint16)
# A bud's results, as a list from its last to its first.
_RESULT = struct_layout(won=np.float32, previous=np.int32)


class OwnPlayoutTree(uct.UctTree):
    """`advance` plays until it needs Black's result at `leaf`; the next call brings that result."""

    _layouts: ClassVar = _SEARCH, _EDGE, _BUD

    def __init__(self, stones: Stones, *arguments: Any, capacity: int, **options: Any) -> None:
        super().__init__(stones, *arguments, capacity=capacity, **options)
        self._search["root_cells"][: stones.size] = stones.ravel()
        self._search["slot_cell"][: len(self._cells)] = self._cells
        self._leaf = self._search["cells"][: stones.size].reshape(stones.shape)
        results = np.empty(capacity, _RESULT)
        self._tree = self._search, self._edges, self._scores, self._buds, results

    def advance(self, address: int, playouts: int, result: float = math.nan) -> int:
        """Returns the playouts still to play: 0, unless it paused or got a bad result."""
        return _simulate(*self._tree, address, playouts, result)

    def leaf(self) -> tuple[Stones, int, int]:
        """The arguments for the function."""
        return self._leaf, int(self._search["leaf_mover"]), int(self._search["leaf_seed"])


@intrinsic  # type: ignore[untyped-decorator]
def _call_address(_: Any, address: Any, cells: Any, size: Any, mover: Any, seed: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(cells)(context, builder, arguments[1]).data
        kind = ir.FunctionType(ir.DoubleType(), [data.type, *[ir.IntType(64)] * 3])
        return builder.call(
            builder.inttoptr(arguments[0], kind.as_pointer()), [data, *arguments[2:]]
        )

    return types.float64(types.int64, cells, *[types.int64] * 3), emit


_call = cast(Any, _call_address)


@entry_point(_SEARCH, [_EDGE], [np.float32], [_BUD], [_RESULT], int, int, float)
def _simulate(
    search: Struct,
    edges: Struct,
    scores: Struct,
    buds: Struct,
    results: Struct,
    address: int,
    playouts: int,
    result: float,
) -> int:
    while playouts:
        if math.isnan(result):
            _descend(search, edges, scores, buds, results)
            result = _result_if_over(search)
        if math.isnan(result):
            _show_leaf(search, buds)
            if address == PAUSE:
                break
            result = _call(address, search.cells, search.size, search.leaf_mover, search.leaf_seed)
            if not 0 <= result <= 1:
                _show_leaf(search, buds)
                break
        _take_result(search, edges, scores, buds, results, result)
        playouts, result = playouts - 1, math.nan
    return playouts


@inlined
def _descend(search: Struct, edges: Struct, scores: Struct, buds: Struct, results: Struct) -> None:
    block, depth, visits, mover = uct.start_descent(search)
    while True:
        edge = edges[uct.step_down(search, scores, block, depth, visits, mover)]
        depth, visits, mover = depth + 1, edge.visits, BLACK + WHITE - mover
        if edge.child == 0 and visits > 0 and depth < search.slots and search.buds_used < len(buds):
            uct.add_bud(search, edge, buds)
        is_due = edge.child < 0 and buds[-edge.child].tried >= search.slots - depth
        if is_due and search.edges_used + search.width <= len(edges):
            edge.child = _open_block(search, edges, scores, buds[-edge.child], results)
        if edge.child <= 0:
            break
        block = edge.child
    search.depth, search.bud = depth, -edge.child if search.results_used < len(results) else 0
    if search.bud:
        bud = buds[search.bud]
        bud.last_slot = slot = uct.next_slot(search, bud)
        mover = uct.play(search, slot, mover)
    search.leaf_mover, search.leaf_seed = mover, random_bits(search) >> 32 & 0x7FFFFFFF


@kernel
def _open_block(search: Struct, edges: Struct, scores: Struct, bud: Struct, results: Struct) -> int:
    block, slot, entry = search.edges_used, signed(bud.last_slot), bud.last_result
    search.edges_used += search.width
    for _ in range(search.width):
        edge, is_move = edges[block + slot], uct.is_empty(search, slot)
        edge.wins, edge.visits, edge.child = results[entry].won if is_move else 0.0, 1, 0
        scores[2 * block + slot] = edge.wins if is_move else -math.inf
        scores[2 * block + search.width + slot] = 1.0
        entry = results[entry].previous if is_move else entry
        slot = slot - 1 if slot else search.width - 1
    return block  # type: ignore[no-any-return]


@inlined
def _result_if_over(search: Struct) -> float:
    """A player has won if it still wins when the opponent gets all empty cells. NaN if neither."""
    black = load(search.black, 0, ROWS)
    if winner_of_full_board(black, search.size) == BLACK:
        return 1.0
    if winner_of_full_board(black | load(search.empty, 0, ROWS), search.size) == WHITE:
        return 0.0
    return math.nan


@inlined
def _show_leaf(search: Struct, buds: Struct) -> None:
    for start in range(0, search.size**2, 32):
        store(search.cells, start, load(search.root_cells, start, 32))
    mover = search.mover
    for ply in range(search.depth):
        search.cells[search.slot_cell[search.path[ply, 1]]] = mover
        mover = BLACK + WHITE - mover
    if search.bud:
        search.cells[search.slot_cell[buds[search.bud].last_slot]] = mover


@inlined
def _take_result(
    search: Struct, edges: Struct, scores: Struct, buds: Struct, results: Struct, result: float
) -> None:
    if search.bud:
        bud, entry = buds[search.bud], results[search.results_used]
        entry.won = result if search.leaf_mover == WHITE else 1 - result
        entry.previous = bud.last_result
        bud.last_result, bud.tried = search.results_used, min(bud.tried + 1, CELLS)
        search.results_used += 1
    uct.back_up(
        search, edges, scores, search.depth, result if search.mover == BLACK else 1 - result
    )

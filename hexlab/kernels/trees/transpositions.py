"""Alpha-beta's transposition table: for a position, its candidates and the best of them so far.

Nearly all of a node's time goes into finding its candidates. So the table keeps those, and no
values: a position that comes again is searched again, in next to no time and with the same result.
"""

import numpy as np

from hexlab.kernels.compilation import inlined
from hexlab.kernels.layout import Struct, struct_layout, unsigned
from hexlab.kernels.moves import MOVE

_ENTRIES, _MOVES = 2**18, 2**21  # 54 MB when full. A full table takes no more positions.
NO_MOVE = -1

_ENTRY = struct_layout(
    key=np.int64,
    start=np.uint32,  # of its moves among all that are kept
    count=np.uint16,  # 0 in an unused entry
    best=np.int16,  # a cell, or NO_MOVE
    others_lose=np.uint8,
)
#: The types of a table's arrays: its entries, their moves, and the number of those moves.
TABLE = ([_ENTRY], [MOVE], [np.int64])


def new_table(*, is_on: bool) -> Struct:
    """Make a table. It can last from move to move, for one evaluation, cutoff and width."""
    entries = np.empty(_ENTRIES * is_on, _ENTRY)
    entries.view(np.uint8).fill(0)  # with `zeros`, the moves would be charged for its fresh pages
    return entries, np.empty(_MOVES * is_on, MOVE), np.zeros(1, np.int64)


@inlined
def make_room(table: Struct) -> None:
    """Empty a table that is over half full."""
    entries, kept, used = table
    if used[0] > len(kept) // 2:
        used[0] = 0
        for index in range(len(entries)):
            entries[index].count = 0


@inlined
def entry_for(table: Struct, key: int) -> Struct:
    """Return the one entry that can hold the position. Another position may be in it."""
    return table[0][unsigned(key & _ENTRIES - 1)]


@inlined
def holds(table: Struct, key: int) -> bool:
    if not len(table[0]):
        return False
    entry = entry_for(table, key)
    return bool(entry.count > 0 and entry.key == key)


@inlined
def read_moves(table: Struct, key: int, moves: Struct) -> None:
    entry = entry_for(table, key)
    for index in range(entry.count):
        moves[index] = table[1][entry.start + index]


@inlined
def remember(table: Struct, key: int, moves: Struct, count: int, others_lose: bool) -> None:
    _, kept, used = table
    if used[0] + count <= len(kept):
        entry = entry_for(table, key)
        entry.key, entry.start, entry.count = key, used[0], count
        entry.others_lose, entry.best = others_lose, NO_MOVE
        for index in range(count):
            kept[used[0] + index] = moves[index]
        used[0] += count

"""Alpha-beta's transposition table: for a position, its candidates and the best of them so far.

Nearly all of a node's time goes into finding its candidates. So the table keeps those, and no
values: a position that comes again is searched again, in next to no time and with the same result.
"""

import numpy as np

from hexlab.kernels.compilation import inlined
from hexlab.kernels.layout import CELLS, Stones, Struct, struct_layout, unsigned
from hexlab.kernels.moves import MOVE

_ENTRIES, _MOVES = 2**18, 2**21  # 56 MB when full. A full table takes no more positions.

ENTRY = struct_layout(
    key=np.uint64,
    start=np.uint32,  # of its moves among all that are kept
    kept=np.uint16,  # the moves that a search may try; 0 in an unused entry
    count=np.uint16,  # all its candidates
    best=np.int16,  # a cell, or -1
    has_all=np.uint16,
)
#: [stone, cell]: a position's key is the xor of those of its stones (Zobrist hashing).
STONE_KEYS = np.random.default_rng(0).integers(2**64, size=(3, CELLS), dtype=np.uint64)
TURN_KEY = STONE_KEYS[0, 1] ^ STONE_KEYS[0, 2]


class Table:
    """It lasts from move to move, for one evaluation, cutoff and width."""

    def __init__(self, *, is_on: bool) -> None:
        self.entries = np.zeros(_ENTRIES * is_on, ENTRY)
        self.moves, self.used = np.empty(_MOVES * is_on, MOVE), np.zeros(1, np.int64)

    def make_room(self) -> None:
        if self.used[0] > len(self.moves) // 2:
            self.entries[:], self.used[0] = 0, 0


def key_of(stones: Stones, mover: int) -> np.uint64:
    """The row of the empty cell stands for the size of the board and the side to move."""
    cells = np.flatnonzero(stones)
    keys = np.bitwise_xor.reduce(STONE_KEYS[stones.flat[cells], cells])
    return np.uint64(keys ^ STONE_KEYS[0, mover] ^ STONE_KEYS[0, 2 + len(stones)])


@inlined
def key_after(key: int, cell: int, mover: int) -> int:
    return key ^ STONE_KEYS[mover, cell] ^ TURN_KEY  # type: ignore[no-any-return]


@inlined
def entry_for(entries: Struct, key: int) -> Struct:
    """Another position may hold it."""
    return entries[key & unsigned(_ENTRIES - 1)]

"""Zobrist keys: a position's key is the xor of a random number for each of its stones."""

import numpy as np

from hexlab.kernels.compilation import inlined
from hexlab.kernels.layout import BLACK, CELLS, EMPTY, WHITE, Stones

#: [stone, cell]. The row of the empty cell stands for the side to move and the size of the board.
_KEYS = np.random.default_rng(0).integers(2**63, size=(3, CELLS))
_TURN = _KEYS[EMPTY, BLACK] ^ _KEYS[EMPTY, WHITE]


@inlined
def key_of(stones: Stones, mover: int) -> int:
    size = len(stones)
    key = _KEYS[EMPTY, mover] ^ _KEYS[EMPTY, WHITE + size]
    for row in range(size):
        for column in range(size):
            if stones[row, column] != EMPTY:
                key ^= _KEYS[stones[row, column], row * size + column]
    return key  # type: ignore[no-any-return]


@inlined
def key_after(key: int, cell: int, mover: int) -> int:
    return key ^ _KEYS[mover, cell] ^ _TURN  # type: ignore[no-any-return]

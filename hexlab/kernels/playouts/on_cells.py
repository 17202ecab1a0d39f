"""The winner and a random playout, for a position that is a user's array of cells.

The cells are copied into a padded buffer, from which whole vectors can be read as bits.
"""

from typing import Any

import numpy as np
from numba import types
from numba.extending import overload

from hexlab.kernels.compilation import inlined
from hexlab.kernels.layout import BLACK, CELLS, EMPTY, WHITE, Struct, struct_layout, unsigned
from hexlab.kernels.playouts.uniform import ROWS, has_joined, winner_of_full_board
from hexlab.kernels.pointers import address_of, copy_bytes
from hexlab.kernels.rng import below, random_bits
from hexlab.kernels.simd import bits_where, count_bits, load, repeat, store, where_bit

BUFFER = struct_layout(
    cells=(np.int8, CELLS),
    rows=(np.uint32, ROWS),
    empty=(np.int64, CELLS // 64),  # a bit for each cell
    surplus=(np.int64, CELLS // 64),
    size=np.int64,
    seed=np.uint64,
)
_NO_BOARD = "cells must be a square array of at most 19x19"


def copy_in(buffer: Struct, cells: Any) -> None:
    """Copy the user's cells into the buffer. Only compiled code can call this."""
    raise NotImplementedError


def copy_out(buffer: Struct, cells: Any) -> None:
    raise NotImplementedError


def _is_plain(cells: Any) -> bool:
    return bool(cells.layout == "C" and cells.dtype == types.int8)


@overload(copy_in, strict=False, jit_options={"forceinline": True})  # type: ignore[untyped-decorator]
def _copy_in(buffer: Any, cells: Any) -> Any:
    def copy_at_once(buffer: Struct, cells: Any) -> None:
        buffer.size = len(cells)
        if len(cells) != cells.shape[1] or cells.size > CELLS:
            raise ValueError(_NO_BOARD)
        copy_bytes(address_of(buffer.cells), address_of(cells), cells.size)

    def copy_each(buffer: Struct, cells: Any) -> None:
        buffer.size = len(cells)
        if len(cells) != cells.shape[1] or cells.size > CELLS:
            raise ValueError(_NO_BOARD)
        for cell, stone in enumerate(cells.flat):
            buffer.cells[cell] = stone

    return copy_at_once if _is_plain(cells) else copy_each


@overload(copy_out, strict=False, jit_options={"forceinline": True})  # type: ignore[untyped-decorator]
def _copy_out(buffer: Any, cells: Any) -> Any:
    def copy_at_once(buffer: Struct, cells: Any) -> None:
        copy_bytes(address_of(cells), address_of(buffer.cells), cells.size)

    def copy_each(buffer: Struct, cells: Any) -> None:
        for cell in range(cells.size):
            cells[divmod(cell, len(cells))] = buffer.cells[cell]

    return copy_at_once if _is_plain(cells) and cells.mutable else copy_each


@inlined
def has_won(buffer: Struct, colour: int) -> bool:
    return has_joined(_black_rows(buffer, colour), colour, buffer.size)


@inlined
def black_has_won(buffer: Struct) -> bool:
    """The same for a full board, on which a quick test for a chain would only cost time."""
    return winner_of_full_board(_black_rows(buffer, BLACK), buffer.size) == BLACK


@inlined
def _black_rows(buffer: Struct, colour: int) -> Struct:
    """Black's rows of bits, if the colour's opponent gets all empty cells."""
    size, flip = buffer.size, 0 if colour == BLACK else -1
    store(buffer.rows, 0, repeat(np.uint32(0xFFFFFFFF), ROWS))
    for row in range(size):
        own = bits_where(load(buffer.cells, row * size, ROWS), colour)
        buffer.rows[unsigned(row)] = (own ^ flip) & (1 << size) - 1
    return load(buffer.rows, 0, ROWS)


@inlined
def fill(buffer: Struct, mover: int) -> None:
    """Give the mover a random half of the empty cells, in the way of `uniform.random_fill`."""
    area, empties, excess = buffer.size * buffer.size, 0, 0
    words = (area + 63) >> 6
    for word in range(words):
        on_board = -1 if area - 64 * word >= 64 else (1 << area - 64 * word) - 1
        empty = bits_where(load(buffer.cells, 64 * word, 64), EMPTY) & on_board
        buffer.empty[word], buffer.surplus[word] = empty, random_bits(buffer) & empty
        empties += count_bits(empty)
        excess += count_bits(buffer.surplus[word])
    excess -= (empties + (mover == BLACK)) >> 1
    flip = excess >> 63  # all ones if it is White that has too many
    for word in range(words):
        buffer.surplus[word] ^= buffer.empty[word] & flip
    excess = abs(excess)
    while excess:
        cell = below(random_bits(buffer), area)
        taken = buffer.surplus[unsigned(cell >> 6)] & 1 << (cell & 63)
        buffer.surplus[unsigned(cell >> 6)] ^= taken
        excess -= taken != 0
    for word in range(words):
        stones = where_bit(buffer.empty[word], WHITE, load(buffer.cells, 64 * word, 64))
        black = buffer.surplus[word] ^ buffer.empty[word] & flip
        store(buffer.cells, 64 * word, where_bit(black, BLACK, stones))

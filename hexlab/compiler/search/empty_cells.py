"""The cells that a playout has not yet taken. Its methods are compiled into the user's search."""

import numpy as np
from numpy.typing import NDArray

from hexlab.compiler.search.handles import Handle, HandleType
from hexlab.kernels.custom_search.state import EMPTY_CELLS, NOWHERE
from hexlab.kernels.layout import signed, unsigned
from hexlab.kernels.pointers import struct_at
from hexlab.kernels.rng import below, random_bits


class EmptyCells(Handle):
    """The empty cells of a playout that is played move by move."""

    _moves: NDArray[np.uint16]

    def count(self) -> int:
        """Count the cells that are left."""
        return signed(self._state.count)

    def moves(self) -> NDArray[np.uint16]:
        """Return the cells that are left, in any order.

        The array changes with each `take` and each reset. Copy it to keep it.
        """
        return self._moves[: self._state.count]

    def take(self, move: int = -1) -> int:
        """Remove and return `move` if that cell is empty, and otherwise a random empty cell."""
        empty = self._state
        if empty.count == 0:
            raise ValueError("there is no empty cell left to take")
        wanted = signed(empty.place[min(unsigned(move), unsigned(NOWHERE))])
        drawn = below(random_bits(empty), empty.count)
        # Masks, because a branch on whether the move is left would be unpredictable.
        is_gone = wanted >> 63
        place = unsigned(wanted & ~is_gone | drawn & is_gone)
        taken = signed(move) & ~is_gone | signed(empty._moves[unsigned(drawn)]) & is_gone
        empty.count -= 1
        empty._moves[place] = last = empty._moves[unsigned(empty.count)]
        empty.place[last], empty.place[unsigned(taken)] = place, -1
        return taken


class EmptyCellsType(HandleType):
    pass


empty_cells_at = struct_at(EmptyCells.register(EmptyCellsType, EMPTY_CELLS, {"_moves": False}))

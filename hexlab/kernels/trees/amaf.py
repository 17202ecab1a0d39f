"""AMAF (all moves as first): a playout counts for every cell that a player got in it."""

import numpy as np

from hexlab.kernels.compilation import inlined
from hexlab.kernels.layout import Struct
from hexlab.kernels.simd import load, repeat, store, where_bit

LANES = 16


@inlined
def count_amaf(rows: Struct, means: int, visits: int, played: int, result: np.float32) -> None:
    """Add a result to 16 moves, or rather to those of them whose bit is set in `played`.

    Their means and their visits start at the indices `means` and `visits` of `rows`.
    """
    mean, count = load(rows, means, LANES), load(rows, visits, LANES)
    ones = where_bit(played, 1, repeat(np.float32(0), LANES))
    store(rows, visits, count + ones)
    store(rows, means, mean + (result - mean) * (ones / (count + 1)))

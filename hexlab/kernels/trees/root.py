"""What a tree search is given for its root, and what it found there."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from hexlab.kernels.compilation import entry_point
from hexlab.kernels.layout import Struct, signed, struct_layout

#: [cell]: h, the evaluation of that move of the root from 0 to 1; or else NOT_SEARCHED.
RootValues: TypeAlias = NDArray[np.float64]
NOT_SEARCHED = -1.0

ROOT_MOVE = struct_layout(
    cell=np.int32,
    visits=np.int32,
    mean=np.float64,  # of the mover's results; 0 without a visit
    value=np.float32,  # as the search ranks the move, without the exploration term
    prior=np.float32,  # NaN if the search has no prior
)


@entry_point([ROOT_MOVE])
def most_visited(moves: Struct) -> tuple[int, float]:
    """Return the cell and the mean of the most visited move.

    Among equals it is the move of higher value, and then the first in row order.
    """
    best = moves[0]
    for index in range(1, len(moves)):
        move = moves[index]
        if (move.visits, move.value, -move.cell) > (best.visits, best.value, -best.cell):
            best = move
    return signed(best.cell), best.mean

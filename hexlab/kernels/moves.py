"""Lists of candidate moves, as every evaluation hands them to the searches."""

import numpy as np

from hexlab.kernels.compilation import inlined
from hexlab.kernels.layout import TIE, Struct, struct_layout

MOVE = struct_layout(
    score=np.float64,  # the evaluation for the mover after the move; infinite if it wins
    weight=np.float64,  # its gain over the best move's
    cell=np.int64,
)


@inlined
def insert_move(moves: Struct, count: int, cell: int, score: float, weight: float) -> None:
    """Add a move to the `count` sorted ones, behind all that are at least as good."""
    place = count
    while place > 0 and score > moves[place - 1].score + TIE:
        moves[place] = moves[place - 1]
        place -= 1
    moves[place].cell, moves[place].score, moves[place].weight = cell, score, weight

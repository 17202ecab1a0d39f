"""What a tree search found at its root."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class RootMoves(NamedTuple):
    cells: NDArray[np.intp]
    visits: NDArray[np.int32]
    values: NDArray[np.float32]  # as the search ranks them, without the exploration term
    means: NDArray[np.floating[Any]]  # of the mover's results; 0 without a visit
    priors: NDArray[np.float32] | None = None

    def most_visited(self) -> int:
        """Among equals, the cell of higher value, and then the first in row order."""
        return int(self.cells[np.lexsort((self.cells, -self.values, -self.visits))[0]])

    def in_row_order(self) -> "RootMoves":
        order = self.cells.argsort()
        return RootMoves._make(None if each is None else each[order] for each in self)

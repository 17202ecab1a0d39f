"""The constants that all kernels share. Cells are numbered in row order."""

from collections.abc import Callable
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

EMPTY, BLACK, WHITE = 0, 1, 2

#: Room for the 361 cells of the largest board, padded to whole vectors.
CELLS = 384

#: The bits of a set of cells, which has room for two borders too: up to 11x11, and up to 19x19.
WIDTHS = (128, 384)

#: (row, column) steps to the six neighbours, clockwise, so that consecutive ones touch.
RING = ((-1, 0), (-1, 1), (0, 1), (1, 0), (1, -1), (0, -1))

#: Values this close are equal.
TIE = 1e-9

#: A square array of EMPTY, BLACK and WHITE, indexed by [row, column].
Stones: TypeAlias = NDArray[np.int8]

#: One element of a structured array. Kernels read its fields as attributes, Python by name.
Struct: TypeAlias = Any

#: Casts in a kernel. An unsigned index spares Numba's check for a negative one.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)


def struct_layout(**fields: Any) -> np.dtype[np.void]:
    """A struct's dtype. A field is a dtype or (dtype, shape); list the vector-loaded ones first."""
    # NumPy 1 takes the shape 1 for a scalar, and only (1,) for an array.
    shaped = {n: (f[0], tuple(np.atleast_1d(f[1]))) for n, f in fields.items() if type(f) is tuple}
    return np.dtype(list((fields | shaped).items()), align=True)

"""What a part in plain Python returns, checked for its type."""

import reprlib
from numbers import Integral, Real

import numpy as np
from numpy.typing import NDArray

from hexlab.parts.part import Part


def as_number(answer: object, part: Part) -> float:
    if isinstance(answer, Real | np.bool_):
        return float(answer)
    raise part.fault(f"must return a number, not {reprlib.repr(answer)}")


def as_cell(answer: object, part: Part) -> int:
    if isinstance(answer, Integral) and abs(int(answer)) < 2**63:
        return int(answer)
    raise part.fault(f"must return a whole number, not {reprlib.repr(answer)}")


def as_array(answer: object, part: Part, expected: str) -> NDArray[np.float64]:
    try:
        if answer is not None:
            return np.asarray(answer, np.float64)
    except (TypeError, ValueError):
        pass
    raise part.fault(f"must return {expected}, not {reprlib.repr(answer)}")


def as_square(answer: object, part: Part, size: int) -> NDArray[np.float64]:
    """A number for each cell, in row order."""
    array = as_array(answer, part, "a square array")
    if array.size != size * size:
        raise part.fault(f"must return a {size}x{size} array, not one of shape {array.shape}")
    return array.ravel()

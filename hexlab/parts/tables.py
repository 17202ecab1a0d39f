"""Tables: the parameters of a user's function whose default is an array."""

import io
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hexlab.support.files import LoadedFile

MAX_TABLES = 16
#: `run.json` repeats the settings for each pairing, so it stores a longer table as a digest.
MOST_LISTED = 32


def starting_values(given: object, default: NDArray[Any]) -> NDArray[Any]:
    """A new array like `default`, with the values of a `.npy` file or a list.

    The `ValueError` for other values says what is wrong with them.
    """
    try:
        is_file = isinstance(given, LoadedFile)
        values = np.load(io.BytesIO(given.content)) if is_file else np.array(given)  # type: ignore[attr-defined]
    except (ValueError, OSError, EOFError):
        values = None
    if not isinstance(values, np.ndarray) or not _is_like(values.dtype, default.dtype):
        raise ValueError("must be a list of numbers, or a .npy file that numpy.save has written")
    if values.shape != default.shape:
        raise ValueError(f"must have the shape {default.shape}, not {values.shape}")
    with np.errstate(invalid="ignore"):
        table = values.astype(default.dtype, order="C")
    if default.dtype.kind in "biu" and not np.array_equal(table, values):
        raise ValueError(f"holds {default.dtype}, and not all of the given values fit that")
    return table


def as_file(table: NDArray[Any]) -> LoadedFile:
    """Return the table as a file in memory, whose name is its digest."""
    buffer = io.BytesIO()
    np.save(buffer, table)
    file = LoadedFile("", buffer.getvalue())
    return replace(file, path=f"table {file.digest}")


def _is_like(given: np.dtype[Any], wanted: np.dtype[Any]) -> bool:
    return given == wanted or (given.kind in "biuf" and wanted.kind in "biuf")

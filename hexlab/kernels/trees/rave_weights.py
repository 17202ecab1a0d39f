"""The learned weights of `rave`, from their file to the kernels' structs."""

from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hexlab.errors import HexlabError
from hexlab.kernels.compilation import new_struct
from hexlab.kernels.layout import EMPTY, Struct
from hexlab.kernels.playouts.grid import PATTERNS
from hexlab.kernels.playouts.replies import AROUND_LAST, REPLIES
from hexlab.kernels.trees.rave_prior import NETWORK
from hexlab.support.files import LoadedFile

SHIPPED = Path(__file__).with_name("rave_weights.npz")
_LARGEST = 1e6


class KernelWeights(NamedTuple):
    network: Struct
    replies: Struct


class Weights(NamedTuple):
    rows: NDArray[np.float32]
    output: NDArray[np.float32]
    reply_odds: NDArray[np.float32]  # [factor, mover - 1, pattern, side]

    @classmethod
    def read(cls, source: Path | BinaryIO) -> "Weights":
        with np.load(source) as arrays:
            return cls(**arrays)

    def write(self, path: Path) -> None:
        np.savez_compressed(path, **self._asdict())

    def for_kernels(self) -> KernelWeights:
        network, replies = new_struct(NETWORK), new_struct(REPLIES)
        network["rows"], network["output"] = self.rows, self.output
        replies["odds"] = self.reply_odds
        return KernelWeights(network, replies)


@lru_cache(maxsize=16)
def load_weights(file: LoadedFile | None, *, sharpness: float, replies: bool) -> KernelWeights:
    """Those in the file, or else hexlab's own."""
    rows, output, reply_odds = _checked(file) if file else Weights.read(SHIPPED)
    return Weights(rows, output * np.float32(sharpness), reply_odds * replies).for_kernels()


def _checked(file: LoadedFile) -> Weights:
    complaint = f"the weights file {file.path} is not one that `hexlab train rave` writes"
    try:
        weights = Weights(
            *(each.astype(np.float32) for each in Weights.read(BytesIO(file.content)))
        )
    except Exception as error:  # NumPy, zipfile and zlib each have their own
        raise HexlabError(f"{complaint}, or is damaged") from error
    layouts = NETWORK["rows"], NETWORK["output"], REPLIES["odds"]
    for name, array, layout in zip(Weights._fields, weights, layouts, strict=True):
        if array.shape != layout.shape or not (np.abs(array) < _LARGEST).all():
            raise HexlabError(
                f"{complaint}: {name} must be {layout.shape} numbers under {_LARGEST:g}"
            )
    # A playout does not check that the cell of a reply is empty: those odds must be 0.
    is_taken = np.arange(PATTERNS)[:, None] >> 2 * np.arange(6) & 3 != EMPTY
    if weights.reply_odds.min() < 0 or weights.reply_odds[AROUND_LAST][:, is_taken].any():
        raise HexlabError(f"{complaint}: it has negative odds, or odds for a taken cell")
    return weights

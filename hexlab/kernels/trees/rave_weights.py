"""The learned weights of `rave`, from their file to the kernels' structs."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hexlab.kernels.compilation import new_struct
from hexlab.kernels.layout import Struct
from hexlab.kernels.playouts.replies import REPLIES
from hexlab.kernels.trees.rave_prior import NETWORK

SHIPPED = Path(__file__).with_name("rave_weights.npz")


class KernelWeights(NamedTuple):
    network: Struct
    replies: Struct


class Weights(NamedTuple):
    rows: NDArray[np.float32]
    output: NDArray[np.float32]
    reply_odds: NDArray[np.float32]  # [factor, mover - 1, pattern, side]

    @classmethod
    def read(cls, path: Path) -> "Weights":
        with np.load(path) as arrays:
            return cls(**arrays)

    def write(self, path: Path) -> None:
        np.savez_compressed(path, **self._asdict())

    def for_kernels(self) -> KernelWeights:
        network, replies = new_struct(NETWORK), new_struct(REPLIES)
        network["rows"], network["output"] = self.rows, self.output
        replies["odds"] = self.reply_odds
        return KernelWeights(network, replies)


@lru_cache(maxsize=16)
def shipped_weights(*, sharpness: float, replies: bool) -> KernelWeights:
    rows, output, reply_odds = Weights.read(SHIPPED)
    return Weights(rows, output * np.float32(sharpness), reply_odds * replies).for_kernels()

"""A user's evaluation, `f(cells, mover)`: how good the position is for Black."""

import numpy as np
from numpy.typing import NDArray

from hexlab.compiler.evaluation_step import STEP
from hexlab.compiler.hooks import Hook
from hexlab.kernels import evaluation_batch
from hexlab.kernels.compilation import compile_kernels, new_struct
from hexlab.parts.part import Part


class EvaluationFunction:
    """Takes many positions at a time, so that compiled code can call a jitted function."""

    def __init__(self, part: Part) -> None:
        compile_kernels(evaluation_batch.__name__)
        self._batch = batch = new_struct(evaluation_batch.BATCH)
        self._hook = Hook(part, STEP, batch["hook"], batch)

    def __call__(
        self, positions: NDArray[np.int8], mover: int, values: NDArray[np.float64]
    ) -> None:
        self._hook.data, cells = positions, positions.reshape(-1)
        if not evaluation_batch.evaluate(self._batch, cells, positions.shape[1], mover, values):
            if self._hook.has_failed:
                self._hook.raise_error()
            raise self._hook.part.fault("must return a number, not nan")

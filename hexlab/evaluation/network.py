"""A policy and value network in an ONNX file, run by ONNX Runtime on the calling thread."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hexlab.errors import HexlabError
from hexlab.files import LoadedFile
from hexlab.game.cells import STONE, check_size
from hexlab.game.chains import shortest_chain
from hexlab.kernels.planes import PLANES, planes_of, seen_by

SHIPPED = Path(__file__).with_name("zero.onnx")
INPUT, OUTPUTS = "planes", ["policy", "value"]
IMPROPER_NUMBERS = "must give finite logits, and a value from 0 to 1"


class Network:
    """`planes` says how many of the planes it takes."""

    def __init__(self, file: LoadedFile) -> None:
        try:
            import onnxruntime  # slow to import, and only `zero` needs it
        except ModuleNotFoundError as error:
            raise HexlabError(
                "zero needs ONNX Runtime: pip install onnxruntime, or use Python 3.11 to 3.14"
            ) from error
        self._path = file.path
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(
                file.content, options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # ONNX Runtime's errors have no common base
            raise self.fault(f"is damaged, or is not an ONNX network ({_cause(error)})") from error
        self.planes = self._checked_planes()
        positions, _, *self._sides = self._session.get_inputs()[0].shape
        self._takes_one_position = positions == 1

    def __call__(self, planes: NDArray[np.float32]) -> tuple[NDArray[np.float32], Any]:
        """For n positions: the logits of all their cells in one row, and n chances to win."""
        count, _, size, _ = planes.shape
        if count > 1 and self._takes_one_position:
            logits, values = zip(*(self(each[None]) for each in planes), strict=True)
            return np.concatenate(logits), np.concatenate(values)
        try:
            policy, value = self._session.run(OUTPUTS, {INPUT: planes[:, : self.planes]})
        except Exception as error:
            others = [side for side in self._sides if isinstance(side, int) and side != size]
            cause = f"its input is fixed to size {others[0]}" if others else _cause(error)
            raise self.fault(f"cannot play on {size}x{size} ({cause})") from error
        if policy.size != count * size * size or value.size != count:
            raise self.fault(
                f"gives a policy of shape {policy.shape} and a value of shape {value.shape}; "
                f"expected {(count, size, size)} and {(count,)}"
            )
        return policy.reshape(-1), value.reshape(-1)

    def fault(self, complaint: str) -> HexlabError:
        return HexlabError(f"the weights file {self._path} {complaint}")

    def _checked_planes(self) -> int:
        inputs, outputs = self._session.get_inputs(), self._session.get_outputs()
        floats = {each.name for each in (*inputs, *outputs) if each.type == "tensor(float)"}
        if [each.name for each in inputs] != [INPUT] or not floats >= {INPUT, *OUTPUTS}:
            raise self.fault(
                f"must have the float32 input {INPUT!r} and outputs {OUTPUTS}; "
                f"it has {[each.name for each in inputs]} and {[each.name for each in outputs]}"
            )
        shape = inputs[0].shape
        planes = shape[1] if len(shape) == 4 else 0
        if isinstance(planes, int) and not 1 <= planes <= PLANES:
            raise self.fault(f"takes the shape {shape}; expected (n, up to {PLANES}, size, size)")
        return planes if isinstance(planes, int) else PLANES


def network_inputs(cells: ArrayLike, mover: ArrayLike) -> NDArray[np.float32]:
    """The planes, (n, 16, size, size), of n unfinished positions as `hexlab export` writes them."""
    boards, movers = np.asarray(cells), np.asarray(mover)
    size = check_size(boards.shape[-1] if boards.ndim else 0)
    if boards.shape != (movers.size, size, size) or not np.isin(boards, (0, 1, 2)).all():
        raise HexlabError("cells must be an (n, size, size) array of 0, 1 and 2, with n movers")
    if not np.isin(movers, (1, 2)).all():
        raise HexlabError("a mover is 1 for Black or 2 for White")
    seen = np.empty(boards.shape, np.int8)
    for index, (stones, own) in enumerate(zip(boards.astype(np.int8), movers.flat, strict=True)):
        if _has_winner(stones):
            raise HexlabError(f"position {index} is a finished game")
        seen[index] = seen_by(own, stones)
    return planes_of(seen)


@lru_cache(maxsize=8)
def load_network(file: LoadedFile | None) -> Network:
    """The network in the file, or else hexlab's own."""
    return Network(file or shipped_file())


@cache
def shipped_file() -> LoadedFile:
    return LoadedFile.read(SHIPPED)


def _has_winner(stones: NDArray[np.int8]) -> bool:
    held = {
        c: np.packbits(stones == stone, bitorder="little").tobytes() for c, stone in STONE.items()
    }
    return any(shortest_chain(int.from_bytes(held[c], "little"), c, len(stones)) for c in held)


def _cause(error: Exception) -> str:
    return " ".join(str(error).rpartition(" : ")[2].split())[:200]

"""A policy and value network in an ONNX file, run by ONNX Runtime on the calling thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hexlab.errors import HexlabError
from hexlab.game.cells import STONE, check_size
from hexlab.game.chains import shortest_chain
from hexlab.kernels.planes import PLANES, planes_of, seen_by
from hexlab.support.files import LoadedFile

SHIPPED = Path(__file__).with_name("zero.onnx")
INPUT, OUTPUTS = "planes", ["policy", "value"]
_FLOATS = {"tensor(float)": np.float32, "tensor(float16)": np.float16, "tensor(double)": np.float64}
_LEAST_SHARE = np.float32(1e-12)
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
        onnxruntime.disable_telemetry_events()  # in case the user imported it before hexlab
        self._path = file.path
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        try:
            with _as_model(file) as model:
                self._session = onnxruntime.InferenceSession(
                    model, options, providers=["CPUExecutionProvider"]
                )
        except Exception as error:  # ONNX Runtime's errors have no common base
            raise self.fault(f"is damaged, or is not an ONNX network ({_cause(error)})") from error
        self._read_input()
        #: By the size of the board, whether the policy ends in a softmax.
        self._gives_shares: dict[int, bool] = {}

    def __call__(self, planes: NDArray[np.float32]) -> tuple[NDArray[np.float32], Any]:
        """For n positions: the logits of all their cells in one row, and n chances to win."""
        if (size := planes.shape[-1]) not in self._gives_shares:
            self._gives_shares[size] = self._ends_in_softmax(size)
        policy, value = self._run(planes)
        return np.log(np.maximum(policy, _LEAST_SHARE)) if self._gives_shares[
            size
        ] else policy, value

    def _ends_in_softmax(self, size: int) -> bool:
        """Logits that are never negative and add up to 1 in two positions would be a miracle."""
        probes = np.zeros((2, PLANES, size, size), np.float32)
        probes[:, 2], probes[1, 1, 0, 1], probes[1, 2, 0, 1] = 1, 1, 0  # empty, and one stone
        policy = np.array([self._run(each[None])[0] for each in probes])
        return bool(policy.min() >= 0 and np.allclose(policy.sum(axis=1), 1, atol=0.02))

    def _run(self, planes: NDArray[np.float32]) -> tuple[NDArray[np.float32], Any]:
        count, _, size, _ = planes.shape
        if count > 1 and self._takes_one_position:
            logits, values = zip(*(self._run(each[None]) for each in planes), strict=True)
            return np.concatenate(logits), np.concatenate(values)
        given = planes[:, : self.planes].astype(self._type, copy=False)
        given = np.ascontiguousarray(np.moveaxis(given, 1, -1)) if self._planes_come_last else given
        try:
            policy, value = self._session.run(OUTPUTS, {INPUT: given})
        except Exception as error:
            others = [side for side in self._sides if isinstance(side, int) and side != size]
            cause = f"its input is fixed to size {others[0]}" if others else _cause(error)
            raise self.fault(f"cannot play on {size}x{size} ({cause})") from error
        if policy.size != count * size * size or value.size != count:
            raise self.fault(
                f"gives a policy of shape {policy.shape} and a value of shape {value.shape}; "
                f"expected {(count, size, size)} and {(count,)}"
            )
        return np.asarray(policy, np.float32).ravel(), np.asarray(value, np.float32).ravel()

    def fault(self, complaint: str) -> HexlabError:
        return HexlabError(f"the weights file {self._path} {complaint}")

    def _read_input(self) -> None:
        """Find the input's type, its number of planes, and whether those come last."""
        inputs, outputs = self._session.get_inputs(), self._session.get_outputs()
        floats = {each.name for each in (*inputs, *outputs) if each.type in _FLOATS}
        if [each.name for each in inputs] != [INPUT] or not floats >= {INPUT, *OUTPUTS}:
            found = [[f"{each.name}: {each.type}" for each in ends] for ends in (inputs, outputs)]
            raise self.fault(
                f"must have the float input {INPUT!r} and the float outputs {OUTPUTS}; "
                f"it has {found[0]} and {found[1]}"
            )
        self._type, shape = _FLOATS[inputs[0].type], inputs[0].shape
        positions, *sides = shape if len(shape) == 4 else (0, 0, 0, 0)
        first, middle, last = (each if isinstance(each, int) else None for each in sides)
        self._planes_come_last = first == middle and last not in (None, middle)
        planes, *self._sides = (
            (last, first, middle) if self._planes_come_last else (first, middle, last)
        )
        if planes is not None and not 1 <= planes <= PLANES:
            raise self.fault(f"takes the shape {shape}; expected (n, up to {PLANES}, size, size)")
        self.planes, self._takes_one_position = planes or PLANES, positions == 1


@contextmanager
def _as_model(file: LoadedFile) -> Iterator[bytes | str]:
    """Given bytes, ONNX Runtime would look for external data in the current folder."""
    if not file.companions:
        yield file.content
        return
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name, content in (("hexlab-model.onnx", file.content), *file.companions):
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        yield str(Path(folder, "hexlab-model.onnx"))


def network_inputs(cells: ArrayLike, mover: ArrayLike) -> NDArray[np.float32]:
    """Return the network's input planes for n positions, with the shape (n, 16, size, size).

    Args:
        cells: The unfinished positions, as an (n, size, size) array in which 0 is empty, 1 is black
            and 2 is white. `hexlab export` writes such an array.
        mover: The side to move in each position: 1 for Black or 2 for White.
    """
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

"""The recent examples, in memory and on disk."""

from collections import defaultdict, deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from hexlab.errors import HexlabError
from hexlab.kernels.planes import planes_of
from hexlab.training.zero.selfplay import Examples, example_layout

Batch = tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.float32]]

# The window holds this share of all examples so far: early ones soon teach the wrong thing.
_RECENT_SHARE = 0.4
_SMALLEST_WINDOW = 3  # generations


class Replay:
    """Holds at most `limit` examples. `counts` has how many each generation so far has made."""

    def __init__(self, folder: Path, limit: int, counts: list[int], planes: int) -> None:
        self._folder, self._limit, self._counts = folder, limit, list(counts)
        self._planes = planes
        self._by_generation: dict[int, list[Examples]] = {}
        self._by_size: dict[int, Examples] = {}
        folder.mkdir(exist_ok=True)

    def __len__(self) -> int:
        return sum(map(len, self._by_size.values()))

    def add(self, parts: list[Examples]) -> None:
        """Write the next generation's examples."""
        arrays = {str(size): each for size, each in _joined(parts).items()}
        np.savez(self._file(len(self._counts)), **arrays)  # type: ignore[arg-type]
        self._by_generation[len(self._counts)] = list(arrays.values())
        self._counts.append(sum(map(len, parts)))

    def load_window(self) -> None:
        """Read the newest examples, and delete the files of older ones."""
        recent = int(_RECENT_SHARE * sum(self._counts))
        room = min(self._limit, max(recent, sum(self._counts[-_SMALLEST_WINDOW:])))
        parts: list[Examples] = []
        self._by_size = {}
        for generation in reversed(range(len(self._counts))):
            file = self._file(generation)
            if room <= 0:
                file.unlink(missing_ok=True)
                self._by_generation.pop(generation, None)
            elif file.exists():
                if generation not in self._by_generation:
                    self._by_generation[generation] = _read(file)
                held = self._by_generation[generation]
                share = min(room / self._counts[generation], 1)
                parts += [each[: int(share * len(each))] for each in held]
                room -= self._counts[generation]
        self._by_size = _joined(parts)

    def batches(self, steps: int, count: int, rng: Generator, threads: int) -> Iterator[Batch]:
        """Other threads make the next ones while the caller learns."""
        with ThreadPoolExecutor(threads) as makers:
            ahead: deque[Future[Batch]] = deque()
            for _ in range(steps):
                ahead.append(makers.submit(self.batch, count, *rng.spawn(1)))
                if len(ahead) > 2 * threads:
                    yield ahead.popleft().result()
            yield from (each.result() for each in ahead)

    def batch(self, count: int, rng: Generator) -> Batch:
        """Planes, policies and values of one size. Half are rotated by 180 degrees."""
        groups = list(self._by_size.values())
        group = groups[rng.choice(len(groups), p=[len(each) / len(self) for each in groups])]
        return self._batch_from(group, count, rng)

    def planes_of_each_size(self, count: int, rng: Generator) -> list[NDArray[np.float32]]:
        return [self._batch_from(group, count, rng)[0] for group in self._by_size.values()]

    def _batch_from(self, group: Examples, count: int, rng: Generator) -> Batch:
        drawn = group.take(rng.integers(len(group), size=count))
        for field in "stones", "policy":
            drawn[field][::2] = drawn[field][::2, ::-1, ::-1]
        planes = planes_of(drawn["stones"], self._planes)
        return planes, drawn["policy"].astype(np.float32), drawn["value"].copy()

    def _file(self, generation: int) -> Path:
        return self._folder / f"{generation:04}.npz"


def _joined(parts: list[Examples]) -> dict[int, Examples]:
    by_size = defaultdict(list)
    for each in filter(len, parts):
        by_size[each.dtype["stones"].shape[0]].append(each.view(np.uint8))  # bytes copy faster
    return {
        size: np.concatenate(by_size[size]).view(example_layout(size)) for size in sorted(by_size)
    }


def _read(file: Path) -> list[Examples]:
    try:
        with np.load(file) as arrays:
            return list(arrays.values())
    except Exception as error:  # NumPy, zipfile and zlib each have their own
        raise HexlabError(f"{file} is damaged; delete it to resume without its games") from error

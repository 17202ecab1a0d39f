"""The moves that games start with: none, random, balanced, even, or a file's."""

import logging
from collections.abc import Iterator
from pathlib import Path

from numpy.random import Generator, default_rng

from hexlab.arena.openings import drawn
from hexlab.arena.openings.files import read_openings
from hexlab.game.cells import cell_names
from hexlab.study.pairing import BUILT_IN_OPENINGS, Opening, OpeningsOrder
from hexlab.support.digests import digest

#: On this board the even openings are a fixed list, which a later network does not change.
LISTED_SIZE, EVEN_LIST = 11, Path(__file__).with_name("even-11.txt")

#: Increase this whenever a built-in kind would give other openings for the same seed.
_VERSION = "1"


class OpeningBook:
    """`book[pair]` depends only on the arguments here. Openings are made when first needed."""

    def __init__(
        self, source: str, size: int, swap: bool, seed: int, order: OpeningsOrder = "shuffled"
    ) -> None:
        self._source, self._size = source, size
        self._made: list[Opening] = []
        self._supply: Iterator[Opening] | None = _supply(
            source, size, swap, order, default_rng(seed)
        )

    def __getitem__(self, pair: int) -> Opening:
        while self._supply is not None and pair >= len(self._made):
            opening = next(self._supply, None)
            if opening is not None:
                self._made.append(opening)
                continue
            self._supply = None
            if self._source != "none":
                logging.getLogger("hexlab").warning(
                    f"openings={self._source} has run out after {len(self._made):,} openings on "
                    f"{self._size}x{self._size}; they now repeat"
                )
        return self._made[pair % len(self._made)]


def describe_openings(source: str, size: int, swap: bool) -> tuple[str, int | None]:
    """A version that changes whenever the openings do, and a file's number of them."""
    if source == "even" and not swap:
        from hexlab.evaluation.network import shipped_file  # Numba is slow to import

        is_listed = size == LISTED_SIZE
        return digest(_even_list()) if is_listed else f"{_VERSION}-{shipped_file().digest}", None
    if source in BUILT_IN_OPENINGS:
        return _VERSION, None
    openings = read_openings(source, size, swap)
    return digest(openings), len(openings)


def _supply(
    source: str, size: int, swap: bool, order: OpeningsOrder, rng: Generator
) -> Iterator[Opening]:
    names = cell_names(size)
    if source not in BUILT_IN_OPENINGS:
        listed = read_openings(source, size, swap)
        places = range(len(listed)) if order == "file" else rng.permutation(len(listed))
        yield from (listed[place] for place in places)
    elif source == "none":
        yield ()
    elif swap:
        yield from ((names[cell],) for cell in rng.permutation(len(names)))
    elif source == "random":
        pairs = (divmod(draw, len(names)) for draw in rng.permutation(len(names) ** 2))
        yield from ((names[black], names[white]) for black, white in pairs if black != white)
    elif source == "balanced":
        yield from drawn.balanced(size, rng)
    elif size == LISTED_SIZE:
        listed = _even_list()
        yield from (listed[place] for place in rng.permutation(len(listed)))
    else:
        yield from drawn.even(size, rng)


def _even_list() -> list[Opening]:
    return read_openings(str(EVEN_LIST), LISTED_SIZE, swap=False)

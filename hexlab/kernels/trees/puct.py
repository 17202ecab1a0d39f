"""The tree of `zero`'s search, as Python sees it. `descents` has its rules."""

import math
from copy import copy
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hexlab.kernels.compilation import compile_kernels, new_struct
from hexlab.kernels.layout import BLACK, EMPTY, WHITE, Stones, Struct
from hexlab.kernels.planes import new_planes, new_workspaces
from hexlab.kernels.trees import descents
from hexlab.kernels.trees.descents import ANY_MOVE, KEYS, LOST, NODE, OPEN, SEARCH, USED

_MAX_NODES = 260_000  # 275 MB
_TABLE = 2**19
_FREE_DESCENTS = 64  # that may end without a new position before Python gets a turn
_SPARE_NODES = 32_768  # for the descents of all forks that are under way


def compile_tree() -> None:
    compile_kernels(descents.__name__)


class Branches(NamedTuple):
    """The root's moves, likeliest first. Values and proofs are for the root's mover."""

    cells: NDArray[np.uint16]
    priors: NDArray[np.float32]
    visits: NDArray[np.int32]
    values: NDArray[np.float64]  # NaN for an untried move
    proofs: NDArray[np.int8]


class PuctTree:
    """`descend` until it asks for an evaluation of `planes`, then `expand` with the answer."""

    def __init__(
        self,
        size: int,
        planes: int,
        rng: np.random.Generator,
        *,
        exploration: float,
        caution: float,
        sharpness: float,
    ) -> None:
        compile_tree()
        self.size, self.planes = size, new_planes(1, planes, size)
        self._search = search = new_struct(SEARCH)
        search["exploration"], search["caution"] = exploration, caution
        search["sharpness"], search["area"] = sharpness, size**2
        search["turn_bit"] = 1 << int(rng.integers(20, 62))
        search["matters"], search["most_nodes"] = 1, _MAX_NODES - _SPARE_NODES
        self._nodes = np.empty(_MAX_NODES, NODE)  # costs only as far as it is used
        self._nodes[0] = 0
        self._table = np.zeros(_TABLE + 1, np.int32)
        self._table[USED] = 1
        self._make_workspaces()

    def _make_workspaces(self) -> None:
        self.planes = np.zeros_like(self.planes)
        self._tree = self._search, self._nodes, self._table
        self._inputs = *new_workspaces(self.size), self.planes.reshape(-1)

    def fork(self) -> "PuctTree":
        """Another way into the same nodes, so that several positions can wait for the network.

        Only one fork at a time may descend, narrow or expand.
        """
        fork = copy(self)
        fork._search = new_struct(SEARCH)
        fork._make_workspaces()
        return fork

    def follow(self, tree: "PuctTree") -> None:
        """Take the root of the tree from which this was forked."""
        for name in SEARCH.names or ():
            self._search[name] = tree._search[name]

    @property
    def can_grow(self) -> bool:
        """Whether the root still has a choice, and the tree has room."""
        root, has_room = self.root, self._table[USED] < self._search["most_nodes"]
        return bool(root["proof"] == OPEN and root["count"] > 1 and has_room)

    @property
    def root(self) -> Struct:
        return self._nodes[self._search["root"]]

    def set_root(self, stones: Stones, mover: int) -> None:
        """The game must not be over. A tree that is half full is emptied first."""
        search, cells = self._search, stones.ravel()
        if self._table[USED] > len(self._nodes) // 2:
            self._table[:], self._table[USED] = 0, 1
        taken = np.flatnonzero(cells)
        key = np.bitwise_xor.reduce(KEYS[cells[taken], taken], initial=0)
        search["root_key"] = key ^ (KEYS[EMPTY, 0] if mover == WHITE else 0)
        search["root_stones"][: len(cells)], search["root_mover"], search["root"] = cells, mover, 0

    def descend(self, tries: int = _FREE_DESCENTS) -> bool:
        """Search until `planes` holds a new position, or else `tries` times; say which.

        With no tries, only the root is looked up.
        """
        return descents.descend(*self._tree, *self._inputs, ANY_MOVE, tries)

    @property
    def leaf(self) -> tuple[Stones, int]:
        """The stones and the mover of the new position."""
        search = self._search
        mover = BLACK + (search["root_mover"] - BLACK + search["depth"]) % 2
        return search["stones"][: self.size**2], mover

    def narrow(self, matters: NDArray[np.uint8]) -> bool:
        """Keep only the flagged moves of the new position. With none it is lost, and needs no
        `expand`; then this returns False."""
        return descents.narrow(*self._tree, matters)

    def keep_only(self, cells: list[int]) -> None:
        """Drop the root's other moves, unless that would leave none."""
        root = self.root
        kept = np.flatnonzero(np.isin(root["cell"][: root["count"]], cells))
        if len(kept) and root["proof"] == OPEN and (self.branches().proofs[kept] != LOST).any():
            for name in "prior", "visits", "child", "cell":
                root[name][: len(kept)] = root[name][kept]
            root["prior"][: len(kept)] /= root["prior"][: len(kept)].sum()
            root["count"] = root["reached"] = len(kept)
            root["total"] = 1 + root["visits"][: len(kept)].sum()

    def expand(self, logits: NDArray[np.float32], value: float) -> bool:
        """Take the network's answer for `planes`. Returns False if it holds no proper numbers."""
        return descents.expand(*self._tree, logits, value)

    def branches(self) -> Branches:
        root = self.root
        children, cells, priors, visits = (
            root[name][: root["count"]].copy() for name in ("child", "cell", "prior", "visits")
        )
        values = np.where(children, 1 - self._nodes["mean"][children], math.nan)
        return Branches(cells, priors, visits, values, -self._nodes["proof"][children])

    def line(self) -> list[int]:
        """The cells of the best moves from the root on, as far as they have been searched."""
        cells = np.empty(self.size**2, np.uint16)
        length = descents.best_line(self._search, self._nodes, cells)
        return list(map(int, cells[:length]))

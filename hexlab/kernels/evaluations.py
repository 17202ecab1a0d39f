"""What every evaluation offers: a position's candidates, to Python and to compiled searches."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from hexlab.kernels.callbacks import HOOK
from hexlab.kernels.compilation import inlined, new_struct
from hexlab.kernels.layout import CELLS, Stones, Struct, struct_layout
from hexlab.kernels.moves import MOVE
from hexlab.kernels.pointers import array_at

#: Whether a stone can lower its owner's score. With ASK, that depends on the move.
MAY_HURT, NEVER_HURTS, ASK = range(3)

#: A compiled search fills in the question, calls `find`, and reads the answer.
QUERY = struct_layout(
    # The question.
    stones=(np.int8, CELLS),
    size=np.int64,
    mover=np.int64,
    cutoff=np.float64,
    # The answer.
    moves=np.int64,  # the address of an array of MOVE, best first
    count=np.int64,
    others_lose=np.int64,  # whether each move that is no candidate is known to lose
    # The evaluation.
    find=HOOK,
    workspace=np.int64,  # the address of its own struct
    a_stone=np.int64,  # MAY_HURT, NEVER_HURTS or ASK
    # With ASK, `check` says whether no reply to `last_move` can raise that move's score.
    check=HOOK,
    last_move=np.int64,
    key=np.int64,  # of the position before that move
    reply_only_lowers=np.int64,
)
moves_at = array_at(MOVE, (CELLS,))


class Evaluation(ABC):
    """A workspace that finds candidates. Every position must be of a game that is not over."""

    @abstractmethod
    def candidates(self, stones: Stones, mover: int, cutoff: float) -> NDArray[np.void]:
        """Return an array of MOVE, best first."""

    @abstractmethod
    def connect(self, query: Struct) -> None:
        """Enter in the query how compiled code calls this evaluation."""

    def set_size(self, stones: Stones) -> None:  # noqa: B027 (most need nothing)
        """Prepare for queries about boards of this size."""

    def raise_error(self) -> NoReturn:
        """Raise the error that made a call from compiled code fail."""
        raise NotImplementedError

    @cached_property
    def found(self) -> NDArray[np.void]:
        """The moves that answer the query."""
        return np.empty(CELLS, MOVE)

    @cached_property
    def query(self) -> Struct:
        query = new_struct(QUERY)
        query["moves"] = self.found.ctypes.data
        self.connect(query)
        return query


@inlined
def copy_position(query: Struct, circuit: Struct) -> None:
    for cell in range(query.size * query.size):
        circuit.stones[cell] = query.stones[cell]

"""Running a user's whole search, and the decision that its reports lead to."""

import math
import weakref
from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from hexlab.compiler.calls import numbers_of
from hexlab.compiler.errors import with_users_line
from hexlab.compiler.lowering import take_place_of_failure
from hexlab.compiler.search.arguments import read_text
from hexlab.compiler.search.entry import prepared_search
from hexlab.game.board import Board
from hexlab.game.cells import STONE, SWAP, cell_index, cell_names
from hexlab.game.decision import TREE_FULL, Candidate, Decision, Deferred
from hexlab.kernels.compilation import compile_kernels, new_structs
from hexlab.kernels.custom_search import answers, nodes, reports
from hexlab.kernels.custom_search.state import SEARCH, StoppedError, start_move
from hexlab.kernels.layout import CELLS, EMPTY, Struct
from hexlab.kernels.rng import new_seed
from hexlab.parts.part import Part
from hexlab.search.custom_requests import Requests
from hexlab.search.limit import Limit
from hexlab.search.root import forced, until_the_end
from hexlab.support.files import LoadedFile
from hexlab.support.user_functions import is_jitted

#: A state is never freed, since a plain Python search may have kept an array that lies in it.
_spare_states: list[Struct] = []


class CustomSearch:
    """A user's search for one game. Its tables last for the game, and its trees for one move."""

    def __init__(self, part: Part, network: LoadedFile | None = None) -> None:
        states = _spare_states.pop() if _spare_states else new_structs(1, SEARCH)
        weakref.finalize(self, _spare_states.append, states)
        self._part, self._state, address = part, states[0], states.ctypes.data
        self._run, self._names = prepared_search(part, address)
        if network and is_jitted(part.function) and "network" not in self._names:
            raise part.fault("never calls search.network, so the setting network has no effect")
        numbers = numbers_of(part)
        self._state["hook"]["numbers"][: len(numbers)], self._state["circuit"] = numbers, 0
        self._requests = Requests(part, network, self._state, address)
        self.trees = self._requests.trees
        for module in start_move.__module__, reports.__name__, answers.__name__:
            compile_kernels(module)

    def prepare_for(self, size: int) -> None:
        self._requests.prepare_for(size, self._names)

    def search(self, board: Board, limit: Limit, rng: Generator) -> Decision:
        if wins := board.winning_cells(board.to_move):
            return forced(board, wins[0])
        state = self._state
        start_move(state, board.cells, STONE[board.to_move], _last_stone(board), new_seed(rng))
        self._requests.start_move(limit)
        take_place_of_failure()  # that of an earlier search
        try:
            cell = self._run(state)
        except StoppedError:
            pass
        except Exception as error:
            if not is_jitted(self._part.function):  # it has a traceback
                raise
            raise with_users_line(error, self._part) from None
        if not state["hook"]["is_done"]:
            self._requests.raise_error()
        return self._decision(board, cell)

    def _decision(self, board: Board, cell: int) -> Decision:
        state, names = self._state, cell_names(board.size)
        if not 0 <= cell < len(names):
            raise self._part.fault(
                f"returned {cell}, which is not a cell of a board of {len(names)}"
            )
        if state["cells"][cell] != EMPTY:
            raise self._part.fault(f"returned {cell}, which is {names[cell]} and is taken")
        line, listed = np.empty(CELLS + 1, np.int16), np.empty(CELLS, reports.REPORT)
        line[0], tree = cell, state["reported_tree"]
        line = line[: nodes.read_tree(self.trees.at(tree).tree, state, cell, line) if tree else 1]
        if (count := reports.list_reports(state, line, listed)) < 0:
            raise self._part.fault(_complaint(count, listed[0]))
        depth, phase = int(state["depth"]), read_text(state["texts"][0]) or None
        # Alpha-beta asks `goes_on` only to watch the time, and its calls are no playouts.
        playouts = 0 if phase == "alphabeta" else int(state["done"])
        return Decision(
            names[cell],
            candidates=Deferred(lambda: _candidates(listed[:count], names), count),
            phase=phase,
            playouts=playouts or None,
            depth=depth if depth >= 0 else None,
            value=_or_none(float(state["values"][cell])),
            proved=bool(state["proved"][cell]),
            line=Deferred(lambda: until_the_end(board, line)),
            stats=self._stats(),
        )

    def _stats(self) -> dict[str, float]:
        state = self._state
        rows = range(1, state["logged_count"] + 1)
        stats = {read_text(state["texts"][row]): float(state["logged"][row]) for row in rows}
        return stats | {TREE_FULL: 1.0} if state["tree_is_full"] else stats


def _complaint(fault: int, report: Struct) -> str:
    if fault == reports.BAD_VALUE:
        return f"reported the value {report['value']:g}; it must be from 0 to 1"
    if fault == reports.BAD_VISITS:
        return f"reported {report['visits']:g} visits"
    return "has a tree that plays a cell twice. Put each move on the board before tree.expand"


def _candidates(listed: Struct, names: tuple[str, ...]) -> Iterator[Candidate]:
    for cell, visits, value in listed.tolist():
        count = None if math.isnan(visits) else round(visits)
        yield Candidate(names[cell], None, count, _or_none(value))


def _last_stone(board: Board) -> int:
    """The cell of the opponent's last move. After a swap, its stone is the only one."""
    if not board.moves:
        return -1
    is_swap = board.moves[-1] == SWAP
    return int(board.cells.argmax()) if is_swap else cell_index(board.moves[-1], board.size)


def _or_none(number: float) -> float | None:
    return None if math.isnan(number) else number

"""Running a user's whole search, and the decision that its reports lead to."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from hexlab.compiler.calls import numbers_of
from hexlab.compiler.errors import with_users_line
from hexlab.compiler.lowering import take_place_of_failure
from hexlab.compiler.search.entry import compiled_search
from hexlab.game.board import Board
from hexlab.game.cells import STONE, SWAP, cell_index, cell_names
from hexlab.game.decision import Candidate, Decision, Deferred
from hexlab.kernels.circuit.conductance import CIRCUIT, set_stones
from hexlab.kernels.compilation import compile_kernels, new_structs
from hexlab.kernels.custom_search import nodes, reports
from hexlab.kernels.custom_search.circuit import compiled_evaluate_moves
from hexlab.kernels.custom_search.state import SEARCH, StoppedError
from hexlab.kernels.layout import CELLS, EMPTY, Struct
from hexlab.kernels.rng import new_seed
from hexlab.parts.part import Part
from hexlab.search.custom_requests import Requests
from hexlab.search.limit import Limit
from hexlab.search.root import forced, until_the_end


class CustomSearch:
    """For one game. Its tables last for the game, and its trees for one move."""

    def __init__(self, part: Part) -> None:
        self._part, self._compiled = part, compiled_search(part)
        self._states = new_structs(1, SEARCH)
        self._state = state = self._states[0]
        numbers = numbers_of(part)
        state["hook"]["numbers"][: len(numbers)] = numbers
        self._requests, self._circuits = Requests(part, self._states), None
        compile_kernels(reports.__name__)
        if "evaluate_moves" in self._compiled.names:
            self._circuits = new_structs(1, CIRCUIT)
            state["circuit"] = self._circuits.ctypes.data
            state["evaluate_moves"] = compiled_evaluate_moves().address
        if "tree" in self._compiled.names:
            compile_kernels(nodes.__name__)
            nodes.compiled_add_children()

    def search(self, board: Board, limit: Limit, rng: Generator) -> Decision:
        if wins := board.winning_cells(board.to_move):
            return forced(board, wins[0])
        stones, mover = board.cells, STONE[board.to_move]
        if self._circuits is not None:
            set_stones(self._circuits[0], stones)
        self._requests.start_move(limit)
        take_place_of_failure()  # that of an earlier search
        try:
            cell = self._compiled.run(self._state, stones, mover, _last_stone(board), new_seed(rng))
        except StoppedError:
            pass
        except Exception as error:
            raise with_users_line(error, self._part) from None
        if not self._state["hook"]["is_done"]:
            self._requests.raise_error()
        return self._decision(board, cell)

    def _decision(self, board: Board, cell: int) -> Decision:
        state, names = self._state, cell_names(board.size)
        if not 0 <= cell < len(names):
            raise self._part.fault(f"returned {cell}, which is no cell of a board of {len(names)}")
        if state["cells"][cell] != EMPTY:
            raise self._part.fault(f"returned {cell}, which is {names[cell]} and is taken")
        line, listed = np.empty(CELLS + 1, np.int16), np.empty(CELLS, reports.REPORT)
        tree, line[0] = self._requests.tree_at(state["reported_tree"]), cell
        line = line[: 1 if tree is None else nodes.read_tree(tree, state, cell, line)]
        if (count := reports.list_reports(state, line, listed)) < 0:
            raise self._part.fault(_complaint(count, listed[0]))
        depth = int(state["depth"])
        return Decision(
            names[cell],
            candidates=Deferred(lambda: _candidates(listed[:count], names), count),
            playouts=int(state["done"]),
            depth=depth if depth >= 0 else None,
            value=_or_none(float(state["values"][cell])),
            proved=bool(state["proved"][cell]),
            line=Deferred(lambda: until_the_end(board, line)),
        )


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

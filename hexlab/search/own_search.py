"""Running a user's whole search, and the decision that its reports lead to."""

import ctypes
import math
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from hexlab.game.board import Board
from hexlab.game.cells import STONE, SWAP, cell_index, cell_names
from hexlab.game.decision import Candidate, Decision
from hexlab.kernels.circuit.conductance import CIRCUIT, set_stones
from hexlab.kernels.compilation import compile_kernels, new_structs
from hexlab.kernels.hooks import Callback
from hexlab.kernels.layout import EMPTY, Struct
from hexlab.kernels.own_calls import numbers_of
from hexlab.kernels.own_errors import named_in_errors
from hexlab.kernels.own_search import nodes
from hexlab.kernels.own_search.entry import compiled_search
from hexlab.kernels.own_search.evaluation import compiled_evaluate_moves
from hexlab.kernels.own_search.state import SEARCH, StoppedError
from hexlab.parts.part import Part
from hexlab.search.limit import Limit
from hexlab.search.own_requests import Memory, Requests, borrowed_memory
from hexlab.search.root import unsearched, until_the_end


class OwnSearch:
    """For one game. Its tables last for the game, and its trees for one move."""

    def __init__(self, part: Part) -> None:
        self._part, self._compiled = part, compiled_search(part)
        self._states = new_structs(1, SEARCH)
        self._state = state = self._states[0]
        numbers = numbers_of(part)
        state["hook"]["numbers"][: len(numbers)] = numbers
        self._circuits = None
        if "evaluate_moves" in self._compiled.names:
            self._circuits = new_structs(1, CIRCUIT)
            state["circuit"] = self._circuits.ctypes.data
            state["evaluate_moves"] = compiled_evaluate_moves().address
        if "tree" in self._compiled.names:
            compile_kernels(nodes.__name__)
            nodes.compiled_add_children()

    def search(self, board: Board, limit: Limit, rng: Generator) -> Decision:
        if wins := board.winning_cells(board.to_move):
            return replace(unsearched(board, wins[0]), phase=None)
        self._start(board, rng)
        with borrowed_memory() as memory:
            return self._decision(board, self._run(limit, memory), memory)

    def _run(self, limit: Limit, memory: Memory) -> int:
        requests = Requests(self._part, self._states, limit, memory)
        callback = Callback(requests.answer)
        self._state["hook"]["address"] = ctypes.cast(callback, ctypes.c_void_p).value
        with named_in_errors(self._part), suppress(StoppedError):
            cell = self._compiled.run(self._state)
        if not self._state["hook"]["is_done"]:
            # Without an error, Ctrl-C came before the answer had begun.
            raise requests.error or KeyboardInterrupt
        return int(cell)

    def _start(self, board: Board, rng: Generator) -> None:
        state = self._state
        state["cells"][: board.size**2], state["size"] = board.cells.ravel(), board.size
        state["last_move"] = _last_stone(board)
        state["shown"] = state["cells"]
        state["mover"], state["seed"] = STONE[board.to_move], rng.integers(2**63)
        state["visits"], state["values"], state["proved"] = math.nan, math.nan, False
        state["done"], state["allowed"], state["depth"], state["reported_tree"] = 0, 0, -1, 0
        state["progress_at_zero"], state["hook"]["is_done"] = 0, True
        if self._circuits is not None:
            set_stones(self._circuits[0], board.cells)

    def _decision(self, board: Board, cell: int, memory: Memory) -> Decision:
        state, names = self._state, cell_names(board.size)
        if not 0 <= cell < len(names):
            raise self._part.fault(f"returned {cell}, which is no cell of a board of {len(names)}")
        if state["cells"][cell] != EMPTY:
            raise self._part.fault(f"returned {cell}, which is {names[cell]} and is taken")
        visits, values, line = state["visits"], state["values"], [cell]
        for tree in memory.trees:
            if tree.ctypes.data == state["reported_tree"]:
                _add_root_of(tree[0], visits, values)
                line = _line_in(tree[0], cell)
        if len(set(line)) < len(line) or state["cells"][line].any():
            raise self._part.fault(
                "has a tree that plays a cell twice. Put each move on the board before tree.expand"
            )
        if wrong := values[(values < 0) | (values > 1)].tolist():
            raise self._part.fault(f"reported the value {wrong[0]:g}; it must be from 0 to 1")
        if wrong := visits[(visits < 0) | (visits > 2**53)].tolist():
            raise self._part.fault(f"reported {wrong[0]:g} visits")
        cells = np.flatnonzero(~(np.isnan(visits) & np.isnan(values)))
        rows = zip(cells.tolist(), visits[cells].tolist(), values[cells].tolist(), strict=True)
        return Decision(
            names[cell],
            candidates=tuple(
                Candidate(names[at], None, None if math.isnan(n) else round(n), _or_none(value))
                for at, n, value in rows
            ),
            playouts=int(state["done"]),
            depth=int(state["depth"]) if state["depth"] >= 0 else None,
            value=_or_none(float(values[cell])),
            proved=bool(state["proved"][cell]),
            line=until_the_end(board, [names[each] for each in line]),
        )


def _last_stone(board: Board) -> int:
    """The cell of the opponent's last move. After a swap, its stone is the only one."""
    if not board.moves:
        return -1
    is_swap = board.moves[-1] == SWAP
    return int(board.cells.argmax()) if is_swap else cell_index(board.moves[-1], board.size)


def _or_none(number: float) -> float | None:
    return None if math.isnan(number) else number


def _children(tree: Struct, node: int) -> slice:
    first = int(tree["first_child"][node])
    return slice(first, first + max(int(tree["child_count"][node]), 0))


def _add_root_of(tree: Struct, visits: NDArray[np.float64], values: NDArray[np.float64]) -> None:
    """What the search has reported of a single move stays."""
    children = _children(tree, 0)
    moves, counts = tree["move"][children], tree["visits"][children]
    means = tree["wins"][children] / np.where(counts > 0, counts, math.nan)
    visits[moves] = np.where(np.isnan(visits[moves]), counts, visits[moves])
    values[moves] = np.where(np.isnan(values[moves]), means, values[moves])


def _line_in(tree: Struct, cell: int) -> list[int]:
    """The root's move on `cell`, and the most visited moves after it."""
    children, line = _children(tree, 0), [cell]
    node = children.start + int(np.argmax(tree["move"][children] == cell))
    while (visits := tree["visits"][children := _children(tree, node)]).any():
        node = children.start + int(visits.argmax())
        line.append(int(tree["move"][node]))
    return line

"""The third argument of a user's search. Its methods are compiled into that search."""

import math

import numpy as np
from numpy.typing import NDArray

from hexlab.compiler.search.empty_cells import EmptyCells, empty_cells_at
from hexlab.compiler.search.handles import handle_type
from hexlab.compiler.search.tree import Tree, tree_at
from hexlab.kernels.custom_search.state import NEW_TREE, SEARCH, SLICE, ask
from hexlab.kernels.layout import BLACK, CELLS, EMPTY, WHITE, Stones, Struct, signed, unsigned
from hexlab.kernels.playouts.on_cells import BUFFER, copy_in
from hexlab.kernels.pointers import address_of, call_address, on_stack, square, struct_at
from hexlab.kernels.rng import below, random_bits
from hexlab.kernels.simd import load, repeat, store


class Search:
    """What hexlab gives a search for one move: a budget, random numbers and a way to report."""

    _state: Struct

    def goes_on(self) -> bool:
        """Count one playout. It is False once the playouts or the time for this move are spent."""
        state = self._state
        if state.done == state.allowed and not ask(state, SLICE):
            return False
        state.done += 1
        return True

    def progress(self) -> float:
        """The share of the budget that is spent, from 0 to 1."""
        state = self._state
        return float(min(state.progress_at_zero + state.progress_a_playout * state.done, 1.0))

    def random(self, n: int) -> int:
        """A whole number from 0 to n - 1."""
        if not 0 < n <= 2**31:
            raise ValueError("search.random(n) needs an n from 1 to 2**31")
        return below(random_bits(self._state), n)

    def uniform(self) -> float:
        """A number from 0 up to 1, but never 1."""
        return (random_bits(self._state) & 2**53 - 1) * 2.0**-53

    def seed(self) -> int:
        """A seed for a function of `hexlab.jit`."""
        return random_bits(self._state) & 0x7FFFFFFFFFFFFFFF

    def position(self) -> Stones:
        """A copy of this move's position, to play on. Each call resets and gives the same array."""
        state = self._state
        for start in range(0, state.size * state.size, 64):
            store(state.board, start, load(state.cells, start, 64))
        return square(state.board, state.size, True)  # type: ignore[no-any-return]

    def last_move(self) -> int:
        """The opponent's last move, or -1 if there is none."""
        return signed(self._state.last_move)

    def tree(self) -> Tree:
        """A new tree for this move. It has the root and the root's children."""
        return tree_at(ask(self._state, NEW_TREE))  # type: ignore[no-any-return]

    def empty_cells(self, cells: Stones) -> EmptyCells:
        """The position's empty cells, for a playout. Each call resets and gives the same object."""
        state, count = self._state, 0
        if cells.size != state.size * state.size:
            raise ValueError("empty_cells needs a board of the game's size")
        empty = state.empty
        for start in range(0, CELLS, 32):
            store(empty.place, start, repeat(np.int16(-1), 32))
        for move, stone in enumerate(cells.flat):
            empty._moves[unsigned(count)] = move
            empty.place[unsigned(move)] = count | -int(stone != EMPTY)
            count += stone == EMPTY
        empty.count, empty.seed = count, random_bits(state)
        return empty_cells_at(address_of(empty._moves))  # type: ignore[no-any-return]

    def evaluate_moves(self, cells: Stones, mover: int) -> NDArray[np.float64]:
        """For each move, ln(R_opponent / R_mover) after it, by the paper's circuit.

        It is infinite for a move that wins, and minus infinite on a stone.
        """
        state, buffer, values = self._state, on_stack(BUFFER), np.empty(cells.size)
        if len(cells) != state.size or not BLACK <= mover <= WHITE:
            raise ValueError("evaluate_moves needs a board of the game's size, and 1 or 2")
        copy_in(buffer, cells)
        state.to_move = mover
        call_address(state.evaluate_moves, state, buffer, values)
        if not state.answer:
            raise ValueError("evaluate_moves needs a game that is not over")
        return values

    def report(
        self, move: int, visits: float = math.nan, value: float = math.nan, proved: bool = False
    ) -> None:
        """Say what is known of a move. `value` is the mover's chance to win after it.

        What is left out stays as it was. With `proved`, the value is exact.
        """
        state = self._state
        if not 0 <= move < state.size * state.size or state.cells[move] != EMPTY:
            raise ValueError("search.report needs a move on an empty cell")
        if not math.isnan(visits):
            state.visits[move] = visits
        if not math.isnan(value):
            state.values[move], state.proved[move] = value, proved

    def report_tree(self, tree: Tree) -> None:
        """Report the visits and mean results of the root's children, and the most visited line."""
        self._state.reported_tree = address_of(tree.visits)

    def report_depth(self, depth: int) -> None:
        """Say how many plies were searched."""
        self._state.depth = depth


SEARCH_TYPE = handle_type(Search, SEARCH, {})
search_at = struct_at(SEARCH_TYPE)

"""The third argument of a user's search. Its methods are compiled into that search."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hexlab.compiler.search.arguments import ask_about, choose_moves, holds_text, write_text
from hexlab.compiler.search.empty_cells import EmptyCells, empty_cells_at
from hexlab.compiler.search.handles import Handle, HandleType
from hexlab.compiler.search.tree import Tree, tree_at
from hexlab.kernels.custom_search.state import (
    CIRCUIT,
    KEPT_TREE,
    MAX_LOGGED,
    MUST_PLAY,
    NETWORK,
    NEW_TREE,
    SEARCH,
    SLICE,
    SLOPE,
    ask,
)
from hexlab.kernels.layout import CELLS, EMPTY, Stones, signed, unsigned
from hexlab.kernels.pointers import address_of, call_address, square, struct_at
from hexlab.kernels.rng import below, random_bits
from hexlab.kernels.simd import load, repeat, store

_IS_OVER = "it needs a game that is not over; check jit.winner first"


class Search(Handle):
    """What hexlab gives a search for one move: its budget, its tools and a way to report.

    In its methods, `cells` is an int8 array of shape (size, size), and `mover` is 1 for Black or 2
    for White. An array *by move* has the shape (size * size,).
    """

    def goes_on(self) -> bool:
        """Count one playout, and tell whether the budget of this move still allows it."""
        state = self._state
        if state.done == state.allowed and not ask(state, SLICE):
            return False
        state.done += 1
        return True

    def progress(self) -> float:
        """Return the share of the budget that is spent, from 0 to 1."""
        state = self._state
        return float(min(state.progress_offset + state.progress_per_playout * state.done, 1.0))

    def is_timed(self) -> bool:
        """Tell whether the budget is a time, from `time` or a clock, and not `playouts`."""
        return bool(self._state.is_timed)

    def random(self, n: int) -> int:
        """Draw a whole number from 0 to n - 1."""
        if not 0 < n <= 2**31:
            raise ValueError("search.random(n) needs an n from 1 to 2**31")
        return below(random_bits(self._state), n)

    def uniform(self) -> float:
        """Draw a number from 0 up to 1, but never 1."""
        return (random_bits(self._state) & 2**53 - 1) * 2.0**-53

    def seed(self) -> int:
        """Draw a seed for a function of `hexlab.jit`."""
        return random_bits(self._state) & 0x7FFFFFFFFFFFFFFF

    def position(self) -> Stones:
        """Return a copy of this move's position, to play on. Each call resets the same array."""
        state = self._state
        for start in range(0, state.size * state.size, 64):
            store(state.board, start, load(state.cells, start, 64))
        return square(state.board, state.size, True)  # type: ignore[no-any-return]

    def last_move(self) -> int:
        """Return the opponent's last move, or -1 if there is none."""
        return signed(self._state.last_move)

    def tree(self, keep: bool = False, moves: Any = None) -> Tree:
        """Return a tree that has the root and its children, or only those for `moves`.

        With `keep`, it is the subtree of this position from the player's last move, with all its
        statistics. It is a new tree if there is no such subtree. `moves` is as in `tree.expand`.
        """
        state = self._state
        choose_moves(state, state.cells, moves)
        tree: Tree = tree_at(ask(state, KEPT_TREE if keep else NEW_TREE))
        tree.expand(0, square(state.cells, state.size, True), moves)
        return tree

    def empty_cells(self, cells: Stones) -> EmptyCells:
        """Return the position's empty cells, for a playout. Each call resets the same object."""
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
        """Return the paper's score after each move, ln(R_opponent / R_mover), as an array by move.

        The score is infinite for a move that wins, and minus infinite on a stone.
        """
        state, scores = self._state, np.empty(cells.size)
        ask_about(state, cells, mover)
        state.circuit = state.circuit or ask(state, CIRCUIT)
        call_address(state.evaluate_moves, state, state.asked, scores)
        if not state.answer:
            raise ValueError(_IS_OVER)
        return scores

    def candidates(
        self, cells: Stones, mover: int, cutoff: float
    ) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """Return the paper's candidate moves, best first, and an array of their scores.

        A candidate gains at least `cutoff` times as much score as the best move does. A move that
        wins is the only candidate. If the opponent threatens to win, only the blocks are.
        """
        state = self._state
        if not 0 <= cutoff <= 1:
            raise ValueError("the cutoff must be from 0 to 1")
        ask_about(state, cells, mover)
        state.circuit = state.circuit or ask(state, CIRCUIT)
        state.number = cutoff
        call_address(state.find_candidates, state, state.asked, state.cells)
        if not state.answer:
            raise ValueError(_IS_OVER)
        moves, scores = np.empty(state.answer, np.int64), np.empty(state.answer)
        for index in range(state.answer):
            moves[index], scores[index] = (
                state.candidates[index].cell,
                state.candidates[index].score,
            )
        return moves, scores

    def slope(self) -> float:
        """Return how much the log-odds of a win rise with a move's score, on this size of board.

        hexlab measures that with random playouts. It turns a score into a chance to win.
        """
        ask(self._state, SLOPE)
        return float(self._state.number)

    def network(self, cells: Stones, mover: int) -> tuple[NDArray[np.float64], float]:
        """Return the network's policy, as an array by move, and the mover's chance to win.

        The policy adds up to 1, and is 0 on a stone. The network is the one that comes with hexlab,
        or that of the player's setting `network=FILE.onnx`.
        """
        state, policy = self._state, np.empty(cells.size)
        ask_about(state, cells, mover)
        if not ask(state, NETWORK):
            raise ValueError(_IS_OVER)
        for move in range(len(policy)):
            policy[move] = state.by_move[move]
        return policy, state.number

    def must_play(self, cells: Stones, mover: int) -> NDArray[np.bool_]:
        """Return whether each move avoids a loss to a virtual connection, as an array by move.

        It is False on a stone. If it is False everywhere, the mover has lost against best play.
        """
        state, is_open = self._state, np.empty(cells.size, np.bool_)
        ask_about(state, cells, mover)
        if not ask(state, MUST_PLAY):
            raise ValueError(_IS_OVER)
        for move in range(len(is_open)):
            is_open[move] = state.by_move[move] > 0
        return is_open

    def report(
        self, move: int, visits: float = math.nan, value: float = math.nan, proved: bool = False
    ) -> None:
        """Report what is known of a move. `value` is the mover's chance to win after it.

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
        """Report how many plies were searched."""
        self._state.depth = depth

    def report_phase(self, name: str) -> None:
        """Name the phase that has chosen this move. Tables and plots show each phase's share.

        In the phase "alphabeta", the calls of `goes_on` only watch the budget, and are not reported
        as playouts.
        """
        write_text(self._state.texts[0], name)

    def log(self, name: str, value: float) -> None:
        """Report a number for this move, as `Decision.stats` does. A later value replaces it.

        It becomes a column of `run.moves`, and its mean is in the summary and the tables.
        """
        state, row = self._state, 1
        while row <= state.logged_count and not holds_text(state.texts[row], name):
            row += 1
        if row > state.logged_count:
            if row > MAX_LOGGED:
                raise ValueError("a search can log at most 32 names")
            write_text(state.texts[row], name)
            state.logged_count = row
        state.logged[row] = value


class SearchType(HandleType):
    pass


SEARCH_TYPE = Search.register(SearchType, SEARCH, {})
search_at = struct_at(SEARCH_TYPE)

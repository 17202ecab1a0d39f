"""An immutable Hex position."""

from collections.abc import Iterable
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from hexlab.errors import HexlabError, IllegalMoveError
from hexlab.game.cells import (
    STONE,
    SWAP,
    Colour,
    already_taken,
    cell_index,
    cell_names,
    check_size,
    mirrored,
    opponent,
)
from hexlab.game.chains import completing_cells, joins_borders, shortest_chain
from hexlab.game.drawing import board_svg


class Board:
    """A position and the moves that led to it. `play` returns a new board."""

    # The stones are kept twice: as a set of bits for each colour, and as a byte for each cell.
    __slots__ = ("_black", "_cells", "_moves", "_size", "_swap", "_to_move", "_white", "_winner")

    def __init__(self, size: int = 11, swap: bool = False) -> None:
        self._size = check_size(size)
        self._swap = bool(swap)
        self._black = self._white = 0
        self._cells = bytes(self._size**2)
        self._moves: tuple[str, ...] = ()
        self._to_move: Colour = "black"
        self._winner: Colour | None = None

    @classmethod
    def from_moves(cls, moves: Iterable[str], size: int = 11, swap: bool = False) -> "Board":
        """Return the position after these moves from the empty board."""
        board = cls(size, swap)
        for move in moves:
            board = board.play(move)
        return board

    @classmethod
    def from_stones(
        cls, black: Iterable[str], white: Iterable[str], *, size: int = 11, to_move: Colour
    ) -> "Board":
        """Return a position with these stones. It has no history of moves and no swap rule."""
        if to_move not in ("black", "white"):
            raise HexlabError(f"to_move must be 'black' or 'white', not {to_move!r}")
        board = cls(size)
        for name in black:
            board._put(board._free_index(name), "black")
        for name in white:
            board._put(board._free_index(name), "white")
        board._to_move = to_move
        for colour in (to_move, opponent(to_move)):
            if shortest_chain(board._held_by(colour), colour, board.size):
                board._winner = colour
        return board

    @property
    def size(self) -> int:
        """The number of cells along a border."""
        return self._size

    @property
    def swap(self) -> bool:
        """Whether the game is played with the swap rule."""
        return self._swap

    @property
    def moves(self) -> tuple[str, ...]:
        """The game so far, as names such as "f6"."""
        return self._moves

    @property
    def to_move(self) -> Colour:
        """The colour whose turn it is, or would be if the game were not over."""
        return self._to_move

    @property
    def winner(self) -> Colour | None:
        """None until the game ends, and then "black" or "white"."""
        return self._winner

    @property
    def can_swap(self) -> bool:
        """Whether "swap-pieces" is a legal move now."""
        return self._swap and len(self._moves) == 1

    @property
    def cells(self) -> NDArray[np.int8]:
        """A new array indexed by [row, column]: 0 is empty, 1 black, 2 white."""
        return np.ndarray((self._size, self._size), np.int8, bytearray(self._cells))

    @property
    def legal_moves(self) -> tuple[str, ...]:
        """The empty cells in row order, and then the swap if it is legal. Empty after a win."""
        if self._winner:
            return ()
        return self._names(self._empty) + ((SWAP,) if self.can_swap else ())

    @property
    def winning_chain(self) -> tuple[str, ...]:
        """A shortest path of the winner's stones from border to border; empty before the end."""
        if self._winner is None:
            return ()
        chain = shortest_chain(self._held_by(self._winner), self._winner, self._size)
        return tuple(cell_names(self._size)[index] for index in chain)

    def winning_cells(self, colour: Colour) -> tuple[str, ...]:
        """Return the empty cells on which the colour would win at once, in row order."""
        stones = self._held_by(colour)
        if stones.bit_count() < self._size - 1:
            return ()
        cells = completing_cells(stones, colour, self._size) & ~(self._black | self._white)
        return self._names(cells) if cells else ()

    def stones(self, colour: Colour) -> tuple[str, ...]:
        """Return the cells that the colour holds, in row order."""
        return self._names(self._held_by(colour))

    def play(self, move: str) -> "Board":
        """Return the board after `move`, or raise `InvalidMoveError` or `IllegalMoveError`."""
        if self._winner:
            raise IllegalMoveError(f"cannot play {move}: {self._winner} has already won")
        after = object.__new__(Board)
        after._size, after._swap, after._winner = self._size, self._swap, None
        after._to_move = opponent(self._to_move)
        if isinstance(move, str) and move.strip().lower() == SWAP:
            if not self.can_swap:
                raise IllegalMoveError(
                    f"{SWAP} is legal only as the second move of a game with the swap rule"
                )
            after._moves = (*self._moves, SWAP)
            after._black, after._white, after._cells = 0, 0, bytes(self._size**2)
            after._put(cell_index(mirrored(self._moves[0], self._size), self._size), "white")
            return after
        index = self._free_index(move)
        after._moves = (*self._moves, cell_names(self._size)[index])
        after._black, after._white, after._cells = self._black, self._white, self._cells
        after._put(index, self._to_move)
        if joins_borders(index, after._held_by(self._to_move), self._to_move, self._size):
            after._winner = self._to_move
        return after

    def _put(self, index: int, colour: Colour) -> None:
        """Add a stone to a board that is still being built."""
        self._black |= (colour == "black") << index
        self._white |= (colour == "white") << index
        self._cells = b"%b%c%b" % (self._cells[:index], STONE[colour], self._cells[index + 1 :])

    @property
    def _empty(self) -> int:
        return ((1 << self._size**2) - 1) ^ self._black ^ self._white

    def _held_by(self, colour: Colour) -> int:
        return self._black if colour == "black" else self._white

    def _free_index(self, name: str) -> int:
        index = cell_index(name, self._size)
        if (self._black | self._white) >> index & 1:
            raise already_taken(cell_names(self._size)[index])
        return index

    def _names(self, cells: int) -> tuple[str, ...]:
        packed = np.frombuffer(cells.to_bytes(self._size**2 // 8 + 1, "little"), np.uint8)
        flags = np.unpackbits(packed, count=self._size**2, bitorder="little")
        return tuple(compress(cell_names(self._size), flags.tobytes()))

    def _identity(self) -> tuple[object, ...]:
        return self._size, self._swap, self._black, self._white, self._to_move, self._moves

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        state = f"{self._winner} won" if self._winner else f"{self._to_move} to move"
        return f"<Board {self._size}x{self._size}, {state}: {' '.join(self._moves)}>"

    def _repr_svg_(self) -> str:
        numbers = {move: number for number, move in enumerate(self._moves, start=1)}
        stones = {cell: (c, numbers.get(cell, 0)) for c in STONE for cell in self.stones(c)}
        return board_svg(self._size, stones, self.winning_chain)

    def __str__(self) -> str:
        """A diagram: X is black, O is white."""
        letters = " ".join(name[0] for name in cell_names(self._size)[: self._size])
        rows = (
            f"{' ' * row}{row + 1:>2}  {' '.join('.XO'[cell] for cell in cells)}"
            for row, cells in enumerate(self.cells)
        )
        return "\n".join([f"   {letters}", *rows])

r"""Cells, their names and their neighbours.

      a b c
    1  . . .        Black joins the first and last rows,
     2  . . .       White the first and last columns.
      3  . . .      b2 touches b1, c1, a2, c2, a3 and b3.

A cell's index is row * size + column, counted from 0: "row order".
"""

import re
from functools import cache
from numbers import Integral
from string import ascii_lowercase
from typing import Literal

from hexlab.errors import HexlabError, IllegalMoveError, InvalidMoveError, coded

Colour = Literal["black", "white"]

#: A colour's number in `Board.cells`.
STONE: dict[Colour, int] = {"black": 1, "white": 2}

MIN_SIZE, MAX_SIZE = 2, 19
SWAP = "swap-pieces"
#: Any of these answers of a player or an engine means the swap.
SWAP_WORDS = (SWAP, "swap-sides", "swap")


def opponent(colour: Colour) -> Colour:
    return "white" if colour == "black" else "black"


def check_size(size: object) -> int:
    if not isinstance(size, Integral) or not MIN_SIZE <= int(size) <= MAX_SIZE:
        raise HexlabError(
            f"size must be a whole number from {MIN_SIZE} to {MAX_SIZE}, not {size!r}"
        )
    return int(size)


def cell_name(column: int, row: int) -> str:
    return f"{ascii_lowercase[column]}{row + 1}"


@cache
def cell_names(size: int) -> tuple[str, ...]:
    """Every cell of the board, in row order."""
    return tuple(cell_name(column, row) for row in range(size) for column in range(size))


@cache
def _indices(size: int) -> dict[str, int]:
    return {name: index for index, name in enumerate(cell_names(size))}


def cell_index(name: str, size: int) -> int:
    """The index of a cell such as "f6" or "F6"."""
    cleaned = name.strip().lower() if isinstance(name, str) else ""
    index = _indices(size).get(cleaned)
    if index is not None:
        return index
    if re.fullmatch("[a-z](0|[1-9][0-9]*)", cleaned):
        raise off_the_board(cleaned, size)
    expected = f"{{text}} is not a move: expected a cell such as 'a1', or '{SWAP}'"
    raise InvalidMoveError(coded("notAMove", expected, text=repr(name)))


def off_the_board(cell: str, size: int) -> IllegalMoveError:
    english = "{cell} is off the {size}x{size} board"
    return IllegalMoveError(coded("offBoard", english, cell=cell, size=size))


def already_taken(cell: str) -> IllegalMoveError:
    return IllegalMoveError(coded("taken", "{cell} is already taken", cell=cell))


def mirrored(name: str, size: int) -> str:
    """The cell across the long diagonal, where a swap puts the first stone: b1 becomes a2."""
    row, column = divmod(cell_index(name, size), size)
    return cell_name(column=row, row=column)

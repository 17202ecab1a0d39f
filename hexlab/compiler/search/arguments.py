"""Reading the arguments of a search's calls: positions, chosen moves and texts."""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.extending import intrinsic, overload

from hexlab.kernels.compilation import inlined
from hexlab.kernels.custom_search.state import MAX_NAME
from hexlab.kernels.layout import BLACK, EMPTY, WHITE, Stones, Struct
from hexlab.kernels.playouts.on_cells import copy_in


@inlined
def ask_about(state: Struct, cells: Stones, mover: int) -> None:
    """Copy a position into the state, for a kernel or for Python to answer."""
    if len(cells) != state.size or not BLACK <= mover <= WHITE:
        raise ValueError("it needs a board of the game's size, and the mover as 1 or 2")
    copy_in(state.asked, cells)
    state.to_move = mover


def choose_moves(state: Struct, position: Any, moves: Any) -> None:
    """Note which moves a new node gets. Only compiled code can call this."""
    raise NotImplementedError


@overload(choose_moves, strict=False)
def _choose_moves(state: Any, position: Any, moves: Any) -> Any:
    def all_moves(state: Struct, position: Any, moves: None) -> None:
        state.has_choice = False

    def by_flags(state: Struct, position: Any, moves: Any) -> None:
        if moves.size != state.size * state.size:
            raise ValueError("moves must have True or False for each cell, or be move numbers")
        state.has_choice = False
        for move, flag in enumerate(moves.flat):
            state.is_chosen[move] = flag and position[move] == EMPTY
            state.has_choice |= state.is_chosen[move]

    def by_numbers(state: Struct, position: Any, moves: Any) -> None:
        state.is_chosen[:], state.has_choice = False, False
        for move in moves:
            if not 0 <= move < state.size * state.size or position[move] != EMPTY:
                raise ValueError("each of the chosen moves must be an empty cell")
            state.is_chosen[move], state.has_choice = True, True

    if isinstance(moves, types.NoneType | types.Omitted):
        return all_moves
    if isinstance(getattr(moves, "dtype", None), types.Integer):
        return by_numbers
    if isinstance(moves, types.Array) and moves.dtype == types.boolean:
        return by_flags
    raise TypingError(f"moves must be an array of move numbers or of booleans, not {moves}")


@intrinsic
def _letter(_: Any, text: Any, index: Any) -> Any:
    """Read one code point, or the 0 after the last. Numba's own `ord` takes seconds to compile."""
    if not isinstance(text, types.UnicodeType | types.StringLiteral):
        raise TypingError(f"a name must be text, not {text}")

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        string = cgutils.create_struct_proxy(types.unicode_type)(context, builder, arguments[0])
        letter = cgutils.alloca_once_value(builder, ir.IntType(32)(0))
        with builder.if_then(builder.icmp_signed("<", arguments[1], string.length)):
            width = builder.sext(string.kind, ir.IntType(64))  # in bytes
            source = builder.gep(string.data, [builder.mul(arguments[1], width)])
            cgutils.raw_memcpy(builder, letter, source, width, 1)
        return builder.load(letter)

    return types.uint32(types.unicode_type, types.int64), emit


@numba.njit
def holds_text(letters: Struct, text: str) -> bool:
    index = 0
    while letters[index] and letters[index] == _letter(text, index):
        index += 1
    return bool(letters[index] == _letter(text, index))


@numba.njit
def write_text(letters: Struct, text: str) -> None:
    for index in range(MAX_NAME + 1):
        letters[index] = _letter(text, index)
    if letters[MAX_NAME]:
        raise ValueError("a name may have at most 40 characters")


def read_text(letters: Struct) -> str:
    return str(letters.view(np.dtype((str, len(letters))))[0]).partition("\0")[0]

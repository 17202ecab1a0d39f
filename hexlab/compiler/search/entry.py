"""Compiling a user's search into a function that Python can call."""

import random
import reprlib
from functools import partial
from numbers import Integral
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types

from hexlab.compiler.bounds import users_code_in
from hexlab.compiler.calls import NUMBERS_TYPE, Call, as_tuple, call_part, copy_with
from hexlab.compiler.errors import why_not_compiled
from hexlab.compiler.hooks import CELLS_TYPE
from hexlab.compiler.search.search import SEARCH_TYPE, Search, search_at
from hexlab.errors import HexlabError
from hexlab.kernels.compilation import compile_part
from hexlab.kernels.custom_search.state import SEARCH
from hexlab.kernels.layout import Struct
from hexlab.kernels.pointers import address_of, square
from hexlab.parts.part import Part
from hexlab.support.user_functions import global_names, is_jitted


class Compiled(NamedTuple):
    #: `run(state)` gives the move, once `start_move` has filled in the state.
    run: Any
    #: The global names and the attributes that the search's code uses.
    names: set[str]


_NO_MOVE = "must return the whole number row * size + column"
_compiled: dict[object, Compiled] = {}


def _run(state: Struct) -> int:
    search = search_at(address_of(state.cells))  # the struct starts with its cells
    np.random.seed(np.uint32(state.seed))  # these are Numba's own generators, not Python's
    random.seed(int(state.seed) >> 32)
    cells = square(state.shown, state.size, True)
    return call_part(as_tuple(state.hook.numbers), cells, state.mover, search) | 0  # type: ignore[no-any-return]


def _run_in_python(part: Part, address: int, state: Struct) -> int:
    """NumPy's and Python's generators give the same numbers here as Numba's do in `_run`."""
    assert part.function is not None
    size, seed, earlier = (
        state["size"],
        int(state["seed"]),
        (np.random.get_state(), random.getstate()),
    )
    np.random.seed(seed >> 32)
    random.setstate((3, (*np.random.get_state()[1].tolist(), 624), None))  # type: ignore[index]
    np.random.seed(seed % 2**32)
    cells = state["shown"][: size * size].reshape(size, size).copy()
    try:
        move = part.function(cells, int(state["mover"]), Search(address), **part.keywords)
    finally:
        np.random.set_state(earlier[0])
        random.setstate(earlier[1])
    if not isinstance(move, Integral):
        raise part.fault(f"{_NO_MOVE}, not {reprlib.repr(move)}")
    return int(move)


def prepared_search(part: Part, address: int) -> Compiled:
    """Make the search ready to run on the state at that address. A plain one is not compiled."""
    if is_jitted(part.function):
        return _compiled_search(part)
    return Compiled(partial(_run_in_python, part, address), names_used_by(part.function))


def names_used_by(search: Any) -> set[str]:
    """Return the global names and attributes in a search, and in a jitted search's helpers."""
    if is_jitted(search):
        return set().union(*map(global_names, users_code_in(search)))
    code = getattr(search, "__code__", None)
    return global_names(code) if code else set()


def _compiled_search(part: Part) -> Compiled:
    call, codes = Call.of(part), users_code_in(part.function)
    # The compiled code names its lines in an error, so they belong to its key.
    lines = [(code.co_filename, [line for *_, line in code.co_lines()]) for code in codes]
    key = call.key(repr(sorted(lines, key=repr)))
    known = key or (part.function, call.context)
    if known not in _compiled:
        run = _compile(part, call.jitted(key)[1], key)
        names = names_used_by(part.function)
        if "goes_on" not in names:
            raise part.fault("never calls search.goes_on(), so it would ignore its budget")
        _compiled[known] = Compiled(run, names)
    return _compiled[known]


def _compile(part: Part, caller: Any, key: str | None) -> Any:
    signature = types.int64(numba.from_dtype(SEARCH))
    decorator = partial(numba.njit, signature, nogil=True, no_cfunc_wrapper=True)
    try:
        return compile_part(decorator, copy_with(_run, key, call_part=caller), key)
    except HexlabError:
        raise
    except Exception:  # not all of Numba's errors have a common base
        pass
    try:
        caller.compile((NUMBERS_TYPE, CELLS_TYPE, types.int64, SEARCH_TYPE))
    except Exception as error:
        raise part.fault(f"does not compile: {why_not_compiled(error, part.function)}") from None
    returned = caller.nopython_signatures[0].return_type
    raise part.fault(f"{_NO_MOVE}, not {returned}")

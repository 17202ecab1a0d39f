"""How a kernel calls a part: through an address, so that the kernel is compiled only once.

At the address is a *step*. It reads the part's arguments from the kernel's state, calls the part,
and writes the answer back. The kernel checks that answer. Each kind of part has its step twice:
one to be compiled around a jitted function, and one in Python for any other function.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any, NoReturn

import numba
import numpy as np
from numba import types

from hexlab.compiler.calls import (
    NUMBERS_TYPE,
    Call,
    as_tuple,
    call_part,
    copy_with,
    inlined_copy,
    numbers_of,
)
from hexlab.compiler.errors import why_not_compiled, with_users_line
from hexlab.compiler.lowering import take_place_of_failure
from hexlab.errors import HexlabError
from hexlab.kernels.callbacks import HOOK, Callback
from hexlab.kernels.compilation import compile_part, inlined
from hexlab.kernels.layout import Struct, unsigned
from hexlab.parts.part import Part
from hexlab.support.user_functions import Function, is_jitted

CELLS_TYPE = types.int8[:, ::1]

_compiled_steps: dict[object, tuple[Any, Any]] = {}


@dataclass(frozen=True)
class Step:
    #: `(numbers, state, data)`. It calls the part as `call_part(numbers, *arguments)`.
    compiled: Function
    #: `(part, function, state, data)`, where the function has its settings already.
    plain: Function
    state: np.dtype[Any]
    #: The type of the elements of `data`.
    data: Any
    #: The Numba types of the part's arguments, and what it must return, in words.
    arguments: tuple[Any, ...]
    returns: str


class Hook:
    """A part, ready for the kernel that has `record` (a HOOK) in its `state`."""

    def __init__(self, part: Part, step: Step, record: Struct, state: Struct) -> None:
        assert part.function is not None
        self.part, self._step, self._record, self._state = part, step, record, state
        #: The array that the kernel hands to the step.
        self.data: Any = None
        if is_jitted(part.function):
            function, compiled = _compiled(part, step)
            record["address"] = compiled.address
            numbers = numbers_of(part)
            record["numbers"][: len(numbers)] = numbers
        else:
            function, self._callback = part.function, Callback(record, self._call_in_python)
        self._function = partial(function, **part.keywords)
        record["is_done"] = True

    @property
    def has_failed(self) -> bool:
        return not self._record["is_done"]

    def raise_error(self) -> NoReturn:
        """Raise what made the step fail. Compiled code keeps no error, so the call is repeated."""
        self._record["is_done"] = True
        take_place_of_failure()  # that of the first call
        try:
            if not is_jitted(self.part.function):
                self._callback.raise_error()
            self._call_in_python()
        except Exception as error:
            raise with_users_line(error, self.part) from None
        raise self.part.fault(f"failed, or did not return {self._step.returns}")

    def _call_in_python(self) -> None:
        self._step.plain(self.part, self._function, self._state, self.data)


def _compiled(part: Part, step: Step) -> tuple[Any, Any]:
    """The function with checks on its indices, and the step around it with a C signature."""
    call = Call.of(part)
    key = call.key(step.compiled.__qualname__)
    known = key or (part.function, call.context, step.compiled)
    if known not in _compiled_steps:
        function, caller = call.jitted(key)
        _compiled_steps[known] = function, _compiled_step(part, step, caller, key)
    return _compiled_steps[known]


def _compiled_step(part: Part, step: Step, call: Any, key: str | None) -> Any:
    inner = inlined_copy(step.compiled, key, call_part=call)
    outer = copy_with(_guarded, key, call_part=inner)
    signature = types.void(*map(numba.from_dtype, (HOOK, step.state)), types.CPointer(step.data))
    try:
        return compile_part(partial(numba.cfunc, signature, error_model="numpy"), outer, key)
    except Exception as error:  # not all of Numba's errors have a common base
        if isinstance(error, HexlabError):
            raise
    try:
        call.compile((NUMBERS_TYPE, *step.arguments))
    except Exception as error:
        raise part.fault(f"does not compile: {why_not_compiled(error, part.function)}") from None
    returned = call.nopython_signatures[0].return_type
    raise part.fault(f"must return {step.returns}, not {returned}")


def _guarded(hook: Struct, state: Struct, data: Any) -> None:
    try:
        call_part(as_tuple(hook.numbers), state, data)
        hook.is_done = True
    except Exception:
        pass


@inlined
def show(state: Struct, cells: Any, start: int) -> None:
    """Copy a position into `state.shown`, which a part may overwrite."""
    for cell in range(state.size * state.size):
        state.shown[cell] = cells[unsigned(start + cell)]

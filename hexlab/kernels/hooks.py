"""How a kernel calls a part: through an address, so that the kernel is compiled only once.

At the address is a *step*. It reads the part's arguments from the kernel's state, calls the part,
and writes the answer back. The kernel checks that answer. Each kind of part has its step twice:
one to be compiled around a jitted function, and one in Python for any other function.
"""

import ctypes
from dataclasses import dataclass
from functools import partial
from types import FunctionType
from typing import Any, NoReturn

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.np.arrayobj import populate_array

from hexlab.errors import HexlabError
from hexlab.identity.compiled import code_key
from hexlab.kernels.bounds import with_bounds_checks
from hexlab.kernels.compilation import compile_part, inlined
from hexlab.kernels.layout import Struct, struct_layout, unsigned
from hexlab.kernels.simd import instruction
from hexlab.parts.part import KINDS, Part
from hexlab.support.user_functions import Function, is_jitted, named_in_errors, numba_cause

# So many numeric settings are passed at run time, so that a sweep of them compiles only once.
_NUMBERS = 16
HOOK = struct_layout(numbers=(np.float64, _NUMBERS), address=np.int64, is_done=np.int64)
CELLS_TYPE = types.int8[:, ::1]

_Callback = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 3)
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


def call_part(numbers: Any, *arguments: Any) -> Any:
    """A compiled step gets the part in place of this function."""
    raise NotImplementedError


class Hook:
    """A part, ready for the kernel that has `record` (a HOOK) in its `state`."""

    def __init__(self, part: Part, step: Step, record: Struct, state: Struct) -> None:
        assert part.function is not None
        self.part, self._step, self._record, self._state = part, step, record, state
        #: The array that the kernel hands to the step.
        self.data: Any = None
        self._error: BaseException | None = None
        if is_jitted(part.function):
            function, self._callback = _compiled(part, step)
            record["address"] = self._callback.address
            numbers = [part.settings[name] for name in _passed_at_run_time(part)]
            record["numbers"][: len(numbers)] = numbers
        else:
            function, self._callback = part.function, _Callback(self._call_from_kernel)
            record["address"] = ctypes.cast(self._callback, ctypes.c_void_p).value
        self._function = partial(function, **part.settings)
        record["is_done"] = True

    @property
    def has_failed(self) -> bool:
        return not self._record["is_done"]

    def raise_error(self) -> NoReturn:
        """Raise what made the step fail. Compiled code keeps no error, so the call is repeated."""
        assert self.part.function is not None
        self._record["is_done"] = True
        with named_in_errors(self.part.function, self.part.kind):
            if not is_jitted(self.part.function):
                # Without an error, Ctrl-C came before the step had begun.
                error, self._error = self._error or KeyboardInterrupt(), None
                raise error
            self._step.plain(self.part, self._function, self._state, self.data)
        raise self.part.fault(f"failed, or did not return {self._step.returns}")

    def _call_from_kernel(self, *_: object) -> None:
        try:
            self._step.plain(self.part, self._function, self._state, self.data)
            self._record["is_done"] = True
        except BaseException as error:  # it cannot pass through the kernel
            self._error = error


def _passed_at_run_time(part: Part) -> list[str]:
    numeric = (name for name, value in part.settings.items() if isinstance(value, int | float))
    return [name for name in numeric if abs(part.settings[name]) < 2**53][:_NUMBERS]


def _compiled(part: Part, step: Step) -> tuple[Any, Any]:
    """The function with checks on its indices, and the step around it with a C signature."""
    passed = _passed_at_run_time(part)
    frozen = {name: _frozen(value) for name, value in part.settings.items() if name not in passed}
    settings = [
        *(f"{n}={type(part.settings[n]).__name__}(numbers[{i}])" for i, n in enumerate(passed)),
        *(f"{name}=frozen_{name}" for name in frozen),
    ]
    arguments = [f"{name}={name}" if part.kind == "selection" else name for name in part.arguments]
    source = (
        f"def call_part(numbers, {', '.join(KINDS[part.kind].arguments)}):\n"
        f"    return function({', '.join([*arguments, *settings])})"
    )
    # The key is asked for each time, since a notebook may have changed a global that it uses.
    key = code_key(part.function, source, repr(frozen), step.compiled.__qualname__)
    known = key or (part.function, source, repr(frozen), step.compiled)
    if known not in _compiled_steps:
        # A rule runs on vectors, where a division by zero gives infinity or NaN, and no exception.
        options = {"error_model": "numpy"} if part.kind == "selection" else {}
        function = with_bounds_checks(part.function, key or "", forceinline=True, **options)
        scope = {f"frozen_{name}": value for name, value in frozen.items()}
        scope |= {"function": function, "__name__": __name__}
        exec(source, scope)  # it holds only the names of parameters
        call = _jitted(scope["call_part"], key)
        _compiled_steps[known] = function, _compiled_step(part, step, call, key)
    return _compiled_steps[known]


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _compiled_step(part: Part, step: Step, call: Any, key: str | None) -> Any:
    inner = _jitted(step.compiled, key, call_part=call)
    outer = _copy(_guarded, key, call_part=inner)
    signature = types.void(*map(numba.from_dtype, (HOOK, step.state)), types.CPointer(step.data))
    try:
        return compile_part(outer, signature, key)
    except Exception as error:  # not all of Numba's errors have a common base
        if isinstance(error, HexlabError):
            raise
    try:
        call.compile((types.UniTuple(types.float64, _NUMBERS), *step.arguments))
    except Exception as error:
        raise part.fault(f"does not compile: {numba_cause(error)}") from None
    returned = call.nopython_signatures[0].return_type
    raise part.fault(f"must return {step.returns}, not {returned}")


def _copy(function: Any, key: str | None, **names: Any) -> FunctionType:
    """The function with other globals. Its name keeps it apart from other compiled copies."""
    copy = FunctionType(function.__code__, function.__globals__ | names)
    copy.__qualname__ = f"{function.__name__}_{key}"
    return copy


def _jitted(function: Any, key: str | None, **names: Any) -> Any:
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return numba.njit(_copy(function, key, **names), error_model="numpy", **options)


def _guarded(hook: Struct, state: Struct, data: Any) -> None:
    try:
        call_part(_numbers(hook.numbers), state, data)
        hook.is_done = True
    except Exception:
        pass


@instruction
def _numbers(_: Any, array: Any) -> Any:
    """As a tuple, so that the compiler knows that they stay the same in a loop."""
    numbers = types.UniTuple(types.float64, _NUMBERS)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        return builder.load(builder.bitcast(data, context.get_value_type(numbers).as_pointer()))

    return numbers(array), emit


@instruction
def square(_: Any, cells: Any, size: Any, is_writable: Any) -> Any:
    """The start of a flat array of cells, as a square array."""
    result = CELLS_TYPE.copy(readonly=not is_writable.literal_value)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(cells)(context, builder, arguments[0]).data
        array, one = context.make_array(result)(context, builder), arguments[1].type(1)
        populate_array(array, data, [arguments[1]] * 2, [arguments[1], one], one, None)
        return array._getvalue()

    return result(cells, types.intp, is_writable), emit


@instruction
def _call_address(_: Any, address: Any, hook: Any, state: Any, data: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointers = [*arguments[1:3], context.make_array(data)(context, builder, arguments[3]).data]
        kind = ir.FunctionType(ir.VoidType(), [each.type for each in pointers])
        builder.call(builder.inttoptr(arguments[0], kind.as_pointer()), pointers)

    return types.void(types.int64, hook, state, data), emit


@inlined
def show(state: Struct, cells: Any, start: int) -> None:
    """Copy a position into `state.shown`, which a part may overwrite."""
    for cell in range(state.size * state.size):
        state.shown[cell] = cells[unsigned(start + cell)]


@inlined
def call_hook(hook: Struct, state: Struct, data: Struct) -> bool:
    """Run the step. Returns False if it failed."""
    hook.is_done = False
    _call_address(hook.address, hook, state, data)
    return hook.is_done > 0  # type: ignore[no-any-return]

"""Calls through an address, by which a kernel reaches code that it was not compiled with."""

import ctypes
from collections.abc import Callable, Iterator
from typing import NoReturn
from weakref import WeakMethod

import numpy as np

from hexlab.kernels.compilation import inlined
from hexlab.kernels.layout import Struct, struct_layout
from hexlab.kernels.pointers import call_address

#: The room for the settings of a user's function that are passed at run time.
NUMBERS = 24
HOOK = struct_layout(numbers=(np.float64, NUMBERS), address=np.int64, is_done=np.int64)

_C_FUNCTION = ctypes.CFUNCTYPE(None)


@inlined
def call_hook(hook: Struct, state: Struct, data: Struct) -> bool:
    """Call the code at the hook's address. Returns False if that code has failed."""
    hook.is_done = False
    call_address(hook.address, hook, state, data)
    return hook.is_done > 0  # type: ignore[no-any-return]


class Callback:
    """Puts a Python method behind a HOOK. The method's object must keep the callback alive."""

    def __init__(self, hook: Struct, method: Callable[[], None]) -> None:
        self._errors: list[BaseException] = []
        calls = _serve(hook, WeakMethod(method), self._errors)
        next(calls)
        self._function = _C_FUNCTION(calls.__next__)
        hook["address"] = ctypes.cast(self._function, ctypes.c_void_p).value

    def raise_error(self) -> NoReturn:
        """Raise what the method has raised. An exception cannot pass through a kernel."""
        raise self._errors.pop()


def _serve(
    hook: Struct, method: WeakMethod[Callable[[], None]], errors: list[BaseException]
) -> Iterator[None]:
    """Each step is one call. A generator resumes inside its `try`, so it catches a waiting Ctrl-C
    too, which a function would raise before its first line."""
    while True:
        try:
            yield
            if call := method():
                call()
            del call  # or it would keep the method's object alive
            hook["is_done"] = True
        except GeneratorExit:
            return
        except BaseException as error:
            errors[:] = [error]

"""Calling a user's function, and saying what is wrong with it."""

import inspect
import re
import reprlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from numbers import Real
from typing import Any

import numpy as np

from hexlab.errors import HexlabError

Function = Callable[..., Any]

#: The settings that take a user's function, with that function's parameters.
FUNCTION_SETTINGS = {
    "evaluation": ("cells", "mover"),
    "playout": ("cells", "mover", "seed"),
    "phase_rule": ("board", "candidates"),
}


def name_of(function: object) -> str:
    """`module.name`; for a callable object, that of its class."""
    named: Any = function if hasattr(function, "__name__") else type(function)
    return f"{named.__module__}.{named.__name__}"


def is_jitted(function: Function) -> bool:
    return hasattr(function, "py_func")


def plain_python(function: Function) -> Function:
    return getattr(function, "py_func", function)


def check_parameters(function: Function, setting: str, *parameters: str) -> None:
    try:
        inspect.signature(plain_python(function)).bind(*parameters)
    except TypeError as error:
        raise fault(function, setting, f"must take ({', '.join(parameters)}): {error}") from None


def as_number(answer: object, function: Function, setting: str) -> float:
    if isinstance(answer, Real | np.bool_) and answer == answer:  # NaN differs from itself
        return float(answer)
    raise fault(function, setting, f"must return a number, not {reprlib.repr(answer)}")


def check_compiles(function: Any, setting: str, arguments: tuple[Any, ...]) -> None:
    """Compile a jitted function for those Numba types, of which it must make a number."""
    import numba

    try:
        function.get_call_template(arguments, {})
        signature = function.typingctx.resolve_function_type(numba.typeof(function), arguments, {})
    except Exception as error:  # not all of Numba's errors have a common base
        raise fault(function, setting, f"does not compile: {_numba_cause(error)}") from None
    if signature is None:
        raise fault(function, setting, f"must take the types {arguments}")
    if not isinstance(
        signature.return_type, numba.types.Integer | numba.types.Float | numba.types.Boolean
    ):
        raise fault(function, setting, f"must return a number, not {signature.return_type}")


@contextmanager
def named_in_errors(function: Function, setting: str) -> Iterator[None]:
    """Compiled code leaves no lines in a traceback, so its name is added."""
    try:
        yield
    except Exception as error:
        error.add_note(f"This was raised in the {setting} {name_of(function)}.")
        raise


def fault(function: Function, setting: str, complaint: str) -> HexlabError:
    return HexlabError(f"the {setting} {name_of(function)} {complaint}")


def _numba_cause(error: Exception) -> str:
    """Numba's own message fills a screen. This keeps what failed, and where."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    told = [line for line in lines if not line.startswith("Failed in ")] or [repr(error)]
    cause = " ".join(told[:2]) if told[0].endswith(":") else told[0]
    place = re.search(r'File ".*", line \d+', text)
    return f"{cause[:300]}\n{place[0]}" if place else cause[:300]

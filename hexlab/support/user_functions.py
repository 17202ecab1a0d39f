"""Calling a user's function, and saying what is wrong with it."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any

from hexlab.errors import HexlabError

Function = Callable[..., Any]


def name_of(function: object) -> str:
    """`module.name`; for a callable object, that of its class."""
    named: Any = function if hasattr(function, "__name__") else type(function)
    return f"{named.__module__}.{named.__name__}"


def is_jitted(function: object) -> bool:
    return hasattr(type(function), "recompile") and hasattr(function, "py_func")


def declared_types(function: Any) -> list[Any]:
    """The signatures that a jitted function was given, as in `@njit("uint64(uint64)")`."""
    return [] if function._can_compile else list(function.nopython_signatures)


def global_names(code: CodeType) -> set[str]:
    """The names of the globals and attributes that the code and its inner functions use."""
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*map(global_names, inner))


def plain_python(function: Any) -> Any:
    return function.py_func if is_jitted(function) else function


@contextmanager
def named_in_errors(function: Function, setting: str) -> Iterator[None]:
    """Compiled code leaves no lines in a traceback, so its name is added."""
    try:
        yield
    except Exception as error:
        if isinstance(error, IndexError) and is_jitted(function):
            raise fault(function, setting, "used an index past the end of an array") from None
        error.add_note(f"This was raised in the {setting} {name_of(function)}.")
        raise


def fault(function: Function, setting: str, complaint: str) -> HexlabError:
    return HexlabError(f"the {setting} {name_of(function)} {complaint}")


def numba_cause(error: Exception) -> str:
    """Numba's own message fills a screen. This keeps what failed, and where."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    told = [line for line in lines if not line.startswith("Failed in ")] or [repr(error)]
    cause = " ".join(told[:2]) if told[0].endswith(":") else told[0]
    place = re.search(r'File ".*", line \d+', text)
    return f"{cause[:300]}\n{place[0]}" if place else cause[:300]

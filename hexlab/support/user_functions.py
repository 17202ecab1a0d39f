"""Calling a user's function, and saying what is wrong with it."""

import inspect
import sys
from collections.abc import Callable
from types import CodeType
from typing import Any

from hexlab.errors import HexlabError

Function = Callable[..., Any]
#: The names of hexlab's recipes start with this.
RECIPES = "recipes."


def name_of(function: object) -> str:
    """`module.name`; for a callable object, that of its class."""
    named: Any = function if hasattr(function, "__name__") else type(function)
    if str(named.__module__).startswith(f"hexlab.{RECIPES}"):
        return f"{RECIPES}{named.__name__}"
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


def signature_of(function: Any) -> inspect.Signature:
    """Read the signature of a function or a class, without evaluating its annotations.

    From Python 3.14 on, they may name what is imported only under `TYPE_CHECKING`.
    """
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(plain_python(function), annotation_format=Format.FORWARDREF)
    return inspect.signature(plain_python(function))


def fault(function: Function, setting: str, complaint: str) -> HexlabError:
    return HexlabError(f"the {setting} {name_of(function)} {complaint}")

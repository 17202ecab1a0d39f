"""A key for all that Numba compiles into a jitted function, so that its code can be kept on disk.

Numba's own cache looks only at the function's file. It misses a change in a function that this one
calls, and in the global values that it freezes.
"""

import hashlib
import sys
from contextlib import suppress
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from hexlab.inputs import is_library_file
from hexlab.support.user_functions import declared_types, global_names, is_jitted

_MOST_FROZEN_BYTES = 10**6  # Numba refers to a larger array by its address
_TOOLKIT = Path(__file__).parents[1] / "jit.py"


class _UnknownError(Exception):
    """The code uses something of which the key cannot keep track."""


def code_key(function: Any, *context: str) -> str | None:
    """None if the function must be compiled anew in each process."""
    with suppress(_UnknownError):
        facts = ascii([context, _facts(function, set(), [])]).encode()
        return hashlib.sha256(facts + _TOOLKIT.read_bytes()).hexdigest()[:24]
    return None


def _facts(value: Any, names: set[str], path: list[int]) -> object:
    """`names` are the attributes that the calling code uses. `path` ends a recursion."""
    if id(value) in path:
        return path.index(id(value))
    path = [*path, id(value)]
    if isinstance(value, int | float | complex | str | bytes | np.generic | None):
        return type(value).__name__, value
    if isinstance(value, tuple):
        return getattr(value, "_fields", ()), [_facts(each, names, path) for each in value]
    if isinstance(value, np.ndarray):
        if value.nbytes > _MOST_FROZEN_BYTES or not value.flags.forc:
            raise _UnknownError
        return value.dtype, value.shape, value.strides, hashlib.sha256(value.tobytes()).digest()
    if isinstance(value, CodeType):
        signature = value.co_varnames, value.co_argcount, value.co_kwonlyargcount
        return signature, value.co_code, value.co_names, _facts(value.co_consts, names, path)
    if is_jitted(value) and not _is_fixed(value.__module__):
        return _of_function(value, path)
    if isinstance(value, ModuleType) and not _is_fixed(value.__name__):
        return [
            (name, _facts(vars(value)[name], names, path)) for name in _used(vars(value), names)
        ]
    if type(value).__module__.startswith("numba.") and not is_jitted(value):
        raise _UnknownError  # such as a jitclass, which claims to be from Numba
    home = "numpy" if isinstance(value, np.ufunc) else getattr(value, "__module__", "")
    if hasattr(value, "__name__") and (isinstance(value, ModuleType) or _is_fixed(home or "")):
        return home, value.__name__, np.__version__
    raise _UnknownError


def _of_function(function: Any, path: list[int]) -> object:
    plain, names = function.py_func, global_names(function.py_func.__code__)
    used = [(name, plain.__globals__[name]) for name in _used(plain.__globals__, names)]
    closure = tuple(cell.cell_contents for cell in plain.__closure__ or ())
    defaults = plain.__defaults__, tuple((plain.__kwdefaults__ or {}).items())
    options = repr(
        [sorted(function.targetoptions.items()), function.locals, declared_types(function)]
    )
    return options, _facts((plain.__code__, defaults, closure, tuple(used)), names, path)


def _used(scope: dict[str, Any], names: set[str]) -> list[str]:
    return sorted(names & scope.keys())


def _is_fixed(module: str) -> bool:
    """Whether it changes only with Python, NumPy, Numba or the kernels, which key the cache."""
    top = module.partition(".")[0]
    if top in sys.stdlib_module_names and top != "__main__":
        return is_library_file(getattr(sys.modules.get(top), "__file__", None) or str(_TOOLKIT))
    return top in ("numpy", "numba") or (top == "hexlab" and not module.startswith("hexlab.parts"))

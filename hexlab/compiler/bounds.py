"""A user's jitted function, compiled again with a check on every index.

Numba checks no index by default, so a wrong one reads other memory and the game goes on.
"""

from functools import partial
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.typing.templates import builtin_registry

from hexlab.compiler.lowering import CheckingCompiler
from hexlab.identity.modules import FIXED_PACKAGES, is_library_file, package_of
from hexlab.support.user_functions import declared_types, global_names, is_jitted

#: The recipes are compiled just as a user's copy of them is.
_RECIPES = Path(__file__).parents[1] / "recipes"


def with_bounds_checks(function: Any, suffix: str, **options: Any) -> Any:
    """A copy of the function, which calls copies of the user's other jitted functions.

    The `suffix` keeps their compiled names apart from those of other versions of the same code.
    `options` are Numba's, for the function itself.
    """
    copy = _copy(function, set(), {}, suffix, is_helper=False)
    copy.targetoptions.update(options)
    return copy


def users_code_in(function: Any) -> list[CodeType]:
    """The code of the function, and of each function of the user's that it can reach."""
    copies: dict[int, Any] = {}
    _copy(function, set(), copies, "", is_helper=False)
    return [each.py_func.__code__ for each in copies.values()]


def is_users_file(file: str) -> bool:
    return not is_library_file(file) or Path(file).parent == _RECIPES


def _gets_checks(module: str, file: str) -> bool:
    """Indices are checked in installed packages too, but not in hexlab, NumPy or Numba."""
    return package_of(module) not in FIXED_PACKAGES or is_users_file(file)


def _is_checked(function: Any) -> bool:
    return _gets_checks(str(function.__module__), function.__code__.co_filename)


def _copy(
    value: Any, names: set[str], copies: dict[int, Any], suffix: str, *, is_helper: bool = True
) -> Any:
    """`names` are those that the calling code uses. Of a module, only they are looked at."""
    if id(value) in copies:
        return copies[id(value)]
    is_module = isinstance(value, ModuleType)
    if is_module and _gets_checks(value.__name__, getattr(value, "__file__", "") or ""):
        copies[id(value)] = module = ModuleType(value.__name__)
        vars(module)["__getattr__"] = partial(getattr, value)  # a library may load names lazily
        used = {name: each for name, each in vars(value).items() if name in names}
        vars(module).update({n: _copy(each, names, copies, suffix) for n, each in used.items()})
        del copies[id(value)]  # another caller may use other names
        return module
    key = id(value)
    if _is_jitable(value):
        value = numba.njit(value)
    if not is_jitted(value) or (is_helper and not _is_checked(value.py_func)):
        return value

    plain, used_names = value.py_func, global_names(value.py_func.__code__)
    scope, cells = dict(plain.__globals__), tuple(CellType() for _ in plain.__closure__ or ())
    defaults = tuple(
        _copy(_read_only(each), used_names, copies, suffix) for each in plain.__defaults__ or ()
    )
    twin = FunctionType(plain.__code__, scope, plain.__name__, defaults, cells)
    twin.__kwdefaults__, twin.__module__ = plain.__kwdefaults__, plain.__module__
    twin.__qualname__ = f"{plain.__name__}_{suffix}"
    # Without its own error model, a function would take that of the kernel that calls it.
    options = {
        "error_model": "python",
        **value.targetoptions,
        "boundscheck": True,
        "nopython": True,
        # A parallel loop would lose its errors, and each game has only one core anyway.
        "parallel": False,
    }
    copies[key] = copy = numba.jit(locals=value.locals, pipeline_class=CheckingCompiler, **options)(
        twin
    )
    scope.update(
        {name: _copy(scope[name], used_names, copies, suffix) for name in used_names & scope.keys()}
    )
    for cell, original in zip(cells, plain.__closure__ or (), strict=True):
        cell.cell_contents = _copy(original.cell_contents, used_names, copies, suffix)
    if is_helper and (signatures := declared_types(value)):
        for signature in signatures:
            copy.compile(signature)
        copy.disable_compile()
    return copy


def _read_only(default: Any) -> Any:
    """Numba would drop a write to a default array in silence. Now such a write does not compile."""
    if isinstance(default, np.ndarray):
        default = default.view()
        default.flags.writeable = False
    return default


def _is_jitable(value: Any) -> bool:
    """Whether it is a plain function with Numba's decorator `register_jitable`."""
    if not isinstance(value, FunctionType) or not _is_checked(value):
        return False
    kinds = (kind for function, kind in builtin_registry.globals if function is value)
    overloads = (each._overload_func for kind in kinds for each in kind.templates)
    return any(each.__qualname__.startswith("register_jitable.") for each in overloads)

"""Which modules are the user's own, and which belong to a library."""

import os
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

#: Jitted code that uses nothing but these packages has no input that hexlab cannot see.
FIXED_PACKAGES = frozenset({"hexlab", "numpy", "numba", *sys.stdlib_module_names})

_LIBRARY_FOLDERS = tuple(
    f"{Path(each)}{os.sep}" for each in (sysconfig.get_path("stdlib"), Path(__file__).parents[1])
)


def package_of(module: str) -> str:
    return module.partition(".")[0]


def is_library_file(path: str) -> bool:
    is_installed = "site-packages" in path or "dist-packages" in path
    return is_installed or path.startswith(_LIBRARY_FOLDERS)


def is_users_module(name: str, own_packages: frozenset[str] = frozenset()) -> bool:
    """Whether the module is the user's Python code. It need not have been imported yet.

    `own_packages` are the user's even if they are installed like a library.
    """
    file = getattr(sys.modules.get(name), "__file__", None)
    if name != "__main__" and file and not file.endswith(".py"):  # a compiled extension
        return False
    package = package_of(name)
    if package in ("__main__", "__mp_main__", *own_packages):
        return True
    location = _location(package)
    return not is_library_file(location) if location else package not in FIXED_PACKAGES


def _location(package: str) -> str | None:
    """The package's file or folder. None if it is built into Python, or exists only in memory."""
    if module := sys.modules.get(package):
        places = [getattr(module, "__file__", None), *getattr(module, "__path__", ())]
    elif package and (spec := find_spec(package)):
        places = [spec.has_location and spec.origin, *(spec.submodule_search_locations or ())]
    else:
        places = []
    return next(filter(None, places), None)

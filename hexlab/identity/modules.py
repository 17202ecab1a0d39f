"""Which modules are the user's own, and which belong to a library."""

import os
import site
import sys
import sysconfig
from functools import cache
from importlib.util import find_spec
from pathlib import Path

#: Jitted code that uses nothing but these packages has no input that hexlab cannot see.
FIXED_PACKAGES = frozenset({"hexlab", "numpy", "numba", *sys.stdlib_module_names})

#: A system's package manager may install into Python's own folders without a list of the files.
_LIBRARY_FOLDERS = tuple(
    f"{Path(folder)}{os.sep}"
    for folder in (
        sysconfig.get_path("stdlib"),
        *(each for each in site.getsitepackages() if each != sys.prefix),
        str(Path(__file__).parents[1]),
    )
)


def package_of(module: str) -> str:
    return module.partition(".")[0]


def is_library_file(path: str) -> bool:
    """Tell whether a file or a package's folder belongs to Python or to an installed library."""
    if path.startswith(_LIBRARY_FOLDERS):
        return True
    file = Path(path)
    return any(each.name in _installed_in(each.parent) for each in (file, *file.parents))


@cache
def _installed_in(folder: Path) -> frozenset[str]:
    """Find the names of the files and folders that pip has installed directly in this folder."""
    from importlib.metadata import distributions

    records = (each.read_text("RECORD") or "" for each in distributions(path=[str(folder)]))
    paths = (line.partition(",")[0] for record in records for line in record.splitlines())
    return frozenset(path.partition("/")[0] for path in paths)


def is_users_module(name: str, own_packages: frozenset[str] = frozenset()) -> bool:
    """Tell whether the module is the user's Python code. It need not have been imported yet.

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


def is_from_users_files(name: str) -> bool:
    """Tell whether an imported module came from the user's files. The main script is left out."""
    package = package_of(name)
    if package in ("__main__", "__mp_main__") or package not in sys.modules:
        return False
    return bool(_location(package)) and is_users_module(name)


def _location(package: str) -> str | None:
    """Find the package's file or folder. A package that exists only in memory has none."""
    if module := sys.modules.get(package):
        known = getattr(module, "__dict__", {})
        places = [known.get("__file__"), *known.get("__path__", ())]
    elif package and (spec := find_spec(package)):
        places = [spec.has_location and spec.origin, *(spec.submodule_search_locations or ())]
    else:
        places = []
    return next(filter(None, places), None)

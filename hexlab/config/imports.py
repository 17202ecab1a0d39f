"""Finding a user's class or function by its name."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module, invalidate_caches
from importlib.util import cache_from_source
from pathlib import Path
from types import ModuleType
from typing import Any

from hexlab.config.messages import unknown
from hexlab.errors import HexlabError
from hexlab.identity.modules import package_of
from hexlab.players.blame import blamed_on
from hexlab.support.digests import file_digest
from hexlab.support.user_functions import RECIPES, Function, is_jitted

#: The config folder whose modules are loaded, and whether hexlab has put it on Python's path.
_folder: Path | None = None
_is_added_to_path = False
#: The digest that the file of each of those modules had when it was imported.
_digests: dict[Path, str] = {}


@contextmanager
def users_modules() -> Iterator[None]:
    """A block that looks up players. After an edit, the config folder is imported anew."""
    if any(file_digest(file) != was for file, was in _digests.items()):
        _unload()
    invalidate_caches()
    try:
        yield
    finally:
        note_imported_modules()


def note_imported_modules() -> None:
    """Remember the files of the config folder's modules, so that a later edit is seen."""
    for module in _modules_of_folder().values():
        if (file := vars(module).get("__file__")) and Path(file) not in _digests:
            _digests[Path(file)] = file_digest(Path(file))
            # Python trusts its bytecode after an edit of equal length within the same second.
            with suppress(OSError):
                Path(cache_from_source(file)).unlink()


def find_player(target: str, folder: Path | None) -> Any:
    """The class or the search that `module.name` names. It is looked for in `folder` first."""
    if "." not in target or target.startswith("."):
        raise HexlabError(f"_target_ must look like module.Class, not {target!r}")
    is_recipe = target.startswith(RECIPES) and not (folder and (folder / "recipes.py").exists())
    whole = f"hexlab.{target}" if is_recipe else target
    module, name = _module_and_name(whole, folder, target)
    if not callable(found := getattr(module, name, None)):
        players = (n for n, v in vars(module).items() if _looks_like_a_player(v))
        raise unknown(f"{target}: {module.__name__} has no player {name!r}", name, list(players))
    return found


def _looks_like_a_player(value: Any) -> bool:
    if is_jitted(value):
        return "search" in value.py_func.__code__.co_varnames[2:3]
    return isinstance(value, type) and hasattr(value, "choose")


def find_function(target: str, folder: Path | None, setting: str) -> Function:
    module, name = _module_and_name(target, folder, f"{setting}={target}")
    found: Any = getattr(module, name, None)
    if not callable(found):
        own = [n for n, v in vars(module).items() if getattr(v, "__module__", 0) == module.__name__]
        raise unknown(f"{setting}={target}: {module.__name__} has no function {name!r}", name, own)
    function: Function = found
    return function


def _module_and_name(target: str, folder: Path | None, setting: str) -> tuple[ModuleType, str]:
    module_name, _, name = target.rpartition(".")
    is_hexlabs = module_name.startswith("hexlab.")
    if not is_hexlabs:
        atexit.unregister(gc.freeze)  # the user's objects must be freed, so that their files close
        if folder is not None:
            _enter(folder)
    with blamed_on(f"importing {module_name}", own_errors=is_hexlabs):
        try:
            return import_module(module_name), name
        except ModuleNotFoundError as error:
            if not f"{module_name}.".startswith(f"{error.name}."):
                raise
    where = f"in {folder}" if folder else "(name its folder with --config-dir)"
    raise HexlabError(f"{setting}: there is no module {module_name!r} {where}")


def _enter(folder: Path) -> None:
    """Put the folder first on the path. The last config folder must not hide its modules."""
    global _folder, _is_added_to_path
    if folder != _folder:
        _unload()
        if _is_added_to_path and str(_folder) in sys.path:
            sys.path.remove(str(_folder))
        _folder, _is_added_to_path = folder, str(folder) not in sys.path
    sys.path[:] = [str(folder), *(entry for entry in sys.path if entry != str(folder))]


def _unload() -> None:
    for name in _modules_of_folder():
        del sys.modules[name]
    _digests.clear()


def _modules_of_folder() -> dict[str, ModuleType]:
    found = {}
    for name, module in list(sys.modules.items()) if _folder else ():
        package, known = package_of(name), getattr(module, "__dict__", {})
        with suppress(KeyError, TypeError):  # a folder without __init__.py is a package too
            place = known.get("__file__") or next(iter(known["__path__"]), "")
            if package != "hexlab" and str(place).startswith(f"{_folder}{os.sep}{package}"):
                found[name] = module
    return found

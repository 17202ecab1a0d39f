"""Finding a user's class or function by its name."""

import sys
from contextlib import suppress
from importlib import import_module, invalidate_caches
from importlib.util import cache_from_source
from pathlib import Path
from types import ModuleType
from typing import Any

from hexlab.arena.factories import modules_in
from hexlab.arena.seats import blamed_on
from hexlab.config.fingerprints import file_digest, source_files
from hexlab.config.messages import unknown
from hexlab.errors import HexlabError
from hexlab.user_functions import Function

#: The config folder whose modules are loaded, with its files' digests at that time.
_loaded: dict[Path, dict[Path, str]] = {}


def find_class(target: str, folder: Path | None) -> type:
    """The class that `module.Class` names. Modules are looked for in `folder` first."""
    if "." not in target or target.startswith("."):
        raise HexlabError(f"_target_ must look like module.Class, not {target!r}")
    module, name = _module_and_name(target, folder, f"_target_ {target}")
    found = getattr(module, name, None)
    if not isinstance(found, type):
        classes = [name for name, value in vars(module).items() if hasattr(value, "choose")]
        raise unknown(f"{module!r} has no class {name!r}", name, classes)
    return found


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
    if folder is not None:
        _enter(folder)
    with blamed_on(f"importing {module_name}", own_errors=module_name.startswith("hexlab.")):
        try:
            return import_module(module_name), name
        except ModuleNotFoundError as error:
            if not f"{module_name}.".startswith(f"{error.name}."):
                raise
    where = f"in {folder}" if folder else "(name its folder with --config-dir)"
    raise HexlabError(f"{setting}: there is no module {module_name!r} {where}")


def _enter(folder: Path) -> None:
    """Put the folder first on the path. After any edit in it, its modules are imported anew."""
    sources = {file: file_digest(file) for file in source_files(folder)}
    if _loaded != {folder: sources}:
        for name in [name for earlier in _loaded for name in modules_in(earlier)]:
            del sys.modules[name]
        for file in sources:
            # Python trusts its bytecode after an edit of equal length within the same second.
            with suppress(OSError):
                Path(cache_from_source(str(file))).unlink()
        _loaded.clear()
        _loaded[folder] = sources
        invalidate_caches()
    sys.path[:] = [str(folder), *(entry for entry in sys.path if entry != str(folder))]

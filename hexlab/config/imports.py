"""Finding a user's class or function by its name."""

import atexit
import gc
import sys
from contextlib import nullcontext, suppress
from importlib import import_module, invalidate_caches
from importlib.util import cache_from_source
from pathlib import Path
from types import ModuleType
from typing import Any

import hexlab.inputs as inputs
from hexlab.config.messages import unknown
from hexlab.config.source_files import SourceFiles, find_module
from hexlab.errors import HexlabError
from hexlab.players.blame import blamed_on
from hexlab.support.digests import file_digest
from hexlab.support.user_functions import Function

#: The config folder whose modules are loaded: each module's file, with its digest at that time.
_loaded: dict[Path, dict[str, tuple[Path, str]]] = {}
#: That folder, unless it was on Python's path anyway. It must not hide the next one's modules.
_added_to_path: list[str] = []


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


def is_from(folder: Path | None, module: str) -> bool:
    """Whether the module has been imported from that folder."""
    known, top = getattr(sys.modules.get(module), "__dict__", {}), module.partition(".")[0]
    if folder is None or top in ("hexlab", "__main__"):
        return False
    with suppress(KeyError, TypeError):  # a folder without __init__.py is a package too
        place = known.get("__file__") or next(iter(known["__path__"]), "")
        return str(place).startswith(str(folder / top))
    return False


def _module_and_name(target: str, folder: Path | None, setting: str) -> tuple[ModuleType, str]:
    module_name, _, name = target.rpartition(".")
    is_hexlabs = module_name.startswith("hexlab.")
    if not is_hexlabs:
        atexit.unregister(gc.freeze)  # the user's objects must be freed, so that their files close
        if folder is not None:
            _enter(folder, module_name)
    with (
        blamed_on(f"importing {module_name}", own_errors=is_hexlabs),
        nullcontext() if is_hexlabs else inputs.watching(inputs.Watch()),
    ):
        try:
            return import_module(module_name), name
        except ModuleNotFoundError as error:
            if not f"{module_name}.".startswith(f"{error.name}."):
                raise
    where = f"in {folder}" if folder else "(name its folder with --config-dir)"
    raise HexlabError(f"{setting}: there is no module {module_name!r} {where}")


def _enter(folder: Path, module: str) -> None:
    """Put the folder first on the path. After a change in it, its modules are imported anew."""
    if folder not in _loaded or _has_changed(_loaded[folder]):
        for name in [name for old in _loaded for name in list(sys.modules) if is_from(old, name)]:
            del sys.modules[name]
            inputs.forget(name)
        sys.path[:] = [entry for entry in sys.path if entry not in _added_to_path]
        _added_to_path[:] = {str(folder)} - set(sys.path)
        _loaded.clear()
        _loaded[folder] = {}
    sources = SourceFiles()
    if file := find_module(module, [folder]):
        sources.add(module, file, [folder])
    for name, file in sources.files.items():
        if name not in _loaded[folder]:
            _loaded[folder][name] = file, file_digest(file)
            invalidate_caches()
            # Python trusts its bytecode after an edit of equal length within the same second.
            with suppress(OSError):
                Path(cache_from_source(str(file))).unlink()
    sys.path[:] = [str(folder), *(entry for entry in sys.path if entry != str(folder))]


def _has_changed(modules: dict[str, tuple[Path, str]]) -> bool:
    return any(
        file_digest(file) != was or inputs.has_changed(name)
        for name, (file, was) in modules.items()
    )

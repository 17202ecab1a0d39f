"""Finding a user's class or function by its name, in the module space that has been entered."""

import atexit
import gc
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from hexlab.errors import HexlabError
from hexlab.parts.part import KINDS
from hexlab.players.blame import blamed_on
from hexlab.study.messages import unknown
from hexlab.support.user_functions import RECIPES, Function, plain_python


def full_name(target: str, folder: Path | None) -> str:
    """Return the name by which Python imports a `_target_`. The user's `recipes.py` comes first."""
    if "." not in target or target.startswith("."):
        raise HexlabError(f"_target_ must look like module.Class, not {target!r}")
    is_recipe = target.startswith(RECIPES) and not (folder and (folder / "recipes.py").exists())
    return f"hexlab.{target}" if is_recipe else target


def find_player(target: str, folder: Path | None) -> Any:
    """Import the class or the search that `module.name` names. Messages name `folder`."""
    module, name = _module_and_name(full_name(target, folder), folder, target)
    if not callable(found := getattr(module, name, None)):
        players = (n for n, v in vars(module).items() if _looks_like_a_player(v))
        raise unknown(f"{target}: {module.__name__} has no player {name!r}", name, list(players))
    return found


def _looks_like_a_player(value: Any) -> bool:
    if isinstance(function := plain_python(value), FunctionType):
        return "search" in function.__code__.co_varnames[2:3]
    return isinstance(value, type) and hasattr(value, "choose")


def with_functions(settings: dict[str, Any], folder: Path | None, prefix: str) -> dict[str, Any]:
    """Replace each `module.function` that names a part by that function."""
    return map_parts(settings, lambda name, key: _find_function(name, folder, prefix + key))


def map_parts(settings: dict[str, Any], change: Callable[[str, str], object]) -> dict[str, Any]:
    """Replace each `module.function` that names a part by `change(name, key of its setting)`."""

    def changed(value: Any, key: str) -> Any:
        if isinstance(value, str) and value.find(".") > 0:
            return change(value, key)
        if not isinstance(value, dict):
            return value
        if isinstance(name := value.get("name"), str) and "." in name and "_target_" not in value:
            value = {"_target_" if k == "name" else k: each for k, each in value.items()}
        if "_target_" in value:
            return value | {"_target_": changed(value["_target_"], key)}
        return value | {k: changed(value[k], f"{key}.{k}") for k in value if k in KINDS}

    return settings | {key: changed(settings[key], key) for key in settings if key in KINDS}


def _find_function(target: str, folder: Path | None, setting: str) -> Function:
    module, name = _module_and_name(target, folder, f"{setting}={target}")
    found: Any = getattr(module, name, None)
    if not callable(found):
        own = [n for n, v in vars(module).items() if getattr(v, "__module__", 0) == module.__name__]
        raise unknown(f"{setting}={target}: {module.__name__} has no function {name!r}", name, own)
    function: Function = found
    return function


def _module_and_name(target: str, folder: Path | None, setting: str) -> tuple[ModuleType, str]:
    module_name, _, name = target.rpartition(".")
    if module := imported(module_name):
        return module, name
    where = f"in {folder}" if folder else "(name its folder with --config-dir)"
    raise HexlabError(f"{setting}: there is no module {module_name!r} {where}")


def imported(module_name: str) -> ModuleType | None:
    """Import a module. Returns None if there is none of that name."""
    is_hexlabs = module_name.startswith("hexlab.")
    if not is_hexlabs:
        atexit.unregister(gc.freeze)  # the user's objects must be freed, so that their files close
    with blamed_on(f"importing {module_name}", own_errors=is_hexlabs):
        try:
            return import_module(module_name)
        except ModuleNotFoundError as error:
            if not f"{module_name}.".startswith(f"{error.name}."):
                raise
    return None

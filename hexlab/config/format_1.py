"""The fingerprint that folder format 1 gave a user's player. It must never change.

It missed some edits. It is kept only so that such a run can still be extended.
"""

import inspect
import pickle
import sys
from pathlib import Path
from tokenize import TokenError
from types import ModuleType

from hexlab.arena.factories import modules_in
from hexlab.arena.study import digest

#: The built-in players' base classes, by their names at that time.
_RELEASED_NAMES = {
    "AlphaBetaSettings": "AlphaBeta",
    "RaveSettings": "Rave",
    "UctSettings": "Uct",
    "Settings": "",
}


def class_version(cls: type, folder: Path | None) -> str:
    loaded = modules_in(folder) if folder else {}
    sources, helpers = {}, {name: path for name, path in loaded.items() if not path.is_dir()}
    for base in cls.__mro__[:-1]:
        module = sys.modules.get(base.__module__)
        if base.__module__.startswith("hexlab."):
            if name := _RELEASED_NAMES.get(base.__qualname__, base.__qualname__.partition("[")[0]):
                is_settings = base.__qualname__ in _RELEASED_NAMES
                sources[name] = "1" if is_settings else str(getattr(base, "version", ""))
        elif base.__module__ == "__main__" or "<locals>" in base.__qualname__ or not module:
            sources[base.__qualname__] = _methods_source(base)
        elif base is cls or hasattr(base, "choose") or base.__module__ in helpers:
            sources |= {each.__name__: _source(each) for each in _with_helpers(module, helpers)}
    return digest(sources)


def object_version(player: object, pickled: bytes, folder: Path | None) -> str:
    import joblib  # slow to import

    try:
        state = joblib.hash(player.__getstate__())
    except pickle.PicklingError:
        state = joblib.hash(pickled)
    return digest([class_version(type(player), folder), state])


def _with_helpers(module: ModuleType, helpers: dict[str, Path]) -> list[ModuleType]:
    found = [module]
    for each in found:
        source = _source(each)
        named = (sys.modules[name] for name in sorted(helpers) if name.rpartition(".")[2] in source)
        found += [helper for helper in named if helper not in found]
    return found


def _source(module: ModuleType) -> str:
    file = getattr(module, "__file__", None)
    return Path(file).read_text(encoding="latin-1") if file else ""


def _methods_source(cls: type) -> str:
    parts = []
    for name, member in vars(cls).items():
        member = getattr(member, "__func__", member)
        if inspect.isfunction(member):
            try:
                parts.append(inspect.getsource(member))
            except (OSError, SyntaxError, TokenError):  # typed at the prompt, or edited since
                code = member.__code__
                constants = [each for each in code.co_consts if not inspect.iscode(each)]
                parts.append(f"{code.co_code.hex()} {code.co_names} {constants}")
        elif isinstance(member, int | float | str) and not name.startswith("__"):
            parts.append(f"{name} = {member!r}")
    return "\n".join(parts)

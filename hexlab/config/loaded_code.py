"""A fingerprint of code and objects as Python holds them in memory.

A script or a notebook has no file that could stand for its code. So a function or class counts with
all that it refers to, however indirectly, and an object with all that it holds.
"""

import dis
import hashlib
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from hexlab.config.imports import is_from
from hexlab.config.source_files import SourceFiles, find_module, own_folders
from hexlab.inputs import is_library_file
from hexlab.support.user_functions import global_names


def fingerprint(value: object, sources: SourceFiles, folder: Path | None) -> str:
    """It is the same in every process. The user's modules that it meets are added to `sources`."""
    return _Walk(sources, folder).run(value)


class _Walk:
    """Visits all that a value holds or refers to, with a stack of its own in place of recursion."""

    def __init__(self, sources: SourceFiles, folder: Path | None) -> None:
        self._sources, self._folder, self._hash = sources, folder, hashlib.sha256()
        self._seen: dict[int, tuple[int, object]] = {}  # holds the object, so its id stays its own

    def run(self, value: object) -> str:
        waiting = [value]
        while waiting:
            waiting += reversed(self._visit(waiting.pop()))
        return self._hash.hexdigest()[:12]

    def _add(self, *facts: object) -> list[object]:
        self._hash.update(ascii(facts).encode())
        return []

    def _visit(self, value: Any) -> list[object]:
        """Add the value's own facts, and return its parts."""
        if isinstance(value, str | int | float | complex | bytes | bytearray | None):
            return self._add(hex(value) if isinstance(value, int) else value)
        if isinstance(value, tuple):
            return [*self._add("tuple", len(value)), *value]
        if id(value) in self._seen:
            return self._add("again", self._seen[id(value)][0])
        self._seen[id(value)] = len(self._seen), value
        value = vars(value).get("py_func", value) if _is_numba(value) else value
        if isinstance(value, ModuleType):
            return self._module(value.__name__)
        if isinstance(value, type | FunctionType):
            return self._definition(value)
        if isinstance(value, CodeType):
            for step in dis.get_instructions(value):
                if step.opname == "IMPORT_NAME":
                    self._imported_later(step.argval)
            return [value.co_code, value.co_names, value.co_consts]
        return self._data(value)

    def _data(self, value: Any) -> list[object]:
        self._add(type(value).__name__)
        if isinstance(value, Path):
            return [str(value)]
        if type(value) in (set, frozenset):
            return self._add(
                sorted(fingerprint(each, self._sources, self._folder) for each in value)
            )
        if type(value) in (list, dict):
            return [len(value), *(value.items() if isinstance(value, dict) else value)]
        if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor):
            # Its pickle holds an address in memory.
            dense = value.detach().cpu().to_dense().contiguous()
            return [tuple(dense.shape), dense.reshape(-1).view(torch.uint8).numpy()]
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            return self._add(value.shape, value.dtype, hashlib.sha256(value.tobytes()).digest())
        if isinstance(value, property | staticmethod | classmethod):
            return [getattr(value, "fget", None), getattr(value, "__func__", None)]
        if hasattr(type(value), "cache_clear") or hasattr(type(value), "__set_name__"):
            return [getattr(value, "__wrapped__", None), getattr(value, "func", None)]
        try:
            recipe = value.__reduce_ex__(2)
        except Exception:  # a lock, say, or an open file
            return []
        return [tuple(each) if isinstance(each, Iterator) else each for each in recipe]

    def _definition(self, value: Any) -> list[object]:
        name = str(value.__module__)
        is_builtin = name.startswith("hexlab.")
        self._add(name, value.__qualname__, is_builtin and getattr(value, "version", None))
        is_local = "<locals>" in value.__qualname__ or "<lambda>" in value.__qualname__
        if _is_library(name):
            return [*(_closure(value) if is_local else []), *getattr(value, "__bases__", ())]
        self._module(name)
        if is_from(self._folder, name):  # hexlab keeps these as fresh as their files
            return _closure(value)
        if isinstance(value, type):
            parts = {k: v for k, v in vars(value).items() if _is_own_member(k, v)}
            fields = getattr(value, "__pydantic_fields__", {})
            fixed = [value.__bases__, {key: field.default for key, field in fields.items()}]
        else:
            used = sorted(global_names(value.__code__) & value.__globals__.keys() - {"__file__"})
            parts = {each: value.__globals__[each] for each in used}
            fixed = [value.__code__, value.__defaults__, value.__kwdefaults__, _closure(value)]
        if name != "__main__" and name in sys.modules and not is_local:
            # Its files count, but may be newer than what is loaded. Its other data may be caches.
            parts = {key: each for key, each in parts.items() if _is_code_or_constant(each)}
        return [*fixed, parts]

    def _module(self, name: str) -> list[object]:
        if name != "__main__" and not _is_library(name):
            self._sources.add_module(name, self._folder)
        return self._add(name)

    def _imported_later(self, name: str) -> None:
        """A function may import a module only when it runs."""
        folders = own_folders(self._folder)
        if name and (file := find_module(name, folders)):
            self._sources.add(name, file, folders)


def _is_library(name: str) -> bool:
    file = getattr(sys.modules.get(name), "__file__", None)
    is_known = name.partition(".")[0] in ("hexlab", *sys.stdlib_module_names)
    return name != "__main__" and (is_library_file(file) if file else is_known)


def _is_numba(value: object) -> bool:
    return type(value).__module__.startswith("numba.") and hasattr(value, "__dict__")


def _is_code_or_constant(value: object) -> bool:
    kinds = int, float, str, tuple, type, FunctionType, ModuleType, staticmethod, classmethod
    return isinstance(value, kinds) or _is_numba(value) or hasattr(type(value), "cache_clear")


def _is_own_member(name: str, member: object) -> bool:
    """Not what Python or a library adds to a class, such as caches."""
    return isinstance(member, FunctionType) or not name.startswith(("__", "_abc_"))


def _closure(value: object) -> list[object]:
    contents = []
    for cell in getattr(value, "__closure__", None) or ():
        with suppress(ValueError):  # an empty cell
            contents.append(cell.cell_contents)
    return contents

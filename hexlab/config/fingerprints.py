"""Fingerprints of a user's code and files, so that an edit never returns the old games.

The rule errs on the side of calling a player changed:

- code from a module counts with every source file in that module's folder;
- code from a script or notebook counts with all that it refers to, however indirectly;
- text that names a file counts with that file's content.
"""

import dis
import hashlib
import os
import sys
import sysconfig
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from importlib.machinery import PathFinder
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from hexlab.errors import HexlabError
from hexlab.files import FileContent, LoadedFile

MAX_ENTRIES = 200_000  # files and folders in a config folder
_SOURCE_SUFFIXES = (".py", ".pyx", ".c", ".cpp", ".h", ".so", ".pyd", ".dll", ".dylib")
_NOT_SOURCE_FOLDERS = {"pyvenv.cfg", "conda-meta", "run.json"}  # known by holding one of these


def fingerprint(value: object, folder: Path | None) -> str:
    """Equal in every process for equal code and data. Files are also looked for in `folder`."""
    return _Walk(folder).run(value)


def source_files(folder: Path, *, packages_only: bool = False) -> Iterator[Path]:
    """In the folder, and in the subfolders that could be imported.

    With `packages_only`, a subfolder without any Python file is not searched further.
    """
    entries = 0
    for parent, subfolders, files in os.walk(folder, followlinks=True):
        if (entries := entries + len(subfolders) + len(files)) > MAX_ENTRIES:
            raise HexlabError(
                f"{folder} has over {MAX_ENTRIES:,} files; keep your code in a smaller one"
            )
        has_code = any(name.endswith(".py") for name in files)
        is_foreign = _NOT_SOURCE_FOLDERS & {*files, *subfolders} or (packages_only and not has_code)
        if parent != str(folder) and is_foreign and "__init__.py" not in files:
            subfolders.clear()
            continue
        subfolders[:] = sorted(n for n in subfolders if n.isidentifier() and n != "__pycache__")
        yield from (Path(parent, name) for name in sorted(files) if name.endswith(_SOURCE_SUFFIXES))


def file_digest(path: Path) -> str:
    """Empty for a file that cannot be read."""
    with suppress(OSError):
        status = path.stat()
        # A file's time is too coarse to show a second change straight after the first.
        is_settled = time.time() - status.st_mtime > 2
        digest = _remembered_digest if is_settled else _remembered_digest.__wrapped__
        return digest(path.resolve(), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return ""


@lru_cache(maxsize=4096)
def _remembered_digest(path: Path, *status: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class _Walk:
    """Visits all that a value holds or refers to, with a stack of its own in place of recursion."""

    def __init__(self, folder: Path | None) -> None:
        self._folder, self._hash = folder, hashlib.sha256()
        self._seen: dict[int, tuple[int, object]] = {}  # holds the object, so its id stays its own
        self._roots: set[Path] = set()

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
        if isinstance(value, str):
            return self._add(value, *self._named_files(value))
        if isinstance(value, int | float | complex | bytes | bytearray | None):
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
        if isinstance(value, LoadedFile):
            return self._add(value.digest)
        if isinstance(value, FileContent):
            return self._add(file_digest(Path(value.path)))
        if isinstance(value, Path):
            return [str(value)]
        if type(value) in (set, frozenset):
            return self._add(sorted(fingerprint(each, self._folder) for each in value))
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
        if isinstance(value, type):
            parts = {k: v for k, v in vars(value).items() if _is_own_member(k, v)}
            fields = getattr(value, "__pydantic_fields__", {})
            fixed = [value.__bases__, {key: field.default for key, field in fields.items()}]
        else:
            used = sorted(_names(value.__code__) & value.__globals__.keys() - {"__file__"})
            parts = {each: value.__globals__[each] for each in used}
            fixed = [value.__code__, value.__defaults__, value.__kwdefaults__, _closure(value)]
        if name != "__main__" and name in sys.modules and not is_local:
            # Its files count, but may be newer than what is loaded. Its other data may be caches.
            parts = {key: each for key, each in parts.items() if _is_code_or_constant(each)}
        return [*fixed, parts]

    def _module(self, name: str) -> list[object]:
        top = sys.modules.get(name.partition(".")[0])
        if name != "__main__" and top and not _is_library(name):
            if file := getattr(top, "__file__", None):
                self._add_folder(Path(file).parents[Path(file).stem == "__init__"])
            elif folder := next(iter(getattr(top, "__path__", [])), None):  # no __init__.py
                self._add_folder(Path(folder).parent)
                self._add_folder(Path(folder), whole=True)
        return self._add(name)

    def _imported_later(self, name: str) -> None:
        """A module beside the script, which a function may import only when it runs."""
        script_folder = sys.path[0] if sys.path else ""
        found = PathFinder.find_spec(name.partition(".")[0] or "_", [script_folder or os.curdir])
        if found and not _is_library(name.partition(".")[0]):
            self._add_folder(Path(script_folder).resolve())
            for folder in found.submodule_search_locations or ():
                self._add_folder(Path(folder).resolve(), whole=True)

    def _add_folder(self, root: Path, *, whole: bool = False) -> None:
        if root in self._roots:
            return
        self._roots.add(root)
        # The running script counts by what is used of it, so its other lines may change.
        script = Path(getattr(sys.modules["__main__"], "__file__", None) or "").resolve()
        for file in source_files(root, packages_only=not whole and root != self._folder):
            if file.resolve() != script:
                self._add(file.relative_to(root).as_posix(), file_digest(file))

    def _named_files(self, text: str) -> list[str]:
        if not 0 < len(text) < 1000:
            return []
        path = os.path.expanduser(text)  # noqa: PTH111 (Path raises for an unknown user)
        places = [path, *([os.path.join(self._folder, path)] if self._folder else [])]  # noqa: PTH118
        return sorted({file_digest(Path(each)) for each in places if os.path.isfile(each)})  # noqa: PTH113


def own_code(value: Any) -> list[object]:
    """What to fingerprint for a player's class or function, which may be an installed one."""
    module = sys.modules.get(getattr(value, "__module__", ""))
    if module is None or not _is_library(module.__name__):
        return [value]
    top = sys.modules[module.__name__.partition(".")[0]]
    file = Path(getattr(top, "__file__", None) or getattr(module, "__file__", None) or "")
    if top.__name__ == "hexlab":
        return [value]
    files = source_files(file.parent, packages_only=True) if file.stem == "__init__" else [file]
    return [value, *map(file_digest, files)]


def _is_library(name: str) -> bool:
    if name == "__main__":  # the user's script, wherever its file is
        return False
    top = name.partition(".")[0]
    file = getattr(sys.modules.get(name), "__file__", None) or ""
    if top == "hexlab" or not file:
        return top == "hexlab" or top in sys.stdlib_module_names
    return (
        file.startswith(_standard_library()) or "site-packages" in file or "dist-packages" in file
    )


@cache
def _standard_library() -> str:
    return sysconfig.get_path("stdlib")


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


def _names(code: CodeType) -> set[str]:
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*map(_names, inner))

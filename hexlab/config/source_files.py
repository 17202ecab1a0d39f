"""The files of a user's code: a module or script, and all of their own modules that it imports."""

import ast
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.machinery import all_suffixes
from pathlib import Path

from hexlab.inputs import is_library_file
from hexlab.support.digests import file_digest

#: Libraries that read files only through Python, where hexlab sees it.
_TRANSPARENT = {"hexlab", "numba", "numpy", "scipy", *sys.stdlib_module_names} - {
    *("ctypes", "multiprocessing", "concurrent", "threading", "subprocess", "socket", "sqlite3"),
}
#: Code that looks at a clock may play better on a faster machine.
_CLOCKS = re.compile(rb"\b(perf_counter|monotonic|process_time|thread_time|time\(\))")


@dataclass
class SourceFiles:
    #: Each module's file, by the module's name.
    files: dict[str, Path] = field(default_factory=dict)
    #: Whether the code may depend on something that hexlab cannot see.
    is_opaque: bool = False

    @property
    def digests(self) -> dict[str, str]:
        return {name: file_digest(file) for name, file in self.files.items()}

    def add(self, name: str, file: Path, folders: Sequence[Path]) -> None:
        """Add the module and what it imports from `folders`, also inside its functions."""
        waiting = [(name, file)]
        while waiting:
            name, file = waiting.pop()
            if self.files.get(name) == file:
                continue
            self.files[name] = file
            package = name if file.stem == "__init__" else name.rpartition(".")[0]
            imported, uses_clock = _imports(file, file_digest(file), package)
            self.is_opaque |= uses_clock or file.suffix != ".py"
            for each in (*imported, *_with_parents(name)):
                found = find_module(each, folders)
                if found and (_top(each) == _top(name) or not is_library_file(str(found))):
                    waiting.append((each, found))
                elif "." not in each and each not in _TRANSPARENT:
                    self.is_opaque |= not any((folder / each).is_dir() for folder in folders)

    def add_module(self, name: str, folder: Path | None) -> None:
        """Add a module that has been imported. An installed one counts with its own package."""
        file = Path(getattr(sys.modules.get(name), "__file__", None) or "")
        if file.is_file():
            root = file.parents[name.count(".") + (file.stem == "__init__")]
            is_installed = is_library_file(str(file))
            self.add(name, file, [root, *([] if is_installed else own_folders(folder))])
            self.is_opaque |= is_installed


def own_folders(config_dir: Path | None) -> list[Path]:
    """The places on Python's path that hold the user's code."""
    entries = (Path(each).absolute() for each in sys.path)
    own = [each for each in entries if each.is_dir() and not is_library_file(str(each / "_"))]
    return [config_dir, *own] if config_dir else own


def find_module(name: str, folders: Sequence[Path]) -> Path | None:
    """The module's file, without importing anything. hexlab and NumPy are never the user's."""
    if _top(name) in ("hexlab", "numba", "numpy", "scipy"):
        return None
    for base in (folder.joinpath(*name.split(".")) for folder in folders):
        for file in (base / "__init__.py", *(Path(f"{base}{end}") for end in all_suffixes())):
            if file.is_file():
                return file
    return None


@lru_cache(maxsize=1024)
def _imports(file: Path, content_digest: str, package: str) -> tuple[set[str], bool]:
    """The names that the file may import, and whether it looks at a clock."""
    names: set[str] = set()
    with suppress(OSError, SyntaxError, ValueError):  # importing it will name the fault
        source = file.read_bytes() if file.suffix == ".py" else b""
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                above = package.split(".")[: package.count(".") + 2 - node.level] * bool(node.level)
                base = ".".join(filter(None, [*above, node.module]))
                names.update(f"{base}.{alias.name}".lstrip(".") for alias in node.names)
        return {each for name in names for each in _with_parents(name)}, bool(
            _CLOCKS.search(source)
        )
    return names, False


def _top(name: str) -> str:
    return name.partition(".")[0]


def _with_parents(name: str) -> Iterator[str]:
    parts = name.split(".")
    return (".".join(parts[: count + 1]) for count in range(len(parts)))

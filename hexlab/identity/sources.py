"""The source of a player's modules. It is read once, and every process imports it from memory.

So an edit during a run changes no game, and a cluster's workers need no shared folder.
"""

import sys
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source, resolve_name
from pathlib import Path
from types import CodeType, ModuleType
from typing import NamedTuple

from hexlab.identity.bytecode import outline_as_compiled
from hexlab.identity.layout import imported_texts
from hexlab.identity.modules import is_from_users_files, is_library_file


class Source(NamedTuple):
    #: It is None for a package that is a folder without `__init__.py`.
    file: str | None
    text: bytes
    #: The folders of a package's modules. It is None for a module that is not a package.
    folders: tuple[str, ...] | None
    #: A module that was not yet imported may be another file, once the player changes `sys.path`.
    was_imported: bool


class Sources(MetaPathFinder):
    """While it is in `sys.meta_path`, it serves the user's modules and records each new one."""

    def __init__(self, known: dict[str, Source] | None = None) -> None:
        self.by_name = dict(known or {})
        self._followed = set(self.by_name)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        known = self.by_name.get(name)
        if not (known and known.was_imported):
            found = _found_by_python(name, path)
            is_other_file = (
                found and found.has_location and not (known and known.file == found.origin)
            )
            if found and is_other_file:
                if not self._record(name, found, was_imported=True):
                    return found
            elif not known:
                return found
        file, text, folders, _ = self.by_name[name]
        spec = ModuleSpec(name, _Loader(name, file, text) if file else None, origin=file)
        spec.has_location = bool(file)
        spec.submodule_search_locations = None if folders is None else list(folders)
        return spec

    def follow_imports(self, modules: Iterable[str]) -> None:
        """Record these modules, and all of the user's that an import statement in them names.

        Nothing is imported, so this also finds a module that a function imports when it runs.
        """
        waiting = [*modules, *(self.by_name.keys() - self._followed)]
        while waiting:
            name = waiting.pop()
            if name not in self._followed and self._find(name):
                self._followed.add(name)
                waiting += _imports_of(name, self.by_name[name])

    def _find(self, name: str) -> bool:
        """Record the module if it is one of the user's, and tell whether it is."""
        if name in self.by_name:
            return True
        parent, spec = name.rpartition(".")[0], None
        if name in sys.modules:
            spec = sys.modules[name].__spec__ if is_from_users_files(name) else None
        elif parent:
            folders = self._find(parent) and self.by_name[parent].folders
            # Under the full name, Python would look for the parent in `sys.modules`.
            spec = PathFinder.find_spec(name.rpartition(".")[2], folders) if folders else None
        elif name:
            spec = _found_by_python(name, None)
        return bool(spec and self._record(name, spec, was_imported=name in sys.modules))

    def _record(self, name: str, spec: ModuleSpec, *, was_imported: bool) -> bool:
        file = spec.origin if spec.has_location else None
        searched = spec.submodule_search_locations
        folders = None if searched is None else tuple(searched)
        location = file or next(iter(folders or ()), None)
        if not location or is_library_file(location) or not (file or ".py").endswith(".py"):
            return False
        try:
            text = Path(file).read_bytes() if file else b""
        except OSError:  # the file may be in a zip archive, or deleted since its import
            return False
        self.by_name[name] = Source(file, text, folders, was_imported)
        return True


class _Loader(SourceFileLoader):
    """It uses no `.pyc` file, which Python would trust after a quick edit of equal length."""

    def __init__(self, name: str, file: str, text: bytes) -> None:
        super().__init__(name, file)
        self._text = text

    def get_code(self, name: str) -> CodeType:
        code = self.source_to_code(self._text, self.path)
        imported_texts[self.path] = decode_source(self._text)
        return code


def _found_by_python(name: str, path: Sequence[str] | None) -> ModuleSpec | None:
    finders = (each for each in sys.meta_path if not isinstance(each, Sources))
    return next(filter(None, (each.find_spec(name, path) for each in finders)), None)


def _imports_of(name: str, source: Source) -> list[str]:
    """List what the module may import. That includes the package that holds it."""
    parent = name.rpartition(".")[0]
    package = parent if source.folders is None else name
    names = [parent]
    # Importing the module reports its errors and warnings.
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        code = compile(source.text, source.file or name, "exec", dont_inherit=True)
        for module in outline_as_compiled(code).imports:
            with suppress(ImportError):  # a relative import outside a package
                names.append(resolve_name(module, package))
    return names

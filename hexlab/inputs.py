"""The files that a user's player reads. Its stored games are valid only while these stay the same.

Python's audit hook reports each file that Python code opens, as a compiler reports its headers.
It cannot see into another program or a native library. For those, the files and folders that the
player's settings name count too.
"""

import os
import sys
import sysconfig
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType
from typing import Any

from hexlab.support.digests import digest, file_digest
from hexlab.support.paths import absolute, short_path

#: From a file's name to the digest of its content. A name that ends with "/" is a folder's listing.
Inputs = dict[str, str]

#: This key says that the player may have read more than hexlab has seen.
UNSEEN = "?"
#: This value marks a file that the player writes. Such a file is no input.
OUTPUT = "written"
MAX_FILES, MAX_BYTES = 10_000, 2 * 10**9  # in a folder that a setting names

_IN_CODE_FOLDER, _NAMED = "${code}/", "named:"
_FILE_EVENTS = {"open", "os.listdir", "os.scandir", "os.rename"}
_UNSEEN_EVENTS = {
    *("subprocess.Popen", "os.system", "os.fork", "os.spawn", "os.posix_spawn"),
    *("socket.connect", "sqlite3.connect"),
}
_COMPILERS = ("numba.", "hexlab.kernels.", "linecache")
_SYSTEM_FOLDERS = ("/proc/", "/sys/", "/dev/", "/etc/", "/usr/share/", "/usr/lib/")

# A module may read a file once and keep it for all its players. So reads are remembered for the
# life of the process, by the name of the module, and by absolute path.
_reads: dict[str, Inputs] = defaultdict(dict)
_writes: set[str] = set()
_watched: list["Watch"] = []
_in_hook = threading.local()


@dataclass(frozen=True)
class Watch:
    """Tells whose reads count for a player."""

    #: The player's id, for the files that only this player's settings name.
    player: str = ""
    #: The user's modules that the player is made of, and the folder that holds them.
    modules: tuple[str, ...] = ()
    folder: Path | None = None
    #: The absolute paths that the player's settings may name. They need not exist.
    named: tuple[Path, ...] = ()
    #: Whether a `_version_` stands for the Python files.
    ignores_code: bool = False

    @property
    def owner(self) -> str:
        """The same code in another folder reads other files."""
        return f"{self.player} {self.folder}"

    def seen(self) -> Inputs:
        """What the player has read in this process."""
        owners = self.owner, *self.modules
        found = {path: each for owner in owners for path, each in list(_reads[owner].items())}
        return {self._name(path): each for path, each in found.items() if self._counts(path)}

    def named_now(self) -> Inputs:
        """The files and folders that the settings name, as they are now."""
        found = {_NAMED + self._name(str(path)): _content_digest(path) for path in self.named}
        unseen = {UNSEEN: ""} if UNSEEN in found.values() else {}
        return {name: each for name, each in found.items() if each and self._counts(name)} | unseen

    def changed_file(self, stored: Inputs) -> str | None:
        """The first of the stored inputs that is different now."""
        for key, was in stored.items():
            name = key.removeprefix(_NAMED)
            relative = name.removeprefix(_IN_CODE_FOLDER)
            path = absolute(relative, self.folder if relative != name else None)
            if key != UNSEEN and was != OUTPUT and self._counts(name):
                read = _content_digest if key != name else file_digest
                if was != (_listing(path) if name.endswith("/") else read(path)):
                    return short_path(path)
        return None

    def _counts(self, name: str) -> bool:
        return not (self.ignores_code and name.endswith(".py"))

    def _name(self, path: str) -> str:
        if path == UNSEEN:
            return path
        end = "/" * path.endswith("/")
        if self.folder and Path(path).is_relative_to(self.folder):
            return _IN_CODE_FOLDER + Path(path).relative_to(self.folder).as_posix() + end
        return short_path(Path(path)) + end


@contextmanager
def watching(watch: Watch) -> Iterator[None]:
    """Note the files that are read inside this block."""
    _install_hook()
    _watched.append(watch)
    try:
        yield
    finally:
        _watched.remove(watch)


def conflict(first: Inputs, second: Inputs) -> str | None:
    """The name of a file that was different in the two."""
    for key in first.keys() & second.keys():
        if first[key] != second[key] and OUTPUT not in (first[key], second[key]):
            return key.removeprefix(_NAMED).removeprefix(_IN_CODE_FOLDER)
    return None


def has_changed(module: str) -> bool:
    """Whether a file has changed since the module read it."""
    return Watch().changed_file(_reads[module]) is not None


def forget(module: str) -> None:
    """To be called when the module is going to be imported again."""
    _reads.pop(module, None)


def is_library_file(path: str) -> bool:
    is_installed = "site-packages" in path or "dist-packages" in path
    return is_installed or path.startswith(_library_folders())


@cache
def _library_folders() -> tuple[str, ...]:
    folders = sysconfig.get_path("stdlib"), Path(__file__).parent
    return (*(f"{Path(each)}{os.sep}" for each in folders), *_SYSTEM_FOLDERS)


@cache
def _install_hook() -> None:
    sys.addaudithook(_hook)


def _hook(event: str, arguments: tuple[Any, ...]) -> None:
    if not _watched or getattr(_in_hook, "busy", False):
        return
    if event in _FILE_EVENTS or event in _UNSEEN_EVENTS:
        _in_hook.busy = True  # a digest opens its file too
        try:
            _note(event, arguments, sys._getframe(1))
        finally:
            _in_hook.busy = False


def _note(event: str, arguments: tuple[Any, ...], caller: FrameType) -> None:
    modules = _modules_on_stack(caller)
    if modules is None:
        return
    if event in _UNSEEN_EVENTS:
        _enter(modules, UNSEEN, "")
        return
    given = arguments[event == "os.rename"] or os.curdir
    if isinstance(given, int):
        return
    path = str(absolute(os.fsdecode(given)))
    with suppress(ValueError):
        path = source_from_cache(path)
    if is_library_file(path + os.sep) or "__pycache__" in path:
        return
    if event in ("os.listdir", "os.scandir"):
        if not caller.f_code.co_filename.startswith("<frozen importlib"):
            _enter(modules, f"{path}/", _listing(Path(path)))
        return
    access = os.O_WRONLY if event == "os.rename" else arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if access and path.endswith(".py"):  # Python saves the module's bytecode
        return
    was_read = any(path in reads for reads in list(_reads.values()))
    if access:
        _writes.add(path)
    if path not in _writes:
        _enter(modules, path, file_digest(Path(path)))
    elif was_read or access != os.O_WRONLY:  # the player keeps a memory between games
        _enter(modules, path, OUTPUT)
        _enter(modules, UNSEEN, "")


def _modules_on_stack(frame: FrameType | None) -> set[str] | None:
    """The user's modules that are running. None while Numba or a library's import is at work."""
    modules: set[str] = set()
    while frame:
        name, code = str(frame.f_globals.get("__name__")), frame.f_code
        if not (is_library_file(code.co_filename) or code.co_filename.startswith("<frozen")):
            modules.add(name)
        elif not modules and (name.startswith(_COMPILERS) or code.co_name == "<module>"):
            return None
        frame = frame.f_back
    return modules - {"__main__"}


def _enter(modules: set[str], path: str, content: str) -> None:
    for watch in list(_watched):
        is_own = any(Path(path).is_relative_to(each) for each in watch.named)
        shared = set() if is_own else modules
        for owner in {watch.owner} | shared:
            _reads[owner][path] = content


def _listing(folder: Path) -> str:
    with suppress(OSError):
        return digest(sorted({each.name for each in folder.iterdir()} - {"__pycache__"}))
    return ""


def files_under(path: Path) -> dict[Path, int] | None:
    """The size of the file, or of each file in the folder. None past the limits of a folder.

    Run folders and hidden folders are left out.
    """
    sizes, total = {}, 0
    for file in _walk(path) if os.path.isdir(path) else [path]:  # noqa: PTH112
        with suppress(OSError, ValueError):
            sizes[file] = file.stat().st_size
            total += sizes[file] * (file != path)
        if len(sizes) > MAX_FILES or total > MAX_BYTES:
            return None
    return sizes


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        if "run.json" in names:
            names[:] = folders[:] = []
        folders[:] = [each for each in folders if not each.startswith((".", "__pycache__"))]
        yield from (Path(parent, name) for name in names)


def _content_digest(path: Path) -> str:
    if not os.path.isdir(path):  # noqa: PTH112 (Path raises for a name that is too long)
        return file_digest(path)
    if (files := files_under(path)) is None:
        return UNSEEN
    return digest({file.relative_to(path).as_posix(): file_digest(file) for file in files})

"""Reading a file that a setting names, and writing a file safely."""

import hashlib
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from hexlab.errors import HexlabError
from hexlab.support.paths import absolute
from hexlab.support.text import read_bytes

MAX_BYTES = 500_000_000
_PAUSES = 0.01, 0.03, 0.1, 0.3, 0.5, 1.0
Result = TypeVar("Result")


@dataclass(frozen=True)
class LoadedFile:
    """A file that is read once, so that its content can go to any worker with the player."""

    path: str = field(compare=False)
    content: bytes = field(repr=False)
    #: The files that belong to it, by their path from its folder.
    companions: tuple[tuple[str, bytes], ...] = field(default=(), repr=False)

    @classmethod
    def read(cls, path: str | Path) -> "LoadedFile":
        return cls(str(path), read_bytes(absolute(path), max_bytes=MAX_BYTES))

    @cached_property
    def digest(self) -> str:
        whole = hashlib.sha256(self.content)
        for _, content in self.companions:
            whole.update(content)
        return whole.hexdigest()[:12]


def patiently(action: Callable[[], Result]) -> Result:
    """On Windows, a virus scanner or an indexer locks a new file for a moment."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            return action()
        time.sleep(pause)
    return action()


def replace_file(path: Path, content: bytes) -> None:
    """Write all of the content or none of it, even on a full disk."""
    draft = path.with_name(f".{path.name}.new")
    draft.unlink(missing_ok=True)  # a folder from elsewhere may hold a link under this name
    try:
        draft.write_bytes(content)
        patiently(lambda: draft.replace(path))
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write into a message that names `path`."""
    try:
        yield
    except OSError as error:
        raise HexlabError(f"cannot write to {path}: {error.strerror or error}") from error

"""A file that a setting names, read once so that its content can go wherever the player goes."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from hexlab.text import read_bytes

MAX_BYTES = 500_000_000


@dataclass(frozen=True)
class LoadedFile:
    """Two are equal if their content is."""

    path: str = field(compare=False)
    content: bytes = field(repr=False)

    @classmethod
    def read(cls, path: str | Path) -> "LoadedFile":
        return cls(str(path), read_bytes(Path(path).expanduser(), max_bytes=MAX_BYTES))

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()[:12]


@dataclass(frozen=True)
class FileContent:
    """A file that counts in a run's identity by its content, but that hexlab does not load."""

    path: str

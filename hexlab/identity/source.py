"""A digest of hexlab's own source. Built-in players are known only while it stays the same."""

import hashlib
import os
from pathlib import Path

from hexlab.errors import HexlabError

_PACKAGE = Path(__file__).parents[1]
#: The code, the shipped weights, and the lists of openings and templates.
_SUFFIXES = (".py", ".onnx", ".npz", ".txt")


def _digest_on_disk() -> str:
    whole = hashlib.sha256()
    for folder, subfolders, names in os.walk(_PACKAGE):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
        for name in sorted(names):
            if name.endswith(_SUFFIXES) and not name.startswith("."):
                whole.update(Path(folder, name).read_bytes().replace(b"\r\n", b"\n"))
    return whole.hexdigest()[:12]


#: It is taken when hexlab is imported, so it describes the code that this process runs.
SOURCE = _digest_on_disk()


def check_source_unchanged() -> None:
    """After an edit, this process would run a mixture of old and new code."""
    if _digest_on_disk() != SOURCE:
        raise HexlabError("hexlab's source has changed since it was imported. Restart Python.")

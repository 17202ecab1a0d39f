"""Short fingerprints of data and of files. They are the same in every process."""

import hashlib
import json
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path


def digest(data: object) -> str:
    """The fingerprint of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:12]


def file_digest(path: Path) -> str:
    """The fingerprint of a file's content. It is empty if the file cannot be read."""
    with suppress(OSError, ValueError):
        status = path.stat()
        # A file's time is too coarse to show a second change straight after the first.
        is_settled = time.time() - status.st_mtime > 2
        read = _remembered_digest if is_settled else _remembered_digest.__wrapped__
        if path.is_file():
            return read(path.absolute(), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return ""


@lru_cache(maxsize=16_384)
def _remembered_digest(path: Path, *status: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:12]

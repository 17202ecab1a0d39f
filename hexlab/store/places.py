"""Where a run is written: the folder's default name, and the lock that keeps others out."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path

from filelock import FileLock, Timeout

from hexlab.errors import HexlabError
from hexlab.store.folder import CONFIG, CRASHES, JOURNAL, MANIFEST
from hexlab.study.study import Study
from hexlab.support.digests import digest
from hexlab.support.files import writing

RESULTS = Path("results")
_LOCK = ".lock"
_PATIENCE_SECONDS = 1.0  # a run that borrows games holds the lock for a moment
_RUN_FILES = (CONFIG, JOURNAL, CRASHES, "summary.csv", "report.html", "table.md", "table.tex")


class InUseError(HexlabError):
    """Another process has claimed the folder."""


def default_folder(study: Study) -> Path:
    """`results/NAME-HASH`, which is the same for the same games under the same labels."""
    shown = {"condition", "games", "sprt", "keep", "on_crash", "key"}
    rows = [
        [row.a.label, row.b.label, study.line_up(row), row.model_dump(include=shown)]
        for row in study.pairings
    ]
    return folder_named(study.name, rows)


def folder_named(name: str, facts: object) -> Path:
    """A folder under `results` whose name is valid on every system, and differs with `facts`."""
    return RESULTS / f"{safe_name(name)}-{digest(facts)[:8]}"


def safe_name(name: str) -> str:
    """The name's words, as a folder's name that is valid on every system."""
    words = re.sub(r"\W+", "-", name)[:60].strip("-") or "run"
    is_device = re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", words, re.IGNORECASE)  # on Windows
    return f"{words}-run" if is_device else words


def is_reference(path: Path) -> bool:
    return ("results", "reference") in pairwise(path.resolve().parts)


def is_in_use(path: Path) -> bool:
    with suppress(Timeout, OSError):
        if (path / _LOCK).exists():
            with FileLock(path / _LOCK, blocking=False):
                pass
        return False
    return True


@contextmanager
def claimed(path: Path) -> Iterator[None]:
    """Make the folder if need be, and keep other processes out of it."""
    lock = FileLock(path / _LOCK, timeout=_PATIENCE_SECONDS)
    with writing(path):
        if is_reference(path):
            raise HexlabError(f"out={path}: results/reference is kept for the published results")
        if path.is_file():
            raise HexlabError(f"out={path} is a file, not a folder")
        found = [name for name in _RUN_FILES if (path / name).exists()]
        if found and not (path / MANIFEST).exists():
            raise HexlabError(f"out={path} has a {found[0]} but no {MANIFEST}; choose another")
        path.mkdir(parents=True, exist_ok=True)
        before = {each.name for each in path.iterdir()}
        try:
            lock.acquire()
        except Timeout:
            raise InUseError(f"{path} is in use by another hexlab process") from None
    try:
        yield
    except HexlabError:
        if _LOCK not in before:  # a folder that is refused stays exactly as it was
            lock.release()
            with suppress(OSError):
                (path / _LOCK).unlink()
        raise
    finally:
        lock.release()

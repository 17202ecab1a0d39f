"""Where a run is written: the folder's default name, and the lock that keeps others out."""

import glob
import os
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
MAX_DEPTH = 4  # of the folders that are searched for runs
_LOCK = ".lock"
_PATIENCE_SECONDS = 1.0  # a process that is just ending may still hold the lock
_RUN_FILES = (CONFIG, JOURNAL, CRASHES, "summary.csv", "report.html", "table.md", "table.tex")


def default_folder(study: Study) -> Path:
    """`results/NAME-HASH`, which stays the same for a command after an edit of the code."""
    shown = {"condition", "games", "sprt", "keep", "on_crash", "key"}
    rows = [
        [row.a.label, row.b.label, study.line_up(row), row.model_dump(include=shown)]
        for row in study.outline().pairings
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


def numbered_folders(first: Path) -> dict[int, Path]:
    """Those of FIRST, FIRST-2, FIRST-3 and so on that exist, by their number."""
    found = {1: first} if first.exists() else {}
    for path in first.parent.glob(f"{glob.escape(first.name)}-*"):
        if (number := path.name.removeprefix(f"{first.name}-")).isdecimal():
            found[int(number)] = path
    return found


def run_folders(root: Path) -> Iterator[Path]:
    """The folders that hold a run, or a part of one, by name. Those under results/reference
    are listed only when the search starts there.
    """
    for parent, folders, files in os.walk(root):
        if is_reference(Path(parent)) and not is_reference(root):
            folders.clear()
            continue
        is_deep = len(Path(parent).relative_to(root).parts) >= MAX_DEPTH
        folders[:] = sorted(name for name in folders if not (is_deep or name.startswith(".")))
        if MANIFEST in files or JOURNAL in files:
            yield Path(parent)


def check_place(path: Path) -> None:
    """Refuse a place that is neither free nor a run folder."""
    if is_reference(path):
        raise HexlabError(f"out={path}: results/reference is kept for the published results")
    if path.is_file():
        raise HexlabError(f"out={path} is a file, not a folder")
    found = [name for name in _RUN_FILES if (path / name).exists()]
    if found and not (path / MANIFEST).exists():
        raise HexlabError(f"out={path} has a {found[0]} but no {MANIFEST}; choose another")


@contextmanager
def claimed(path: Path) -> Iterator[None]:
    """Make the folder if need be, and keep other processes out of it."""
    lock = FileLock(path / _LOCK, timeout=_PATIENCE_SECONDS)
    with writing(path):
        check_place(path)
        path.mkdir(parents=True, exist_ok=True)
        before = {each.name for each in path.iterdir()}
        try:
            lock.acquire()
        except Timeout:
            raise HexlabError(f"{path} is in use by another hexlab process") from None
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

"""Writing a run folder: naming it, locking it, and going on with the games that it holds."""

import json
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from hexlab.arena import journal
from hexlab.arena.crashes import Crash
from hexlab.arena.folder import CONFIG, CRASHES, FORMAT_VERSION, JOURNAL, MANIFEST, read_folder
from hexlab.arena.identity import difference, run_digest
from hexlab.arena.provenance import provenance
from hexlab.arena.runner import Sink
from hexlab.arena.schedule import Result, Schedule
from hexlab.arena.study import Study
from hexlab.errors import HexlabError

_LOCK = ".lock"
_RUN_FILES = (CONFIG, JOURNAL, "summary.csv", "report.html")


def default_folder(study: Study) -> Path:
    """`results/NAME-HASH`: the same for the same games."""
    name = re.sub(r"[^\w-]+", "_", study.name)[:60]
    path, older = (
        Path("results", f"{name}-{run_digest(study, as_format_1=flag)}") for flag in (False, True)
    )
    # Format 1 knew less of the user's code, and so gave the folder another name.
    if not path.exists() and (older / MANIFEST).exists():
        stored = read_folder(older).study
        if not any(difference(stored, study, each) for each in stored.pairings):
            return older
    return path


@contextmanager
def claimed(path: Path) -> Iterator[None]:
    """Make the folder if need be, and keep other processes out of it."""
    lock = FileLock(path / _LOCK, blocking=False)
    with writing(path):
        if ("results", "reference") in pairwise(path.resolve().parts):
            raise HexlabError(f"out={path}: results/reference is kept for the published results")
        if path.is_file():
            raise HexlabError(f"out={path} is a file, not a folder")
        if not (path / MANIFEST).exists():
            for name in _RUN_FILES:
                if (path / name).exists():
                    raise HexlabError(f"out={path} has a {name} but no {MANIFEST}; choose another")
        path.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise HexlabError(f"{path} is in use by another hexlab process") from None
    try:
        yield
    finally:
        lock.release()


def open_journal(path: Path, schedule: Schedule, config: str) -> Sink:
    """Enter the folder's games in the schedule, and make the schedule's study the folder's."""
    origin = provenance()
    crashes: list[Crash] = []
    if (path / MANIFEST).exists():
        earlier, crashes = _resume(path, schedule)
        if schedule.done:
            origin = earlier
            logging.getLogger("hexlab").warning(
                f"{path} has {schedule.done:,} games; {schedule.remaining:,} more to play"
            )
    study = schedule.study.model_dump(mode="json")
    manifest = {"format_version": FORMAT_VERSION, **origin, "study": study}
    with writing(path):
        replace_file(
            path / MANIFEST, f"{json.dumps(manifest, indent=1, ensure_ascii=False)}\n".encode()
        )
        replace_file(path / CONFIG, config.encode())
        if (path / CRASHES).exists():
            replace_file(path / CRASHES, b"".join(crash.encode() for crash in crashes))
        journal.append(path / JOURNAL, b"")
    return partial(_append, path)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise HexlabError(f"cannot write to {path}: {error.strerror or error}") from error


def _append(path: Path, lines: list[bytes], crashes: list[Crash]) -> None:
    try:
        if crashes:
            journal.append(path / CRASHES, b"".join(crash.encode() for crash in crashes))
        journal.append(path / JOURNAL, b"".join(lines))
    except OSError as error:
        raise HexlabError(
            f"cannot write to {path / JOURNAL}: {error.strerror}.\n"
            "The games so far are kept, and the same command goes on from there."
        ) from error


def replace_file(path: Path, content: bytes) -> None:
    """All or nothing, even on a full disk."""
    draft = path.with_name(f".{path.name}.new")
    draft.write_bytes(content)
    draft.replace(path)


def _resume(path: Path, schedule: Schedule) -> tuple[dict[str, Any], list[Crash]]:
    """The folder's provenance and crashes. Refuses unless all its games are of the new study."""
    folder, study = read_folder(path), schedule.study
    differences = {
        key: difference(folder.study, study, old) for key, old in folder.study.by_key.items()
    }
    for game in folder.games(mend=True):
        cause = differences[game.pairing]
        if not cause and 2 * game.pair >= (games := study.by_key[game.pairing].games):
            was = folder.study.by_key[game.pairing].games
            cause = f"games was {was} and is now {games}, which leaves some out"
        if cause:
            raise HexlabError(
                f"{path} holds another run: {cause}.\nChoose another out for this one."
            )
        schedule.record(Result.of(game))
    same = {key for key, cause in differences.items() if not cause}
    return folder.provenance, [crash for crash in folder.crashes() if crash.pairing in same]

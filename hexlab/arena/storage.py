"""Writing a run folder: naming it, locking it, and going on with the games that it holds."""

import json
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from hexlab.arena import journal
from hexlab.arena.crashes import Crash
from hexlab.arena.folder import (
    CONFIG,
    CRASHES,
    FORMAT_VERSION,
    JOURNAL,
    MANIFEST,
    RunFolder,
    read_folder,
)
from hexlab.arena.growth import grow
from hexlab.arena.identity import run_digest
from hexlab.arena.provenance import provenance
from hexlab.arena.runner import Sink
from hexlab.arena.schedule import Result, Schedule
from hexlab.arena.study import Study
from hexlab.errors import HexlabError

_LOCK = ".lock"
_RUN_FILES = (CONFIG, JOURNAL, "summary.csv", "report.html")

log = logging.getLogger("hexlab")


def default_folder(study: Study) -> Path:
    """`results/NAME-HASH`: the same for the same games."""
    path, older = (
        folder_named(study.name, run_digest(study, as_format_1=f)) for f in (False, True)
    )
    # Format 1 knew less of the user's code, and so gave the folder another name.
    is_stored = not path.exists() and (older / MANIFEST).exists()
    return older if is_stored and not grow(read_folder(older).study, study).obstacles else path


def folder_named(name: str, fingerprint: str) -> Path:
    return Path("results", re.sub(r"[^\w-]+", "_", name)[:60] + f"-{fingerprint}")


def reuse_smaller_run(path: Path, study: Study) -> None:
    """Start a new default folder with the games of the same study with fewer `games`."""
    if (path / MANIFEST).exists():
        return
    smaller = []
    for journal_file in path.parent.glob(f"{path.name.rpartition('-')[0]}-*/{JOURNAL}"):
        with suppress(HexlabError):
            if _is_smaller(read_folder(journal_file.parent).study, study):
                smaller.append(journal_file)
    if smaller:
        source = max(smaller, key=lambda file: file.stat().st_size).parent
        log.warning(f"reusing the games of the smaller run in {source}")
        with writing(path):
            for name in MANIFEST, CRASHES, JOURNAL:
                if (source / name).exists():
                    replace_file(path / name, (source / name).read_bytes())


def _is_smaller(stored: Study, study: Study) -> bool:
    if (
        len({run_digest(each, as_format_1=True, of_any_length=True) for each in (stored, study)})
        > 1
    ):
        return False
    grown, pairs = grow(stored, study), zip(stored.pairings, study.pairings, strict=True)
    return not (grown.obstacles or stored.retired) and all(
        old.games <= new.games and stored.salt(old) == study.salt(new) for old, new in pairs
    )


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


def open_journal(path: Path, study: Study, config: str) -> tuple[Schedule, Sink]:
    """Make the study the folder's. Returns its schedule, with the folder's games entered."""
    schedule, origin = Schedule(study), provenance()
    if (path / MANIFEST).exists():
        folder = read_folder(path)
        schedule = _resume(folder, study)
        if schedule.done:
            origin = folder.provenance
            log.warning(f"{path} has {schedule.done:,} games; {schedule.remaining:,} more to play")
    with writing(path):
        write_manifest(path, schedule.study, origin)
        replace_file(path / CONFIG, config.encode())
        journal.append(path / JOURNAL, b"")
    return schedule, partial(append, path)


def write_run(
    path: Path,
    study: Study,
    games: Iterable[journal.Game],
    crashes: list[Crash],
    config: str | None,
    origin: dict[str, Any],
) -> None:
    """A whole run at once. It may replace only a pooled one, all of whose games it has too."""
    occupied = HexlabError(f"{path} holds a run already; choose another folder")
    with claimed(path), writing(path):
        missing = set()
        if (path / MANIFEST).exists():
            if not (earlier := read_folder(path)).study.pooled_from:
                raise occupied
            missing = {game.origin.identity for game in earlier.games() if game.origin}
        draft = path / f".{JOURNAL}.new"  # the old journal may be one of those being read
        with draft.open("wb") as file:
            for game in games:
                file.write(journal.encode(game))
                missing.discard(game.origin.identity if game.origin else "")
        if missing:
            draft.unlink()
            raise occupied
        write_manifest(path, study.changed(retired=()), origin or provenance())
        draft.replace(path / JOURNAL)
        (path / CRASHES).unlink(missing_ok=True)
        append(path, [], crashes)
        if config:
            replace_file(path / CONFIG, config.encode())


def write_manifest(path: Path, study: Study, origin: dict[str, Any]) -> None:
    manifest = origin | {"format_version": FORMAT_VERSION, "study": study.model_dump(mode="json")}
    replace_file(
        path / MANIFEST, f"{json.dumps(manifest, indent=1, ensure_ascii=False)}\n".encode()
    )


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise HexlabError(f"cannot write to {path}: {error.strerror or error}") from error


def append(path: Path, lines: list[bytes], crashes: list[Crash]) -> None:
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


def _resume(folder: RunFolder, study: Study) -> Schedule:
    """Refuses unless every game in the folder can stay there."""
    grown, obstacles = grow(folder.study, study)
    schedule, retired = Schedule(grown), Counter[str]()
    for game in folder.games(mend=True, with_retired=True):
        cause, new = obstacles.get(game.pairing), grown.by_key.get(game.pairing)
        if not cause and new and 2 * game.pair >= new.games:
            stored = (*folder.study.pairings, *folder.study.retired)
            was = next(each.games for each in stored if each.key == game.pairing)
            cause = f"games was {was} and is now {new.games}, which leaves some out"
        if cause:
            raise HexlabError(
                f"{folder.path} holds another run: {cause}.\nChoose another out for this one."
            )
        if new:
            schedule.record(Result.of(game))
        else:
            retired[game.pairing] += 1
    if retired:
        log.warning(
            f"{retired.total():,} games in {folder.path} are of pairings that have left the "
            "tournament. They are kept, and count again if those pairings come back."
        )
    schedule.study = grown.changed(
        retired=tuple(each for each in grown.retired if each.key in retired)
    )
    crashes = folder.crashes()
    # This drops a half-written line, and the crashes of a pairing that had no games and changed.
    if (folder.path / CRASHES).exists():
        kept = (crash.encode() for crash in crashes if crash.pairing not in obstacles)
        with writing(folder.path):
            replace_file(folder.path / CRASHES, b"".join(kept))
    return schedule

"""Opening the store of a run: a new one, or a folder whose games the study goes on with."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from itertools import count, takewhile
from pathlib import Path
from typing import Any, TypeVar

from hexlab.arena.checks import StoredPlayers
from hexlab.arena.schedule import Schedule
from hexlab.arena.workers import Pool
from hexlab.errors import HexlabError
from hexlab.inputs import UNSEEN
from hexlab.store.folder import MANIFEST, RunFolder
from hexlab.store.games import GameStore
from hexlab.store.other_runs import tell_of_skipped
from hexlab.store.places import InUseError, claimed
from hexlab.store.provenance import machine_name, provenance
from hexlab.study.growth import OtherRunError, grown, player_difference
from hexlab.study.study import Study
from hexlab.support.digests import digest
from hexlab.support.paths import short_path

Config = dict[str, Any] | None
Item = TypeVar("Item")
log = logging.getLogger("hexlab")


@contextmanager
def open_store(study: Study, config: Config, path: Path | None, pool: Pool) -> Iterator[GameStore]:
    """The folder at `path`, claimed and ready for the study's games; or else a store in memory."""
    if path is None:
        if study.pairings[0].log_engines:
            raise HexlabError("log_engines needs a run folder; give out")
        store = GameStore(study)
        store.config, store.provenance = config, _provenance(pool)
        yield store
        return
    with claimed(path):
        yield open_folder(study, config, path, pool)


def open_first_fit(
    study: Study, config: Config, path: Path, pool: Pool
) -> AbstractContextManager[GameStore]:
    """Like `open_store`, but a folder that the study cannot go on with is skipped."""

    @contextmanager
    def opened(candidate: Path) -> Iterator[GameStore]:
        with claimed(candidate):
            yield open_folder(study, config, candidate, pool, must_be_sure=True)

    return first_fit(path, opened)


@contextmanager
def first_fit(path: Path, opened: Callable[[Path], AbstractContextManager[Item]]) -> Iterator[Item]:
    """Enter the first of the folders PATH, PATH-2, PATH-3, ... that `opened` does not refuse."""
    with ExitStack() as stack:
        for candidate in _numbered(path):
            was_there = candidate.exists()
            try:
                item = stack.enter_context(opened(candidate))
                break
            except HexlabError as error:
                if isinstance(error, InUseError) or not was_there:
                    raise
                tell_of_skipped(error)
        yield item


def _numbered(path: Path) -> Iterator[Path]:
    yield path
    yield from (path.with_name(f"{path.name}-{number}") for number in count(2))


def open_folder(
    study: Study,
    config: Config,
    path: Path,
    pool: Pool,
    *,
    must_be_sure: bool = False,
    may_leave_out: bool = False,
) -> RunFolder:
    """Make the study that of the claimed folder. Refuse unless all its games can stay there.

    With `must_be_sure`, also refuse a finished run whose players cannot be shown to be the same.
    """
    folder = RunFolder.read(path) if (path / MANIFEST).exists() else RunFolder(path, study)
    schedule = _take_over(
        folder, study, pool, must_be_sure=must_be_sure, may_leave_out=may_leave_out
    )
    if not folder.outcomes:
        folder.provenance, folder.inputs = _provenance(pool), {}
    elif not may_leave_out:
        _announce(folder, schedule)
    folder.config = config
    folder.save()
    return folder


def preview(study: Study, path: Path, pool: Pool, *, is_default: bool) -> GameStore:
    """A store in memory with the games that the run would find in its folder. Nothing is written.

    With `is_default`, that is the folder that `open_first_fit` would take.
    """
    store = GameStore(study)
    for candidate in takewhile(Path.exists, _numbered(path) if is_default else [path]):
        try:
            if (candidate / MANIFEST).exists():
                folder = RunFolder.read(candidate)
                _take_over(folder, study, pool, must_be_sure=is_default)
                store.study, store.outcomes = folder.study, folder.outcomes
            break
        except HexlabError:
            if not is_default:
                raise
    return store


def with_stored_ids(study: Study, stored: StoredPlayers) -> tuple[Study, dict[str, str]]:
    """Give each unchanged player its stored id, and each changed one a new id.

    Also returns, by stored id, how a player has changed that has the same settings and code.
    """
    ids, changes = {}, {}
    for player in (each for each in study.players.values() if each.code):
        for old in stored.players.values():
            if old.twin == player.twin and not player_difference(old, player, ""):
                if not (change := stored.change(old.id, player)):
                    ids[player.id] = old.id
                    break
                changes[old.id] = change
        if player.id not in ids and player.id in stored.players:
            ids[player.id] = digest([player.id, sorted(stored.players)])
    return study.with_player_ids({new: old for new, old in ids.items() if new != old}), changes


def check_extensible(folder: RunFolder) -> None:
    if folder.study.is_migrated:
        raise HexlabError(
            f"{short_path(folder.path)} was played by an earlier hexlab, so it cannot be extended."
            "\nChoose another out and another seed. `hexlab report OLD NEW` then pools the two."
        )


def _take_over(
    folder: RunFolder, study: Study, pool: Pool, *, must_be_sure: bool, may_leave_out: bool = False
) -> Schedule:
    """Give the folder the study, in memory only. Every reason to refuse that is checked here."""
    before = folder.study
    check_extensible(folder)
    try:
        if folder.is_packed:
            raise OtherRunError("its games are packed. `hexlab report RUN -o COPY` unpacks them")
        stored = StoredPlayers(folder, pool)
        study, changes = with_stored_ids(study, stored)
        folder.study = grown(before, study, stored.reach, changes, may_leave_out=may_leave_out)
        folder.inputs = {key: each for key, each in folder.inputs.items() if key in stored.players}
        schedule = Schedule(folder)
        _check_machine(folder, schedule, pool)
        if must_be_sure and not schedule.remaining:
            _check_sure(folder, stored)
    except OtherRunError as error:
        raise OtherRunError(
            f"{folder.path} holds another run: {error}.\nChoose another out for this one."
        ) from None
    return schedule


def _check_machine(folder: RunFolder, schedule: Schedule, pool: Pool) -> None:
    keys = schedule.first_missing_pairs()
    if folder.outcomes and any(p.depends_on_speed and p.key in keys for p in folder.study.pairings):
        was, now = machine_name(folder.provenance.get("machine")), machine_name(pool.machine())
        if was != now:
            raise OtherRunError(f"its games depend on speed, and it ran on {was}, not on {now}")


def _check_sure(folder: RunFolder, stored: StoredPlayers) -> None:
    for player in folder.study.players.values():
        is_opaque = player.is_opaque or UNSEEN in folder.inputs.get(player.id, {})
        if is_opaque and stored.replay(player.id, player) != "same":
            raise OtherRunError(f"hexlab cannot tell whether {player.label} has changed since")


def _announce(folder: RunFolder, schedule: Schedule) -> None:
    name = short_path(folder.path)
    log.warning(f"{name} has {schedule.done:,} games; {schedule.remaining:,} more to play")
    if retired := folder.study.retired:
        log.warning(
            f"{len(retired):,} pairings in {name} have left the tournament. "
            "Their games are kept, and count again if they come back."
        )


def _provenance(pool: Pool) -> dict[str, Any]:
    return provenance() | {"machine": pool.machine()}

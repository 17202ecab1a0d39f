"""Opening the store of a run: a new one, or a folder whose games the study reuses.

The stored games of a known player count again by themselves. Those of an unknown player count only
if the user says so with `resume`. Those of a changed player never count.
"""

import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hexlab.arena.schedule import Schedule
from hexlab.arena.workers import Pool
from hexlab.errors import HexlabError
from hexlab.identity.source import SOURCE
from hexlab.store.folder import MANIFEST, RunFolder
from hexlab.store.games import GameStore
from hexlab.store.places import check_place, claimed, numbered_folders
from hexlab.store.provenance import machine_name, provenance
from hexlab.study.game import key_of, pair_of
from hexlab.study.growth import OtherRunError, grown, with_stored_ids
from hexlab.study.player import Entrant
from hexlab.study.study import Study
from hexlab.support.paths import short_path, without_long_paths

Config = dict[str, Any] | None
Machine = dict[str, Any] | None
log = logging.getLogger("hexlab")


@contextmanager
def open_store(
    study: Study, config: Config, path: Path | None, pool: Pool, *, resume: bool = False
) -> Iterator[GameStore]:
    """The folder at `path`, claimed and ready for the study's games; or else a store in memory."""
    if path is None:
        if study.pairings[0].log_engines:
            raise HexlabError("log_engines needs a run folder; name one with out=FOLDER")
        store = GameStore(study)
        store.config, store.provenance = config, _provenance(pool)
        yield store
        return
    with claimed(path):
        yield open_folder(study, config, path, pool, resume=resume)


def open_folder(
    study: Study, config: Config, path: Path, pool: Pool, *, resume: bool, is_part: bool = False
) -> RunFolder:
    """Make the study that of the claimed folder. Refuse unless all its games can stay there.

    With `is_part`, the study is only the first part of what the folder may hold, as in a tuning.
    """
    folder = load_and_check_folder(path, study, pool.machine(), resume=resume, is_part=is_part)
    if not folder.outcomes:
        folder.provenance = _provenance(pool)
    elif not is_part:
        _announce(folder)
    with_code = (each for each in study.players.values() if each.code)
    code = {each.code: each.factory.code_hints for each in with_code}
    folder.provenance["code"] = folder.provenance.get("code", {}) | code
    folder.provenance["source"], folder.config = SOURCE, config
    folder.save()
    return folder


def load_and_check_folder(
    path: Path, study: Study, machine: Machine, *, resume: bool, is_part: bool = False
) -> RunFolder:
    """The folder with the study as its own, in memory only. Each reason to refuse is checked here.

    `machine` is where the missing games will be played, if that is known.
    """
    check_place(path)
    folder = RunFolder.read(path) if (path / MANIFEST).exists() else RunFolder(path, study)
    before, reach = folder.study, _reach(folder)
    check_extensible(folder)
    played = {p.id: p for each in before.all_pairings if each.key in reach for p in each.players}
    try:
        if folder.is_packed:
            raise OtherRunError(
                "its games are compressed. `hexlab report RUN -o COPY` makes a copy that "
                "can be extended"
            )
        study = with_stored_ids(study, played.values())
        code = folder.provenance.get("code", {})
        folder.study = grown(before, study, reach, code, may_leave_out=is_part)
        _check_machine(folder, machine)
    except OtherRunError as error:
        raise OtherRunError(
            f"{short_path(folder.path)} holds another run: {error}.\n"
            "Choose another folder for this one, with out=FOLDER."
        ) from None
    if played and not resume:
        counted = [each for each in played.values() if is_part or each.id in study.players]
        _check_known(folder, counted, study.players)
    return folder


def check_extensible(folder: RunFolder) -> None:
    if folder.study.is_migrated:
        raise HexlabError(
            f"{short_path(folder.path)} was played by an earlier hexlab, so it cannot be extended."
            "\nPlay a new run with another out=FOLDER and another seed. "
            "`hexlab report OLD NEW` then pools the two."
        )


def check_resumable(
    path: Path, study: Study, machine: Machine, *, resume: bool, is_part: bool = False
) -> None:
    """Raise `HexlabError` unless the study can resume in a folder that its command has made."""
    if not resume and (path / MANIFEST).exists() and (folder := RunFolder.read(path)).has_games:
        _check_known(folder, study.players.values(), {})  # this spares reading its games
    load_and_check_folder(path, study, machine, resume=resume, is_part=is_part)


def chosen_folder(first: Path, check: Callable[[Path], object], *, resume: bool) -> Path:
    """Of FIRST, FIRST-2 and so on, the latest folder that `check` accepts; or else a new one.

    With `resume`, the user vouches only for the latest folder, so its refusal is an error.
    """
    folders, causes = numbered_folders(first), []
    for number in sorted(folders, reverse=True):
        try:
            check(folders[number])
        except HexlabError as error:
            causes.append(without_long_paths(str(error).partition("\n")[0]))
        else:
            return folders[number]
        if resume:
            raise HexlabError(
                f"{causes[0]}\nLeave out --resume to play in a new folder, or name one with out."
            )
    if not causes:
        return first
    new = first.with_name(f"{first.name}-{max(folders) + 1}")
    log.warning(f"{causes[0]} This run plays in {new.as_posix()}.")
    return new


def _reach(folder: GameStore) -> dict[str, int]:
    """How far the stored games of each pairing reach, by its key."""
    reach: dict[str, int] = defaultdict(int)
    for game in folder.outcomes:
        reach[key_of(game)] = max(reach[key_of(game)], 2 * pair_of(game) + 2)
    return reach


def _check_known(
    folder: RunFolder, players: Collection[Entrant], now: Mapping[str, Entrant]
) -> None:
    """`now` has the players of the new study by their ids."""
    edited = (each for each in players if not each.has_code_of(now.get(each.id, each)))
    if unknown := next((each for each in players if not each.is_known), None):
        kind = "another program" if unknown.is_engine else "plain Python"
        reason = f"{unknown.label} runs {kind}, so hexlab cannot know that it still plays the same"
    elif vouched := next(edited, None):
        reason = f"{vouched.label}'s code has changed since then, though its _version_ has not"
    elif folder.provenance.get("source") != SOURCE:
        reason = "hexlab's source has changed since then, so its players may play differently"
    else:
        return
    raise HexlabError(
        f"{short_path(folder.path)} has stored games, but {reason}.\n"
        "To reuse them, add --resume (in Python, resume=True). To play new games, "
        "choose another folder with out=FOLDER."
    )


def _check_machine(folder: RunFolder, machine: Machine) -> None:
    missing = Schedule(folder).missing_games()
    played = [each for each in folder.study.pairings if missing[each.key]]
    is_timed = any(each.depends_on_speed or folder.study.scale for each in played)
    if machine and folder.outcomes and is_timed:
        stored = folder.provenance.get("machine") or {}
        # An earlier format says less about its machine, and only that can be compared.
        known = {key: each for key, each in machine.items() if key != "core" or key in stored}
        was, now = machine_name(stored), machine_name(known)
        if was != now:
            raise OtherRunError(f"its games depend on speed, and it ran on {was}, not on {now}")


def _announce(folder: RunFolder) -> None:
    name, schedule = short_path(folder.path), Schedule(folder)
    log.warning(f"{name} has {schedule.done:,} games; {schedule.remaining:,} more to play")
    if retired := folder.study.retired:
        log.warning(
            f"{len(retired):,} pairings in {name} have left the tournament. "
            "Their games are kept, and are reused if those pairings are added again."
        )


def _provenance(pool: Pool) -> dict[str, Any]:
    return provenance() | {"machine": pool.machine()}

"""A run folder: `run.json` describes the study, and the journals hold what happened."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from hexlab.errors import HexlabError
from hexlab.store import journal
from hexlab.store.games import GameStore
from hexlab.store.journal import Journal
from hexlab.store.migrate import Migration, as_format_4, as_format_5
from hexlab.study.game import Crash, Game, key_of
from hexlab.study.study import Study
from hexlab.support.files import replace_file, writing
from hexlab.support.outputs import Outputs
from hexlab.support.text import read_text

FORMAT_VERSION = 5
CONFIG, MANIFEST, JOURNAL, CRASHES = "config.yaml", "run.json", "games.jsonl", "crashes.jsonl"
#: A published run may have this in place of its journal. It can be read, but not extended.
PACKED_JOURNAL = f"{JOURNAL}.xz"
MAX_MANIFEST_BYTES = 50_000_000


class RunFolder(GameStore):
    """Only the process that has claimed the folder may write to it."""

    path: Path

    def __init__(self, path: Path, study: Study, migration: Migration | None = None) -> None:
        super().__init__(study)
        self.path = path = path.absolute()  # the caller may change the current folder later
        self._migration = migration
        is_packed = (path / PACKED_JOURNAL).exists() and not (path / JOURNAL).exists()
        self._journal = Journal(path / (PACKED_JOURNAL if is_packed else JOURNAL), Game)
        self._crash_journal = Journal(path / CRASHES, Crash)
        self.crashes = list(self._crash_journal)

    @classmethod
    def read(cls, path: Path) -> "RunFolder":
        manifest, migration = read_manifest(path), None
        try:
            version, stored = manifest["format_version"], manifest.pop("study")
            if version < 4:
                stored = as_format_4(stored, manifest.pop("inputs", {}))
            if version < 5:
                stored = as_format_5(stored)
            migration = Migration(stored) if version < 3 else None
            study = migration.study if migration else Study.model_validate(stored)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise _damaged(path) from error
        folder = cls(path, study, migration)
        folder.provenance = manifest
        if migration:
            folder.crashes = list(map(migration.crash, folder.crashes))
        return folder

    @property
    def is_packed(self) -> bool:
        return self._journal.path.name == PACKED_JOURNAL

    @property
    def has_games(self) -> bool:
        """It does not read the journal."""
        return self.has_journal and self._journal.path.stat().st_size > 0

    @property
    def has_journal(self) -> bool:
        return self._journal.path.exists()

    def games(self) -> Iterator[Game]:
        keys = {each.key for each in self.study.all_pairings}
        for game in self._journal:
            if key_of(game.id) not in keys:
                raise HexlabError(
                    f"{self.path / JOURNAL}: game {game.id} does not belong to this run"
                )
            yield self._migration.game(game) if self._migration else game

    def save(self) -> None:
        manifest = self.provenance | {
            "format_version": FORMAT_VERSION,
            "study": self.study.model_dump(mode="json"),
        }
        text = json.dumps(manifest, indent=1, ensure_ascii=False)
        content = f"{text}\n".encode()
        if len(content) > MAX_MANIFEST_BYTES:  # it could not be read again
            raise HexlabError(
                f"the settings of all pairings take more than {MAX_MANIFEST_BYTES:,} bytes. "
                "Put long values into a file, and give the player its path."
            )
        with writing(self.path):
            replace_file(self.path / MANIFEST, content)
            if self.config is not None:
                Outputs(self.path).write_settings(CONFIG, self.config)
            self._journal.mend()
            self._crash_journal.mend()
            journal.append(self.path / JOURNAL, b"")

    def _write(self, lines: bytes, crashes: Sequence[Crash]) -> None:
        try:
            if crashes:
                journal.append(self.path / CRASHES, b"".join(map(journal.encode, crashes)))
            journal.append(self.path / JOURNAL, lines)
        except OSError as error:
            raise HexlabError(
                f"cannot write to {self.path / JOURNAL}: {error.strerror}.\n"
                "The games so far are kept, and the same command with --resume continues the run."
            ) from error


def settings_file(path: Path) -> Path:
    """The file with the run's settings. If the user has edited `config.yaml`, it is a newer one."""
    newer = path / "config.new.yaml"
    return newer if newer.exists() else path / CONFIG


def read_manifest(path: Path) -> dict[str, Any]:
    """The content of the folder's `run.json`, in whichever format it has."""
    if not (path / MANIFEST).is_file():
        cause = f"it has no {MANIFEST}" if path.is_dir() else "there is no such folder"
        raise HexlabError(f"{path} is not a run folder: {cause}")
    text = read_text(path / MANIFEST, max_bytes=MAX_MANIFEST_BYTES)
    try:
        manifest = dict(json.loads(text))
        is_newer = manifest["format_version"] > FORMAT_VERSION
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise _damaged(path) from error
    if is_newer:
        version = manifest["format_version"]
        raise HexlabError(f"{path} has format version {version} and needs a newer hexlab")
    return manifest


def _damaged(path: Path) -> HexlabError:
    return HexlabError(f"{path / MANIFEST} is damaged: it does not describe a run")

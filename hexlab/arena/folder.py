"""Reading a run folder. This is data only: nothing that the folder names is imported or run."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hexlab.arena.crashes import Crash, read_crashes
from hexlab.arena.journal import Game, read_games
from hexlab.arena.study import Study
from hexlab.errors import HexlabError
from hexlab.text import read_text

#: Format 2 only adds keys and `crashes.jsonl`, so format 1 is read by the same code.
FORMAT_VERSION = 2
CONFIG, MANIFEST, JOURNAL = "config.yaml", "run.json", "games.jsonl"
CRASHES = "crashes.jsonl"
MAX_MANIFEST_BYTES = 50_000_000


@dataclass(frozen=True)
class RunFolder:
    """`provenance` is the rest of `run.json`: hexlab, libraries, git_commit, machine, started."""

    path: Path
    study: Study
    provenance: dict[str, Any]

    def crashes(self) -> list[Crash]:
        return read_crashes(self.path / CRASHES)

    def games(self, *, mend: bool = False, with_retired: bool = False) -> Iterator[Game]:
        """The journal's games, read afresh, with the labels that their players have now."""
        retired = {pairing.key for pairing in self.study.retired}
        for game in read_games(self.path / JOURNAL, mend=mend):
            pairing = self.study.by_key.get(game.pairing)
            if pairing and 0 <= 2 * game.pair < pairing.games:
                yield game.relabelled(pairing)
            elif game.pairing not in retired:
                raise HexlabError(f"{self.path / JOURNAL}: game {game.id} is not of this run")
            elif with_retired:
                yield game


def read_folder(path: Path) -> RunFolder:
    manifest = path / MANIFEST
    if not manifest.is_file():
        cause = f"it has no {MANIFEST}" if path.is_dir() else "there is no such folder"
        raise HexlabError(f"{path} is not a run folder: {cause}")
    text = read_text(manifest, max_bytes=MAX_MANIFEST_BYTES)
    try:
        provenance = dict(json.loads(text))
        version = provenance["format_version"]
        if version <= FORMAT_VERSION:
            return RunFolder(path, Study.model_validate(provenance.pop("study")), provenance)
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise HexlabError(f"{manifest} is damaged: it does not describe a run") from error
    raise HexlabError(f"{path} has format version {version} and needs a newer hexlab")

"""A run's `config.yaml` promises the same games. This says why they will not be the same."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hexlab.errors import HexlabError
from hexlab.store.folder import RunFolder
from hexlab.study.growth import player_difference
from hexlab.study.study import Study


def changes_since(path: Path, study: Study) -> Iterator[str]:
    """What has changed since the run in `path`, beside the settings that the user has changed."""
    with suppress(HexlabError):  # then nothing is known of that run
        folder = RunFolder.read(path)
        if folder.study.is_migrated:
            yield "it was played by an earlier hexlab, whose seeds gave other games"
            return
        code = folder.provenance.get("code", {})
        for old in folder.study.players.values():
            for new in study.players.values():
                is_heir = (new.label, new.player) == (old.label, old.player) and new.is_set_like(
                    old
                )
                if is_heir and (change := player_difference(old, new, new.label, code)):
                    yield change.partition(". ")[0]
        books = {each.openings: each.openings_version for each in folder.study.pairings}
        for each in study.pairings:
            stored = books.get(each.openings, each.openings_version)
            if each.openings_count and stored != each.openings_version:
                yield f"the openings in {each.openings} have changed"

"""A run's `config.yaml` promises the same games. This says why they will not be the same."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hexlab.arena.checks import StoredPlayers
from hexlab.arena.workers import Pool
from hexlab.errors import HexlabError
from hexlab.store.folder import RunFolder
from hexlab.study.growth import player_difference
from hexlab.study.study import Study


def changes_since(path: Path, study: Study, pool: Pool) -> Iterator[str]:
    """What has changed since the run in `path`, beside the settings that the user has changed."""
    with suppress(HexlabError):  # then nothing is known of that run
        folder = RunFolder.read(path)
        if folder.study.is_migrated:
            yield "it was played by an earlier hexlab, whose seeds gave other games"
            return
        stored = StoredPlayers(folder, pool)
        for old in folder.study.players.values():
            heirs = [
                p for p in study.players.values() if (p.label, p.player) == (old.label, old.player)
            ]
            alike = [new for new in heirs if new.settings == old.settings]
            for new in alike:
                if change := player_difference(old, new, new.label):
                    yield change.partition(". ")[0]
                elif change := stored.change(old.id, new):
                    yield f"{new.label} has changed: {change}"
            # From another current folder, the same paths are written differently.
            if heirs and not alike and old.code and all(new.code != old.code for new in heirs):
                yield f"{old.label}'s code has changed"
        books = {each.openings: each.openings_version for each in folder.study.pairings}
        for each in study.pairings:
            if each.openings_count and books.get(each.openings) not in (
                None,
                each.openings_version,
            ):
                yield f"the openings in {each.openings} have changed"

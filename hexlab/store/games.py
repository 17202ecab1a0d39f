"""A store of games in memory. A run folder is the same kind of store, on disk."""

import zlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from hexlab.store import journal
from hexlab.study.game import Crash, Game, Outcome
from hexlab.study.study import Study


class GameStore:
    """Games by id, with the study that they are played for."""

    path: Path | None = None

    def __init__(self, study: Study) -> None:
        self.study = study
        #: The settings from which the study can be planned again.
        self.config: dict[str, Any] | None = None
        self.crashes: list[Crash] = []
        #: The versions of hexlab and its libraries, the machine, and the time of the start.
        self.provenance: dict[str, Any] = {}
        self._packed: list[bytes] = []  # 100,000 games would take 500 MB as text

    def games(self) -> Iterator[Game]:
        """In the order in which they were added."""
        for packed in self._packed:
            yield from map(journal.decode, zlib.decompress(packed).splitlines())

    @cached_property
    def outcomes(self) -> dict[str, Outcome]:
        """By the game's id. A game that is not here is missing."""
        return {game.id: game.outcome for game in self.games()}

    def append(self, games: Sequence[Game], crashes: Sequence[Crash] = ()) -> list[Game]:
        """Add the games that the store lacks, and return those."""
        new = list({game.id: game for game in games if game.id not in self.outcomes}.values())
        self._write(b"".join(map(journal.encode, new)), crashes)
        self.outcomes.update((game.id, game.outcome) for game in new)
        self.crashes += crashes
        return new

    def save(self) -> None:
        """Keep the study and the settings as they are now."""

    def _write(self, lines: bytes, crashes: Sequence[Crash]) -> None:
        self._packed.append(zlib.compress(lines, 1))

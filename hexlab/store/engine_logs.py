"""The folder `engines` of a run, with a file for each engine and game."""

import logging
from pathlib import Path

from hexlab.store import journal
from hexlab.support.files import writing

MAX_BYTES = 200_000_000


class EngineLogs:
    def __init__(self, run_folder: Path) -> None:
        self._folder = run_folder / "engines"
        self._room = MAX_BYTES - sum(file.stat().st_size for file in self._folder.glob("*.log"))

    def add(self, game_id: str, colour: str, transcript: str) -> None:
        """A game that is played again adds to its file."""
        content, had_room = transcript.encode(), self._room >= 0
        self._room -= len(content)
        if self._room >= 0 and content:
            with writing(self._folder):
                self._folder.mkdir(exist_ok=True)
                journal.append(self._folder / f"{game_id}.{colour}.log", content)
        elif had_room and content:
            message = (
                f"{self._folder} has reached its limit of {MAX_BYTES:,} bytes; the games continue"
            )
            logging.getLogger("hexlab").warning(message)

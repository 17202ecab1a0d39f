"""A run's results, as the Python API hands them out."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from hexlab.analysis.caveats import repetition_warnings
from hexlab.analysis.scores import score_games
from hexlab.analysis.standings import Standings, standings_by_condition
from hexlab.analysis.summary import SUMMARY, summary_rows
from hexlab.arena.crashes import Crash
from hexlab.arena.folder import JOURNAL, RunFolder, read_folder
from hexlab.arena.journal import Game
from hexlab.arena.study import Study
from hexlab.errors import HexlabError

if TYPE_CHECKING:  # pandas is slow to import, and no command needs it
    from pandas import DataFrame


class Run:
    """`summary`, `games`, `moves` and `ratings` are DataFrames with a column for each swept key.

    Each is built when first asked for. `path` is the run folder, or None if nothing was written.
    """

    def __init__(
        self,
        study: Study,
        journal: Callable[[], Iterable[Game]],
        folder: RunFolder | None = None,
        crashes: Iterable[Crash] = (),
    ) -> None:
        self.study = study
        self.path = folder.path if folder else None
        self.provenance = folder.provenance if folder else {}
        self._journal = journal
        self._lines = 0
        self.scores = score_games(study, self._first_reading(), crashes)
        for warning in repetition_warnings(self.scores):
            logging.getLogger("hexlab").warning(warning)

    @cached_property
    def summary(self) -> DataFrame:
        """A row for each pairing under each condition, as in `summary.csv`."""
        from pandas import DataFrame

        return DataFrame(summary_rows(self.scores))

    @cached_property
    def games(self) -> DataFrame:
        """A row for each game, in the order of the schedule."""
        from hexlab.analysis.frames import games_frame

        return games_frame(self.study, self.counted_games())

    @cached_property
    def moves(self) -> DataFrame:
        """A row for each move, with what the player reported. Opening stones have no `seconds`."""
        from hexlab.analysis.frames import games_frame, moves_frame

        games = games_frame(self.study, self.counted_games())  # the user may have edited `games`
        return moves_frame(games, self.study, self.counted_games())

    @cached_property
    def ratings(self) -> DataFrame:
        """A row for each player, with its Elo from one joint fit under each condition."""
        from hexlab.analysis.frames import ratings_frame

        return ratings_frame(self.study, self.standings)

    @cached_property
    def standings(self) -> list[Standings]:
        return standings_by_condition(self.scores)

    def __repr__(self) -> str:
        played = sum(score.games for score in self.scores)
        where = f" in {self.path}" if self.path else ""
        return f"<Run {self.study.name}: {self.study.kind} of {played:,} games{where}>"

    def _first_reading(self) -> Iterator[Game]:
        for game in self._journal():
            self._lines += 1
            yield game

    def counted_games(self) -> Iterator[Game]:
        """The summary's games, though the journal may have grown or run past an early stop."""
        due = {score.pairing.key: score.games_due for score in self.scores}
        games = islice(self._journal(), self._lines)
        return (game for game in games if 2 * game.pair < due[game.pairing])


def load_run(path: str | PathLike[str]) -> Run:
    """Read a run folder, finished or not. Nothing that the folder names is imported or run."""
    folder = read_folder(Path(path).expanduser().absolute())
    if (folder.path / SUMMARY).exists() and not (folder.path / JOURNAL).exists():
        # Its games were left behind, and a new report would wipe out what is known of them.
        raise HexlabError(f"{path} has no {JOURNAL}, so its results are only in {SUMMARY}")
    return Run(folder.study, folder.games, folder, folder.crashes())

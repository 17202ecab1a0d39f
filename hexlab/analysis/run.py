"""A run's results, as the Python API hands them out."""

from __future__ import annotations

import logging
from collections.abc import Iterable
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hexlab.analysis.caveats import repetition_warnings
from hexlab.analysis.pooling import pooled
from hexlab.analysis.results import Journal, Results, with_gauntlet_first
from hexlab.analysis.summary import SUMMARY, summary_rows
from hexlab.arena.crashes import Crash
from hexlab.arena.folder import CONFIG, JOURNAL, RunFolder, read_folder
from hexlab.arena.labels import check_anchor
from hexlab.arena.study import Study
from hexlab.errors import HexlabError

if TYPE_CHECKING:  # these are slow to import, and most commands do not need them
    from matplotlib.figure import Figure
    from pandas import DataFrame

Folder = str | PathLike[str]


class Run(Results):
    """`summary`, `games`, `moves` and `ratings` are DataFrames with a column for each swept key.

    Each is built when first asked for. `path` is the run folder, or None if nothing was written.
    """

    def __init__(
        self,
        study: Study,
        journal: Journal,
        folder: RunFolder | None = None,
        crashes: Iterable[Crash] = (),
    ) -> None:
        super().__init__(study, journal, folder, crashes)
        #: The text of `config.yaml`, for a run that was played in memory.
        self.config: str | None = None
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

    @property
    def best(self) -> dict[str, Any] | None:
        """The settings that `tune` found, such as {"a.mix": 0.1}. None for any other run."""
        return self.study.best and dict(self.study.best)

    def plot(self, name: str | None = None) -> Figure:
        """A new Matplotlib figure: the report's plot of that name, or else its first."""
        from hexlab.analysis.plots import named_plot

        return named_plot(self, name)

    def save(self, folder: Folder) -> Path:
        """Write the games and the report into a new run folder, and return its path."""
        from hexlab.analysis.report import write_report
        from hexlab.arena.storage import write_run

        path, config = Path(folder).expanduser(), self.config
        if self.path and (self.path / CONFIG).exists() and not self.study.pooled_from:
            config = (self.path / CONFIG).read_text(encoding="utf-8")
        write_run(path, self.study, self.counted_games(), self.crashes, config, self.provenance)
        write_report(load_run(path), path)
        return path

    def __repr__(self) -> str:
        played = sum(score.games for score in self.scores)
        where = f" in {self.path}" if self.path else ""
        return f"<Run {self.study.name}: {self.study.kind} of {played:,} games{where}>"

    def _repr_html_(self) -> str:
        from hexlab.analysis.pages import notebook_view

        return notebook_view(self)


def load_run(path: Folder | Iterable[Folder | Run], *, anchor: str | None = None) -> Run:
    """Read a run folder, finished or not; or pool a list of folders and runs.

    `anchor` is the player whose rating is 0. Nothing that a folder names is imported or run.
    """
    if isinstance(path, str | PathLike):
        study, journal, folder, crashes = _opened(path)
        study = study if anchor is None else study.changed(anchor=anchor)
        check_anchor(study)
        return Run(study, journal, folder, crashes)
    runs = [each if isinstance(each, Run) else Results(*_opened(each)) for each in path]
    study, journal, crashes = pooled(runs, anchor)
    return Run(study, journal, None, crashes)


def _opened(path: Folder) -> tuple[Study, Journal, RunFolder, list[Crash]]:
    folder = read_folder(Path(path).expanduser().absolute())
    if (folder.path / SUMMARY).exists() and not (folder.path / JOURNAL).exists():
        # Its games were left behind, and a new report would wipe out what is known of them.
        raise HexlabError(f"{path} has no {JOURNAL}, so its results are only in {SUMMARY}")
    study, journal, crashes = with_gauntlet_first(folder)
    return study, journal, folder, crashes

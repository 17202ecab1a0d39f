"""A run's results, as the Python API hands them out."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from hexlab.analysis.comparison import Comparison
from hexlab.analysis.player_stats import stat_names
from hexlab.analysis.pooling import PooledGames
from hexlab.analysis.results import Results
from hexlab.analysis.summary import scaling_rows, summary_rows
from hexlab.errors import HexlabError
from hexlab.report.caveats import repetition_warnings
from hexlab.store.copying import write_run
from hexlab.store.games import GameStore
from hexlab.study.study import Language

if TYPE_CHECKING:  # these are slow to import, and most commands do not need them
    from matplotlib.figure import Figure
    from pandas import DataFrame

Folder = str | PathLike[str]


class Run(Results):
    """The results of a run, as DataFrames with a column for each swept key.

    Each DataFrame is built when it is first used. `path` is the run folder, or None if nothing was
    written to disk.
    """

    def __init__(self, store: GameStore) -> None:
        super().__init__(store)
        for warning in repetition_warnings(self.scores):
            logging.getLogger("hexlab").warning(warning)

    @cached_property
    def summary(self) -> DataFrame:
        """A row for each pairing and each combination of swept values, as in `summary.csv`."""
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
        from hexlab.analysis.frames import moves_frame

        names = stat_names(side for score in self.scores for side in (score.a, score.b))
        return moves_frame(self.study, self.counted_games, names)

    @cached_property
    def ratings(self) -> DataFrame:
        """A row for each player, with its Elo from one joint fit per combination of values."""
        from hexlab.analysis.frames import ratings_frame, scale_ratings_frame

        return (
            scale_ratings_frame(self.merit)
            if self.merit
            else ratings_frame(self.study, self.scores)
        )

    @cached_property
    def scaling(self) -> DataFrame:
        """A row for each player of a scaling study, as in `scaling.csv`."""
        from pandas import DataFrame

        if not self.merit:
            raise HexlabError(
                "this run has no scaling: it is not a scaling study, or has too few games yet"
            )
        return DataFrame(scaling_rows(self.merit))

    @cached_property
    def effects(self) -> DataFrame:
        """A row for each value of each swept key, averaged over the other keys (`effects.csv`)."""
        from pandas import DataFrame, Series

        if not self.key_effects:
            raise HexlabError(
                "effects need a sweep of two or more keys, with a pair of games for each "
                "combination of their values; for a single key, use summary"
            )
        rows = self.key_effects.rows()
        # Otherwise, one key's fractions would turn another key's whole numbers into floats.
        return DataFrame(rows).assign(value=Series([row["value"] for row in rows], dtype=object))

    @property
    def best(self) -> dict[str, Any] | None:
        """The settings that `tune` found, such as {"a.mix": 0.1}. None for any other run."""
        return self.study.best and dict(self.study.best)

    def plot(self, name: str | None = None) -> Figure:
        """Return a new Matplotlib figure of the run, which follows your `rcParams`.

        Args:
            name: The name of a plot, such as "win_rate". By default it is the run's first plot.
        """
        from hexlab.report.plots import named_plot

        return named_plot(self, name)

    def save(self, folder: Folder) -> Path:
        """Write the games and the report into a new run folder, and return its path."""

        from hexlab.report.files import write_report

        path = Path(folder).expanduser()
        write_run(self.store, path)
        write_report(Results.read(path), path)
        return path

    def __repr__(self) -> str:
        played = sum(score.games for score in self.distinct_scores)
        where = f" in {self.path}" if self.path else ""
        return f"<Run {self.study.name}: {played:,} games{where}>"

    def _repr_html_(self) -> str:
        from hexlab.report.pages import notebook_view

        return notebook_view(self)


def load_run(
    path: Folder | Iterable[Folder | Run],
    *,
    anchor: str | Mapping[str, float] | None = None,
    language: Language | None = None,
) -> Run:
    """Read a run folder, whether finished or not, or pool several runs into one.

    No code that a folder names is imported or run.

    Args:
        path: A run folder, or a list of folders and runs to pool.
        anchor: The player whose rating is 0, or a player with its rating, as in {"rave": 2000}.
        language: "en" or "zh", in place of the language that is stored with the run.
    """
    if language not in (None, *get_args(Language)):
        raise HexlabError(f"language must be 'en' or 'zh', not {language!r}")
    if isinstance(path, str | PathLike):
        run = Run.read(path, anchor)
    else:
        run = Run(PooledGames(list(map(_opened, path)), anchor))
    if language:
        run.study = run.store.study = run.study.changed(language=language)
    return run


def compare(*runs: Run | Folder, by: str | None = None) -> DataFrame:
    """Return a table of how the win rates of runs differ from those of the first run.

    The table has a row for each win rate that the first run has too. Its column `difference` is
    that win rate minus the first run's.

    Args:
        runs: Runs or run folders. If a single sweep is given, each of its values is compared with
            its first value.
        by: A swept key. Its values are compared at each combination of the other keys.
    """
    from pandas import DataFrame

    return DataFrame(Comparison(list(map(_opened, runs)), by).rows())


def network_examples(run: Run | Folder, *, size: int | None = None) -> dict[str, Any]:
    """Return arrays to train a network on, with a row for each move that a player chose.

    `planes` is the network's input. `policy` has each cell's share of the visits, and `value` is 1
    if the mover won. All three are seen from the mover's side, as `zero` reads them.

    Args:
        run: A run or a run folder.
        size: The board size to export, if the run has games of several sizes.
    """
    from hexlab.analysis import export

    return export.network_examples(_opened(run), size)


def _opened(run: Run | Folder) -> Results:
    return run if isinstance(run, Results) else Results.read(run)

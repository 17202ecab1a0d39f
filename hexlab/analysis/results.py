"""A store of games, seen through its study: what tables, plots and reports are made from."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Self

from hexlab.analysis.effects import Effects, effects_in
from hexlab.analysis.scaling import Scaling, scaling
from hexlab.analysis.scores import Score
from hexlab.analysis.standings import Ranking, rank
from hexlab.errors import HexlabError
from hexlab.store.folder import JOURNAL, RunFolder
from hexlab.store.games import GameStore
from hexlab.study.early_stop import EarlyStop
from hexlab.study.game import Game, key_of


class Results:
    """`path` is the run folder, or None if nothing was written."""

    def __init__(self, store: GameStore) -> None:
        self.store, self.study, self.path = store, store.study, store.path
        pairings, line_up = self.study.pairings, self.study.line_up
        #: One for each of the study's pairings, in their order.
        self.scores = [Score(each, line_up(each), profiled=len(pairings) == 1) for each in pairings]
        #: The scores that are judged one by one. The others are rated together, in `ranking`.
        self.matches = [score for score in self.scores if not score.line_up]
        if self.study.scale and self.study.scale.is_migrated:
            for score in self.scores:
                score.has_same_moves = False  # its tables stay as hexlab 0.3 showed them
        firsts: dict[object, Score] = {}
        for score in self.matches:
            each = score.pairing
            first = firsts.setdefault((each.key, each.is_turned, each.games, each.sprt), score)
            score.same_as = None if first is score else first
        for score in (each for each in self.scores if each.pairing.sprt):
            stop = EarlyStop(score.pairing)
            score.games_due, score.sprt = stop.games_due(store.outcomes), stop.test
        for crash in store.crashes:
            for row in self.study.rows_by_key.get(key_of(crash.game), ()):
                self.scores[row].add_crash(crash)
        self._stored = 0
        for stored in store.games():
            self._stored += 1
            for game in self._counted([stored]):
                self.scores[game.row].add(game)

    @classmethod
    def read(cls, path: str | PathLike[str], anchor: object = None) -> Self:
        folder = RunFolder.read(Path(path).expanduser().absolute())
        if (folder.path / "summary.csv").exists() and not folder.has_journal:
            # Its games were left behind, and a new report would wipe out what is known of them.
            raise HexlabError(f"{path} has no {JOURNAL}, so its results are only in summary.csv")
        folder.study = folder.study.with_anchor(anchor)
        return cls(folder)

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.study.name

    @property
    def distinct_scores(self) -> list[Score]:
        """The scores without those that only show another row's games again."""
        return [score for score in self.scores if not score.same_as]

    @cached_property
    def ranking(self) -> Ranking:
        return rank([score for score in self.scores if score.line_up], self.study)

    @cached_property
    def merit(self) -> Scaling | None:
        """What a scaling study has found, once its games connect all of its rungs."""
        return scaling(self.study, self.scores)

    @cached_property
    def key_effects(self) -> Effects | None:
        """What each key does, if the run is a sweep of several keys."""
        return effects_in(self.scores)

    def counted_games(self) -> Iterator[Game]:
        """Read the games that the scores count, without any that were stored later."""
        return self._counted(islice(self.store.games(), self._stored))

    def _counted(self, games: Iterable[Game]) -> Iterator[Game]:
        """A game past an early stop does not count."""
        shown = self.study.view(games)
        return (game for game in shown if 2 * game.pair < self.scores[game.row].games_due)

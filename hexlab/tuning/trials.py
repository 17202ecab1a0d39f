"""The trials of a tuning: a run folder that grows by a round of pairings at a time."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from hexlab.arena.crashes import Crash
from hexlab.arena.folder import JOURNAL, MANIFEST, read_folder
from hexlab.arena.journal import decode, read_games
from hexlab.arena.provenance import provenance
from hexlab.arena.runner import play_missing
from hexlab.arena.schedule import Result, Schedule
from hexlab.arena.storage import append, write_manifest, writing
from hexlab.arena.study import Pairing
from hexlab.arena.workers import Pool
from hexlab.errors import HexlabError
from hexlab.tuning.plan import TuningPlan
from hexlab.tuning.search import TRIALS_A_ROUND, Search, Trial, Values, trial_sizes


class Trials:
    """Without a `folder`, nothing is written."""

    def __init__(self, plan: TuningPlan, folder: Path | None) -> None:
        self._plan, self._folder = plan, folder
        self._sizes = trial_sizes(plan.games - plan.retest_games)
        self.search = Search(plan.ranges, len(self._sizes), plan.seed)
        self._pairings: list[Pairing] = []
        self._results: dict[str, list[Result]] = defaultdict(list)
        self._origin: dict[str, Any] = provenance()
        self._drawn: list[Values] = []

    @property
    def games_played(self) -> int:
        return sum(trial.games for trial in self.search.trials)

    def resume(self) -> None:
        """Take over the trials and the games that the folder holds."""
        if self._folder is None or not (self._folder / MANIFEST).exists():
            return
        self._origin = read_folder(self._folder).provenance
        stored = self._origin.get("tuning", {})
        for name, now in self._plan.facts.items():
            if (was := stored.get(name)) != now:
                raise HexlabError(
                    f"{self._folder.parent} holds another tuning: {name} changed from "
                    f"{json.dumps(was)} to {json.dumps(now)}.\nChoose another out for this one."
                )
        self._drawn = stored["drawn"]
        for game in read_games(self._folder / JOURNAL, mend=True):
            self._results[game.pairing].append(Result.of(game))

    def play_round(self, pool: Pool) -> bool:
        """Returns False once there is none left."""
        first = len(self._pairings)
        trials = self.search.next_round(self._drawn[first : first + TRIALS_A_ROUND])
        if not trials:
            return False
        self._pairings += [
            self._plan.trial(number, trial.values, self._sizes[number])
            for number, trial in enumerate(trials, first)
        ]
        study = self._plan.trials_study(self._pairings)
        if self._folder and first >= len(self._drawn):
            tuning = self._plan.facts | {"drawn": [trial.drawn for trial in self.search.trials]}
            with writing(self._folder):
                self._folder.mkdir(exist_ok=True)
                write_manifest(self._folder, study, self._origin | {"tuning": tuning})
        schedule = Schedule(study.changed(pairings=study.pairings[first:]))
        for key in schedule.played:
            for result in self._results[key]:
                schedule.record(result)
        play_missing(schedule, pool, self._keep, progress=False)
        for trial, key in zip(trials, schedule.played, strict=True):
            _enter(trial, self._results.pop(key))
        return True

    def _keep(self, lines: list[bytes], crashes: list[Crash]) -> None:
        if self._folder:
            append(self._folder, lines, crashes)
        for game in map(decode, lines):
            self._results[game.pairing].append(Result.of(game))


def _enter(trial: Trial, results: list[Result]) -> None:
    trial.wins, trial.games = sum(each.a_won for each in results), len(results)

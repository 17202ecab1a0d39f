"""The trials of a tuning: a sweep that grows by a round of pairings at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hexlab.arena.resuming import check_extensible, open_folder
from hexlab.arena.workers import Pool
from hexlab.errors import HexlabError
from hexlab.runs.playing import interruptible, play
from hexlab.store.folder import MANIFEST, RunFolder
from hexlab.store.games import GameStore
from hexlab.store.other_runs import OtherRuns
from hexlab.store.places import claimed
from hexlab.study.pairing import COLOURS, Pairing
from hexlab.tuning.plan import TuningPlan
from hexlab.tuning.search import Trial, Tuner, trial_sizes

TRIALS = "trials"


class Trials:
    """They are played in memory, unless they are `kept_in` a folder.

    Each round follows from the games before it. So a stopped tuning finds its trials again, and
    plays only the games that its store lacks.
    """

    def __init__(self, plan: TuningPlan, pool: Pool, others: OtherRuns | None) -> None:
        self._plan, self._pool, self._others = plan, pool, others
        self._sizes = trial_sizes(plan.games - plan.retest_games)
        self.tuner = Tuner(plan.ranges, len(self._sizes), plan.seed)
        self._pairings: list[Pairing] = []
        self._round = self._next_round()
        self._store = GameStore(plan.trials_study(self._pairings))

    @property
    def games_played(self) -> int:
        return sum(trial.games for trial in self.tuner.trials)

    @contextmanager
    def kept_in(self, folder: Path) -> Iterator[None]:
        """Take over the games that the tuning's folder holds, and add the new ones to it."""
        path, facts = folder / TRIALS, self._plan.facts
        with claimed(path):
            if (path / MANIFEST).exists():
                check_extensible(stored := RunFolder.read(path))
                for name, now in facts.items():
                    if stored.provenance.get("tuning", {}).get(name, now) != now:
                        raise HexlabError(
                            f"{folder} holds another tuning: {name} changed.\n"
                            "Choose another out for this one."
                        )
            self._store = open_folder(self._store.study, None, path, self._pool, may_leave_out=True)
            self._store.provenance["tuning"] = facts
            self._store.save()
            yield

    def play_round(self) -> bool:
        """Returns False once there is none left."""
        if not self._round:
            return False
        store, study = self._store, self._plan.trials_study(self._pairings)
        # A stored trial that has not come up again yet stays in the store.
        later = store.study.all_pairings
        store.study = study.changed(retired=[p for p in later if p.key not in study.rows_by_key])
        store.save()
        with interruptible(store):
            play(store, self._pool, self._others, progress=False)
        for trial, pairing in zip(self._round, self._pairings[-len(self._round) :], strict=True):
            places = [(pair, colour) for pair in range(pairing.games // 2) for colour in COLOURS]
            winners = [store.outcomes[pairing.game_id(*place)].winner for place in places]
            trial.games = pairing.games
            trial.wins = sum(w == colour for w, (_, colour) in zip(winners, places, strict=True))
        self._round = self._next_round()
        return True

    def _next_round(self) -> list[Trial]:
        trials = self.tuner.next_round()
        for trial in trials:
            number = len(self._pairings)
            self._pairings.append(self._plan.trial(number, trial.values, self._sizes[number]))
        return trials

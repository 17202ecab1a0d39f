"""The trials of a tuning: a sweep that grows by a round of pairings at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hexlab.arena.runner import play_missing
from hexlab.arena.workers import Pool
from hexlab.errors import HexlabError
from hexlab.runs.playing import interruptible
from hexlab.runs.resuming import Machine, check_extensible, load_and_check_folder, open_folder
from hexlab.store.folder import MANIFEST, RunFolder
from hexlab.store.games import GameStore
from hexlab.store.places import claimed
from hexlab.study.growth import with_stored_ids
from hexlab.study.pairing import COLOURS, Pairing
from hexlab.tuning.plan import TuningPlan
from hexlab.tuning.search import Trial, Tuner, trial_sizes

TRIALS = "trials"


class Trials:
    """They are played in memory, unless they are `kept_in` a folder.

    Each round follows from the games before it. So a stopped tuning finds its trials again, and
    plays only the games that its store lacks.
    """

    def __init__(self, plan: TuningPlan) -> None:
        self._plan = plan
        self._sizes = trial_sizes(plan.games - plan.retest_games)
        self.tuner = Tuner(plan.ranges, len(self._sizes), plan.seed)
        self._pairings: list[Pairing] = []
        self._round = self._next_round()
        self._store = GameStore(plan.trials_study(self._pairings))

    @property
    def games_played(self) -> int:
        return sum(trial.games for trial in self.tuner.trials)

    def stored_in(self, folder: Path, machine: Machine, *, resume: bool) -> RunFolder:
        """The trials that the tuning's folder holds. Refuse if this tuning cannot resume there."""
        self._check_facts(folder)
        return load_and_check_folder(
            folder / TRIALS, self._store.study, machine, resume=resume, is_part=True
        )

    @contextmanager
    def kept_in(self, folder: Path, pool: Pool, *, resume: bool) -> Iterator[None]:
        """Take over the games that the tuning's folder holds, and add the new ones to it."""
        path, study = folder / TRIALS, self._store.study
        with claimed(folder):
            self._check_facts(folder)
            with claimed(path):
                self._store = open_folder(study, None, path, pool, resume=resume, is_part=True)
                self._store.provenance["tuning"] = self._plan.facts
                self._store.save()
                yield

    def _check_facts(self, folder: Path) -> None:
        if not (folder / TRIALS / MANIFEST).exists():
            if (folder / MANIFEST).exists():
                raise HexlabError(
                    f"{folder} holds a run that is not a tuning; "
                    "choose another folder with out=FOLDER"
                )
            return
        check_extensible(trials := RunFolder.read(folder / TRIALS))
        stored = trials.provenance.get("tuning", {})
        for name, now in self._plan.facts.items():
            if stored.get(name, now) != now:
                raise HexlabError(
                    f"{folder} holds another tuning: {name} changed.\n"
                    "Choose another folder for this one, with out=FOLDER."
                )

    def play_round(self, pool: Pool) -> bool:
        """Returns False once there is none left."""
        if not self._round:
            return False
        store, stored = self._store, self._store.study.all_pairings
        players = [player for each in stored for player in each.players]
        study = with_stored_ids(self._plan.trials_study(self._pairings), players)
        # A stored trial that has not come up again yet stays in the store.
        store.study = study.changed(retired=[p for p in stored if p.key not in study.rows_by_key])
        store.save()
        with interruptible(store):
            play_missing(store, pool, progress=False)
        for trial, pairing in zip(self._round, study.pairings[-len(self._round) :], strict=True):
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

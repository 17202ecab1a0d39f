"""Which settings to try next, and which are best. This plays no games itself."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from hexlab.errors import HexlabError
from hexlab.tuning.ranges import Range
from hexlab.tuning.surface import Floats, Surface

Values = dict[str, Any]

# `python -m hexlab.tuning.simulation` compares these with other choices.
GAMES_A_TRIAL, SAMPLER = 16, "surface"
MOST_TRIALS = 400
TRIALS_A_ROUND = 8  # are played together. It does not depend on `jobs`, so neither does the result
_RANDOM_SHARE = 0.25  # of the trials, before the sampler follows the results
_CANDIDATES, _SHORTLIST = 600, 30
_OPTIMISM = 2  # standard errors


@dataclass
class Trial:
    """`drawn` is what Optuna drew for each key."""

    drawn: Values
    values: Values
    wins: int = 0
    games: int = 0


def trial_sizes(games: int, games_a_trial: int = GAMES_A_TRIAL) -> list[int]:
    """The games of each trial: even numbers that add up to `games`, which is even."""
    count = min(max(games // games_a_trial, 1), MOST_TRIALS)
    return [2 * len(pairs) for pairs in np.array_split(range(games // 2), count)]


class Search:
    def __init__(
        self, ranges: Mapping[str, Range], total: int, seed: int, sampler: str = SAMPLER
    ) -> None:
        """`total` is the number of trials that there will be.

        The sampler "surface" tries the settings that may be the best, by an optimistic reading of
        the surface so far. "tpe" and "random" are Optuna's own.
        """
        try:
            import optuna
        except ImportError as error:
            raise HexlabError(
                'tuning needs the extra `tune`: in the clone, pip install -e ".[tune]"'
            ) from error
        self.ranges, self._total, self._seed, self._sampler = ranges, total, seed, sampler
        self.trials: list[Trial] = []
        self._optuna, self._told = optuna, 0
        self._study = self._new_study(optuna.samplers.RandomSampler(0))

    def next_round(self, stored: Sequence[Values] = ()) -> list[Trial]:
        """New trials, or the `stored` ones. Their games must be entered before the next call."""
        for number, trial in enumerate(self.trials[self._told :], self._told):
            self._study.tell(number, trial.wins / trial.games)
        count = min(TRIALS_A_ROUND, self._total - len(self.trials))
        # Seeded for this round alone, so that a resumed search goes on in the same way.
        rng = np.random.default_rng([self._seed, len(self.trials)])
        self._told, self._study.sampler = len(self.trials), self._new_sampler(rng)
        is_informed = len(self.trials) >= max(_RANDOM_SHARE * self._total, TRIALS_A_ROUND)
        if count and not stored and is_informed and self._sampler == "surface":
            stored = self._promising(count, rng)
        for drawn in stored:
            self._study.enqueue_trial(drawn)
        self.trials += [self._ask(self._study) for _ in range(count)]
        return self.trials[self._told :]

    def surface(self) -> Surface:
        wins, games = np.array([(each.wins, each.games) for each in self.trials], float).T
        return Surface(self.points([each.values for each in self.trials]), wins, games)

    def points(self, settings: list[Values]) -> Floats:
        rows = ([r.coordinates(each[key]) for key, r in self.ranges.items()] for each in settings)
        return np.array([np.concatenate(row) for row in rows])

    def best(self) -> Values:
        """From the trial that the surface rates highest, uphill along one setting at a time."""
        surface = self.surface()

        def highest(settings: list[Values]) -> Values:
            odds, errors = surface(self.points(settings))
            return settings[int(np.argmax(odds - errors / 2))]  # far from the trials, it is a guess

        best = highest([each.values for each in self.trials])
        for key, each in [*self.ranges.items()] * 2:
            best = highest([best, *(best | {key: value} for value in each.grid())])
        return best

    def _ask(self, study: Any) -> Trial:
        asked = study.ask()
        drawn = {key: each.suggest(asked, key) for key, each in self.ranges.items()}
        return Trial(drawn, {key: each.value(drawn[key]) for key, each in self.ranges.items()})

    def _promising(self, count: int, rng: np.random.Generator) -> list[Values]:
        """Some from a shortlist, since the very top ones would be nearly the same."""
        odds, errors = self.surface()(self.points([each.values for each in self._candidates]))
        shortlist = np.argsort(-(odds + _OPTIMISM * errors), kind="stable")[:_SHORTLIST]
        return [
            self._candidates[each].drawn for each in rng.choice(shortlist, count, replace=False)
        ]

    @cached_property
    def _candidates(self) -> list[Trial]:
        study = self._new_study(self._optuna.samplers.RandomSampler(self._seed % 2**32))
        return [self._ask(study) for _ in range(_CANDIDATES)]

    def _new_study(self, sampler: Any) -> Any:
        log = self._optuna.logging
        verbosity = log.get_verbosity()
        log.set_verbosity(log.WARNING)
        try:
            return self._optuna.create_study(direction="maximize", sampler=sampler)
        finally:
            log.set_verbosity(verbosity)

    def _new_sampler(self, rng: np.random.Generator) -> Any:
        seed = int(rng.integers(2**31))
        if self._sampler != "tpe":
            return self._optuna.samplers.RandomSampler(seed)
        with warnings.catch_warnings(action="ignore"):  # that these options are experimental
            return self._optuna.samplers.TPESampler(
                seed=seed,
                n_startup_trials=max(int(_RANDOM_SHARE * self._total), TRIALS_A_ROUND),
                multivariate=True,
                gamma=lambda trials: max(trials // 3, 1),  # a few lucky trials must not lead it
            )

"""Which settings to try next, and which are best. This plays no games itself."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from hexlab.tuning.ranges import Range
from hexlab.tuning.surface import Floats, Surface

Values = dict[str, Any]

# `python -m hexlab.maintenance.tuning_simulation` compares these with other choices.
GAMES_A_TRIAL = 16
MOST_TRIALS = 400
TRIALS_A_ROUND = 8  # are played together. It does not depend on `jobs`, so neither does the result
_RANDOM_SHARE = 0.25  # of the trials, before the sampler follows the results
_CANDIDATES, _SHORTLIST = 600, 30
_OPTIMISM = 2  # standard errors


@dataclass
class Trial:
    values: Values
    wins: int = 0
    games: int = 0


def trial_sizes(games: int, games_a_trial: int = GAMES_A_TRIAL) -> list[int]:
    """The games of each trial: even numbers that add up to `games`, which is even."""
    count = min(max(games // games_a_trial, 1), MOST_TRIALS)
    return [2 * len(pairs) for pairs in np.array_split(range(games // 2), count)]


class Tuner:
    def __init__(
        self, ranges: Mapping[str, Range], total: int, seed: int, *, follows_results: bool = True
    ) -> None:
        """`total` is the number of trials that there will be.

        The first trials are random. The later ones try the settings that may be the best, by an
        optimistic reading of the surface so far.
        """
        self.ranges, self._total, self._seed = ranges, total, seed
        self._random_trials = (
            max(_RANDOM_SHARE * total, TRIALS_A_ROUND) if follows_results else total
        )
        self.trials: list[Trial] = []

    def next_round(self) -> list[Trial]:
        """Return new trials. Their games must be entered before the next call."""
        done = len(self.trials)
        count = min(TRIALS_A_ROUND, self._total - done)
        rng = np.random.default_rng([done, 1, self._seed])
        if count and done >= self._random_trials:
            self.trials += map(Trial, self._promising(count, rng))
        else:
            self.trials += map(Trial, self._random(count, rng))
        return self.trials[done:]

    def surface(self) -> Surface:
        wins, games = np.array([(each.wins, each.games) for each in self.trials], float).T
        return Surface(self.points([each.values for each in self.trials]), wins, games)

    def points(self, settings: list[Values]) -> Floats:
        rows = ([r.coordinates(each[key]) for key, r in self.ranges.items()] for each in settings)
        return np.array([np.concatenate(row) for row in rows])

    def best(self) -> Values:
        """Start at the trial that the surface rates highest, and climb one setting at a time."""
        surface = self.surface()

        def highest(settings: list[Values]) -> Values:
            odds, errors = surface(self.points(settings))
            return settings[int(np.argmax(odds - errors / 2))]  # far from the trials, it is a guess

        best = highest([each.values for each in self.trials])
        for key, each in [*self.ranges.items()] * 2:
            best = highest([best, *(best | {key: value} for value in each.grid())])
        return best

    def _random(self, count: int, rng: np.random.Generator) -> list[Values]:
        """A Latin hypercube: each range is cut into `count` parts, and each part gets one draw."""
        columns = [
            map(each.at, ((rng.permutation(count) + rng.random(count)) / count).tolist())
            for each in self.ranges.values()
        ]
        return [dict(zip(self.ranges, row, strict=True)) for row in zip(*columns, strict=True)]

    def _promising(self, count: int, rng: np.random.Generator) -> list[Values]:
        """Draw settings from a shortlist, since the very best ones would be nearly the same."""
        odds, errors = self.surface()(self.points(self._candidates))
        # Rounded, so that the last digits of another processor do not change the order.
        hopes = np.round(odds + _OPTIMISM * errors, 6)
        shortlist = np.argsort(-hopes, kind="stable")[:_SHORTLIST]
        return [self._candidates[each] for each in rng.choice(shortlist, count, replace=False)]

    @cached_property
    def _candidates(self) -> list[Values]:
        return self._random(_CANDIDATES, np.random.default_rng([0, 2, self._seed]))

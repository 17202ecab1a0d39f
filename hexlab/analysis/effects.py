"""What each key of a sweep does to the win rate, averaged over the values of the other keys."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb, prod
from typing import Any, NamedTuple

import numpy as np

from hexlab.analysis.scores import Score
from hexlab.stats.effects import interaction, merged, spread_interval
from hexlab.stats.sample import Sample, Tally
from hexlab.stats.win_rate import Interval, interval
from hexlab.study.pairing import Condition

_Cells = list[tuple[Condition, list[Tally]]]


class Level(NamedTuple):
    """One value of a key, with all games that were played at that value."""

    value: Any
    sample: Sample
    interval: Interval

    @property
    def rate(self) -> float:
        return self.sample.rate

    @property
    def games(self) -> int:
        return int(self.sample.games.sum())


@dataclass(frozen=True)
class Effect:
    key: str
    levels: list[Level]

    @property
    def lowest(self) -> Level:
        return min(self.levels, key=lambda level: level.rate)

    @property
    def highest(self) -> Level:
        return max(self.levels[::-1], key=lambda level: level.rate)

    @property
    def spread(self) -> float:
        return self.highest.rate - self.lowest.rate

    @cached_property
    def interval(self) -> Interval:
        return spread_interval(self.lowest.sample, self.highest.sample, len(self.levels))


class Interaction(NamedTuple):
    """How the change between two values of the key `first` depends on the key `second`."""

    first: str
    second: str
    start: Any
    end: Any
    #: Two values of `second`, each with what the win rate gains there from `start` to `end`.
    gains: tuple[tuple[Any, float], tuple[Any, float]]
    #: The second gain minus the first.
    value: float
    interval: Interval

    @property
    def is_significant(self) -> bool:
        return self.interval.low > 0 or self.interval.high < 0


@dataclass(frozen=True)
class Effects:
    #: These are in the order of the sweep.
    of_keys: list[Effect]
    #: There is one for each pair of keys, and the largest is first.
    interactions: list[Interaction]
    #: The number of games that are used from each condition, so that all have the same weight.
    games_per_condition: int

    def largest_first(self) -> list[Effect]:
        return sorted(self.of_keys, key=lambda effect: -effect.spread)

    def rows(self) -> list[dict[str, Any]]:
        """Return the rows of `effects.csv`."""
        return [
            {
                "key": effect.key,
                "value": level.value,
                "games": level.games,
                "win_rate": level.rate,
                "ci_low": level.interval.low,
                "ci_high": level.interval.high,
            }
            for effect in self.of_keys
            for level in effect.levels
        ]


def effects_in(scores: list[Score]) -> Effects | None:
    """Return None unless the matches fill a grid of at least two keys besides `seed`."""
    if not scores or any(score.line_up for score in scores):
        return None
    conditions = [score.pairing.condition for score in scores]
    values = {key: list(dict.fromkeys(each[key] for each in conditions)) for key in conditions[0]}
    keys = [key for key in values if len(values[key]) > 1 and key != "seed"]
    distinct = {tuple(each.values()) for each in conditions}
    is_full_grid = len(scores) == len(distinct) == prod(map(len, values.values()))
    # Conditions that differ only in `games` share their first games.
    if len(keys) < 2 or "games" in keys or not is_full_grid:
        return None
    if not (pairs := min(len(score.whole_pairs) for score in scores)):
        return None
    cells = [(score.pairing.condition, score.tallies_of_first(pairs)) for score in scores]
    effects = [Effect(key, [_level(cells, key, each) for each in values[key]]) for key in keys]
    return Effects(effects, _interactions(cells, effects), 2 * pairs)


def _level(cells: _Cells, key: str, value: object) -> Level:
    sample = merged(tallies for condition, tallies in cells if condition[key] == value)
    return Level(value, sample, interval(sample))


def _interactions(cells: _Cells, effects: list[Effect]) -> list[Interaction]:
    # The key with fewer values comes first, which bounds the search for the largest contrast.
    pairs = list(combinations(sorted(effects, key=lambda each: len(each.levels)), 2))
    tests = sum(comb(len(one.levels), 2) * comb(len(other.levels), 2) for one, other in pairs)
    found = [_largest_interaction(cells, first, second, tests) for first, second in pairs]
    return sorted(found, key=lambda each: -abs(each.value))


def _largest_interaction(cells: _Cells, first: Effect, second: Effect, tests: int) -> Interaction:
    """Find the two values of each key for which the keys interact most."""
    rows, columns = ([level.value for level in each.levels] for each in (first, second))
    grouped: dict[tuple[int, int], list[list[Tally]]] = defaultdict(list)
    for condition, tallies in cells:
        place = rows.index(condition[first.key]), columns.index(condition[second.key])
        grouped[place].append(tallies)
    rates = np.zeros((len(rows), len(columns)))
    for place, each in grouped.items():
        rates[place] = merged(each).rate
    start, end = max(
        combinations(range(len(rows)), 2), key=lambda pair: np.ptp(rates[pair[1]] - rates[pair[0]])
    )
    gains = rates[end] - rates[start]
    lowest, *_, highest = np.argsort(gains, kind="stable").tolist()
    left, right = sorted((lowest, highest))
    same = merged([*grouped[start, left], *grouped[end, right]])
    mixed = merged([*grouped[start, right], *grouped[end, left]])
    both = (columns[left], gains[left]), (columns[right], gains[right])
    value, limits = interaction(same, mixed, tests)
    return Interaction(first.key, second.key, rows[start], rows[end], both, value, limits)

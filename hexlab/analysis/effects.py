"""What each key of a sweep does to the win rate, averaged over the values of the other keys."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import prod
from typing import Any, NamedTuple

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
    """`value` is how much more the second value of `first` gains at that of `second`."""

    first: Effect
    second: Effect
    value: float
    interval: Interval


@dataclass(frozen=True)
class Effects:
    #: These are in the order of the sweep.
    of_keys: list[Effect]
    #: There is one for each pair of keys that have two values, and the largest is first.
    interactions: list[Interaction]
    #: Whether some games were left out, so that all conditions have the same weight.
    is_trimmed: bool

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
    pairs = min(len(score.whole_pairs) for score in scores)
    if len(keys) < 2 or not is_full_grid or not pairs:
        return None
    cells = [(score.pairing.condition, score.tallies_of_first(pairs)) for score in scores]
    effects = [Effect(key, [_level(cells, key, each) for each in values[key]]) for key in keys]
    is_trimmed = any(score.games > 2 * pairs for score in scores)
    return Effects(effects, _interactions(cells, effects), is_trimmed)


def _level(cells: _Cells, key: str, value: object) -> Level:
    sample = merged(tallies for condition, tallies in cells if condition[key] == value)
    return Level(value, sample, interval(sample))


def _interactions(cells: _Cells, effects: list[Effect]) -> list[Interaction]:
    pairs = list(combinations((each for each in effects if len(each.levels) == 2), 2))
    found = []
    for first, second in pairs:
        same: list[list[Tally]] = []
        mixed: list[list[Tally]] = []
        for condition, tallies in cells:
            one, other = (condition[each.key] == each.levels[0].value for each in (first, second))
            (same if one == other else mixed).append(tallies)
        value, limits = interaction(merged(same), merged(mixed), len(pairs))
        found.append(Interaction(first, second, value, limits))
    return sorted(found, key=lambda each: -abs(each.value))

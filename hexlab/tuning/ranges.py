"""The values that a tuned setting may take."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException
from numpy.typing import NDArray

from hexlab.config.definitions import plain
from hexlab.config.overrides import Sweep, parse_value
from hexlab.errors import HexlabError

_DIGITS = 3  # significant ones; games cannot tell finer values apart


@dataclass(frozen=True)
class Numbers:
    """From `low` to `high`, both included."""

    low: float
    high: float
    is_whole: bool = False
    is_log: bool = False

    @property
    def extremes(self) -> tuple[Any, ...]:
        return (int(self.low), int(self.high)) if self.is_whole else (self.low, self.high)

    def suggest(self, trial: Any, key: str) -> Any:
        draw = trial.suggest_int if self.is_whole else trial.suggest_float
        return draw(key, *self.extremes, log=self.is_log)

    def value(self, drawn: float) -> Any:
        """The setting for what Optuna has drawn."""
        if self.is_whole:
            return round(drawn)
        scale = drawn if self.is_log else self.high - self.low
        rounded = round(drawn, _DIGITS - 1 - math.floor(math.log10(scale)))
        return min(max(rounded, self.low), self.high)

    def grid(self) -> list[Any]:
        """Values to draw a curve over."""
        spaced = (np.geomspace if self.is_log else np.linspace)(self.low, self.high, 41)
        return list(dict.fromkeys(map(self.value, spaced.tolist())))

    def coordinates(self, value: Any) -> NDArray[np.float64]:
        """From 0 to 1."""
        low, high, at = map(math.log if self.is_log else float, (self.low, self.high, value))
        return np.array([(at - low) / (high - low)])


@dataclass(frozen=True)
class Choices:
    """Optuna draws a choice's number, since it takes only plain values."""

    values: tuple[Any, ...]

    @property
    def extremes(self) -> tuple[Any, ...]:
        return self.values

    def suggest(self, trial: Any, key: str) -> Any:
        return trial.suggest_categorical(key, range(len(self.values)))

    def value(self, drawn: int) -> Any:
        return self.values[drawn]

    def grid(self) -> list[Any]:
        return list(self.values)

    def coordinates(self, value: Any) -> NDArray[np.float64]:
        """A coordinate for each choice, which is the middle of its range unless it is chosen."""
        return np.where(np.arange(len(self.values)) == self.values.index(value), 0.75, 0.5)


Range = Numbers | Choices


def as_range(key: str, given: Any) -> Range:
    """A pair of numbers, a `range`, a list of choices, or the same in Hydra's grammar."""
    if isinstance(given, str):
        given = _parsed(key, given)
    if isinstance(given, tuple) and len(given) == 2 and all(map(_is_number, given)):
        low, high = plain(given)
        given = Numbers(low, high, is_whole=isinstance(low + high, int))
    if isinstance(given, range) and given.step == 1 and len(given) > 1:
        given = Numbers(given[0], given[-1], is_whole=True)
    if isinstance(given, Numbers):
        if not -math.inf < given.low < given.high < math.inf:
            raise HexlabError(
                f"{key}: the range from {given.low} to {given.high} is empty or endless"
            )
        if given.is_log and given.low <= 0:
            raise HexlabError(f"{key}: a logarithmic range must start above 0")
        return given
    values = plain(given)
    if not isinstance(values, list) or len(values) < 2:
        raise HexlabError(f"{key}: the range is empty, or has only one value")
    return Choices(tuple(values))


def split_ranges(words: list[str]) -> tuple[dict[str, str], list[str]]:
    """The `KEY=VALUE` words that give a range, by key; and those that just set a value."""
    ranges, others = {}, []
    for word in words:
        key, _, text = word.lstrip("+").partition("=")
        if text and (_is_interval(text) or isinstance(parse_value(key, text), Sweep)):
            if key in ranges:
                raise HexlabError(f"{key} is given twice")
            ranges[key] = text
        else:
            others.append(word)
    return ranges, others


def _parsed(key: str, text: str) -> Any:
    if _is_interval(text):
        try:
            sweep: Any = OverridesParser.create().parse_override(f"key={text}").value()
        except HydraException as error:
            raise HexlabError(f"cannot read {key}={text}: write interval(LOW,HIGH)") from error
        return Numbers(sweep.start, sweep.end, isinstance(sweep.start, int), "log" in sweep.tags)
    parsed = parse_value(key, text)
    values = list(parsed.values) if isinstance(parsed, Sweep) else [parsed]
    is_count = text.startswith("range(") and len(values) > 1 and isinstance(values[0], int)
    return range(values[0], values[-1] + 1) if is_count and values[1] - values[0] == 1 else values


def _is_interval(text: str) -> bool:
    return text.startswith(("interval(", "tag(", "int(")) and "interval(" in text


def _is_number(value: object) -> bool:
    return type(plain(value)) in (int, float)

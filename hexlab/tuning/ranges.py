"""The values that a tuned setting may take."""

import math
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from hydra.errors import HydraException
from numpy.typing import NDArray

from hexlab.config.definitions import plain
from hexlab.config.overrides import Sweep, parse_in_hydra, parse_value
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

    def at(self, share: float) -> Any:
        """The value at that share of the range. Each whole number has a part of the same size."""
        low, high = (self.low - 0.5, self.high + 0.5) if self.is_whole else (self.low, self.high)
        return self.value(
            low * (high / low) ** share if self.is_log else low + share * (high - low)
        )

    def value(self, drawn: float) -> Any:
        """The number, rounded as the setting needs it."""
        if self.is_whole:
            return int(min(max(round(drawn), self.low), self.high))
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
    values: tuple[Any, ...]

    @property
    def extremes(self) -> tuple[Any, ...]:
        return self.values

    def at(self, share: float) -> Any:
        return self.values[int(share * len(self.values))]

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
                f"{key}: the range from {given.low} to {given.high} is empty or infinite"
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
        if text and (_is_span(text) or isinstance(parse_value(key, text), Sweep)):
            if key in ranges:
                raise HexlabError(f"{key} is given twice")
            ranges[key] = text
        else:
            others.append(word)
    return ranges, others


def _parsed(key: str, text: str) -> Any:
    if not _is_span(text):
        parsed = parse_value(key, text)
        return list(parsed.values) if isinstance(parsed, Sweep) else [parsed]
    try:
        sweep: Any = parse_in_hydra(text).value()
    except (HydraException, ValueError) as error:
        raise HexlabError(f"cannot read {key}={text}: write interval(LOW,HIGH)") from error
    if "interval(" in text:
        return Numbers(sweep.start, sweep.end, isinstance(sweep.start, int), "log" in sweep.tags)
    return range(sweep.start, sweep.stop)


def _is_span(text: str) -> bool:
    """Whether it is an interval, or a range of whole numbers, which are not listed one by one."""
    is_interval = text.startswith(("interval(", "tag(", "int(")) and "interval(" in text
    return is_interval or bool(
        re.fullmatch(r"range\(\s*(-?\d+\s*,\s*)?-?\d+\s*(,\s*1\s*)?\)", text)
    )


def _is_number(value: object) -> bool:
    return type(plain(value)) in (int, float)

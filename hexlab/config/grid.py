"""From swept keys to conditions."""

from collections.abc import Iterator
from itertools import count, product
from math import isfinite, prod
from pathlib import Path
from typing import Any, NamedTuple

from hexlab.config.definitions import define_player
from hexlab.config.interpolation import is_interpolation
from hexlab.config.overrides import MAX_CONDITIONS
from hexlab.config.settings import SIDES, Settings
from hexlab.errors import HexlabError
from hexlab.study.labels import distinct_labels
from hexlab.study.pairing import Condition
from hexlab.study.values import shown


class Case(NamedTuple):
    """One value of a swept key: as it is shown, and what it sets."""

    shown: bool | int | float | str | None
    settings: Settings


Grid = dict[str, list[Case]]


def build_grid(sweep: dict[str, Any], folder: Path | None) -> Grid:
    """Players among the values become definitions."""
    size = prod(map(len, sweep.values()))
    if size > MAX_CONDITIONS:
        raise HexlabError(f"{size:,} conditions are past the limit of {MAX_CONDITIONS:,}")
    grid = {key: _cases(key, values, folder) for key, values in sweep.items()}
    swept_by: dict[str, str] = {}
    for key, cases in grid.items():
        values = [case.shown for case in cases]
        for index, value in enumerate(values):
            if value in values[:index]:
                raise HexlabError(f"{key} has the value {value} twice")
        for setting in {setting for case in cases for setting in case.settings}:
            if swept_by.setdefault(setting, key) != key:
                raise HexlabError(f"{setting} is swept by both {swept_by[setting]} and {key}")
    return grid


def conditions(grid: Grid) -> Iterator[tuple[Condition, Settings]]:
    """Each combination, the last key changing fastest. An empty grid has one."""
    for cases in product(*grid.values()):
        condition = {key: case.shown for key, case in zip(grid, cases, strict=True)}
        yield condition, {key: value for case in cases for key, value in case.settings.items()}


def always_set(grid: Grid) -> dict[str, str]:
    """The settings that no condition leaves alone, each with the swept key that sets it."""
    return {
        setting: key
        for key, cases in grid.items()
        for setting in cases[0].settings
        if all(setting in case.settings for case in cases)
    }


def _cases(key: str, values: Any, folder: Path | None) -> list[Case]:
    if isinstance(values, dict):
        return [
            Case(as_condition(name), with_players_defined(case, folder))
            for name, case in values.items()
        ]
    targets = key.split("+")
    if not set(targets) & set(SIDES):
        return [Case(as_condition(value), dict.fromkeys(targets, value)) for value in values]
    players = [define_player(value, folder) for value in values]
    return [
        Case(label, dict.fromkeys(targets, player | {"label": label}))
        for player, label in zip(players, distinct_labels(players, count(1)), strict=True)
    ]


def with_players_defined(case: Settings, folder: Path | None) -> Settings:
    """The settings, with `a` and `b` looked up unless an interpolation names them."""
    return {
        key: define_player(each, folder) if key in SIDES and not names_later(each) else each
        for key, each in case.items()
    }


def names_later(choice: object) -> bool:
    """Tell whether an interpolation names the player, so that it cannot be looked up yet."""
    return is_interpolation(choice.get("player") if isinstance(choice, dict) else choice)


def as_condition(value: object) -> bool | int | float | str | None:
    value = shown(value)
    if isinstance(value, int | None) or (isinstance(value, float) and isfinite(value)):
        return value
    return str(value)

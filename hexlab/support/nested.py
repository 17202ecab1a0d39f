"""Going through the values in nested lists and dicts, as settings have them."""

from collections.abc import Callable
from typing import Any


def map_values(value: Any, change: Callable[[Any], Any]) -> Any:
    """A copy in which each value is changed that is no list or dict. Keys stay as they are."""
    if isinstance(value, dict):
        return {key: map_values(each, change) for key, each in value.items()}
    if isinstance(value, list):
        return [map_values(each, change) for each in value]
    return change(value)


def map_text(value: Any, change: Callable[[str], Any]) -> Any:
    return map_values(value, lambda each: change(each) if isinstance(each, str) else each)


def values_in(value: Any) -> list[Any]:
    found: list[Any] = []
    map_values(value, found.append)
    return found


def texts_in(value: Any) -> list[str]:
    return [each for each in values_in(value) if isinstance(each, str)]

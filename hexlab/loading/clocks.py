"""The setting `clock`, of a study or of one player."""

from typing import Any

from hexlab.errors import HexlabError
from hexlab.study.messages import validated
from hexlab.study.time_control import TimeControl


def as_clock(value: Any) -> Any:
    return {"seconds": value} if type(value) in (int, float) else value


def checked_clock(value: Any, prefix: str = "") -> TimeControl | None:
    if not isinstance(fields := as_clock(value), dict | None):
        example = '"{seconds:900,increment:2}"'
        raise HexlabError(f"write {prefix}clock as seconds, or as {example} in quotes")
    return None if fields is None else validated(TimeControl, fields, f"{prefix}clock.")

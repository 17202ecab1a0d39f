"""The wording of mistakes in settings."""

import reprlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from pydantic import ValidationError

from hexlab.errors import HexlabError, coded, suggestion
from hexlab.study.values import by_name

Model = TypeVar("Model")
_LIMITS = ("gt", "ge", "lt", "le")
_short = reprlib.Repr()
_short.maxstring = 60


def unknown(complaint: str, name: object, known: Iterable[str]) -> HexlabError:
    """The complaint, followed by the nearest known name or else by all of them."""
    return HexlabError(complaint + suggestion(name, known))


def validated(model: Callable[..., Model], settings: Mapping[Any, Any], prefix: str = "") -> Model:
    """Build a pydantic model. In a message, `prefix` goes before the name of a faulty setting."""
    try:
        return model(**{str(key): value for key, value in settings.items()})
    except ValidationError as error:
        fault = error.errors()[0]
        # 1e4 and 010 are whole numbers too, where the setting needs one.
        if fault["type"] == "int_type" and len(fault["loc"]) == 1 and _is_whole(fault["input"]):
            return validated(model, {**settings, fault["loc"][0]: int(fault["input"])}, prefix)
        raise invalid(error, prefix) from error


def _is_whole(value: object) -> bool:
    return value.is_integer() if isinstance(value, float) else str(value).isdecimal()


def invalid(error: ValidationError, prefix: str = "") -> HexlabError:
    """The first fault, with the setting named as the user would write it."""
    fault = error.errors()[0]
    key = (prefix + ".".join(map(str, fault["loc"]))).rstrip(".")
    if fault["type"] == "missing":
        return HexlabError(f"{key} must be given")
    if fault["type"] == "extra_forbidden":
        return HexlabError(f"unknown setting {key!r}")
    cause = fault["msg"].removeprefix("Value error, ").removeprefix("Input ")
    if not fault["loc"]:
        return HexlabError(f"{key}: {cause}" if key else cause)
    values = {name: each for name, each in fault.get("ctx", {}).items() if name in _LIMITS}
    values |= {"name": key, "given": _short.repr(by_name(fault["input"]))}
    cause = cause[0].lower() + cause[1:]
    return HexlabError(coded(fault["type"], "{name}={given}: {cause}", cause=cause, **values))

"""The wording of mistakes in settings."""

import reprlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from pydantic import ValidationError

from hexlab.errors import HexlabError, suggestion

Model = TypeVar("Model")


def unknown(complaint: str, name: object, known: Iterable[str]) -> HexlabError:
    """The complaint, followed by the nearest known name or else by all of them."""
    return HexlabError(complaint + suggestion(name, known))


def validated(model: Callable[..., Model], settings: Mapping[Any, Any], prefix: str = "") -> Model:
    """Build a pydantic model. In a message, `prefix` goes before the name of a faulty setting."""
    try:
        return model(**{str(key): value for key, value in settings.items()})
    except ValidationError as error:
        raise invalid(error, prefix) from error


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
    return HexlabError(f"{key}={reprlib.repr(fault['input'])}: {cause[0].lower()}{cause[1:]}")

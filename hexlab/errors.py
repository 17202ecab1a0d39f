"""Mistakes that a user can mend. The command line prints these without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any


class Coded(str):
    """English text with a code and its values, from which the board makes other languages."""

    code: str
    values: dict[str, Any]


def coded(code: str, english: str, /, **values: Any) -> Coded:
    """Fill in each `{name}`. A value may be another message, an error, or a list of messages."""
    values = {name: e.args[0] if isinstance(e, HexlabError) else e for name, e in values.items()}
    shown = {name: "; ".join(e) if isinstance(e, list) else e for name, e in values.items()}
    text = Coded(english.format(**shown))
    text.code, text.values = code, values
    return text


class HexlabError(ValueError):
    """The input is wrong. The message names the cause in a line or two."""


class InvalidMoveError(HexlabError):
    """The text is not a move on a board of any size."""


class IllegalMoveError(HexlabError):
    """The move is well formed, but the position does not allow it."""


class PlayerError(RuntimeError):
    """A player's own code raised an exception. The message ends with its traceback."""


def suggestion(name: object, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest known one, or else all of them."""
    names = sorted(known)
    if nearest := get_close_matches(str(name).lower(), names, n=1):
        return f"; did you mean {nearest[0]!r}?"
    return f"; choose from {', '.join(names)}" if names else ""

"""Mistakes that a user can mend. The command line prints these without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class HexlabError(ValueError):
    """Bad input; the message names the cause in a line or two."""


class InvalidMoveError(HexlabError):
    """Text that is not a move in any game."""


class IllegalMoveError(HexlabError):
    """A well-formed move that the position does not allow."""


class PlayerError(RuntimeError):
    """A player's own code raised an exception. The message ends with its traceback."""


def suggestion(name: object, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest known one, or else all of them."""
    names = sorted(known)
    if nearest := get_close_matches(str(name).lower(), names, n=1):
        return f"; did you mean {nearest[0]!r}?"
    return f"; choose from {', '.join(names)}" if names else ""

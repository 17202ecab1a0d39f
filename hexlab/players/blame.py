"""Telling a fault in the user's code from a mistake that hexlab has found."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from hexlab.errors import HexlabError, PlayerError
from hexlab.players.protocol import EngineCrashError, ForfeitError


@contextmanager
def blamed_on(activity: str, *, own_errors: bool = False) -> Iterator[None]:
    """Turn an exception in a user's code into a `PlayerError` that carries their traceback.

    With `own_errors`, the player is hexlab's. Its `HexlabError` needs no traceback, unless that
    came through a function of the user's.
    """
    try:
        yield
    except (ForfeitError, EngineCrashError, PlayerError):
        raise
    except (Exception, SystemExit) as error:
        if own_errors and isinstance(error, HexlabError) and not _passed_users_code(error):
            raise
        report = traceback.TracebackException.from_exception(error)
        del report.stack[0]
        raise PlayerError(f"{activity} failed.\n{''.join(report.format()).rstrip()}") from error


def _passed_users_code(error: BaseException) -> bool:
    frames = traceback.walk_tb(error.__traceback__)
    packages = {str(frame.f_globals.get("__name__")).partition(".")[0] for frame, _ in frames}
    return not packages <= {"hexlab", *sys.stdlib_module_names}

"""Stopping long work so that it can be resumed."""

import logging
import signal
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from hexlab.support.paths import short_path
from hexlab.support.shell import joined


def hear_ctrl_c_in_compiled_code() -> None:
    """Python's own handler would wait for a jitted function that may never return."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def resumable(kept: str, arguments: Namespace, *more_words: str) -> Iterator[None]:
    """SIGTERM acts like Ctrl-C. Both say what is `kept`, and print the command that resumes."""
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        is_module = Path(sys.argv[0]).name == "__main__.py"
        program = [sys.executable, "-m", "hexlab"] if is_module else ["hexlab"]
        command = joined([*program, *arguments.typed, *more_words])
        logging.getLogger("hexlab").warning(f"stopped. {kept}. To resume, run:\n{command}")
        raise
    finally:
        signal.signal(signal.SIGTERM, usual)


def resumable_games(
    folder: Path, arguments: Namespace, *, is_known: bool
) -> AbstractContextManager[None]:
    """`is_known` says whether the stored games of all players count again by themselves."""
    name, more_words = short_path(folder.absolute()), []
    if not is_known:
        if not any(word.lstrip("+").startswith("out=") for word in arguments.words):
            more_words.append(f"out={name}")  # the same command may be given again meanwhile
        if not arguments.resume:
            more_words.append("--resume")
    return resumable(f"The finished games are in {name}", arguments, *more_words)

"""Stopping long work so that it can go on later."""

import logging
import signal
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def resumable(kept: str) -> Iterator[None]:
    """SIGTERM acts like Ctrl-C, and both say what is `kept`."""
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        logging.getLogger("hexlab").warning(
            f"stopped. {kept}, and the same command goes on from there."
        )
        raise
    finally:
        signal.signal(signal.SIGTERM, usual)

"""Stopping long work so that it can go on later."""

import logging
import signal
from collections.abc import Iterator
from contextlib import contextmanager

from hexlab.support.paths import short_path


def hear_ctrl_c_in_compiled_code() -> None:
    """Python's own handler would wait for a jitted function that may never return."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def resumable(kept: str | None = None) -> Iterator[None]:
    """SIGTERM acts like Ctrl-C, and both say what is `kept`. A stopped run tells that itself."""
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt as stop:
        if store := getattr(stop, "store", None):
            kept = f"The finished games are in {short_path(store.path)}"
        told = f" {kept}, and the same command goes on from there." if kept else ""
        logging.getLogger("hexlab").warning(f"stopped.{told}")
        raise
    finally:
        signal.signal(signal.SIGTERM, usual)

"""A line on standard error that says how far long work has come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from rich.console import Console
from rich.live import Live
from rich.text import Text

#: Where a line cannot be redrawn, as in a log file, a new one is written this often.
SECONDS_BETWEEN_LINES = 15
_SECONDS_BETWEEN_REDRAWS = 0.5


@contextmanager
def status_line(text: Callable[[], str], *, shown: bool = True) -> Iterator[Callable[[], None]]:
    """Gives a function to call often. It is cheap, and quick work shows nothing."""
    console = Console(stderr=True, force_jupyter=False, quiet=not shown)
    pause = _SECONDS_BETWEEN_REDRAWS if console.is_interactive else SECONDS_BETWEEN_LINES
    live = Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False)
    due = monotonic() + pause

    def report() -> None:
        nonlocal due
        if monotonic() > due:
            due = monotonic() + pause
            if console.is_interactive:
                live.start()
                live.update(Text(text()), refresh=True)
            else:
                console.print(Text(text()), soft_wrap=True)

    try:
        yield report
    finally:
        live.stop()

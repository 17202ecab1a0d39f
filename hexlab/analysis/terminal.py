"""A run's results on standard output."""

from dataclasses import replace

import rich.box
import rich.table
from rich.console import Console
from rich.text import Text

from hexlab.analysis.caveats import caveats, unfinished
from hexlab.analysis.commands import retest_command
from hexlab.analysis.run import Run
from hexlab.analysis.tables import Table, tables
from hexlab.analysis.verdicts import heading, verdicts

_UNLIMITED = 100_000


def print_results(run: Run) -> None:
    # Nothing is wrapped or cut here: sentences stay searchable, and commands can be pasted.
    console = Console(width=_UNLIMITED, soft_wrap=True, force_jupyter=False)
    screen = Console().width if console.is_terminal else _UNLIMITED
    console.print(_text(heading(run), "bold"))
    if provisional := unfinished(run.scores):
        console.print(_text(provisional, "yellow"))
    shown = [table for table in tables(run) if not table.detail]
    for table in shown:
        console.print()
        if len(shown) > 1:
            console.print(_text(table.title, "bold"))
        while console.measure(_drawn(table)).maximum > screen and (less := _narrower(table)):
            table = less
        console.print(_drawn(table))
    console.print()
    for place, verdict in enumerate(verdicts(run)):
        console.print(_text(verdict, "" if place else "bold"))
    if command := retest_command(run):
        console.print(_text(f"  {command}", "cyan"))
    for note in caveats(run.scores):
        console.print(_text(f"Note: {note}", "yellow"))


def _narrower(table: Table) -> Table | None:
    """The table without its first column of detail, if it has one."""
    spare = next((column for column in table.columns if column.detail), None)
    rest = [column for column in table.columns if column is not spare]
    return replace(table, columns=rest) if spare else None


def _drawn(table: Table) -> rich.table.Table:
    drawn = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
    for column in table.columns:
        drawn.add_column(_text(column.header), justify="left" if column.is_text else "right")
    for row in table.rows:
        drawn.add_row(*map(_text, row))
    return drawn


def _text(words: str, style: str = "") -> Text:
    """A label can be neither markup nor an escape sequence."""
    return Text("".join(c if c.isprintable() or c == "\n" else " " for c in words), style)

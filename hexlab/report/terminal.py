"""A run's results on standard output."""

from collections.abc import Sequence
from dataclasses import replace

import rich.box
import rich.table
from rich.console import Console
from rich.text import Text

from hexlab.analysis.results import Results
from hexlab.report.caveats import caveats, unfinished
from hexlab.report.commands import retest_command
from hexlab.report.tables import Table, tables
from hexlab.report.verdicts import heading, verdicts

_UNLIMITED = 100_000


def print_results(run: Results) -> None:
    shown = [table for table in tables(run) if not table.detail]
    top = [(heading(run), "bold"), (unfinished(run.scores), "yellow")]
    notes = [*run.study.caveats, *caveats(run.scores)]
    print_findings(top, shown, verdicts(run), notes, retest_command(run))


def print_findings(
    top: Sequence[tuple[str | None, str]],
    shown: list[Table],
    findings: list[str],
    notes: list[str],
    command: str | None = None,
) -> None:
    """`top` has the first lines, each with its style."""
    # Nothing is wrapped or cut here: sentences stay searchable, and commands can be pasted.
    console = Console(width=_UNLIMITED, soft_wrap=True, force_jupyter=False)
    screen = Console().width if console.is_terminal else _UNLIMITED
    for line, style in top:
        if line:
            console.print(_text(line, style))
    for table in shown:
        console.print()
        if len(shown) > 1:
            console.print(_text(table.title, "bold"))
        while console.measure(_drawn(table)).maximum > screen and (less := _narrower(table)):
            table = less
        console.print(_drawn(table))
    for footnote in {table.footnote for table in shown if table.footnote}:
        console.print(_text(footnote, "yellow"))
    console.print()
    for place, finding in enumerate(findings):
        console.print(_text(finding, "" if place else "bold"))
    if command:
        console.print(_text(f"  {command}", "cyan"))
    for note in notes:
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

"""Tables and sentences on standard output."""

from collections.abc import Sequence
from dataclasses import replace

import rich.box
import rich.table
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from hexlab.report.language import tr
from hexlab.report.table import Table

_UNLIMITED = 100_000


def print_findings(
    top: Sequence[tuple[str | None, str]],
    shown: list[Table],
    verdicts: list[str],
    notes: list[str],
    command: str | None = None,
    *,
    headed: int = 0,
) -> None:
    """Print a report. `top` has its first lines with their styles; see `Findings` for the rest."""
    # Nothing is wrapped or cut here: sentences stay searchable, and commands can be pasted.
    console = Console(width=_UNLIMITED, soft_wrap=True, force_jupyter=False)
    screen = Console().width if console.is_terminal else _UNLIMITED
    for line, style in top:
        if line:
            console.print(_text(line, style))
    for table in shown:
        console.print()
        if len(shown) > 1 or not table.title.startswith(tr("Results")):
            console.print(_text(table.title, "bold"))
        while console.measure(_drawn(table)).maximum > screen and (less := _narrower(table)):
            table = less
        console.print(_drawn(table))
    for footnote in {table.footnote for table in shown if table.footnote}:
        console.print(_text(footnote, "yellow"))
    if verdicts or notes:
        console.print()
    for place, verdict in enumerate(verdicts):
        if place < headed:
            title, _, lines = verdict.partition("\n")
            console.print(_text(title, "bold"), _text(f"{lines}\n"), sep="\n")
        else:
            console.print(_text(verdict, "" if place else "bold"))
    if command:
        console.print(_text(f"  {command}", "cyan"))
    for note in notes:
        console.print(_text(tr("Note: {note}", note=note), "yellow"))


def print_rows(rows: Sequence[Sequence[str]]) -> None:
    """A long list in columns. It is far quicker than a table."""
    cells = [[_text(cell).plain.replace("\n", " ") for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(set_cell_size, row, widths)).rstrip())


def _narrower(table: Table) -> Table | None:
    """The table without its first column of detail, or else without one that repeats another."""
    details = [column for column in table.columns if column.detail]
    spare = next(iter(details or [column for column in table.columns if column.repeats]), None)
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

"""A table as plain text cells, ready for the terminal, HTML, Markdown or LaTeX."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile


@dataclass(frozen=True)
class Column:
    """A newline in `header` is where it may break.

    A narrow terminal and LaTeX leave out each `detail`. The page puts each `headline` first.
    """

    header: str
    cells: list[str]
    is_text: bool = False
    detail: bool = False
    headline: bool = False
    #: Whether it says again what another column says. Only a narrow terminal leaves it out.
    repeats: bool = False


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[Column]
    #: Whether the terminal and a notebook leave it out.
    files_only: bool = False
    #: A sentence that must go wherever the table goes.
    footnote: str | None = None

    @property
    def rows(self) -> Iterator[tuple[str, ...]]:
        return zip(*(column.cells for column in self.columns), strict=True)

    def without_details(self) -> "Table":
        return replace(self, columns=[column for column in self.columns if not column.detail])

    def with_headlines_first(self) -> "Table":
        """Move the headline columns to just after the columns that name a row."""
        names = list(takewhile(lambda column: column.is_text, self.columns))
        rest = sorted(self.columns[len(names) :], key=lambda column: not column.headline)
        return replace(self, columns=names + rest)

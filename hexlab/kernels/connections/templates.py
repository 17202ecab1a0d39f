"""Edge templates: the empty cells that connect a stone to its border, whatever the opponent does.

`templates.txt` draws them, with the border at the top.
`python -m hexlab.maintenance.templates` derives them with the solver.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FILE = Path(__file__).with_name("templates.txt")
MOST_TEMPLATES = 1024  # on one board, for one colour


class Template(NamedTuple):
    """The stone is in `row`, counted from 0 at the border, and in column 0."""

    row: int
    carrier: frozenset[tuple[int, int]]

    def mirrored(self) -> "Template":
        return Template(self.row, frozenset((r, self.row - r - c) for r, c in self.carrier))

    def drawing(self) -> str:
        marks = {(r, 2 * c + r): "." for r, c in self.carrier} | {(self.row, self.row): "X"}
        columns = range(min(x for _, x in marks), max(x for _, x in marks) + 1)
        rows = range(max(r for r, _ in marks) + 1)
        return "\n".join("".join(marks.get((r, x), " ") for x in columns).rstrip() for r in rows)


@cache
def templates() -> list[Template]:
    drawings = FILE.read_text(encoding="utf-8").split("\n\n")
    return [_parsed(each.splitlines()) for each in drawings if each]


def _parsed(lines: list[str]) -> Template:
    row = next(r for r, line in enumerate(lines) if "X" in line)
    origin = lines[row].index("X") - row
    dots = ((r, x) for r, line in enumerate(lines) for x, mark in enumerate(line) if mark == ".")
    return Template(row, frozenset((r, (x - origin - r) // 2) for r, x in dots))


def placed_templates(lines: NDArray[np.int64]) -> Iterator[tuple[int, int, list[int]]]:
    """The border, the cell and the carrier of each template wherever it fits.

    `lines` has the board's cells, in lines from one of a colour's borders to the other.
    """
    size = len(lines)
    shapes = dict.fromkeys(shape for each in templates() for shape in (each, each.mirrored()))
    for border, grid in enumerate((lines.tolist(), lines[::-1, ::-1].tolist())):
        for shape in shapes:
            for column in range(size):
                cells = [(r, c + column) for r, c in ((shape.row, 0), *shape.carrier)]
                if all(r < size and 0 <= c < size for r, c in cells):
                    stone, *carrier = (grid[r][c] for r, c in cells)
                    yield border, stone, carrier

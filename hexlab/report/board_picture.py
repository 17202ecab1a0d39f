"""A recorded game as a picture, with move numbers and the winning chain."""

import textwrap
from io import BytesIO
from math import pi, sqrt

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Polygon, RegularPolygon

from hexlab.game.cells import cell_index, cell_name, cell_names
from hexlab.records.description import outcome, players
from hexlab.records.record import Record
from hexlab.report.plots.handed_out import with_drawable_text
from hexlab.report.style import FAINT, INK, MUTED, ORANGE, plot_style

_INCHES_PER_CELL = 0.45
_STONE_RADIUS = 0.39
_BORDER = 0.95  # how far the borders reach past the outer cells' centres
_FILL = {"black": INK, "white": "white"}
_NUMBER = {"black": "white", "white": INK}


def picture(record: Record, file_format: str) -> bytes:
    """The content of a png, svg or pdf file."""
    content = BytesIO()
    with plot_style():
        with_drawable_text(board_figure(record)).savefig(
            content, format=file_format, bbox_inches="tight"
        )
    return content.getvalue()


def board_figure(record: Record) -> Figure:
    size = record.size
    (left, top), (right, bottom) = _point(-1.4, -1.7), _point(size, size + 0.1)
    inches = (right - left) * _INCHES_PER_CELL, (top - bottom) * _INCHES_PER_CELL
    figure = Figure(figsize=inches)
    figure.set_layout_engine("none")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(left, right), ylim=(bottom, top))
    axes.set_axis_off()
    names = textwrap.shorten(players(record), 200, placeholder=" …")
    axes.set_title("\n".join(textwrap.fill(line, 80) for line in (names, outcome(record))))
    _draw_borders(axes, size)
    chain = record.position().winning_chain
    for cell in cell_names(size):
        fill = ORANGE if cell in chain else FAINT
        hexagon = RegularPolygon(_centre(cell, size), 6, radius=1 / sqrt(3), orientation=pi)
        hexagon.set(facecolor=fill, edgecolor=MUTED, linewidth=0.6)
        axes.add_patch(hexagon)
    for cell, (colour, number) in record.stones().items():
        centre = _centre(cell, size)
        axes.add_patch(Circle(centre, _STONE_RADIUS, facecolor=_FILL[colour], edgecolor=INK))
        if number:
            _write(axes, centre, str(number), _NUMBER[colour])
    return figure


def _draw_borders(axes: Axes, size: int) -> None:
    """Four triangles from the middle, mostly hidden by the cells, and the coordinates."""
    near, far, middle = -_BORDER, size - 1 + _BORDER, (size - 1) / 2
    corners = [_point(near, near), _point(far, near), _point(far, far), _point(near, far)]
    for side, colour in enumerate(["black", "white"] * 2):
        triangle = [corners[side], corners[(side + 1) % 4], _point(middle, middle)]
        axes.add_patch(Polygon(triangle, facecolor=_FILL[colour], edgecolor=INK, linewidth=0.8))
    for line in range(size):
        _write(axes, _point(line, near - 0.4), cell_name(line, 0)[0], MUTED)
        _write(axes, _point(near - 0.45, line), str(line + 1), MUTED)


def _write(axes: Axes, at: tuple[float, float], text: str, colour: str) -> None:
    axes.text(*at, text, color=colour, fontsize=9, ha="center", va="center_baseline")


def _centre(cell: str, size: int) -> tuple[float, float]:
    row, column = divmod(cell_index(cell, size), size)
    return _point(column, row)


def _point(column: float, row: float) -> tuple[float, float]:
    return column + row / 2, -row * sqrt(3) / 2

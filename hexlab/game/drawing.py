"""A board as a small SVG picture, for notebooks."""

from collections.abc import Collection, Mapping
from math import cos, pi, sin, sqrt

from hexlab.game.cells import Colour, cell_name

_INK, _GRID, _CELL, _CHAIN = "#1c2128", "#66707b", "#e3e6ea", "#e8923a"
_FILL = {"black": _INK, "white": "#fff"}
_WIDTH = 30  # of a cell, in pixels
_BORDER = 0.95  # how far the borders reach past the outer cells' centres


def board_svg(size: int, stones: Mapping[str, tuple[Colour, int]], chain: Collection[str]) -> str:
    """`stones` has each taken cell's colour and move number; 0 is not shown."""
    near, far, middle = -_BORDER, size - 1 + _BORDER, (size - 1) / 2
    corners = [_point(near, near), _point(far, near), _point(far, far), _point(near, far)]
    shapes = [
        _polygon([corners[side], corners[(side + 1) % 4], _point(middle, middle)], fill)
        for side, fill in enumerate([_FILL["black"], _FILL["white"]] * 2)
    ]
    for row in range(size):
        shapes.append(_text(_point(row, near - 0.45), cell_name(row, 0)[0], _GRID))
        shapes.append(_text(_point(near - 0.5, row), str(row + 1), _GRID))
        for column in range(size):
            cell, (x, y) = cell_name(column, row), _point(column, row)
            radius, turns = _WIDTH / sqrt(3), [corner * pi / 3 for corner in range(6)]
            hexagon = [(x + radius * sin(turn), y + radius * cos(turn)) for turn in turns]
            shapes.append(_polygon(hexagon, _CHAIN if cell in chain else _CELL))
            if cell in stones:
                colour, number = stones[cell]
                paint = f'r="{0.39 * _WIDTH:.1f}" fill="{_FILL[colour]}" stroke="{_INK}"'
                shapes.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" {paint}/>')
                ink = _FILL["white" if colour == "black" else "black"]
                shapes += [_text((x, y), str(number), ink)] * bool(number)
    (left, top), (right, bottom) = _point(-1.6, -1.8), _point(size + 0.1, size + 0.1)
    width, height = round(right - left), round(bottom - top)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="{left:.0f} {top:.0f} {width} {height}" font-family="sans-serif" font-size="11" '
        f'text-anchor="middle">{"".join(shapes)}</svg>'
    )


def _point(column: float, row: float) -> tuple[float, float]:
    return _WIDTH * (column + row / 2), _WIDTH * row * sqrt(3) / 2


def _polygon(points: list[tuple[float, float]], fill: str) -> str:
    corners = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polygon points="{corners}" fill="{fill}" stroke="{_GRID}" stroke-width="0.7"/>'


def _text(at: tuple[float, float], words: str, fill: str) -> str:
    return f'<text x="{at[0]:.1f}" y="{at[1] + 4:.1f}" fill="{fill}">{words}</text>'

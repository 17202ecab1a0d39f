"""Derive the edge templates: `python -m hexlab.maintenance.templates`.

A stone in the third, fourth or fifth row gets a window of empty cells, and all else goes to the
opponent. If the solver proves the stone connected, cells are taken away for as long as it stays so.
"""

import numpy as np

from hexlab.game.board import Board
from hexlab.game.cells import cell_name, cell_names
from hexlab.kernels.connections.templates import FILE, Template
from hexlab.search.limit import Limit
from hexlab.search.solver import Solver

SIZE = 11
_ROWS = (2, 3, 4)
_ORDERS = 12  # of taking cells away
_POSITIONS = 20_000  # for each proof


def board_with(template: Template, column: int) -> Board:
    """Black wins this only by joining the stone to the top. White is to move."""
    black = [cell_name(column, row) for row in range(template.row, SIZE)]
    empty = [cell_name(column + across, row) for row, across in template.carrier]
    white = set(cell_names(SIZE)).difference(black, empty)
    return Board.from_stones(black, white, size=SIZE, to_move="white")


def holds(solver: Solver, template: Template, positions: int = _POSITIONS) -> bool:
    column = -min(0, *(across for _, across in template.carrier))
    proof = solver.solve(board_with(template, column), Limit(playouts=positions))
    return proof is not None and proof.winner == "black"


def derive() -> list[Template]:
    solver, rng = Solver(SIZE, megabytes=100, templates=False), np.random.default_rng(0)
    found: list[Template] = []
    for row in _ROWS:
        for left in range(SIZE - row):
            window = {(r, c) for r in range(row + 1) for c in range(-left, SIZE - left)} - {
                (row, 0)
            }
            if holds(solver, whole := Template(row, frozenset(window))):
                for _ in range(_ORDERS):
                    smallest = _minimal(solver, whole, rng)
                    if smallest not in found and smallest.mirrored() not in found:
                        found.append(smallest)
    return sorted(found, key=lambda each: (each.row, len(each.carrier), sorted(each.carrier)))


def _minimal(solver: Solver, template: Template, rng: np.random.Generator) -> Template:
    """One cell near the stone goes first, and then those furthest from a point near it."""
    centre = template.row / 2 + rng.uniform(-2, 2)
    distance = {
        (r, c): abs(c + r / 2 - centre) + r * rng.uniform(0.4, 1)
        for r, c in sorted(template.carrier)
    }
    order = sorted(distance, key=distance.__getitem__, reverse=True)
    for cell in [order.pop(-1 - rng.integers(12)), *order]:
        if holds(solver, smaller := Template(template.row, template.carrier - {cell})):
            template = smaller
    return template


if __name__ == "__main__":
    FILE.write_text("\n\n".join(each.drawing() for each in derive()) + "\n", encoding="utf-8")

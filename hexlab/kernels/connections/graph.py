"""A position as two graphs, one for each colour, and the inferior cells that follow from them.

A colour's graph has the empty cells and its two borders. Two are linked if they touch, or touch
the same group of that colour. Cells `area` and `area + 1` are the borders.

- A cell is **dead** if its neighbours are all linked to each other: no chain needs it.
- A stone **kills** a cell if that is dead afterwards. The stone then **dominates** the cell as a
  move, and the cell is **vulnerable** for the opponent, who need never play it.
- Two cells are **captured** if a stone of one colour on either kills the other.

To give dead cells to anyone and captured cells to their owner is to **fill in**. It never changes
the winner (Hayward, Björnsson, Johanson, Kan, Po and van Rijswijck, 2005). The rules hold however
the other cells are filled later, and they include all patterns of a cell's six neighbours.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from hexlab.kernels.cell_sets import (
    CellSet,
    first_cell,
    no_cells,
    packed,
    read,
    set_type,
    width_for,
    write,
)
from hexlab.kernels.compilation import inlined, kernel
from hexlab.kernels.layout import BLACK, EMPTY, RING, WHITE, Struct, struct_layout


@cache
def graph_layout(width: int) -> np.dtype[np.void]:
    cells = set_type(width)
    return struct_layout(
        links=(cells, (3, width)),  # [colour, cell]
        killers=(cells, (3, width)),  # [colour, cell]: where a stone of the colour kills the cell
        stones=(cells, 3),  # [EMPTY or colour]
        captured=(cells, 3),  # [colour]: by the last fill-in
        area=np.int64,
        is_won=np.bool_,  # after the last fill-in
    )


@cache
def empty_graph(size: int) -> NDArray[np.void]:
    """An array of one graph, which must not be changed."""
    width, area = width_for(size), size * size
    graph = np.zeros(1, graph_layout(width))
    graph["area"], graph["stones"][0, EMPTY] = area, packed(range(area), width)
    grid = np.arange(area).reshape(size, size)
    for colour, lines in (BLACK, grid), (WHITE, grid.T):
        links = [set(touching(cell, size)) for cell in range(area)] + [set(), set()]
        for border, line in (area, lines[0]), (area + 1, lines[-1]):
            for each in (clique := {border, *line.tolist()}):
                links[each] |= clique - {each}
        graph["links"][0, colour, : area + 2] = [packed(each, width) for each in links]
    return graph


def touching(cell: int, size: int) -> list[int]:
    row, column = divmod(cell, size)
    around = ((row + down, column + right) for down, right in RING)
    return [r * size + c for r, c in around if 0 <= r < size and 0 <= c < size]


@inlined
def other(colour: int) -> int:
    return BLACK + WHITE - colour


@inlined
def has_won(graph: Struct, colour: int) -> bool:
    return graph.area + 1 in read(graph.links[colour], graph.area)


@kernel
def copy_graph(graph: Struct, source: Struct) -> None:
    graph.area = area = source.area
    for stone in range(3):
        write(graph.stones, stone, read(source.stones, stone))
    for cell in read(source.stones, EMPTY) | area | area + 1:
        write(graph.links[BLACK], cell, read(source.links[BLACK], cell))
        write(graph.links[WHITE], cell, read(source.links[WHITE], cell))


@kernel
def set_position(graph: Struct, empty: Struct, stones: Struct) -> None:
    """`empty` is the graph of the empty board."""
    copy_graph(graph, empty)
    for cell in range(graph.area):
        if stones[cell] != EMPTY:
            place(graph, cell, np.int64(stones[cell]))  # type: ignore[arg-type]


@kernel
def place(graph: Struct, cell: int, colour: int) -> None:
    own, opposing = graph.links[colour], graph.links[other(colour)]
    joined = read(own, cell)
    for each in joined:
        write(own, each, (read(own, each) | joined) - each - cell)
    for each in read(opposing, cell):
        write(opposing, each, read(opposing, each) - cell)
    write(graph.stones, EMPTY, read(graph.stones, EMPTY) - cell)
    write(graph.stones, colour, read(graph.stones, colour) | cell)


@kernel
def fill_in(graph: Struct, only: int) -> None:
    """Fill in for `only` that colour, or for both with EMPTY. Sets `killers` and `captured`."""
    nothing = no_cells(read(graph.stones, EMPTY))
    write(graph.captured, BLACK, nothing)
    write(graph.captured, WHITE, nothing)
    while True:
        graph.is_won = has_won(graph, BLACK) or has_won(graph, WHITE)
        if graph.is_won:
            return
        before, seen = read(graph.stones, EMPTY), nothing
        for cell in before:
            dead_for = _find_killers(graph, cell)
            if dead_for:
                place(graph, cell, only or dead_for)
            elif not _fill_captured(graph, cell, seen & read(graph.stones, EMPTY), only):
                seen |= cell
        if seen == before:
            return


@inlined
def _find_killers(graph: Struct, cell: int) -> int:
    """Returns the colour in whose graph the cell is dead, or else EMPTY."""
    others = read(graph.stones, EMPTY) - cell
    is_dead, black_joins, white_cuts = _ways_to_kill(graph.links[BLACK], cell, others)
    if is_dead:
        return BLACK
    is_dead, white_joins, black_cuts = _ways_to_kill(graph.links[WHITE], cell, others)
    write(graph.killers[BLACK], cell, black_joins | black_cuts)
    write(graph.killers[WHITE], cell, white_joins | white_cuts)
    return WHITE if is_dead else EMPTY


@inlined
def _ways_to_kill(links: Struct, cell: int, others: CellSet) -> tuple[bool, CellSet, CellSet]:
    """Whether the cell is dead; where an own stone links all its neighbours; and where an
    opposing stone removes the one neighbour that is not linked to the rest."""
    around, is_dead, joins, cuts = read(links, cell), True, others, others
    for each in around:
        reached = read(links, each) | each
        joins &= reached
        missing = around - reached
        if missing:
            is_dead = False
            cuts &= (missing if len(missing) == 1 else no_cells(missing)) | each
            if not joins | cuts:
                break
    return is_dead, joins, cuts


@inlined
def _fill_captured(graph: Struct, cell: int, partners: CellSet, only: int) -> bool:
    for colour in range(only or BLACK, (only or WHITE) + 1):
        for partner in read(graph.killers[colour], cell) & partners:
            if cell in read(graph.killers[colour], partner):
                place(graph, cell, colour)
                place(graph, partner, colour)
                write(graph.captured, colour, read(graph.captured, colour) | cell | partner)
                return True
    return False


@kernel
def vulnerable(graph: Struct, cells: CellSet, mover: int) -> CellSet:
    """Those of the cells that the mover need not try, once the graph is filled in."""
    found = no_cells(cells)
    for cell in cells:
        if read(graph.killers[other(mover)], cell):
            found |= cell
    return found


@kernel
def with_killers(graph: Struct, proof: CellSet, cells: CellSet, killer: int) -> CellSet:
    """The proof, with the vulnerable cells and a killer for each."""
    proof |= cells
    for cell in cells:
        if not read(graph.killers[killer], cell) & proof:
            proof |= first_cell(read(graph.killers[killer], cell))
    return proof


@kernel
def shrunk(scratch: Struct, graph: Struct, proof: CellSet, winner: int) -> CellSet:
    """A proof is the empty cells that the winner needs: all others may go to the loser.

    What the loser then fills in is not needed either.
    """
    copy_graph(scratch, graph)
    for cell in read(graph.stones, EMPTY) - proof:
        place(scratch, cell, other(winner))
    fill_in(scratch, other(winner))
    return read(scratch.stones, EMPTY)

"""What is known of a position without a search, by the names of cells."""

from typing import NamedTuple

from hexlab.game.board import Board
from hexlab.game.cells import STONE, Colour, cell_names
from hexlab.kernels.connections.finder import ConnectionFinder
from hexlab.kernels.connections.workspace import THOROUGH

_BORDERS: dict[Colour, tuple[str, str]] = {"black": ("top", "bottom"), "white": ("left", "right")}


class Connection(NamedTuple):
    """Its owner can join the ends, whatever the opponent does, with only the carrier's cells.

    An end is a border, or one stone of a group.
    """

    colour: Colour
    ends: tuple[str, str]
    carrier: tuple[str, ...]


class Facts(NamedTuple):
    """`must_play` is None if the opponent has no threat, and empty if the mover has lost."""

    connections: list[Connection]
    must_play: tuple[str, ...] | None
    dead: tuple[str, ...]
    captured: dict[Colour, tuple[str, ...]]
    inferior: tuple[str, ...]  # the mover's vulnerable and dominated cells


def facts_of(board: Board) -> Facts:
    if board.winner:
        return Facts([], None, (), {"black": (), "white": ()}, ())
    cells, mover, names = board.cells, STONE[board.to_move], cell_names(board.size)

    def named(indices: list[int]) -> tuple[str, ...]:
        return tuple(names[index] for index in sorted(indices))

    # Without captures, a connection is literally one: no dead stone can cut it.
    finder = ConnectionFinder(board.size, THOROUGH._replace(captures=False))
    connections = []
    for colour, borders in _BORDERS.items():
        ends = (*names, *borders)
        for (first, second), carrier in finder.links(cells, STONE[colour]):
            connections.append(Connection(colour, (ends[first], ends[second]), named(carrier)))
    must_play, inferior = finder.must_play(cells, mover), finder.inferior(cells, mover)
    return Facts(
        sorted(connections, key=lambda each: (each.colour, len(each.carrier), each.ends)),
        None if must_play is None else named(must_play),
        named(inferior.dead),
        {colour: named(inferior.captured[stone]) for colour, stone in STONE.items()},
        named(inferior.vulnerable + inferior.dominated),
    )

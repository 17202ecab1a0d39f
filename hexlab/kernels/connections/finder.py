"""One position's inferior cells and connections, for Python."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hexlab.kernels.cell_sets import read, unpacked, width_for
from hexlab.kernels.compilation import compile_kernels, entry_point_by_width
from hexlab.kernels.connections.graph import (
    empty_graph,
    fill_in,
    graph_layout,
    has_won,
    other,
    set_position,
    vulnerable,
)
from hexlab.kernels.connections.hsearch import find_connections
from hexlab.kernels.connections.workspace import Effort, new_search, search_layout
from hexlab.kernels.layout import BLACK, EMPTY, WHITE, Stones, Struct


class Link(NamedTuple):
    """A full connection. An end is a group's first stone, or the area plus 0 or 1 for a border."""

    ends: tuple[int, int]
    carrier: list[int]


class Inferior(NamedTuple):
    dead: list[int]
    captured: dict[int, list[int]]  # by colour
    vulnerable: list[int]  # these two are for the mover
    dominated: list[int]


class ConnectionFinder:
    """A workspace for one size of board. The game must not be over."""

    def __init__(self, size: int, effort: Effort) -> None:
        width = width_for(size)
        compile_kernels(__name__, width)
        self._graphs = np.concatenate([np.zeros(1, graph_layout(width)), empty_graph(size)])
        self._search, self._flags = new_search(size, effort), np.zeros(size * size, np.uint8)

    def moves_that_matter(self, stones: Stones, mover: int) -> NDArray[np.uint8]:
        """A flag for each cell. If the mover can win at all, a flagged move wins."""
        _mark_moves(self._search, self._graphs, stones.reshape(-1), mover, self._flags)
        return self._flags

    def must_play(self, stones: Stones, mover: int) -> list[int] | None:
        """The cells outside which the mover loses; None if the opponent has no threat."""
        _connect(self._search, self._graphs, stones.reshape(-1), BLACK + WHITE - mover)
        return unpacked(self._search["must_play"][0]) if self._search["threats"] else None

    def links(self, stones: Stones, colour: int) -> list[Link]:
        """The smallest carrier between any two of the colour's groups and borders."""
        cells, search = stones.reshape(-1), self._search
        _connect(search, self._graphs, cells, colour)
        found = []
        if not unpacked(search["must_play"][0]):
            threats = search["threat"][: search["threats"]]
            carrier = {cell for each in threats for cell in unpacked(each)}
            found.append(Link((len(cells), len(cells) + 1), sorted(carrier)))
        pairs = search["pair"][1 : search["pairs"]]
        is_solid = np.append(cells, [colour, colour])[pairs["ends"]].all(axis=1)
        for pair in pairs[is_solid & (pairs["fulls"] > 0)]:
            first, second = sorted(pair["ends"].tolist())
            carriers = map(unpacked, pair["full"][: pair["fulls"]])
            found.append(Link((first, second), min(carriers, key=len)))
        return found

    def inferior(self, stones: Stones, mover: int) -> Inferior:
        self.moves_that_matter(stones, mover)
        graph = self._graphs[0]
        captured = {colour: unpacked(graph["captured"][colour]) for colour in (BLACK, WHITE)}
        left = unpacked(graph["stones"][EMPTY])
        dead = set(np.flatnonzero(stones == EMPTY).tolist()).difference(left, *captured.values())
        if graph["is_won"]:
            return Inferior(sorted(dead), captured, [], [])
        killers = graph["killers"]
        weak = [cell for cell in left if unpacked(killers[BLACK + WHITE - mover, cell])]
        kept = set(left).difference(weak)
        for cell in sorted(kept):
            if kept.intersection(unpacked(killers[mover, cell])):
                kept.remove(cell)
        return Inferior(sorted(dead), captured, weak, sorted(set(left).difference(weak, kept)))


@entry_point_by_width(lambda width: (search_layout(width), [graph_layout(width)], [np.int8], int))
def _connect(search: Struct, graphs: Struct, stones: Struct, colour: int) -> None:
    set_position(graphs[0], graphs[1], stones)
    find_connections(search, graphs[0], colour, read(graphs[0].stones, EMPTY))


@entry_point_by_width(
    lambda width: (search_layout(width), [graph_layout(width)], [np.int8], int, [np.uint8])
)
def _mark_moves(search: Struct, graphs: Struct, stones: Struct, mover: int, flags: Struct) -> None:
    graph = graphs[0]
    set_position(graph, graphs[1], stones)
    fill_in(graph, EMPTY)
    for cell in range(graph.area):
        flags[cell] = stones[cell] == EMPTY and has_won(graph, mover)
    if not graph.is_won:
        empty = read(graph.stones, EMPTY)
        moves = empty - vulnerable(graph, empty, mover)
        find_connections(search, graph, other(mover), moves)
        for cell in moves & read(search.must_play, 0):
            flags[cell] = 1

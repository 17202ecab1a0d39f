"""The circuit with virtual connections as extra links, as in Anshelevich's Hexy.

A link's resistance is that of its two ends, 1 for an empty cell and 0 for a group, and 1 more if
it is virtual. The value is the log of Black's conductance over White's, as for the plain circuit,
unless the connections already decide the game.
"""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from hexlab.kernels.cell_sets import no_cells, read, width_for
from hexlab.kernels.compilation import (
    compile_kernels,
    entry_point_by_width,
    inlined,
    kernel,
    new_struct,
)
from hexlab.kernels.connections.graph import empty_graph, graph_layout, other, set_position
from hexlab.kernels.connections.hsearch import find_connections, needed_threats
from hexlab.kernels.connections.workspace import QUICK, new_search, search_layout
from hexlab.kernels.layout import BLACK, EMPTY, Struct, struct_layout

_DECIDED = 1000.0  # less the cells that the winner still needs, so that it makes progress


@cache
def _circuit_layout(width: int) -> np.dtype[np.void]:
    """`links[i, j < i]` is a conductance. Nodes 0 and 1 are the borders."""
    return struct_layout(links=(np.float64, (width, width)), node=(np.int64, width))


class LinkedCircuits:
    """Evaluates positions for Black."""

    def __init__(self) -> None:
        self._workspaces: dict[int, tuple[Struct, Struct, Struct]] = {}

    def __call__(
        self, positions: NDArray[np.int8], mover: int, values: NDArray[np.float64]
    ) -> None:
        size = positions.shape[1]
        if size not in self._workspaces:
            width = width_for(size)
            compile_kernels(__name__, width)
            graphs = np.concatenate([np.zeros(1, graph_layout(width)), empty_graph(size)])
            circuit = new_struct(_circuit_layout(width))
            self._workspaces[size] = circuit, new_search(size, QUICK), graphs
        _evaluate(*self._workspaces[size], positions.reshape(-1), mover, values)


def _arguments(width: int) -> tuple[object, ...]:
    workspaces = _circuit_layout(width), search_layout(width), [graph_layout(width)]
    return *workspaces, [np.int8], int, [float]


@entry_point_by_width(_arguments)
def _evaluate(
    circuit: Struct, search: Struct, graphs: Struct, positions: Struct, mover: int, values: Struct
) -> None:
    for index in range(len(values)):
        set_position(graphs[0], graphs[1], positions[index * search.area :])
        values[index] = _value(circuit, search, graphs[0], mover) * (1 if mover == BLACK else -1)


@kernel
def _value(circuit: Struct, search: Struct, graph: Struct, mover: int) -> float:
    """For the mover."""
    empty, value = read(graph.stones, EMPTY), 0.0
    for colour in other(mover), mover:
        sign = 1 if colour == mover else -1
        find_connections(search, graph, colour, empty)
        if not read(search.must_play, 0) or (colour == mover and search.threats):
            return sign * (_DECIDED - len(needed_threats(search, empty, empty)[1]))
        value += sign * math.log(_conductance(circuit, _wire(circuit, search, graph, colour)))
    return value


@inlined
def _wire(circuit: Struct, search: Struct, graph: Struct, colour: int) -> int:
    """Returns the number of nodes."""
    empty, own = read(graph.stones, EMPTY), read(graph.stones, colour)
    circuit.node[search.area], circuit.node[search.area + 1], nodes = 0, 1, 2
    for cell in empty | own:
        if search.end_at[cell] == cell:
            circuit.node[cell], nodes = nodes, nodes + 1
    for node in range(nodes):
        for column in range(node):
            circuit.links[node, column] = 0.0
    for cell in empty:
        for neighbour in read(search.touching, cell) & (empty | own):
            # A link between two empty cells is met from both ends.
            _link(circuit, cell, search.end_at[neighbour], 0.25 if neighbour in empty else 1.0)
        for border in range(2):
            if cell in read(search.border[colour], border):
                _link(circuit, cell, search.area + border, 1.0)
    for index in range(1, search.pairs):
        pair, is_virtual = search.pair[index], search.pair[index].fulls > 0
        for full in range(pair.fulls):
            is_virtual &= len(read(pair.full, full)) > 0
        if is_virtual:
            cells = empty & (no_cells(empty) | pair.ends[0] | pair.ends[1])
            _link(circuit, pair.ends[0], pair.ends[1], 1 / (1 + len(cells)))
    return nodes


@inlined
def _link(circuit: Struct, first: int, second: int, conductance: float) -> None:
    first, second = circuit.node[first], circuit.node[second]
    circuit.links[max(first, second), min(first, second)] += conductance


@inlined
def _conductance(circuit: Struct, nodes: int) -> float:
    """Between the borders, by the star-mesh transform."""
    for node in range(nodes - 1, 1, -1):
        links, total = circuit.links[node], 0.0
        for column in range(node):
            total += links[column]
        for row in range(1, node):
            if links[row] > 0:
                share, target = links[row] / total, circuit.links[row]
                for column in range(row):
                    target[column] += share * links[column]
    return circuit.links[1, 0]  # type: ignore[no-any-return]

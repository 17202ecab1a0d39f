"""One player's circuit: its conductance now, and after a stone on each empty cell.

Own stones that touch are one node, since their links are shorts; the opponent's are left out.
So zero and infinite resistances are exact. The two borders are held at 1 and 0 volts.

1. Nodes are eliminated one by one with the star-mesh transform, which only adds positive terms.
2. Undoing the eliminations gives the voltages, and the inverse Laplacian Z near its diagonal.
3. A stone changes only the six links of its cell. With u their voltages, M the part of Z that
   they span and D their change in conductance, Woodbury's identity makes the new conductance
   C + u' (1/D + M)^-1 u. A link that becomes a short has 1/D = 0.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from hexlab.kernels.compilation import inlined, kernel
from hexlab.kernels.layout import BLACK, CELLS, EMPTY, RING, WHITE, Stones, Struct, struct_layout
from hexlab.kernels.simd import load, repeat, store, where_greater

SOURCE, SINK = 0, 1  # the borders' nodes
SOURCE_CELL, SINK_CELL, OFF_BOARD = CELLS - 3, CELLS - 2, CELLS - 1
NO_NODE = CELLS - 1
LANES = 8
_ROW = CELLS + LANES  # a stride that is no multiple of 64 spreads the rows over the cache

# A pivot is 0 but for rounding (under 1e-11), or else over 1/361^2.
_ZERO_PIVOT = 1e-8

CIRCUIT_FIELDS = dict(  # noqa: C408
    links=(np.float64, (CELLS, _ROW)),  # [i, j < i]: conductance between two nodes
    inverse=(np.float64, (CELLS, _ROW)),  # Z
    system=(np.float64, (6, 7, LANES)),  # [1/D + M | u] for a few cells at once
    after=(np.float64, (3, CELLS)),  # [colour, i]: conductance after a stone on empty[i]
    conductance=(np.float64, 3),  # [colour]
    to_border=(np.float64, (CELLS, 2)),
    pivot=(np.float64, CELLS),
    voltage=(np.float64, CELLS),
    share=(np.float64, CELLS * CELLS // 2),  # of an eliminated node's conductance, to receiver[...]
    receiver=(np.uint16, CELLS * CELLS // 2),
    shares_end=(np.uint32, CELLS + 1),  # node i's are shares_end[i + 1] up to shares_end[i]
    first_linked=(np.uint16, CELLS),  # row i of `links` is zero before this column
    first_needed=(np.uint16, CELLS),  # row i of Z is not needed before this column
    node=(np.uint16, CELLS),  # [cell]
    ends=(np.uint16, (CELLS, 6)),  # [i]: nodes around empty[i]; its own where there is no link
    empty=(np.uint16, CELLS),  # the empty cells, in row order
    pending=(np.uint16, CELLS),
    neighbours=(np.uint16, (3, CELLS, 6)),  # [colour, cell]
    scan=(np.uint16, (3, CELLS)),  # [colour]: the cells in the order of their nodes
    wins=(np.uint8, (3, CELLS)),  # [colour, i]: a stone on empty[i] joins its borders
    stones=(np.int8, CELLS),
    size=np.int64,
    empties=np.int64,
    nodes=np.int64,
    threatened=np.int64,  # whether the last candidates were forced by a threat to win
)
CIRCUIT = struct_layout(**CIRCUIT_FIELDS)


def set_stones(circuit: Struct, stones: Stones) -> Struct:
    """Put the position into a workspace of layout CIRCUIT, and return that."""
    if circuit["size"] != len(stones):
        circuit["size"] = len(stones)
        circuit["neighbours"], circuit["scan"] = _geometry(len(stones))
    circuit["stones"][: stones.size] = stones.ravel()
    return circuit


@cache
def _geometry(size: int) -> tuple[NDArray[np.uint16], NDArray[np.uint16]]:
    neighbours = np.full((3, CELLS, 6), OFF_BOARD, np.uint16)
    scan = np.zeros((3, CELLS), np.uint16)
    grid = np.arange(size * size).reshape(size, size)
    # Scanning along a player's direction keeps the nodes around its chains close together.
    for colour, cells in (BLACK, grid.T), (WHITE, grid):
        scan[colour, : size * size] = cells.ravel()
        padded = np.pad(cells, 1, constant_values=OFF_BOARD)
        for side, (down, right) in enumerate(RING):
            neighbours[colour, cells, side] = padded[1 + down :, 1 + right :][:size, :size]
        neighbours[colour, cells[:, 0], RING.index((0, -1))] = SOURCE_CELL
        neighbours[colour, cells[:, -1], RING.index((0, 1))] = SINK_CELL
    return neighbours, scan


@kernel
def solve_circuit(circuit: Struct, colour: int) -> None:
    """Find `conductance[colour]` and the voltages. The game must not be over."""
    number_nodes(circuit, colour)
    _wire(circuit, colour)
    circuit.conductance[colour] = eliminate(circuit)
    substitute(circuit)


@inlined
def number_nodes(circuit: Struct, colour: int) -> None:
    size, stones, node = circuit.size, circuit.stones, circuit.node
    empties = 0
    for cell in range(size * size):
        node[cell] = NO_NODE
        circuit.empty[empties] = cell
        empties += stones[cell] == EMPTY
    node[SOURCE_CELL], node[SINK_CELL], node[OFF_BOARD] = SOURCE, SINK, NO_NODE
    stones[SOURCE_CELL] = stones[SINK_CELL] = colour
    for line in range(size):
        _claim_group(circuit, colour, circuit.scan[colour, line * size], SOURCE)
        _claim_group(circuit, colour, circuit.scan[colour, line * size + size - 1], SINK)
    nodes = 2
    for index in range(size * size):
        cell = circuit.scan[colour, index]
        if stones[cell] == EMPTY:
            node[cell] = nodes
            nodes += 1
        else:
            nodes += _claim_group(circuit, colour, cell, nodes)
    circuit.empties, circuit.nodes = empties, nodes


@inlined
def _claim_group(circuit: Struct, colour: int, cell: int, node: int) -> bool:
    """Make one node of the group at `cell`, if that is an own stone without a node."""
    if circuit.stones[cell] != colour or circuit.node[cell] != NO_NODE:
        return False
    circuit.node[cell], circuit.pending[0], waiting = node, cell, 1
    while waiting:
        waiting -= 1
        stone = circuit.pending[waiting]
        for side in range(6):
            other = circuit.neighbours[colour, stone, side]
            if (circuit.stones[other] == colour) & (circuit.node[other] == NO_NODE):
                circuit.node[other], circuit.pending[waiting] = node, other
                waiting += 1
    return True


@inlined
def _wire(circuit: Struct, colour: int) -> None:
    _find_bands(circuit, colour)
    clear_bands(circuit)
    for index in range(circuit.empties):
        cell = circuit.empty[index]
        node = circuit.node[cell]
        for side in range(6):
            end = circuit.ends[index, side]
            if end <= SINK:
                circuit.to_border[node, end] += 1.0
            else:
                # A link between empty cells has conductance 1/2, and is met from both ends.
                is_empty = circuit.stones[circuit.neighbours[colour, cell, side]] == EMPTY
                circuit.links[max(node, end), min(node, end)] += 0.25 if is_empty else 1.0
        to_source, to_sink = circuit.to_border[node, SOURCE], circuit.to_border[node, SINK]
        circuit.wins[colour, index] = to_source * to_sink > 0


@inlined
def _find_bands(circuit: Struct, colour: int) -> None:
    linked, needed = circuit.first_linked, circuit.first_needed
    for node in range(circuit.nodes + 1):
        linked[node] = needed[node] = node
    for index in range(circuit.empties):
        cell = circuit.empty[index]
        node = lowest = highest = circuit.node[cell]
        for side in range(6):
            end = circuit.node[circuit.neighbours[colour, cell, side]]
            circuit.ends[index, side] = end = node if end == NO_NODE else end
            lowest, highest = min(lowest, end if end > SINK else node), max(highest, end)
        linked[node] = min(linked[node], lowest)
        linked[highest] = min(linked[highest], node)
        needed[highest] = min(needed[highest], lowest)


@inlined
def clear_bands(circuit: Struct) -> None:
    """Widen the bands by the links that elimination will add, and remove all links."""
    linked, needed = circuit.first_linked, circuit.first_needed
    for node in range(circuit.nodes - 1, SINK, -1):
        linked[node] = min(linked[node], linked[node + 1])
        needed[node] = min(needed[node], needed[node + 1], linked[node])
        circuit.to_border[node, SOURCE] = circuit.to_border[node, SINK] = 0.0
        for column in range(linked[node], node, LANES):
            store(circuit.links[node], column, repeat(0.0, LANES))


@inlined
def eliminate(circuit: Struct) -> float:
    """Remove the nodes from last to first. Its neighbours receive shares of its links."""
    conductance, end = 0.0, 0
    circuit.shares_end[circuit.nodes] = 0
    for node in range(circuit.nodes - 1, SINK, -1):
        links, first, start = circuit.links[node], circuit.first_linked[node], end
        to_source, to_sink = circuit.to_border[node, SOURCE], circuit.to_border[node, SINK]
        total = to_source + to_sink
        for other in range(first, node):
            circuit.receiver[end] = other
            end += links[other] > 0
        for index in range(start, end):
            total += links[circuit.receiver[index]]
        # The last node of a cut-off region has no link left. Grounding it changes no current.
        circuit.pivot[node] = pivot = 1 / total if total > 0 else 1.0
        circuit.shares_end[node] = end
        conductance += to_source * to_sink * pivot
        for index in range(start, end):
            receiver = circuit.receiver[index]
            circuit.share[index] = share = links[receiver] * pivot
            circuit.to_border[receiver, SOURCE] += share * to_source
            circuit.to_border[receiver, SINK] += share * to_sink
        for column in range(first, node, LANES):
            handed = load(links, column, LANES)
            for index in range(start, end):
                row = circuit.links[circuit.receiver[index]]
                store(row, column, load(row, column, LANES) + circuit.share[index] * handed)
    return conductance


@inlined
def substitute(circuit: Struct) -> None:
    circuit.voltage[SOURCE] = 1.0
    for node in range(2, circuit.nodes):
        voltage = circuit.to_border[node, SOURCE] * circuit.pivot[node]
        for index in range(circuit.shares_end[node + 1], circuit.shares_end[node]):
            voltage += circuit.share[index] * circuit.voltage[circuit.receiver[index]]
        circuit.voltage[node] = voltage


@kernel
def try_every_stone(circuit: Struct, colour: int, stone: int) -> None:
    """Fill `after[colour]` for a `stone` on each empty cell, once the circuit is solved.

    The entry of a stone that ends the game means nothing: see `wins`.
    """
    invert(circuit)
    sign = 1.0 if stone == colour else -1.0
    for start in range(0, circuit.empties, LANES):
        for index in range(start, min(start + LANES, circuit.empties)):
            _set_up_system(circuit, colour, sign, index)
        change = _quadratic_form(circuit.system)
        store(circuit.after[colour], start, circuit.conductance[colour] + sign * change)


@inlined
def invert(circuit: Struct) -> None:
    """A node's row of Z is the sum of its receivers' rows times their shares. Borders have 0."""
    inverse = circuit.inverse
    for node in range(2, circuit.nodes):
        start, end = circuit.shares_end[node + 1], circuit.shares_end[node]
        for column in range(circuit.first_needed[node], node, 2 * LANES):
            total = repeat(0.0, 16)
            for index in range(start, end):
                total = total + circuit.share[index] * load(
                    inverse[circuit.receiver[index]], column, 16
                )
            store(inverse[node], column, total)
        diagonal = circuit.pivot[node]
        for index in range(start, end):
            diagonal += circuit.share[index] * inverse[node, circuit.receiver[index]]
        inverse[node, node] = diagonal
        for other in range(circuit.first_needed[node], node):
            inverse[other, node] = inverse[node, other]


@inlined
def _set_up_system(circuit: Struct, colour: int, sign: float, index: int) -> None:
    """Write sign * (1/D + M), which is positive semi-definite, and u into one lane.

    An own stone (sign 1) takes a link to an empty cell from 1/2 to 1 and shorts one to a stone.
    The opponent's (sign -1) removes both.
    """
    cell, ends, lane = circuit.empty[index], circuit.ends[index], index % LANES
    node, inverse, system = circuit.node[cell], circuit.inverse, circuit.system
    for row in range(6):
        end = ends[row]
        along = inverse[node, node] - inverse[node, end]
        for column in range(row, 6):
            across = inverse[end, ends[column]] - inverse[node, ends[column]]
            system[row, column, lane] = sign * (along + across)
        is_empty = circuit.stones[circuit.neighbours[colour, cell, row]] == EMPTY
        system[row, row, lane] += 2.0 if is_empty else (1 - sign) / 2
        system[row, 6, lane] = circuit.voltage[node] - circuit.voltage[end]


@inlined
def _quadratic_form(system: Struct) -> Struct:
    """u' A^-1 u by Gaussian elimination, which changes one link at a time.

    A zero pivot is a short that is there already, or the last link to a dead end. Neither
    carries current, so it is skipped.
    """
    total = repeat(0.0, LANES)
    for step in range(6):
        pivot, voltage = load(system[step, step], 0, LANES), load(system[step, 6], 0, LANES)
        scale = where_greater(pivot, _ZERO_PIVOT, 1.0 / pivot, 0.0)
        total = total + voltage * voltage * scale
        for row in range(step + 1, 6):
            factor = load(system[step, row], 0, LANES) * scale
            for column in range(row, 7):
                entry = system[row, column]
                above = load(system[step, column], 0, LANES)
                store(entry, 0, load(entry, 0, LANES) - factor * above)
    return total

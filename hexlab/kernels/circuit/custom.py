"""A circuit with any resistances for the empty cells, and with further links.

A link's resistance is the sum of those of its two ends and of its own *extra*. As in `conductance`,
shorts merge nodes, and one solution gives the conductance after a stone on each cell. That method
cannot open a short or close a gap, and it loses digits where resistances differ by many orders of
magnitude. For such a cell, the circuit is solved anew.
"""

import math

import numpy as np

from hexlab.kernels.callbacks import HOOK
from hexlab.kernels.circuit.conductance import (
    CIRCUIT_FIELDS,
    LANES,
    NO_NODE,
    OFF_BOARD,
    SINK,
    SINK_CELL,
    SOURCE,
    SOURCE_CELL,
    clear_bands,
    eliminate,
    invert,
    number_nodes,
    substitute,
)
from hexlab.kernels.compilation import inlined, kernel
from hexlab.kernels.layout import CELLS, EMPTY, Struct, struct_layout
from hexlab.kernels.simd import load, repeat, store, where_greater

MAX_LINKS, MAX_LINKS_OF_A_CELL = 10_000, 36  # of the user's
_DEGREE = 12 + MAX_LINKS_OF_A_CELL  # with six neighbours and six bridges
#: These stand for a conductance of 0 and an infinite one, so that two can always be divided.
_LEAST, _MOST = 1e-150, 1e150
# A pivot under this share of the inverse's entries has too few true digits.
_SMALL_PIVOT, _ROUNDING = 1e-6, 1e-12

CUSTOM_CIRCUIT = struct_layout(
    wide_system=(np.float64, (_DEGREE, _DEGREE + 1, LANES)),  # [1/D + M | u], as `system`
    scale=(np.float64, LANES),  # the largest entry of Z that went into each lane
    first_doubt=(np.float64, LANES),  # above 1 if a link is tiny beside that entry
    doubt=(np.float64, CELLS),  # [i]: above 1 if after[colour, i] cannot be trusted
    **CIRCUIT_FIELDS,
    resistance=(np.float64, (3, CELLS)),  # [colour, cell]
    parents_resistance=(np.float64, (3, CELLS)),
    extra=(np.float64, (CELLS, _DEGREE)),
    further=(np.float64, (MAX_LINKS, 3)),  # the user's links: two ends and the extra
    other=(np.uint16, (CELLS, _DEGREE)),  # [cell]: the other ends of its links
    across=(np.uint16, (3, CELLS, 6)),  # [colour, cell, side]: beyond that side and the next
    degree=(np.uint16, CELLS),
    further_degree=(np.uint16, CELLS),
    shown=(np.int8, CELLS),  # a copy of the stones, which a part may overwrite
    cell_resistance=HOOK,
    user_links=HOOK,
    bridge=np.float64,  # the extra of a bridge; infinite for no bridges
    direct=np.float64,  # the conductance of the links from one border to the other
    further_count=np.int64,
    colour=np.int64,  # for which a part is being asked
    bad_entry=np.int64,  # the cell or link of a part's answer that cannot be used
    parent=np.int64,  # the key of the position that `parents_resistance` belongs to
)


@kernel
def list_neighbours(circuit: Struct, colour: int) -> None:
    """Give each cell its links to its neighbours, and across its bridges."""
    stones, around, area = circuit.stones, circuit.neighbours[colour], circuit.size**2
    stones[OFF_BOARD] = 3 - colour
    stones[SOURCE_CELL] = stones[SINK_CELL] = colour
    circuit.direct = 0.0
    for cell in range(area):
        degree = 0
        for side in range(6 if stones[cell] != 3 - colour else 0):
            circuit.other[cell, degree], circuit.extra[cell, degree] = around[cell, side], 0.0
            degree += stones[around[cell, side]] != 3 - colour
        for side in range(6 if degree and circuit.bridge < math.inf else 0):
            far, next_side = circuit.across[colour, cell, side], side + 1 if side < 5 else 0
            circuit.other[cell, degree], circuit.extra[cell, degree] = far, circuit.bridge
            is_bridge = stones[around[cell, side]] == stones[around[cell, next_side]] == EMPTY
            degree += is_bridge & (stones[far] != 3 - colour)
        circuit.degree[cell] = degree


@kernel
def add_user_links(circuit: Struct, colour: int) -> bool:
    """Returns False at a link that is faulty, or one too many for a cell."""
    area = circuit.size**2
    for cell in range(area):
        circuit.further_degree[cell] = 0
    for link in range(circuit.further_count):
        circuit.bad_entry = link
        one, two, extra = (
            circuit.further[link, 0],
            circuit.further[link, 1],
            circuit.further[link, 2],
        )
        if not (0 <= one < area + 2 and 0 <= two < area + 2 and extra >= 0):
            return False
        if one != int(one) or two != int(two):
            return False
        first, second = int(min(one, two)), int(max(one, two))
        second += SOURCE_CELL - area if second >= area else 0
        if one == two or extra == math.inf:
            continue
        if first >= area:
            circuit.direct += 1 / extra
        elif 3 - colour not in (circuit.stones[first], circuit.stones[second]):
            has_room = _add_link(circuit, first, second, extra)
            if not has_room or (second < area and not _add_link(circuit, second, first, extra)):
                return False
    return True


@inlined
def _add_link(circuit: Struct, cell: int, other: int, extra: float) -> bool:
    if circuit.further_degree[cell] == MAX_LINKS_OF_A_CELL:
        return False
    circuit.other[cell, circuit.degree[cell]] = other
    circuit.extra[cell, circuit.degree[cell]] = extra
    circuit.degree[cell] += 1
    circuit.further_degree[cell] += 1
    return True


@kernel
def try_every_stone(circuit: Struct, colour: int, stone: int) -> None:
    """Fill `conductance`, `wins` and `after` for the colour, whose links are listed."""
    resistance, after = circuit.resistance[colour], circuit.after[colour]
    conductance = _solve(circuit, colour, finds_wins=True)
    sign, changed = (1.0, 0.0) if stone == colour else (-1.0, math.inf)
    is_regular = 0 < conductance < math.inf
    if is_regular:
        substitute(circuit)
        invert(circuit)
        for start in range(0, circuit.empties, LANES):
            _change_by_stones(circuit, colour, sign, start)
    for index in range(circuit.empties):
        cell, value = circuit.empty[index], conductance + sign * after[index]
        own = resistance[cell]
        is_known = is_regular and 0 < own < math.inf and circuit.doubt[index] <= 1
        if own == changed or circuit.wins[stone, index] * (stone == colour):
            value = conductance  # nothing changes, or else the game ends
        elif not (is_known and value > _SMALL_PIVOT * conductance):
            resistance[cell] = changed
            value = _solve(circuit, colour, finds_wins=False)
            resistance[cell] = own
        after[index] = min(max(value, _LEAST), _MOST)
    circuit.conductance[colour] = min(max(conductance, _LEAST), _MOST)


@kernel
def _solve(circuit: Struct, colour: int, finds_wins: bool) -> float:
    """The conductance between the borders."""
    number_nodes(circuit, colour)
    for index in range(circuit.empties if finds_wins else 0):
        borders = 0
        for side in range(6):
            node = circuit.node[circuit.neighbours[colour, circuit.empty[index], side]]
            borders |= (node == SOURCE) | (node == SINK) << 1
        circuit.wins[colour, index] = borders == 3
    while _find_bands(circuit, circuit.resistance[colour]):
        if not _merge_shorts(circuit, circuit.resistance[colour]):
            return math.inf
    clear_bands(circuit)
    return circuit.direct + _wire(circuit, circuit.resistance[colour]) + eliminate(circuit)  # type: ignore[no-any-return]


@inlined
def _find_bands(circuit: Struct, resistance: Struct) -> bool:
    """Returns whether there is a short between two nodes."""
    linked, needed, has_short = circuit.first_linked, circuit.first_needed, False
    for node in range(circuit.nodes + 1):
        linked[node] = needed[node] = node
    for cell in range(circuit.size**2):
        node = highest = circuit.node[cell]
        if node == NO_NODE:
            continue
        lowest = node if node > SINK else NO_NODE
        for link in range(circuit.degree[cell]):
            end = circuit.node[circuit.other[cell, link]]
            lowest, highest = min(lowest, end if end > SINK else lowest), max(highest, end)
        for link in range(circuit.degree[cell] if resistance[cell] == 0 else 0):
            other = circuit.other[cell, link]
            is_short = resistance[other] + circuit.extra[cell, link] == 0
            has_short |= is_short & (circuit.node[other] != node)
        linked[node] = min(linked[node], lowest)
        if circuit.stones[cell] == EMPTY:
            needed[highest] = min(needed[highest], lowest)
    return has_short


@kernel
def _merge_shorts(circuit: Struct, resistance: Struct) -> bool:
    """Returns False if the borders are joined. A node that loses its cells has no links."""
    node, area = circuit.node, circuit.size**2
    for cell in range(area):
        for link in range(circuit.degree[cell] if resistance[cell] == 0 else 0):
            other = circuit.other[cell, link]
            if resistance[other] + circuit.extra[cell, link] == 0 and node[cell] != node[other]:
                kept, gone = min(node[cell], node[other]), max(node[cell], node[other])
                if gone == SINK:
                    return False
                for each in range(area):
                    node[each] = kept if node[each] == gone else node[each]
    return True


@inlined
def _wire(circuit: Struct, resistance: Struct) -> float:
    """Returns the conductance of the links between the borders' own nodes."""
    direct = 0.0
    for cell in range(circuit.size**2):
        node = circuit.node[cell]
        for link in range(circuit.degree[cell]):
            other = circuit.other[cell, link]
            end = circuit.node[other]
            if other < cell or end == node:
                continue
            conductance = 1 / (resistance[cell] + resistance[other] + circuit.extra[cell, link])
            low, high = min(node, end), max(node, end)
            if low > SINK:
                circuit.links[high, low] += conductance
            elif high > SINK:
                circuit.to_border[high, low] += conductance
            else:
                direct += conductance
    return direct


@inlined
def _change_by_stones(circuit: Struct, colour: int, sign: float, start: int) -> None:
    """Write u' (sign * (1/D + M))^-1 u for a vector of cells into `after`, and the doubt in it."""
    count, degree = min(LANES, circuit.empties - start), 0
    for lane in range(count):
        degree = max(degree, circuit.degree[circuit.empty[start + lane]])
    for lane in range(LANES):
        cell = circuit.empty[start + min(lane, count - 1)]
        _set_up_system(circuit, circuit.resistance[colour], sign, cell, lane, degree)
    system, scale = circuit.wide_system, load(circuit.scale, 0, LANES)
    total, doubt = repeat(0.0, LANES), load(circuit.first_doubt, 0, LANES)
    for step in range(degree):
        pivot, voltage = load(system[step, step], 0, LANES), load(system[step, degree], 0, LANES)
        # A zero pivot is skipped, as in `conductance`. It must be zero, and carry no voltage.
        inverse = where_greater(pivot, _SMALL_PIVOT * scale, 1.0 / pivot, 0.0)
        noise = pivot / (_ROUNDING * scale)
        doubt = doubt + where_greater(inverse, 0.0, 0.0, noise * noise + voltage * voltage * 1e20)
        total = total + voltage * voltage * inverse
        for row in range(step + 1, degree):
            factor = load(system[step, row], 0, LANES) * inverse
            for column in range(row, degree + 1):
                entry, above = system[row, column], load(system[step, column], 0, LANES)
                store(entry, 0, load(entry, 0, LANES) - factor * above)
    store(circuit.after[colour], start, total)
    store(circuit.doubt, start, doubt)


@inlined
def _set_up_system(
    circuit: Struct, resistance: Struct, sign: float, cell: int, lane: int, degree: int
) -> None:
    """An own stone takes the cell's resistance out of each link. The opponent's removes them all.

    A link that is missing leads to the cell's own node, so it has no voltage and changes nothing.
    """
    node, own, ends = circuit.node[cell], resistance[cell], circuit.pending
    inverse, system = circuit.inverse, circuit.wide_system
    scale, least = inverse[node, node], math.inf
    for row in range(degree):
        other = circuit.other[cell, row] if row < circuit.degree[cell] else OFF_BOARD
        rest = resistance[other] + circuit.extra[cell, row]
        ends[row] = end = circuit.node[other] if rest < math.inf else node
        diagonal = (own + rest) * (rest / own if sign > 0 else 1.0)
        system[row, row, lane] = diagonal if rest < math.inf else 0.0
        system[row, degree, lane] = circuit.voltage[node] - circuit.voltage[end]
        scale, least = max(scale, inverse[end, end]), min(least, own + rest)
    for row in range(degree):
        end = ends[row]
        along = inverse[node, node] - inverse[node, end]
        system[row, row, lane] += sign * (along + inverse[end, end] - inverse[node, end])
        for column in range(row + 1, degree):
            across = inverse[end, ends[column]] - inverse[node, ends[column]]
            system[row, column, lane] = sign * (along + across)
    circuit.scale[lane], circuit.first_doubt[lane] = scale, _SMALL_PIVOT * scale / least

"""Virtual connections of one colour, by H-search (Anshelevich, 2002).

A **full** connection joins its two ends even if the opponent moves first, and a **semi**
connection if its owner does. Each uses only the empty cells of its **carrier**.

- AND: two full connections that meet, with separate carriers, make a full one if they meet in a
  group, and a semi one if they meet in an empty cell, its key.
- OR: semi connections whose carriers have no cell in common make a full one.

An end is an empty cell, a border, or a group, which goes by its first stone. Each pair of ends
keeps a few carriers, and two empty cells only small ones. With `captures`, carriers may share the
cells that a key captures (Pawlewicz, Hayward, Henderson and Arneson, 2015). A connection is then
as good as made, though a dead stone may cut it.
"""

from hexlab.kernels.cell_sets import (
    CellSet,
    first_cell,
    no_cells,
    read,
    set_of_bits,
    write,
)
from hexlab.kernels.compilation import inlined, kernel
from hexlab.kernels.connections.graph import other
from hexlab.kernels.connections.workspace import OR_STACK, THREATS
from hexlab.kernels.layout import EMPTY, Struct, signed

ANY_MOVE = _NO_END = -1


@kernel
def find_connections(search: Struct, graph: Struct, colour: int, moves: CellSet) -> None:
    """Find the colour's threats to win, and `must_play`. The game must not be over.

    It stops early once none of the opponent's `moves` touches every threat.
    """
    for index in range(1, search.pairs):
        first, second = search.pair[index].ends[0], search.pair[index].ends[1]
        search.pair_of[first, second] = search.pair_of[second, first] = 0
    search.for_and.head = search.for_and.tail = search.for_or.head = search.for_or.tail = 0
    search.threats, search.pairs = 0, 1
    write(search.must_play, 0, read(graph.stones, EMPTY))
    write(search.empty, 0, read(graph.stones, EMPTY))
    for end in range(search.area + 2):
        write(search.reached, end, no_cells(moves))
        write(search.linked, end, no_cells(moves))
    _find_captures(search, graph, colour)
    _add_neighbours(search, graph, colour)
    _add_templates(search, graph, colour)
    while read(search.must_play, 0) & moves:
        if search.threats and search.wants_one_threat:
            break
        if search.for_and.head == search.for_and.tail:
            if search.for_or.head == search.for_or.tail:
                break
            _or_rule(search, search.pair[_pop(search.for_or)])
            continue
        pair = search.pair[_pop(search.for_and)]
        new, pair.new = pair.new, 0
        for index in range(pair.fulls):
            if new >> index & 1:
                first, second = signed(pair.ends[0]), signed(pair.ends[1])
                carrier = read(pair.full, index)
                _and_rule(search, first, second, carrier)
                _and_rule(search, second, first, carrier)


@kernel
def find_win(search: Struct, graph: Struct, mover: int) -> bool:
    """Whether the mover has a threat. If so, it is the first, and `key` is its move or ANY_MOVE."""
    search.wants_one_threat = True
    find_connections(search, graph, mover, read(graph.stones, EMPTY))
    search.wants_one_threat = False
    return search.threats > 0  # type: ignore[no-any-return]


@inlined
def _add_neighbours(search: Struct, graph: Struct, colour: int) -> None:
    own, empty = read(graph.stones, colour), read(graph.stones, EMPTY)
    end = search.area
    while end != _NO_END:
        is_border = end >= search.area
        around = read(search.border[colour], end - search.area) if is_border else own & end
        while around & own:
            for cell in around & own:
                own, around = own - cell, around | read(search.touching, cell)
                search.end_at[cell] = end
        for cell in around & empty:
            _add_full(search, end, cell, no_cells(own))
        end = end + 1 if end == search.area else first_cell(own) if own else _NO_END
    for cell in empty:
        search.end_at[cell] = cell
        empty -= cell
        for neighbour in read(search.touching, cell) & empty:
            _add_full(search, cell, neighbour, no_cells(own))


@inlined
def _find_captures(search: Struct, graph: Struct, colour: int) -> None:
    empty = read(graph.stones, EMPTY)
    for cell in range(search.area + 2):
        found = no_cells(empty)
        if search.uses_captures and cell in empty:
            found = captured_by(search, graph, cell, colour)
        write(search.captures, cell, found)


@kernel
def captured_by(search: Struct, graph: Struct, cell: int, colour: int) -> CellSet:
    """The pairs of the cell's neighbours that have the same links once it is played."""
    links, near = graph.links[colour], read(search.touching, cell) & read(graph.stones, EMPTY)
    joined, found = read(links, cell) | cell, no_cells(near)
    for first in near:
        near -= first
        for second in near & read(search.touching, first):
            if read(links, first) ^ read(links, second) <= joined:
                found = found | first | second
    return found


@inlined
def _add_templates(search: Struct, graph: Struct, colour: int) -> None:
    for index in range(search.templates):
        border = search.area + search.template_end[colour, index, 0]
        cell, carrier = search.template_end[colour, index, 1], read(search.template[colour], index)
        if not (carrier | cell) & read(graph.stones, other(colour)):
            end = signed(search.end_at[cell])
            if end != border:
                _add_full(search, border, end, carrier & read(graph.stones, EMPTY))


@kernel
def _and_rule(search: Struct, end: int, middle: int, carrier: CellSet) -> None:
    """Join a new full connection with the older ones that go on from `middle`."""
    if middle >= search.area:  # going along a border finds little, at a high cost
        return
    empty = read(search.empty, 0)
    is_key, blocked = middle in empty, carrier | end
    shared = read(search.captures, middle) if is_key else no_cells(empty)
    ends = read(search.reached, middle) - blocked - read(search.linked, end)
    largest = search.near - len(carrier) - is_key
    if end in empty and largest < 0:
        ends -= empty
    for far in ends:
        pair = search.pair[search.pair_of[middle, far]]
        is_local = end in empty and far in empty
        for index in set_of_bits((1 << pair.fulls) - 1 & ~pair.new, empty):
            second = read(pair.full, index)
            if second & blocked <= shared:
                if is_local and len(second) > largest:
                    continue
                if not is_key:
                    _add_full(search, end, far, carrier | second)
                elif second & blocked:
                    _add_semi(search, end, far, carrier | second | middle | shared, middle)
                else:
                    _add_semi(search, end, far, carrier | second | middle, middle)


@inlined
def _pair(search: Struct, first: int, second: int) -> int:
    """The index of the pair, which is made if need be; 0 if there is no room."""
    if not search.pair_of[first, second] and search.pairs < len(search.pair):
        pair = search.pair[search.pairs]
        pair.ends[0], pair.ends[1], pair.fulls, pair.semis, pair.new = first, second, 0, 0, 0
        pair.new_semis = pair.is_waiting = 0
        search.pair_of[first, second] = search.pair_of[second, first] = search.pairs
        search.pairs += 1
    return search.pair_of[first, second]  # type: ignore[no-any-return]


@inlined
def _has_subset(carriers: Struct, count: int, carrier: CellSet) -> bool:
    for index in range(count):  # noqa: SIM110
        if read(carriers, index) <= carrier:
            return True
    return False


@inlined
def _slot(carriers: Struct, count: int, most: int, carrier: CellSet) -> int:
    """Where a carrier goes: over a superset, at the end, or over a larger one. Else -1."""
    for index in range(count):
        if carrier <= read(carriers, index):
            return index
    if count < most:
        return count
    slot, largest = -1, len(carrier)
    for index in range(count):
        if len(read(carriers, index)) > largest:
            slot, largest = index, len(read(carriers, index))
    return slot


@kernel
def _add_full(search: Struct, first: int, second: int, carrier: CellSet) -> None:
    if min(first, second) >= search.area:
        write(search.threat, 0, carrier)
        write(search.must_play, 0, no_cells(carrier))
        search.threats, search.key = 1, ANY_MOVE
        return
    index = _pair(search, first, second)
    pair = search.pair[index]
    if not index or _has_subset(pair.full, pair.fulls, carrier):
        return
    slot = _slot(pair.full, pair.fulls, search.most_fulls, carrier)
    if slot >= 0:
        if not pair.new:
            _push(search.for_and, index)
        write(pair.full, slot, carrier)
        pair.fulls, pair.new = max(pair.fulls, slot + 1), pair.new | 1 << slot
        write(search.reached, first, read(search.reached, first) | second)
        write(search.reached, second, read(search.reached, second) | first)
        if not carrier:
            write(search.linked, first, read(search.linked, first) | second)
            write(search.linked, second, read(search.linked, second) | first)


@inlined
def _add_semi(search: Struct, first: int, second: int, carrier: CellSet, key: int) -> None:
    if min(first, second) >= search.area:
        _add_threat(search, carrier, key)
        return
    index = _pair(search, first, second)
    pair = search.pair[index]
    if not index or _has_subset(pair.full, pair.fulls, carrier):
        return
    if not _has_subset(pair.semi, pair.semis, carrier):
        _keep_semi(search, index, carrier)


@kernel
def _keep_semi(search: Struct, index: int, carrier: CellSet) -> None:
    pair = search.pair[index]
    slot = _slot(pair.semi, pair.semis, search.most_semis, carrier)
    if slot >= 0:
        common = read(pair.common, 0) & carrier if pair.semis else carrier
        write(pair.semi, slot, carrier)
        write(pair.common, 0, common)
        pair.semis, pair.new_semis = max(pair.semis, slot + 1), pair.new_semis | 1 << slot
        if not pair.is_waiting and common <= _shared(search, pair):
            pair.is_waiting = True
            _push(search.for_or, index)


@inlined
def _shared(search: Struct, pair: Struct) -> CellSet:
    return read(search.captures, pair.ends[0]) | read(search.captures, pair.ends[1])


@kernel
def _or_rule(search: Struct, pair: Struct) -> None:
    """Find one full connection, and then others that each avoid a cell of it, and so on.

    The stack holds the cells to avoid, the semi connections that do, and the cells that an
    earlier branch has avoided already.
    """
    shared, new = _shared(search, pair), pair.new_semis
    pair.new_semis = pair.is_waiting = 0
    write(search.avoided, 0, no_cells(shared))
    write(search.allowed, 0, no_cells(shared))
    search.usable[0], stacked = (1 << pair.semis) - 1, 1
    for _ in range(search.or_steps):
        if not stacked:
            return
        stacked -= 1
        avoided, allowed = read(search.avoided, stacked), read(search.allowed, stacked)
        usable = search.usable[stacked]
        carrier = _full_avoiding(search, pair, avoided, usable, shared)
        others = set_of_bits(usable, shared)
        for cell in carrier - allowed:
            left, common = 0, read(search.empty, 0)
            for index in others:
                if cell not in read(pair.semi, index):
                    left, common = left | 1 << index, common & read(pair.semi, index)
            allowed |= cell
            is_enough = not common or (common <= shared and not shared & (avoided | cell))
            if left & new and is_enough and stacked < OR_STACK:
                write(search.avoided, stacked, avoided | cell)
                write(search.allowed, stacked, allowed)
                search.usable[stacked] = left
                stacked += 1


@inlined
def _full_avoiding(
    search: Struct, pair: Struct, avoided: CellSet, usable: int, shared: CellSet
) -> CellSet:
    """The smallest known carrier without those cells, or else a new one, put together greedily."""
    smallest = common = read(search.empty, 0)
    is_known = False
    for index in range(pair.fulls):
        each = read(pair.full, index)
        if not each & avoided and len(each) <= len(smallest):
            smallest, is_known = each, True
    if is_known:
        return smallest
    union, shared = no_cells(shared), no_cells(shared) if shared & avoided else shared
    while not common <= shared:
        best, lowest = -1, 1 << 30
        for index in set_of_bits(usable, shared):
            each = read(pair.semi, index)
            cost = 4 * len((common & each) - shared) + len(each - union)
            if cost < lowest and not common - shared <= each:
                best, lowest = index, cost
        if best < 0:
            return no_cells(shared)
        common, union = common & read(pair.semi, best), union | read(pair.semi, best)
    union = union | _shared(search, pair) if common else union
    _add_full(search, signed(pair.ends[0]), signed(pair.ends[1]), union)
    return union


@inlined
def _push(queue: Struct, pair: int) -> None:
    queue.pairs[queue.tail] = pair
    queue.tail = (queue.tail + 1) % len(queue.pairs)


@inlined
def _pop(queue: Struct) -> int:
    pair, queue.head = queue.pairs[queue.head], (queue.head + 1) % len(queue.pairs)
    return pair  # type: ignore[no-any-return]


@inlined
def _add_threat(search: Struct, carrier: CellSet, key: int) -> None:
    count, must_play = search.threats, read(search.must_play, 0)
    if not must_play or _has_subset(search.threat, count, carrier):
        return
    slot = count if count < THREATS else -1
    for index in range(count):
        if carrier <= read(search.threat, index):
            slot = index
    if slot >= 0 and (slot < THREATS // 2 or not must_play <= carrier):
        write(search.threat, slot, carrier)
        write(search.must_play, 0, must_play & carrier)
        search.threats, search.key = max(count, slot + 1), search.key if slot else key


@kernel
def needed_threats(search: Struct, empty: CellSet, moves: CellSet) -> tuple[CellSet, CellSet]:
    """Choose few threats that leave no more of the opponent's moves than all of them do.

    Returns the cells that they have in common, and all of their cells.
    """
    goal, common, union = read(search.must_play, 0), empty, no_cells(empty)
    if search.threats == 1:  # which may be a full connection
        return goal, read(search.threat, 0)
    while not common & moves <= goal:
        best, lowest = 0, 1 << 30
        for index in range(search.threats):
            each = read(search.threat, index)
            cost = (len(common & each & moves) << 10) + len(each - union)
            if cost < lowest:
                best, lowest = index, cost
        common, union = common & read(search.threat, best), union | read(search.threat, best)
    return common, union

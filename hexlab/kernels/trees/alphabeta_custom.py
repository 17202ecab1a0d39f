"""Alpha-beta on custom circuits, in one kernel."""

import math
from collections.abc import Iterator

from hexlab.kernels.circuit.custom import CUSTOM_CIRCUIT
from hexlab.kernels.circuit.custom_candidates import (
    BAD_RESISTANCE,
    CustomCircuits,
    ask_resistances,
    find_custom_candidates,
)
from hexlab.kernels.compilation import compile_kernels, entry_point, kernel
from hexlab.kernels.layout import BLACK, CELLS, EMPTY, WHITE, Stones, Struct
from hexlab.kernels.trees.alphabeta import (
    NODES_PER_SLICE,
    SEARCH,
    TREE,
    SearchesAlone,
    mover_at,
    take_known_nodes,
    take_new_node,
    take_node,
)


class CustomCircuitSearch(SearchesAlone):
    def __init__(self, circuits: CustomCircuits) -> None:
        compile_kernels(__name__)
        self._circuits = circuits

    def search(self, search: Struct, stones: Stones, tree: tuple[Struct, ...]) -> Iterator[None]:
        circuit = self._circuits.set_stones(stones)
        while (ply := _advance(search, circuit, tree)) > 0:
            yield
        if ply < 0:
            self._circuits.raise_error(ply)


@entry_point(SEARCH, CUSTOM_CIRCUIT, TREE)
def _advance(search: Struct, circuit: Struct, tree: Struct) -> int:
    """Take a few nodes. Returns the ply of the next one, or a fault."""
    stones, frames, solved = circuit.stones[:], tree[0], 0
    has_plain_links = circuit.bridge == math.inf and not circuit.user_links.address
    while take_known_nodes(search, stones, tree) and solved < NODES_PER_SLICE:
        ply = search.ply
        moves, parent = tree[1][ply * CELLS :], frames[ply - 1]
        if has_plain_links and 1 < ply == search.depth - 1:
            # The last reply can only lower a move's score, if the move has kept the resistances.
            move = tree[1][(ply - 1) * CELLS + parent.current]
            if move.score <= max(parent.alpha, parent.best):
                is_kept = _keeps_resistances(circuit, parent.key, move.cell)
                if is_kept < 0:
                    return BAD_RESISTANCE
                if is_kept:
                    moves[0].cell, moves[0].score = move.cell, -move.score
                    take_node(search, stones, tree, 1, False, -1)
                    continue
        count = find_custom_candidates(circuit, mover_at(search, ply), search.cutoff, moves)
        if count < 0:
            return count
        take_new_node(
            search, stones, tree, count, circuit.threatened > 0 or count == circuit.empties
        )
        solved += 1
    return search.ply  # type: ignore[no-any-return]


@kernel
def _keeps_resistances(circuit: Struct, parent: int, last_move: int) -> int:
    """1 if the last move has changed no other cell's resistance, else 0; -1 for a fault."""
    area, stone = circuit.size**2, circuit.stones[last_move]
    if circuit.parent != parent:
        circuit.stones[last_move], circuit.parent = EMPTY, 0
        for colour in range(BLACK, WHITE + 1):
            if not ask_resistances(circuit, colour):
                return -1
            for cell in range(area):
                circuit.parents_resistance[colour, cell] = circuit.resistance[colour, cell]
        circuit.stones[last_move], circuit.parent = stone, parent
    changed = 0
    for colour in range(BLACK, WHITE + 1):
        if not ask_resistances(circuit, colour):
            return -1
        before, now = circuit.parents_resistance[colour], circuit.resistance[colour]
        for cell in range(area):
            changed += (before[cell] != now[cell]) & (cell != last_move)
    return changed == 0

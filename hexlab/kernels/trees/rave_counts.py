"""A node of `rave`'s tree, and how several threads add to its counts without a lock.

A thread adds its visits on the way down and its wins on the way up, so playouts under way count
as lost (virtual loss). Those sums are atomic. The amaf counts are not: they are many, and a lost
update hardly changes their ratio.

A busy node would have to move from one core's cache to another's for every playout. So a thread
keeps its counts for such a node in a *tally* of its own, and hands them in now and then.
"""

from typing import Any

import numpy as np

from hexlab.kernels.atomics import atomic_add, compare_and_swap
from hexlab.kernels.compilation import inlined, kernel
from hexlab.kernels.layout import Struct, struct_layout
from hexlab.kernels.simd import load, repeat, store

WIDTH = 32
EXACT_COUNTS = 2**23  # float32 counts no further than twice this

TALLIES = 128  # a node has the one at its index modulo this; one more stays blank
_FEWEST_HELD, _MOST_HELD = 8, 64  # playouts in a tally when it is handed in
_UNSEEN = 1 / 8  # all threads' tallies together hold no more than this share of a node's playouts

_COUNTS = dict.fromkeys(["wins", "visits", "amaf_wins", "amaf_visits"], (np.float32, WIDTH))
NODE = struct_layout(
    **_COUNTS,
    prior=(np.float32, WIDTH),  # minus infinity where there is no move
    child=(np.int32, WIDTH),  # 0 for none
    point=(np.uint16, WIDTH),
    total=(np.float32, 1),  # arrays, as the atomic operations need
    is_halving=(np.int32, 1),
    padding=(np.int32, 14),  # to whole cache lines
)
TALLY = struct_layout(
    **_COUNTS,
    total=np.float32,
    node=np.int32,  # its index; 0 for none
    padding=(np.int32, 14),
)


@inlined
def tally_for(tallies: Struct, nodes: Struct, index: int, threads: int) -> Struct:
    """The node's tally if it is busy, and else the blank one."""
    tally = tallies[index % TALLIES]
    may_hold = min(nodes[index].total[0] * _UNSEEN / threads, _MOST_HELD)
    if may_hold < _FEWEST_HELD:
        return tallies[TALLIES]
    if tally.node != index or tally.total >= may_hold:
        hand_in(tally, nodes)
        tally.node = index
    return tally


@inlined
def add_visits(node: Struct, tally: Struct, move: int, visits: int) -> None:
    if tally.node:
        tally.visits[move] += visits
        tally.total += visits
    else:
        atomic_add(node.visits, move, visits)
        atomic_add(node.total, 0, visits)


@inlined
def add_amaf(counts: Struct, visits: Any, wins: Any) -> None:
    # Both are read first, so that two threads at once lose whole playouts.
    visits = load(counts.amaf_visits, 0, WIDTH) + visits
    wins = load(counts.amaf_wins, 0, WIDTH) + wins
    store(counts.amaf_visits, 0, visits)
    store(counts.amaf_wins, 0, wins)


@kernel
def hand_in(tally: Struct, nodes: Struct) -> None:
    if not tally.node:
        return
    node = nodes[tally.node]
    add_amaf(node, load(tally.amaf_visits, 0, WIDTH), load(tally.amaf_wins, 0, WIDTH))
    for move in range(WIDTH):
        if tally.visits[move] or tally.wins[move]:
            atomic_add(node.visits, move, tally.visits[move])
            atomic_add(node.wins, move, tally.wins[move])
    atomic_add(node.total, 0, tally.total)
    if node.total[0] > EXACT_COUNTS:
        halve(node)
    tally.node = tally.total = 0
    for counts in tally.wins, tally.visits, tally.amaf_wins, tally.amaf_visits:
        store(counts, 0, repeat(np.float32(0), WIDTH))


@kernel
def halve(node: Struct) -> None:
    """Only one thread may: two at once could halve the wins twice and the visits once."""
    if not compare_and_swap(node.is_halving, 0, 0, 1):
        return
    if node.total[0] > EXACT_COUNTS:
        atomic_add(node.total, 0, -node.total[0] / 2)
        for move in range(WIDTH):
            atomic_add(node.wins, move, -node.wins[move] / 2)
            atomic_add(node.visits, move, -node.visits[move] / 2)
        add_amaf(node, load(node.amaf_visits, 0, WIDTH) / -2, load(node.amaf_wins, 0, WIDTH) / -2)
    compare_and_swap(node.is_halving, 0, 1, 0)

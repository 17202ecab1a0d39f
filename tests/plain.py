"""Slow, plain twins of the kernels."""

import math

import numpy as np

RING = ((-1, 0), (-1, 1), (0, 1), (1, 0), (1, -1), (0, -1))


def touching(cells, cell):
    around = ((cell[0] + down, cell[1] + right) for down, right in RING)
    return [each for each in around if min(each) >= 0 and max(each) < len(cells)]


def with_own_groups(cells, cell, colour):
    """The cell, and the colour's stones that a chain joins to it."""
    found = [cell]
    for each in found:
        found += [n for n in touching(cells, each) if cells[n] == colour and n not in found]
    return found


def distances(cells, colour, rule):
    """From each border. A cell is one further than its `rule`-th nearest neighbour."""
    empty = [tuple(each) for each in np.argwhere(cells == 0).tolist()]
    groups = {cell: with_own_groups(cells, cell, colour) for cell in empty}
    neighbours = {
        cell: {n for each in groups[cell] for n in touching(cells, each) if not cells[n]} - {cell}
        for cell in empty
    }
    both = []
    for line in 0, len(cells) - 1:
        found = {c: 1 if any(e[colour - 1] == line for e in groups[c]) else math.inf for c in empty}
        before = None
        while found != before:
            before = dict(found)
            for cell in empty:
                nearest = sorted([*(found[n] for n in neighbours[cell]), math.inf, math.inf])
                found[cell] = min(found[cell], nearest[rule - 1] + 1)
        both.append(found)
    return both


def potential(first, second, size):
    totals = [first[cell] + second[cell] for cell in first]
    least = min([*totals, size * size + 1])
    return least, totals.count(least)

"""Who wins, by trying every move. It knows the rules and nothing else."""

import numba
import numpy as np

from tests.plain import touching


def holds(size, own, free, starts, goals, *, moves_first):
    """Whether the owner of the `own` cells can join a start to a goal, playing on `free` cells."""
    board = np.zeros((size, size))
    around = [
        sum(1 << row * size + column for row, column in touching(board, divmod(cell, size)))
        for cell in range(size * size)
    ]
    own, starts, goals = (sum(1 << int(c) for c in each) for each in (own, starts, goals))
    known = np.zeros(3 ** len(free), np.int8)
    free = np.array(free, np.int64)
    return _holds(np.array(around), own, free, 0, 0, starts, goals, moves_first, known)


def winner(cells, mover):
    """1 for Black or 2 for White."""
    size, flat = len(cells), cells.ravel()
    borders = range(size), range(size * size - size, size * size)
    own, free = np.flatnonzero(flat == 1), np.flatnonzero(flat == 0)
    return 1 if holds(size, own, free, *borders, moves_first=mover == 1) else 2


@numba.njit
def _holds(around, own, free, taken, code, starts, goals, owners_turn, known):
    if known[code]:
        return known[code] > 0
    result = _joined(around, own, starts, goals)
    if not result and taken != (1 << len(free)) - 1:
        result = not owners_turn
        for index in range(len(free)):
            if not taken >> index & 1:
                after = own | 1 << free[index] if owners_turn else own
                child = code + (1 + owners_turn) * 3**index
                rest = taken | 1 << index
                if (
                    _holds(around, after, free, rest, child, starts, goals, not owners_turn, known)
                    == owners_turn
                ):
                    result = owners_turn
                    break
    known[code] = 1 if result else -1
    return result


@numba.njit
def _joined(around, own, starts, goals):
    reached, before = own & starts, 0
    while reached != before:
        before = reached
        for cell in range(len(around)):
            if reached >> cell & 1:
                reached |= around[cell] & own
    return reached & goals != 0

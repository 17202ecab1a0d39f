"""How likely each move is to be the best, by a small learned network.

The network sees one empty cell at a time, from the mover's side: the cells up to three steps
away, where the last two moves are, and what a stone there does to both circuits. Each of these
picks a row of weights. The rows are added, cut off at 0, and weighted into one logit.
"""

import math

import numpy as np

from hexlab.kernels.circuit.candidates import try_every_move
from hexlab.kernels.compilation import inlined, kernel
from hexlab.kernels.layout import (
    BLACK,
    CELLS,
    EMPTY,
    WHITE,
    Struct,
    signed,
    struct_layout,
    unsigned,
)
from hexlab.kernels.playouts.grid import MARGIN, PATTERNS, POINTS, STRIDE
from hexlab.kernels.simd import lane_sum, load, repeat, store, where_greater

HIDDEN = 64
LEVELS = 16  # into which a gain is sorted
_FAR = 5  # rows or columns; a recent move that is further away counts as this far

_AROUND = [
    (down, right)
    for down in range(-MARGIN, MARGIN + 1)
    for right in range(-MARGIN, MARGIN + 1)
    if 0 < abs(down) + abs(right) + abs(down + right) <= 2 * MARGIN
]
_NEARBY = len(_AROUND)
# White sees the board mirrored in the long diagonal, so that both play from top to bottom.
_STEPS = np.array(
    [[down * STRIDE + right, right * STRIDE + down] for down, right in _AROUND]
).T.copy()
_OWN, _OPPONENT, _OWN_BORDER, _OPPONENT_BORDER, _CONTENTS = 1, 2, 3, 4, 5  # and 0: empty

_LAST_ROWS = _NEARBY * _CONTENTS
_PREVIOUS_ROWS = _LAST_ROWS + (2 * _FAR + 1) ** 2
GAIN_ROWS = _PREVIOUS_ROWS + (2 * _FAR + 1) ** 2  # both circuits' gain, the own, the opponent's
INPUTS = _NEARBY + 5

NETWORK = struct_layout(
    rows=(np.float32, (GAIN_ROWS + 3 * LEVELS, HIDDEN)),
    output=(np.float32, HIDDEN),
)
PRIOR = struct_layout(
    hidden=(np.float32, (CELLS, HIDDEN)),  # these four: [i] for the i-th empty cell in row order
    inputs=(np.uint16, (CELLS, INPUTS)),
    chance=(np.float32, CELLS),
    point=(np.uint16, CELLS),
    seen=(np.uint8, POINTS),  # the contents, as the mover sees them
)


@kernel
def find_prior(prior: Struct, grid: Struct, circuit: Struct, network: Struct) -> bool:
    """Fill `point` and `chance`. Returns False, and fills nothing, if the mover wins at once.

    If the opponent threatens to, only the blocks get a chance. The game must not be over.
    """
    _look(prior, grid, circuit)
    try_every_move(circuit, grid.mover)
    threatened = False
    for index in range(grid.empties):
        if circuit.wins[grid.mover, index]:
            return False
        threatened |= circuit.wins[BLACK + WHITE - grid.mover, index] > 0
    _add_surroundings(prior, grid)
    _add_gains(prior, circuit, grid.mover)
    highest = -math.inf
    for index in range(grid.empties):
        ignores_threat = threatened and not circuit.wins[BLACK + WHITE - grid.mover, index]
        prior.chance[index] = -math.inf if ignores_threat else _logit(prior, network, index)
        highest = max(highest, prior.chance[index])
    total = 0.0
    for index in range(grid.empties):
        prior.chance[index] = math.exp(prior.chance[index] - highest)
        total += prior.chance[index]
    for index in range(grid.empties):
        prior.chance[index] /= total
    return True


@inlined
def _look(prior: Struct, grid: Struct, circuit: Struct) -> None:
    size, empties = grid.size, 0
    above, beside = _OWN_BORDER, _OPPONENT_BORDER
    if grid.mover == WHITE:
        above, beside = beside, above
    for row in range(-MARGIN, size + MARGIN):
        for column in range(-MARGIN, size + MARGIN):
            point = (row + MARGIN) * STRIDE + column + MARGIN
            if not 0 <= column < size:
                prior.seen[point] = beside if 0 <= row < size else _OWN_BORDER
            elif not 0 <= row < size:
                prior.seen[point] = above
            else:
                circuit.stones[row * size + column] = stone = grid.code[point] // PATTERNS
                prior.seen[point] = (stone != EMPTY) * (_OWN if stone == grid.mover else _OPPONENT)
                prior.point[empties] = point
                empties += stone == EMPTY


@inlined
def _add_surroundings(prior: Struct, grid: Struct) -> None:
    steps = _STEPS[grid.mover - 1]
    for index in range(grid.empties):
        point, inputs = signed(prior.point[index]), prior.inputs[index]
        for near in range(_NEARBY):
            inputs[near] = near * _CONTENTS + prior.seen[unsigned(point + steps[near])]
        inputs[_NEARBY] = _LAST_ROWS + _direction(point, grid.last, grid.mover)
        inputs[_NEARBY + 1] = _PREVIOUS_ROWS + _direction(point, grid.previous, grid.mover)


@inlined
def _direction(point: int, target: int, mover: int) -> int:
    down = min(max((target >> 5) - (point >> 5), -_FAR), _FAR) + _FAR
    right = min(max((target & 31) - (point & 31), -_FAR), _FAR) + _FAR
    return down * (2 * _FAR + 1) + right if mover == BLACK else right * (2 * _FAR + 1) + down


@inlined
def _add_gains(prior: Struct, circuit: Struct, mover: int) -> None:
    """Each gain as a share of the best move's."""
    other = BLACK + WHITE - mover
    own, opponent = circuit.after[mover], circuit.after[other]
    best_both = best_own = best_opponent = 1e-12
    for index in range(circuit.empties):
        own[index] = max(own[index] / circuit.conductance[mover] - 1, 0.0)
        opponent[index] = max(1 - opponent[index] / circuit.conductance[other], 0.0)
        best_both = max(best_both, own[index] + opponent[index])
        best_own, best_opponent = max(best_own, own[index]), max(best_opponent, opponent[index])
    for index in range(circuit.empties):
        inputs = prior.inputs[index]
        inputs[_NEARBY + 2] = GAIN_ROWS + _level((own[index] + opponent[index]) / best_both)
        inputs[_NEARBY + 3] = GAIN_ROWS + LEVELS + _level(own[index] / best_own)
        inputs[_NEARBY + 4] = GAIN_ROWS + 2 * LEVELS + _level(opponent[index] / best_opponent)


@inlined
def _level(share: float) -> int:
    return min(int(math.sqrt(share) * LEVELS), LEVELS - 1)


@inlined
def _logit(prior: Struct, network: Struct, index: int) -> float:
    hidden = repeat(np.float32(0), HIDDEN)
    for row in prior.inputs[index]:
        hidden = hidden + load(network.rows[row], 0, HIDDEN)
    hidden = where_greater(hidden, 0, hidden, 0)
    store(prior.hidden[index], 0, hidden)
    return lane_sum(hidden * load(network.output, 0, HIDDEN))  # type: ignore[no-any-return]

"""Fit the playouts' replies by simulation balancing (Silver and Tesauro, 2009).

The aim is not strong moves, but playouts whose mean result is the position's value. With z a
playout's result and V that mean, the gradient of V is the mean of (z - V) times the gradient
of the playout's log-probability.
"""

import numba
import numpy as np
from numpy.typing import NDArray

from hexlab.kernels.compilation import inlined, new_struct
from hexlab.kernels.layout import BLACK, CELLS, EMPTY, WHITE, Struct, struct_layout
from hexlab.kernels.playouts.grid import OUTSIDE, PATTERNS, copy_grid
from hexlab.kernels.playouts.replies import (
    AROUND_LAST,
    AROUND_REPLY,
    REPLIES,
    choose_reply,
    odds_of_reply,
    patterns_of_reply,
    play_out_both,
    play_reply,
    winner_of,
)
from hexlab.kernels.rng import random_bits
from hexlab.kernels.trees.rave_weights import Weights
from hexlab.training.rave.selfplay import as_grids

_BATCH = 256  # positions
_PLAYOUTS = 12  # for a position's V, and as many again for the gradient
_FIRST_RATE = 0.1
_RNG_STATE = struct_layout(seed=np.uint64)
_STEP = struct_layout(slope=np.float32, around_reply=np.uint16, around_last=np.uint16)

_CONTENTS = np.arange(PATTERNS)[:, None] >> 2 * np.arange(6) & 3  # [pattern, side]


def bridge_replies() -> NDArray[np.float32]:
    """Where learning starts: a reply is rare unless it saves a bridge."""
    odds = np.ones((2, 2, PATTERNS, 6), np.float32)
    for mover in BLACK, WHITE:
        own = mover == _CONTENTS
        held = own | (_CONTENTS == OUTSIDE)
        left, right = np.roll(own, 1, axis=1), np.roll(own, -1, axis=1)
        saves = left & np.roll(held, -1, axis=1) | right & np.roll(held, 1, axis=1)
        odds[AROUND_LAST, mover - 1] = np.where(saves, 20, 0.05) * (_CONTENTS == EMPTY)
    return odds


def _symmetry_classes() -> NDArray[np.intp]:
    """One number for odds that are the same but for a half turn or an exchange of colours."""
    sides = np.arange(6)

    def numbers(contents: NDArray[np.intp], order: NDArray[np.intp]) -> NDArray[np.intp]:
        return (contents[:, order] << 2 * sides).sum(axis=1)[:, None] * 6 + order  # type: ignore[no-any-return]

    exchanged = np.array([EMPTY, WHITE, BLACK, OUTSIDE])[_CONTENTS]
    black = np.minimum(numbers(_CONTENTS, sides), numbers(_CONTENTS, (sides + 3) % 6))
    white = np.minimum(numbers(exchanged, 5 - sides), numbers(exchanged, (8 - sides) % 6))
    return np.array([[black, white], [black + 6 * PATTERNS, white + 6 * PATTERNS]])


def fit_replies(
    weights: Weights, samples: NDArray[np.void], steps: int, rng: np.random.Generator
) -> tuple[Weights, float]:
    """The new weights, by Adam, and V's mean squared error in the last quarter of the steps."""
    classes, replies = _symmetry_classes(), weights.for_kernels().replies
    odds, logits = replies["odds"], np.zeros(2 * 6 * PATTERNS)
    possible = odds > 0
    logits[classes[possible]] = np.log(odds[possible])
    rng_state = new_struct(_RNG_STATE)
    rng_state["seed"] = rng.integers(2**63)
    mean, square, errors = np.zeros_like(logits), np.zeros_like(logits), []
    for step in range(steps):
        batch = samples[rng.integers(len(samples), size=_BATCH)]
        slopes = np.zeros(REPLIES["odds"].shape)
        grids, values = as_grids(batch, rng)[0], batch["black_wins"].copy()
        errors.append(_balance(grids, values, replies, rng_state, slopes))
        slope = np.bincount(classes.ravel(), slopes.ravel(), len(logits))
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
        spread = np.sqrt(square / (1 - 0.99 ** (step + 1))) + 0.1
        logits = np.clip(logits + _FIRST_RATE * (1 - step / steps) * mean / spread, -8, 8)
        odds[:] = np.exp(logits)[classes] * possible
    return weights._replace(reply_odds=odds.copy()), float(np.mean(errors[-steps // 4 :]))


@numba.njit(error_model="numpy")  # type: ignore[untyped-decorator]
def _balance(
    starts: Struct, values: Struct, replies: Struct, rng_state: Struct, slopes: Struct
) -> float:
    squared_error, grids = 0.0, starts[:2].copy()
    grid, twin, steps = grids[0], grids[1], np.empty((CELLS, 6), _STEP)
    for sample in range(len(starts)):
        start, mean = starts[sample], 0.0
        for _ in range(_PLAYOUTS // 2):
            copy_grid(start, grid)
            copy_grid(start, twin)
            play_out_both(grid, twin, replies, rng_state)
            mean += ((winner_of(grid) == BLACK) + (winner_of(twin) == BLACK)) / _PLAYOUTS
        error = values[sample] - mean
        squared_error += error**2 - mean * (1 - mean) / (_PLAYOUTS - 1)  # less the sampling noise
        for _ in range(_PLAYOUTS):
            copy_grid(start, grid)
            _traced_playout(grid, replies, rng_state, steps)
            scale = error * ((winner_of(grid) == BLACK) - mean)
            for move in range(start.empties):
                mover = (start.mover - 1 + move) % 2
                for side in range(6):
                    step = steps[move, side]
                    slopes[AROUND_REPLY, mover, step.around_reply, side] += scale * step.slope
                    slopes[AROUND_LAST, mover, step.around_last, side] += scale * step.slope
    return squared_error / len(starts)


@inlined
def _traced_playout(grid: Struct, replies: Struct, rng_state: Struct, steps: Struct) -> None:
    """Note, for each move and side, how the move's log-probability depends on that side's odds."""
    for move in range(grid.empties):
        bits = random_bits(rng_state)
        chosen, total = choose_reply(grid, replies, bits), 1.0
        for side in range(6):
            total += odds_of_reply(grid, replies, side)
        for side in range(6):
            step = steps[move, side]
            step.slope = (side == chosen) - odds_of_reply(grid, replies, side) / total
            step.around_reply, step.around_last = patterns_of_reply(grid, side)
        play_reply(grid, chosen, bits)

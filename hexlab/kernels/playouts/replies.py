"""Playouts that answer the last move, such as by saving a bridge that it intruded on.

Each empty neighbour of the last move has odds against a uniformly random move. They are the
product of two learned factors: one for the pattern around that neighbour, and one for the
pattern around the last move.
"""

import numpy as np

from hexlab.kernels.compilation import inlined
from hexlab.kernels.layout import Struct, signed, struct_layout, unsigned
from hexlab.kernels.playouts.grid import MARGIN, PATTERNS, STEPS, play
from hexlab.kernels.playouts.uniform import ROWS, winner_of_full_board
from hexlab.kernels.rng import below, random_bits
from hexlab.kernels.simd import load

AROUND_REPLY, AROUND_LAST = 0, 1
NO_REPLY = 6

# [factor, mover - 1, pattern, side of the last move]. AROUND_LAST is 0 where that side is taken.
REPLIES = struct_layout(odds=(np.float32, (2, 2, PATTERNS, 6)))


@inlined
def patterns_of_reply(grid: Struct, side: int) -> tuple[int, int]:
    reply, last = unsigned(grid.last + STEPS[side]), unsigned(grid.last)
    return grid.code[reply] & PATTERNS - 1, grid.code[last] & PATTERNS - 1


@inlined
def odds_of_reply(grid: Struct, replies: Struct, side: int) -> float:
    around_reply, around_last = patterns_of_reply(grid, side)
    mover = unsigned(grid.mover - 1)
    odds: float = replies.odds[AROUND_REPLY, mover, around_reply, side]
    return odds * replies.odds[AROUND_LAST, mover, around_last, side]  # type: ignore[no-any-return]


@inlined
def choose_reply(grid: Struct, replies: Struct, bits: int) -> int:
    """A side of the last move, or NO_REPLY, by the high half of the random bits."""
    up_to_0 = odds_of_reply(grid, replies, 0)
    up_to_1 = up_to_0 + odds_of_reply(grid, replies, 1)
    up_to_2 = up_to_1 + odds_of_reply(grid, replies, 2)
    up_to_3 = up_to_2 + odds_of_reply(grid, replies, 3)
    up_to_4 = up_to_3 + odds_of_reply(grid, replies, 4)
    up_to_5 = up_to_4 + odds_of_reply(grid, replies, 5)
    drawn = np.float32(bits >> 40 & 0xFFFFFF) * np.float32(2.0**-24) * (up_to_5 + np.float32(1))
    side = 0
    for bound in up_to_0, up_to_1, up_to_2, up_to_3, up_to_4, up_to_5:
        side += signed(drawn >= bound)
    return side


# Tables, because a branch on the side would be unpredictable.
_STEPS_OR_NONE = np.array([*STEPS, 0])
_IS_REPLY = np.array([-1] * 6 + [0])


@inlined
def play_reply(grid: Struct, side: int, bits: int) -> None:
    """Play at that side, or else anywhere, by the low half of the random bits."""
    anywhere = signed(grid.empty[unsigned(below(bits, grid.empties))])
    reply, is_reply = grid.last + _STEPS_OR_NONE[side], _IS_REPLY[side]
    play(grid, reply & is_reply | anywhere & ~is_reply)


@inlined
def winner_of(grid: Struct) -> int:
    return winner_of_full_board(load(grid.black, MARGIN, ROWS) >> MARGIN, grid.size)


@inlined
def play_out_both(grid: Struct, twin: Struct, replies: Struct, rng_state: Struct) -> None:
    """Fill two copies of a position. One playout alone leaves the processor half idle."""
    while grid.empties:
        bits, twin_bits = random_bits(rng_state), random_bits(rng_state)
        side, twin_side = choose_reply(grid, replies, bits), choose_reply(twin, replies, twin_bits)
        play_reply(grid, side, bits)
        play_reply(twin, twin_side, twin_bits)

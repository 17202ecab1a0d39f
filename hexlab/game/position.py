"""A position is the stones and the side to move. Many orders of moves lead to the same one."""

from collections.abc import Sequence

from hexlab.game.cells import SWAP, mirrored

#: Black's cells, White's cells, and 0 or 1 for Black or White to move.
Position = tuple[tuple[str, ...], tuple[str, ...], int]


def position_after(moves: Sequence[str], size: int) -> Position:
    """For moves that alternate from Black."""
    black, white = list(moves[::2]), list(moves[1::2])
    if white[:1] == [SWAP]:
        white[0] = mirrored(black.pop(0), size)
    return tuple(sorted(black)), tuple(sorted(white)), len(moves) % 2

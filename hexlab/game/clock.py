"""A game's clock, as the player to move sees it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Clock:
    """The state of a game's clock, in seconds of wall time.

    Attributes:
        left: The time that the player to move has left.
        opponent_left: The time that its opponent has left.
        increment: The time that is added after each move.
    """

    left: float
    opponent_left: float
    increment: float = 0.0

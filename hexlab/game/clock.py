"""A game's clock, as the player to move sees it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Clock:
    """The wall seconds left. `increment` is added after each move that is made in time."""

    left: float
    opponent_left: float
    increment: float = 0.0

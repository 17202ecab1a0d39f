"""What the referee expects of a player."""

from typing import Literal, Protocol

from numpy.random import Generator

from hexlab.errors import HexlabError
from hexlab.game.board import Board
from hexlab.game.decision import Decision


class Player(Protocol):
    """Any object with `choose`. Each game gets a fresh one."""

    def choose(self, board: Board, rng: Generator) -> str | Decision: ...


class ForfeitError(Exception):
    """Raised by `choose`: the player loses this game, and the run continues."""

    def __init__(self, reason: Literal["resign", "illegal", "timeout"], detail: str) -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail

    def __str__(self) -> str:
        return self.detail


class EngineCrashError(HexlabError):
    """A player's process has died, or an engine has broken the protocol."""

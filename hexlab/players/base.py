"""What all built-in players have in common."""

from abc import ABC, abstractmethod
from typing import ClassVar

from numpy.random import Generator
from pydantic import BaseModel, ConfigDict

from hexlab.errors import IllegalMoveError
from hexlab.files import LoadedFile
from hexlab.game.board import Board
from hexlab.game.clock import Clock
from hexlab.game.decision import Decision


class Settings(BaseModel):
    """Checked settings, whose defaults are in `configs/player`.

    A setting that came after a release also has a default here: the value that plays as before.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False)


class BuiltinPlayer(Settings, ABC):
    #: Increase this whenever the same settings and seed could give another move.
    version: ClassVar[int]

    def choose(self, board: Board, rng: Generator, clock: Clock | None = None) -> Decision:
        if board.winner:
            raise IllegalMoveError(f"no move to choose: {board.winner} has already won")
        return self.decide(board, rng, clock)

    @abstractmethod
    def decide(self, board: Board, rng: Generator, clock: Clock | None) -> Decision:
        """The move for a game that is not over."""

    def prepare(self) -> None:
        """Do slow or fallible set-up now, so that no move pays for it. Cheap when repeated."""

    def prepare_for(self, size: int) -> None:
        """Likewise, for what depends on the size of the board."""

    def outside_parts(self) -> list[object]:
        """The user's functions and files that decide this player's moves."""
        return [value for _, value in self if callable(value) or isinstance(value, LoadedFile)]

    def try_out(self, size: int) -> None:
        """Call what the user has supplied once, so that its faults show before the first game."""

    def close(self) -> None:
        """Give back what the game needed."""

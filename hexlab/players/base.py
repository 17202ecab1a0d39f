"""What all built-in players have in common."""

from abc import ABC, abstractmethod
from typing import ClassVar

from numpy.random import Generator
from pydantic import BaseModel, ConfigDict

from hexlab.errors import IllegalMoveError
from hexlab.game.board import Board
from hexlab.game.clock import Clock
from hexlab.game.decision import Decision

#: From the name of a setting that has no effect to the reason, such as "time is set".
Unused = dict[str, str]


class PlayerSettings(BaseModel):
    """Checked settings. Their defaults are in `configs/player`."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False)

    def unused_settings(self, size: int) -> Unused:
        """The settings that others have switched off, on a board of that size."""
        return {}

    def uses_shipped_network(self) -> bool:
        """Tell whether the network that comes with hexlab has a part in the player's moves."""
        return False


class BuiltinPlayer(PlayerSettings, ABC):
    #: Increase this whenever the same settings and seed could give another move.
    version: ClassVar[int]
    #: The settings that a clock replaces.
    replaced_by_clock: ClassVar[tuple[str, ...]] = ("playouts", "depth")

    def behaviour_version(self) -> str:
        """Return `version`, with the hash of the shipped network if the player uses it.

        The hash keeps the games of two networks from being pooled as one player's.
        """
        if not self.uses_shipped_network():
            return str(self.version)
        from hexlab.evaluation.network import shipped_file  # Numba is slow to import

        return f"{self.version} with network {shipped_file().digest}"

    def choose(self, board: Board, rng: Generator, clock: Clock | None = None) -> Decision:
        if board.winner:
            raise IllegalMoveError(f"no move to choose: {board.winner} has already won")
        return self.decide(board, rng, clock)

    @abstractmethod
    def decide(self, board: Board, rng: Generator, clock: Clock | None) -> Decision:
        """Choose the move in a game that is not over."""

    def prepare(self) -> None:
        """Do slow or fallible set-up now, so that no move pays for it. Cheap when repeated."""

    def prepare_for(self, size: int) -> None:
        """Do the set-up that depends on the size of the board."""

    def get_ready(self, board: Board, clock: Clock) -> None:
        """Do the last set-up of a game with a clock, before the clock starts."""

    def try_out(self, size: int) -> None:
        """Call what the user has supplied once, so that its faults show before the first game."""

    def check_rules(self, board: Board, clock: Clock | None) -> None:
        """Raise `HexlabError` if it cannot play a game that starts like this."""

    def transcript(self) -> str:
        """What an engine has heard and said since the last call."""
        return ""

    def close(self) -> None:
        """Give back what the game needed."""

"""An outside engine as a player."""

import os.path
import shutil
from typing import Annotated

from numpy.random import Generator
from pydantic import Field, PrivateAttr, field_validator

from hexlab.errors import HexlabError
from hexlab.game.board import Board
from hexlab.game.clock import Clock
from hexlab.game.decision import Decision
from hexlab.players.base import BuiltinPlayer
from hexlab.players.outside import pool
from hexlab.players.outside.engine import Engine

# From Python, the 4 of ["engine", "--threads", 4] may come as a number.
_Argument = Annotated[str, Field(strict=False, coerce_numbers_to_str=True)]


class Htp(BuiltinPlayer):
    """An outside engine that speaks the Hex Text Protocol."""

    version = 1
    replaced_by_clock = ("timeout",)

    command: list[_Argument] = Field(description="the program and its arguments, as a list")
    setup: list[str] = Field(description="HTP lines sent once, when the engine starts")
    timeout: float = Field(gt=0, le=86_400, description="wall seconds a move; more loses the game")
    start_timeout: float = Field(
        10, ge=0, le=86_400, description="more wall seconds, to start and for the first move"
    )

    _held: tuple[pool.Launch, Engine] | None = PrivateAttr(None)

    @field_validator("command")
    @classmethod
    def _can_be_passed(cls, command: list[str]) -> list[str]:
        if any("\0" in argument for argument in command):
            raise ValueError("an argument cannot hold a null character")
        return command

    def prepare(self) -> None:
        self._launch()

    def decide(self, board: Board, rng: Generator, clock: Clock | None) -> Decision:
        return self._engine().decide(board, self.timeout, self.start_timeout, clock)

    def get_ready(self, board: Board, clock: Clock) -> None:
        """Start the engine and its game now, so that its clock does not pay for that."""
        self._engine().start_game(board, self.timeout + self.start_timeout)

    def close(self) -> None:
        held, self._held = self._held, None
        if held and held[1].is_running:
            pool.give_back(*held)

    def _engine(self) -> Engine:
        if self._held is None or self._held[1].has_failed:
            launch = self._launch()
            self._held = launch, pool.take(launch)
        return self._held[1]

    def _launch(self) -> pool.Launch:
        if not self.command:
            raise HexlabError('the htp player needs a command, such as "a.command=[mohex,--quiet]"')
        name, *arguments = self.command
        program = find_program(name)
        if program is None:
            hint = "; give each argument as its own item of the list" if " " in name else ""
            raise HexlabError(f"the engine {name!r} was not found, or is not executable{hint}")
        # An engine gives no reply to a blank line or a comment.
        lines = (line.partition("#")[0].strip() for line in "\n".join(self.setup).splitlines())
        return pool.Launch((program, *arguments), tuple(filter(None, lines)))


def find_program(program: str) -> str | None:
    return shutil.which(os.path.expanduser(program))  # noqa: PTH111 (Path would drop a "./")

"""An outside engine as a player."""

import os.path
import re
import shutil
from typing import Annotated, ClassVar, Literal

from numpy.random import Generator
from pydantic import Field, PrivateAttr, field_validator

from hexlab.errors import HexlabError
from hexlab.game.board import Board
from hexlab.game.clock import Clock
from hexlab.game.decision import Decision
from hexlab.players.base import BuiltinPlayer
from hexlab.players.outside import pool
from hexlab.players.outside.engine import Engine, Launch
from hexlab.players.outside.rules import Rule
from hexlab.study.values import as_typed
from hexlab.support.paths import absolute

# From Python, the 4 of ["engine", "--threads", 4] may come as a number.
_Argument = Annotated[str, Field(strict=False, coerce_numbers_to_str=True)]
_Options = dict[str, bool | int | float | str]
_PLACEHOLDER = re.compile(r"(?<!\$)\{([^{}]+)\}")


class Htp(BuiltinPlayer):
    """An outside engine that speaks the Hex Text Protocol."""

    version = 2
    replaced_by_clock: ClassVar[tuple[str, ...]] = ("timeout",)

    command: list[_Argument] = Field(description="the program and its arguments, as a list")
    setup: list[str] = Field(description="HTP lines sent once, when the engine starts")
    options: _Options = Field(
        {}, description="values for `{NAME}` in command and setup; others are sent as `NAME VALUE`"
    )
    working_dir: str | None = Field(None, description="the engine's working directory")
    knows: list[Rule] = Field(
        [], description="the rules that the engine is told in another way than by HTP"
    )
    columns: Literal["hex", "go"] = Field(
        "hex", description="the engine's column letters, which skip I in the style of Go"
    )
    timeout: float = Field(
        gt=0, le=86_400, description="wall seconds per move; a slower engine loses the game"
    )
    start_timeout: float = Field(
        10, ge=0, le=86_400, description="extra wall seconds for the start and the first move"
    )

    _held: Engine | None = PrivateAttr(None)

    @field_validator("command")
    @classmethod
    def _can_be_passed(cls, command: list[str]) -> list[str]:
        if any("\0" in argument for argument in command):
            raise ValueError("an argument cannot hold a null character")
        return command

    @field_validator("options")
    @classmethod
    def _stay_on_one_line(cls, options: _Options) -> _Options:
        if not all(f"{name}{value}".isprintable() for name, value in options.items()):
            raise ValueError("a name or a value cannot hold a line break or a control character")
        return options

    def prepare(self) -> None:
        self._launch(has_clock=False)

    def decide(self, board: Board, rng: Generator, clock: Clock | None) -> Decision:
        return self._engine(clock).decide(board, self.timeout, self.start_timeout, clock)

    def get_ready(self, board: Board, clock: Clock | None) -> None:
        """Start the engine and its game now, so that its clock does not pay for that."""
        self._engine(clock).start_game(board, clock, self.timeout + self.start_timeout)

    def check_rules(self, board: Board, clock: Clock | None) -> None:
        self.get_ready(board, clock)
        if clock:
            self._engine(clock).rules.check_clock(board, clock)

    def transcript(self) -> str:
        return self._held.transcript.take() if self._held else ""

    def close(self) -> None:
        held, self._held = self._held, None
        if held and held.is_running:
            pool.give_back(held)

    def first_lines(self, *, has_clock: bool) -> list[str]:
        """What a player for a particular engine sends before `setup`."""
        return []

    def _engine(self, clock: Clock | None) -> Engine:
        if self._held and (self._held.has_failed or self._held.launch.has_clock != bool(clock)):
            self.close()
        self._held = self._held or pool.take(self._launch(has_clock=bool(clock)))
        return self._held

    def _launch(self, *, has_clock: bool) -> Launch:
        if not self.command:
            raise HexlabError('the htp player needs a command, such as "a.command=[mohex,--quiet]"')
        folder = self.working_dir and str(absolute(self.working_dir))
        if folder and not os.path.isdir(folder):  # noqa: PTH112
            raise HexlabError(f"working_dir: there is no folder {folder}")
        name, *arguments = map(self._filled, self.command)
        program = find_program(name, folder)
        if program is None:
            hint = "; give each argument as its own item of the list" if " " in name else ""
            raise HexlabError(f"the engine {name!r} was not found, or is not executable{hint}")
        # An engine gives no reply to a blank line or a comment.
        lines = [line.partition("#")[0].strip() for line in "\n".join(self.setup).splitlines()]
        named = _PLACEHOLDER.findall("\n".join([*self.command, *lines]))
        setup = [
            *self.first_lines(has_clock=has_clock),
            *map(self._filled, filter(None, lines)),
            *(f"{key} {as_typed(each)}" for key, each in self.options.items() if key not in named),
        ]
        skips_i = self.columns == "go"
        return Launch(
            (program, *arguments), tuple(setup), folder, tuple(self.knows), has_clock, skips_i
        )

    def _filled(self, text: str) -> str:
        return _PLACEHOLDER.sub(lambda found: as_typed(self.options.get(found[1], found[0])), text)


def find_program(program: str, working_dir: str | None = None) -> str | None:
    """Its absolute path. It is looked for in the working folder first, and then as by a shell."""
    own = working_dir and shutil.which(str(absolute(program, absolute(working_dir))))
    found = own or shutil.which(os.path.expanduser(program))  # noqa: PTH111 (Path drops a "./")
    return found and str(absolute(found))

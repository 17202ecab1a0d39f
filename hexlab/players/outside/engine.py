"""The referee's side of the Hex Text Protocol."""

import re
import time
from contextlib import suppress
from typing import NamedTuple

from hexlab.errors import HexlabError
from hexlab.game.board import Board
from hexlab.game.cells import SWAP, SWAP_WORDS, Colour
from hexlab.game.clock import Clock
from hexlab.game.decision import Decision
from hexlab.players.outside.dialect import Dialect
from hexlab.players.outside.process import EngineProcess
from hexlab.players.outside.rules import Rule, Rules
from hexlab.players.protocol import EngineCrashError, ForfeitError

_QUIT_SECONDS = 1.0
_LATE_REPLY_SECONDS = 1.0

_Stone = tuple[Colour, str]


class Launch(NamedTuple):
    """How an engine is started. It then plays only games with a clock, or only games without."""

    command: tuple[str, ...]
    setup: tuple[str, ...]
    folder: str | None
    knows: tuple[Rule, ...]
    has_clock: bool
    skips_i: bool = False


class Engine:
    """A running engine, and the position that it has been told. After a fault it has stopped."""

    def __init__(self, launch: Launch) -> None:
        self.launch, self._process = launch, EngineProcess(launch.command, launch.folder)
        self.transcript, self._dialect = self._process.transcript, Dialect(self._process)
        self.rules = Rules(self._process.name, self._dialect, launch.knows)
        self._unsent_setup, self._has_moved = launch.setup, False
        self._size: int | None = None
        self._stones: list[_Stone] = []
        self._charged_seconds = 0.0

    @property
    def is_running(self) -> bool:
        return self._process.is_running

    @property
    def has_failed(self) -> bool:
        """Whether a fault has been reported. A death between moves is found by the next one."""
        return not self._process.stop.alive

    def end_game(self) -> None:
        self._process.pause()  # or it might go on pondering
        self._size = None

    def quit(self) -> None:
        if self.is_running:
            with suppress(TimeoutError, EngineCrashError):
                self._process.ask("quit", time.monotonic() + _QUIT_SECONDS)
        self._process.stop()

    def decide(
        self, board: Board, timeout: float, start_timeout: float, clock: Clock | None = None
    ) -> Decision:
        """Raises `ForfeitError`, `EngineCrashError`, or `HexlabError` for refused settings.

        Starting a game gets `start_timeout` more than a move. So does the engine's first move, for
        which it may load its model. With a clock, a move gets the time that is left, and no more.

        A move is charged all CPU time since the one before, so pondering counts. A clock would not
        see that, so under a clock the engine is paused while its opponent thinks.
        """
        try:
            stones = _stones_in_order(board)
            if board.size != self._size or stones[: len(self._stones)] != self._stones:
                self.start_game(board, clock, timeout + start_timeout)
            allowed = timeout if self._has_moved else timeout + start_timeout
            answer = self._generate(board, stones, clock.left if clock else allowed, clock)
        except KeyboardInterrupt:
            self._process.stop()  # its next reply would answer the wrong question
            raise
        if clock:
            self._process.pause()
        before, self._charged_seconds = self._charged_seconds, self._process.cpu_seconds()
        self._has_moved, seconds = True, max(0.0, self._charged_seconds - before)
        return Decision(self._judge(answer, board), seconds=round(seconds, 6))

    def start_game(self, board: Board, clock: Clock | None, seconds: float) -> None:
        """Clear the engine's board, and tell it the rules."""
        self._dialect.deadline = time.monotonic() + seconds
        try:
            for line in self._unsent_setup:
                self._dialect.require(line)
            self._dialect.new_board(board.size)
            is_in_setup = any("allow_swap" in line for line in self.launch.setup)
            self.rules.tell_swap_rule(board.swap, is_in_setup=is_in_setup)
            if clock:
                self.rules.start_clock(board, clock)
        except TimeoutError as waiting:
            fault = f"did not answer '{waiting}' in {seconds:g} s{self._process.unended_reply()}"
            raise EngineCrashError(self._process.fail(fault)) from None
        if self._size is None:  # and not after a swap
            self._charged_seconds = self._process.cpu_seconds()
        self._unsent_setup, self._size, self._stones = (), board.size, []

    def _generate(
        self, board: Board, stones: list[_Stone], timeout: float, clock: Clock | None
    ) -> str:
        self._dialect.deadline = time.monotonic() + timeout
        try:
            for colour, cell in stones[len(self._stones) :]:
                self._dialect.require(f"play {colour} {self._own_name(cell)}", EngineCrashError)
            if clock:
                self.rules.tell_time(board, clock)
            answer = self._dialect.require(f"genmove {board.to_move}", EngineCrashError).lower()
            # An empty answer may be a second one to the command before.
            self._process.expect_silence(0 if answer else _LATE_REPLY_SECONDS)
        except TimeoutError as waiting:
            fault = f"did not move in {timeout:g} s: it gave no answer to '{waiting}'"
            fault += self._process.unended_reply()
            raise ForfeitError("timeout", self._process.fail(fault)) from None
        answer = self._cell_of(answer)
        # After a swap this matches no position, so the next one is sent anew. That way it does
        # not matter what the engine takes a swap to mean.
        self._stones = [*stones, (board.to_move, answer)]
        return answer

    def _own_name(self, cell: str) -> str:
        """The engine's name for a cell."""
        return _shifted(cell, 1) if self.launch.skips_i and cell[0] >= "i" else cell

    def _cell_of(self, answer: str) -> str:
        if not (self.launch.skips_i and re.fullmatch(r"[i-z]\d+", answer)):
            return answer
        if answer[0] == "i":
            fault = f"played {answer!r}, but with columns=go there is no column i"
            raise ForfeitError("illegal", self._process.fail(fault))
        return _shifted(answer, -1)

    def _judge(self, answer: str, board: Board) -> str:
        if answer in ("resign", "pass"):  # KataHex concedes by passing
            raise ForfeitError("resign", f"the engine {self._process.name} resigned")
        move = SWAP if answer in SWAP_WORDS else answer
        try:
            board.play(move)
        except HexlabError as error:
            fault = f"played {answer!r}: {error}"
            raise ForfeitError("illegal", self._process.fail(fault)) from None
        return move


def _shifted(cell: str, columns: int) -> str:
    return chr(ord(cell[0]) + columns) + cell[1:]


def _stones_in_order(board: Board) -> list[_Stone]:
    """Set-up or swapped stones first, then the others as they were played."""
    played = board.moves[2:] if SWAP in board.moves else board.moves
    order = {cell: number for number, cell in enumerate(played)}
    colours: tuple[Colour, ...] = ("black", "white")
    stones = [(colour, cell) for colour in colours for cell in board.stones(colour)]
    return sorted(stones, key=lambda stone: order.get(stone[1], -1))

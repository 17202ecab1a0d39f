"""The referee's side of the Hex Text Protocol."""

import time
from collections.abc import Sequence
from contextlib import suppress

from hexlab.errors import HexlabError
from hexlab.game.board import Board
from hexlab.game.cells import SWAP, Colour, opponent
from hexlab.game.clock import Clock
from hexlab.game.decision import Decision
from hexlab.players.outside.process import EngineProcess
from hexlab.players.protocol import EngineCrashError, ForfeitError

_QUIT_SECONDS = 1.0
_LATE_REPLY_SECONDS = 1.0
_SWAP_WORDS = (SWAP, "swap-sides", "swap")

_Stone = tuple[Colour, str]


class Engine:
    """A running engine, and the position that it has been told. After a fault it has stopped."""

    def __init__(self, command: Sequence[str], setup: Sequence[str]) -> None:
        self._process = EngineProcess(command)
        self._unsent_setup = list(setup)
        self._swap_is_ours_to_set = not any("allow_swap" in line for line in setup)
        self._may_swap = self._has_moved = self._knows_clock = False
        self._size: int | None = None
        self._stones: list[_Stone] = []

    @property
    def is_running(self) -> bool:
        return self._process.is_running

    @property
    def has_failed(self) -> bool:
        """Whether a fault has been reported. A death between moves is found by the next one."""
        return not self._process.stop.alive

    def forget_game(self) -> None:
        """After a game with a clock, the engine is told that the next one may have none."""
        if self._knows_clock and self.is_running:
            with suppress(TimeoutError, EngineCrashError):
                self._process.ask("time_settings 0 1 0", time.monotonic() + _LATE_REPLY_SECONDS)
        self._size, self._knows_clock = None, False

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
        """
        try:
            stones = _stones_in_order(board)
            if board.size != self._size or stones[: len(self._stones)] != self._stones:
                self.start_game(board, timeout + start_timeout)
            before = self._process.cpu_seconds()
            allowed = timeout if self._has_moved else timeout + start_timeout
            answer = self._generate(stones, board.to_move, clock.left if clock else allowed, clock)
            self._has_moved = True
            seconds = max(0.0, self._process.cpu_seconds() - before)
        except KeyboardInterrupt:
            self._process.stop()  # its next reply would answer the wrong question
            raise
        return Decision(self._judge(answer, board), seconds=round(seconds, 6))

    def start_game(self, board: Board, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        lines = [*self._unsent_setup, f"boardsize {board.size} {board.size}", "clear_board"]
        try:
            for line in lines:
                self._require(line, deadline, HexlabError)
            if self._swap_is_ours_to_set and board.swap != self._may_swap:
                # Benzene's word for the swap rule. Other engines are free to refuse it.
                self._process.ask(f"param_game allow_swap {board.swap:d}", deadline)
        except TimeoutError as waiting:
            fault = f"did not answer '{waiting}' in {seconds:g} s"
            raise EngineCrashError(self._process.fail(fault)) from None
        self._unsent_setup, self._may_swap = [], board.swap
        self._size, self._stones = board.size, []

    def _generate(
        self, stones: list[_Stone], to_move: Colour, timeout: float, clock: Clock | None
    ) -> str:
        deadline = time.monotonic() + timeout
        try:
            for colour, cell in stones[len(self._stones) :]:
                self._require(f"play {colour} {cell}", deadline, EngineCrashError)
            if clock:
                self._tell_time(clock, to_move, deadline)
            answer = self._require(f"genmove {to_move}", deadline, EngineCrashError).lower()
            # An empty answer may be a second one to the command before.
            self._process.expect_silence(0 if answer else _LATE_REPLY_SECONDS)
        except TimeoutError:
            fault = f"did not move in {timeout:g} s"
            raise ForfeitError("timeout", self._process.fail(fault)) from None
        # After a swap this matches no position, so the next one is sent anew. That way it does
        # not matter what the engine takes a swap to mean.
        self._stones = [*stones, (to_move, answer)]
        return answer

    def _tell_time(self, clock: Clock, to_move: Colour, deadline: float) -> None:
        """In whole seconds, as GTP has it. An engine may refuse; Benzene takes two arguments."""
        if not self._knows_clock:
            self._process.ask(f"time_settings {max(int(clock.left), 1)} 0 0", deadline)
            self._knows_clock = True
        for colour, left in (opponent(to_move), clock.opponent_left), (to_move, clock.left):
            if not self._process.ask(f"time_left {colour} {int(left)} 0", deadline).ok:
                self._process.ask(f"time_left {colour} {int(left)}", deadline)

    def _judge(self, answer: str, board: Board) -> str:
        if answer in ("resign", "pass"):  # KataHex concedes by passing
            raise ForfeitError("resign", f"the engine {self._process.name} resigned")
        move = SWAP if answer in _SWAP_WORDS else answer
        try:
            board.play(move)
        except HexlabError as error:
            fault = f"played {answer!r}: {error}"
            raise ForfeitError("illegal", self._process.fail(fault)) from None
        return move

    def _require(self, command: str, deadline: float, refusal: type[HexlabError]) -> str:
        reply = self._process.ask(command, deadline)
        if not reply.ok:
            raise refusal(self._process.fail(f"refused {command!r}: {reply.text}"))
        return reply.text


def _stones_in_order(board: Board) -> list[_Stone]:
    """Set-up or swapped stones first, then the others as they were played."""
    played = board.moves[2:] if SWAP in board.moves else board.moves
    order = {cell: number for number, cell in enumerate(played)}
    colours: tuple[Colour, ...] = ("black", "white")
    stones = [(colour, cell) for colour in colours for cell in board.stones(colour)]
    return sorted(stones, key=lambda stone: order.get(stone[1], -1))

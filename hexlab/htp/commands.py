"""What each command does. A method's parameters are its command's arguments."""

import inspect
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from time import perf_counter

from numpy.random import default_rng

from hexlab import __version__
from hexlab.config.players import resolve_player
from hexlab.errors import HexlabError, PlayerError
from hexlab.game.board import Board
from hexlab.game.cells import STONE, SWAP, Colour, check_size
from hexlab.htp import analyses
from hexlab.htp.clocks import Clocks
from hexlab.htp.position import SWAP_SIDES, Position
from hexlab.players.protocol import ForfeitError
from hexlab.players.remote import seat_for, stop_idle_hosts
from hexlab.study.player import Entrant

_COLOURS: dict[str, Colour] = {"b": "black", "black": "black", "w": "white", "white": "white"}


class Commands:
    """With `benzene_swap`, `swap-pieces` means `swap-sides`, as it does to Benzene's scripts."""

    def __init__(
        self, spec: Entrant, *, seed: int | None = None, benzene_swap: bool = False
    ) -> None:
        self._spec, self._rng, self._benzene_swap = spec, default_rng(seed), benzene_swap
        self._allow_swap, self._clocks = False, Clocks()
        self._open_player = ExitStack()
        self._new_game(Board().size)
        self._handlers: dict[str, Callable[..., str | None]] = {
            "boardsize": self._boardsize,
            "clear_board": lambda: self._new_game(self._position.size),
            "final_score": self._final_score,
            "genmove": self._genmove,
            "hexgui-analyze_commands": lambda: analyses.MENU,
            "hexlab-candidates": self._candidates,
            "hexlab-evaluate": lambda: analyses.evaluate(self._board()),
            **{name: partial(self._analyse, each) for name, each in analyses.BY_COLOUR.items()},
            **{name: partial(self._solve, each) for name, each in analyses.TIMED.items()},
            "kata-time_settings": self._kata_time_settings,
            "known_command": lambda command: str(command in self._handlers).lower(),
            "list_commands": lambda: "\n".join(self._handlers),
            "name": lambda: f"hexlab {spec.label}",
            "param_game": self._param_game,
            "play": self._play,
            "protocol_version": lambda: "2",
            "quit": lambda: None,
            "showboard": lambda: f"\n{self._board()}",
            "time_left": self._time_left,
            "time_settings": self._time_settings,
            "undo": self._undo,
            "version": lambda: __version__,
        }

    def execute(self, name: str, arguments: list[str]) -> str:
        """The reply's text. Raises `HexlabError`, and then nothing has changed."""
        if name not in self._handlers:
            raise HexlabError("unknown command")
        signature = inspect.signature(self._handlers[name])
        try:
            signature.bind(*arguments)
        except TypeError:
            usage = (
                each.name.upper() if each.default is each.empty else f"[{each.name.upper()}]"
                for each in signature.parameters.values()
            )
            raise HexlabError(f"syntax error: expected {' '.join([name, *usage])}") from None
        return self._handlers[name](*map(str.lower, arguments)) or ""

    def close(self) -> None:
        self._open_player.close()
        stop_idle_hosts()

    @property
    def _position(self) -> Position:
        return self._positions[-1]

    def _board(self, colour: str = "") -> Board:
        to_move = _colour(colour) if colour else self._position.next_in_turn
        return self._position.board(to_move, swap=self._allow_swap)

    def _new_game(self, size: int) -> None:
        self._open_player.close()
        seat = seat_for(self._spec, size, self._rng.spawn(1)[0])
        self._seat = self._open_player.enter_context(seat)
        self._clocks.reset()
        self._positions = [Position(size)]

    def _boardsize(self, columns: str, rows: str = "") -> None:
        if rows not in ("", columns):
            raise HexlabError("unacceptable size: the board must be square")
        try:
            size = check_size(int(columns) if columns.isdecimal() else columns)
        except ValueError as error:
            raise HexlabError(f"unacceptable size: {error}") from None
        self._new_game(size)

    def _play(self, colour: str, move: str) -> None:
        player = _colour(colour)
        if move == "resign":
            return
        if move == SWAP and self._benzene_swap:
            move = SWAP_SIDES
        try:
            self._positions.append(self._position.play(player, move))
        except HexlabError as error:
            raise HexlabError(f"illegal move: {error}") from None

    def _genmove(self, colour: str) -> str:
        board = self._board(colour)
        if board.winner:
            return "resign"
        started = perf_counter()
        try:
            move = self._seat.play(board, self._clocks.clock(board.to_move)).move
        except ForfeitError as forfeit:
            # An outside engine's fault ends its game; a player's own wrong answer is an error.
            if forfeit.reason == "illegal" and not self._spec.is_builtin:
                raise HexlabError(forfeit.detail) from forfeit
            return "resign"
        except PlayerError as error:
            print(error, file=sys.stderr)
            raise HexlabError(f"{self._spec.label} failed: {error.__cause__!r}") from error
        self._clocks.spend(board.to_move, perf_counter() - started)
        self._play(colour, move)
        return move

    def _undo(self) -> None:
        if len(self._positions) == 1:
            raise HexlabError("cannot undo")
        self._positions.pop()

    def _final_score(self) -> str:
        winner = self._board().winner
        return f"{winner[0].upper()}+" if winner else "cannot score"

    def _time_settings(self, main: str = "0", period: str = "0", stones: str = "0") -> None:
        self._clocks.set_control(_seconds(main), _seconds(period), _count(stones))

    def _kata_time_settings(self, kind: str, main: str = "0", increment: str = "0") -> None:
        if kind not in ("none", "absolute", "fischer"):
            raise HexlabError("syntax error: expected none, absolute or fischer")
        self._clocks.set_control(_seconds(main), 0, 0, _seconds(increment))

    def _time_left(self, colour: str = "", seconds: str = "", stones: str = "0") -> str | None:
        """Without seconds it is a question, as it is to Benzene."""
        if seconds:
            self._clocks.set_left(_colour(colour), _seconds(seconds), _count(stones))
            return None
        if colour:
            return f"{self._clocks.left(_colour(colour)):g}"
        return ", ".join(f"{each.title()}: {self._clocks.left(each):g}" for each in STONE)

    def _param_game(self, name: str = "", value: str = "") -> str | None:
        if not name:
            return f"\n[bool] allow_swap {self._allow_swap:d}"
        if name != "allow_swap" or value not in ("0", "1"):
            raise HexlabError("syntax error: expected param_game allow_swap 0, or 1")
        self._allow_swap = value == "1"
        return None

    def _analyse(self, analysis: Callable[[Board], str], colour: str = "") -> str:
        return analysis(self._board(colour))

    def _solve(
        self, analysis: Callable[[Board, float], str], colour: str = "", seconds: str = ""
    ) -> str:
        return analysis(
            self._board(colour), _seconds(seconds) if seconds else analyses.SOLVE_SECONDS
        )

    def _candidates(self, colour: str = "") -> str:
        has_cutoff = self._spec.is_builtin and "cutoff" in self._spec.settings
        cutoff = (self._spec if has_cutoff else resolve_player("phased")).settings["cutoff"]
        return analyses.candidates(self._board(colour), cutoff)


def _colour(word: str) -> Colour:
    if word not in _COLOURS:
        raise HexlabError(f"syntax error: {word!r} is not a colour")
    return _COLOURS[word]


def _seconds(word: str) -> float:
    if not word.replace(".", "", 1).isdecimal():
        raise HexlabError(f"syntax error: {word!r} is not a number of seconds")
    return float(word)


def _count(word: str) -> int:
    if not word.isdecimal() or len(word) > 9:
        raise HexlabError(f"syntax error: {word!r} is not a number of stones")
    return int(word)

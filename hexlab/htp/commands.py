"""What each command does. A method's parameters are its command's arguments."""

import inspect
import traceback
from collections.abc import Callable
from contextlib import ExitStack

from numpy.random import default_rng

from hexlab import __version__
from hexlab.arena.referee import fresh_player
from hexlab.arena.study import PlayerSpec
from hexlab.config.players import resolve_player
from hexlab.errors import HexlabError
from hexlab.evaluation import resistance
from hexlab.game.board import Board
from hexlab.game.cells import SWAP, Colour, check_size
from hexlab.htp.position import SWAP_SIDES, Position
from hexlab.players.asking import ask
from hexlab.players.protocol import ForfeitError

_COLOURS: dict[str, Colour] = {"b": "black", "black": "black", "w": "white", "white": "white"}
_ANALYSES = """\
string/Evaluation/hexlab-evaluate
pspairs/Evaluation After Each Move/hexlab-evaluate-moves %c
pspairs/Candidates/hexlab-candidates %c
param/Game Parameters/param_game"""


class Commands:
    """With `benzene_swap`, `swap-pieces` means `swap-sides`, as it does to Benzene's scripts."""

    def __init__(
        self, spec: PlayerSpec, *, seed: int | None = None, benzene_swap: bool = False
    ) -> None:
        self._spec, self._rng, self._benzene_swap = spec, default_rng(seed), benzene_swap
        self._allow_swap = False
        self._open_player = ExitStack()
        self._new_game(Board().size)
        self._handlers: dict[str, Callable[..., str | None]] = {
            "boardsize": self._boardsize,
            "clear_board": lambda: self._new_game(self._position.size),
            "final_score": self._final_score,
            "genmove": self._genmove,
            "hexgui-analyze_commands": lambda: _ANALYSES,
            "hexlab-candidates": self._candidates,
            "hexlab-evaluate": self._evaluate,
            "hexlab-evaluate-moves": self._evaluate_moves,
            "known_command": lambda command: str(command in self._handlers).lower(),
            "list_commands": lambda: "\n".join(self._handlers),
            "name": lambda: f"hexlab {spec.label}",
            "param_game": self._param_game,
            "play": self._play,
            "protocol_version": lambda: "2",
            "quit": lambda: None,
            "showboard": lambda: f"\n{self._board()}",
            "time_left": self._time_left,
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

    @property
    def _position(self) -> Position:
        return self._positions[-1]

    def _board(self, colour: str = "") -> Board:
        to_move = _colour(colour) if colour else self._position.next_in_turn
        return self._position.board(to_move, swap=self._allow_swap)

    def _new_game(self, size: int) -> None:
        self.close()
        self._player = self._open_player.enter_context(fresh_player(self._spec))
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
        try:
            move = ask(self._player, board, self._rng)[1].move
        except ForfeitError as forfeit:
            # An outside engine's fault ends its game; a player's own wrong answer is an error.
            if forfeit.reason == "illegal" and not self._spec.is_builtin:
                raise HexlabError(forfeit.detail) from forfeit
            return "resign"
        except Exception as error:  # a user's player may raise anything
            traceback.print_exc()
            raise HexlabError(f"{self._spec.label} failed: {error!r}") from error
        self._play(colour, move)
        return move

    def _undo(self) -> None:
        if len(self._positions) == 1:
            raise HexlabError("cannot undo")
        self._positions.pop()

    def _final_score(self) -> str:
        winner = self._board().winner
        return f"{winner[0].upper()}+" if winner else "cannot score"

    def _time_left(self, colour: str, seconds: str, stones: str = "") -> None:
        """Accepted for the scripts that send it. The player's own settings fix its budget."""
        _colour(colour)
        if not seconds.replace(".", "", 1).isdecimal():
            raise HexlabError(f"syntax error: {seconds!r} is not a number of seconds")

    def _param_game(self, name: str = "", value: str = "") -> str | None:
        if not name:
            return f"\n[bool] allow_swap {self._allow_swap:d}"
        if name != "allow_swap" or value not in ("0", "1"):
            raise HexlabError("syntax error: expected param_game allow_swap 0, or 1")
        self._allow_swap = value == "1"
        return None

    def _evaluate(self) -> str:
        board = self._board()
        black, white = resistance.resistances(board)
        return f"E {resistance.evaluate(board):.6g} R_black {black:.6g} R_white {white:.6g}"

    def _evaluate_moves(self, colour: str = "") -> str:
        after = resistance.evaluate_moves(self._board(colour))
        return " ".join(f"{cell} {value:.3f}" for cell, value in after.items())

    def _candidates(self, colour: str = "") -> str:
        has_cutoff = self._spec.is_builtin and "cutoff" in self._spec.settings
        cutoff = (self._spec if has_cutoff else resolve_player("phased")).settings["cutoff"]
        candidates = resistance.candidates(self._board(colour), cutoff)
        return " ".join(f"{each.move} {each.weight:.2f}" for each in candidates)


def _colour(word: str) -> Colour:
    if word not in _COLOURS:
        raise HexlabError(f"syntax error: {word!r} is not a colour")
    return _COLOURS[word]

"""Telling an engine the swap rule and its clock. One that cannot be told does not play."""

from collections.abc import Collection
from math import ceil, inf
from typing import Literal

from hexlab.errors import HexlabError
from hexlab.game.board import Board
from hexlab.game.cells import opponent
from hexlab.game.clock import Clock
from hexlab.players.outside.dialect import Dialect

Rule = Literal["swap", "clock"]

#: MoHex allows itself a second for each search, however little time it has, and runs over it.
MOHEX_SECONDS_A_MOVE = 1.5
_MOHEX_SPARE_SECONDS = 5  # for one move that takes much longer
#: When its search is unstable, MoHex goes on for half as long again.
_MOHEX_EXTENSION = 1.5
#: It is told of increments to come, but no move may then take more than this share of its time.
_MOHEX_MOST_A_MOVE = 0.5


class Rules:
    """`known` are the rules that the user has told the engine in another way."""

    def __init__(self, name: str, dialect: Dialect, known: Collection[Rule]) -> None:
        self._name, self._dialect, self._known = name, dialect, known
        self._may_swap = self._takes_fractions = self._is_mohex = False

    def tell_swap_rule(self, swap: bool, *, is_in_setup: bool) -> None:
        """The study's rule replaces that of a set-up line, unless the line has other words."""
        if swap != self._may_swap or is_in_setup:
            command = f"param_game allow_swap {swap:d}"
            if not (self._dialect.say(command) or is_in_setup or "swap" in self._known):
                raise self._cannot_be_told("the swap rule", "swap", command)
            self._may_swap = swap

    def start_clock(self, board: Board, clock: Clock) -> None:
        """To be called on an empty board."""
        fischer = f"kata-time_settings fischer {clock.left:.3f} {clock.increment:.3f}"
        plain = f"time_settings {_whole(clock.left)} 0 0"
        form = self._dialect.say(fischer, plain)
        self._takes_fractions = form == 1
        left_form = self._tell_left(board.to_move, clock.left)
        if left_form == 2:  # as in Benzene, whose players ignore their time unless they are told
            lines = (f"param_{player} use_time_management 1" for player in ("mohex", "wolve"))
            self._is_mohex = self._dialect.say(*lines) == 1
        if "clock" in self._known:
            return
        if not (form or left_form):
            raise self._cannot_be_told("its clock", "clock", plain, "time_left")
        if clock.increment and not (self._takes_fractions or self._is_mohex):
            raise self._cannot_be_told("the increment", "clock", fischer)

    def tell_time(self, board: Board, clock: Clock) -> None:
        left = clock.left
        if self._is_mohex:  # it gets only what its quickest moves to the very end would leave over
            spare = left + _most_moves(board) * (clock.increment - MOHEX_SECONDS_A_MOVE)
            share = 1 / 5 if board.size < 11 else 1 / 8  # of what it is told, at the most
            left = min(spare, _MOHEX_MOST_A_MOVE * left / (_MOHEX_EXTENSION * share))
        if clock.opponent_left < inf:
            self._tell_left(opponent(board.to_move), clock.opponent_left)
        self._tell_left(board.to_move, left)

    def check_clock(self, board: Board, clock: Clock) -> None:
        """Refuse a whole game's clock that is too short for this engine."""
        least = 0.0 if self._takes_fractions else 1.0
        why = "its protocol gives the time in whole seconds"
        if self._is_mohex:
            a_move = max(MOHEX_SECONDS_A_MOVE - clock.increment, 0)
            least = ceil(_MOHEX_SPARE_SECONDS + _most_moves(board) * a_move)
            why = "MoHex takes at least 1 s for a search"
        if clock.left < least and "clock" not in self._known:
            raise HexlabError(
                f"the engine {self._name} cannot keep a clock of {clock.left:g} s, since {why}.\n"
                f"On {board.size}x{board.size}, give it {least:g} s or more, or no clock."
            )

    def _tell_left(self, colour: str, seconds: float) -> int:
        told = f"{max(seconds, 0.001):.3f}" if self._takes_fractions else _whole(seconds)
        return self._dialect.say(f"time_left {colour} {told} 0", f"time_left {colour} {told}")

    def _cannot_be_told(self, what: str, rule: Rule, *commands: str) -> HexlabError:
        return HexlabError(
            f"the engine {self._name} cannot be told {what}: it does not take "
            f"{' or '.join(map(repr, commands))}.\n"
            f"Play without it, or give this player `knows: [{rule}]` "
            "if it learns the rule in another way."
        )


def _whole(seconds: float) -> int:
    """Never 0, which engines take to mean no limit, or no time."""
    return max(int(seconds), 1)


def _most_moves(board: Board) -> int:
    return (len(board.legal_moves) + 1) // 2

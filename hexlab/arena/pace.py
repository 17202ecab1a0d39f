"""How long a pairing's games take, from a few quick ones.

A built-in player with a large budget plays them with a small one, and its time is scaled up.
"""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from random import Random
from statistics import fmean
from threading import Event, Thread
from time import perf_counter
from typing import Any

from numpy.random import Generator, default_rng

from hexlab.arena.openings import OpeningBook
from hexlab.errors import HexlabError, PlayerError
from hexlab.game.board import Board
from hexlab.players.protocol import ForfeitError
from hexlab.players.seat import Seat, Turn
from hexlab.study.pairing import Pairing
from hexlab.study.player import Entrant

SECONDS = 3.0  # for the quick games, without the time that compiling and starting take
_ROUNDS = 6
#: The first round may take this many times as long, so that it reaches every pairing.
_FIRST_ROUND = 2
_SMALL_TIME = 0.003
_SMALL_PLAYOUTS = {
    "uct": 10_000,
    "phased": 10_000,
    "rave": 500,
    "phased_plus": 500,
    "zero": 4,
    "mohex": 200,
}
#: The share of its clock that a player uses, and the share of the board that a game fills.
_CLOCK_SHARE, _BOARD_SHARE = 0.55, 0.35
#: Alpha-beta is slow in the opening. Once this share of the cells is taken, its time is typical.
_OPENING_SHARE = 0.09


@dataclass
class _Sample:
    """For one pairing: each move's wall seconds at the full budget, and the games' lengths."""

    moves: tuple[list[float], list[float]] = field(default_factory=lambda: ([], []))
    lengths: list[int] = field(default_factory=list)
    #: Whether a game at the players' depth is too slow, so that only typical moves are timed.
    skips_opening: bool = False


class Pace:
    def __init__(self, pairings: Sequence[Pairing]) -> None:
        """Plays for a few seconds, in a thread, since one move may take far longer."""
        self._samples = {each.key: _Sample() for each in pairings}
        self._played_seconds, self._time_is_up = 0.0, Event()
        #: The move that is being made: the list that its time goes into, and when it began.
        self._thinking: tuple[list[float], float] | None = None
        self._failure: Exception | None = None
        #: Whether a move did not end in time. Then the games take longer than is known.
        self.is_lower_bound = False
        order = Random(0).sample(list(pairings), len(pairings))
        (thread := Thread(target=self._play_all, args=(order,), daemon=True)).start()
        while thread.is_alive():
            thread.join(0.05)
            if (thinking := self._thinking) and perf_counter() - thinking[1] > SECONDS:
                thinking[0].append(SECONDS)
                self.is_lower_bound = True
                break
        self._time_is_up.set()
        if self._failure:
            raise self._failure

    def seconds_per_game(self, pairing: Pairing) -> float:
        sample = self._samples[pairing.key]
        length = fmean(sample.lengths or [_BOARD_SHARE * pairing.size**2])
        total = 0.0
        for side, player in enumerate(pairing.players):
            known = sample.moves[side] or [t for s in self._samples.values() for t in s.moves[side]]
            seconds = length / 2 * fmean(known or [0.0])
            if (clock := pairing.clock_of(player)) and _plans_its_time(player):
                planned = _CLOCK_SHARE * clock.seconds + clock.increment * length / 2
                seconds = min(planned, length / 2 * (player.settings.get("time") or planned))
            total += seconds
        return total

    def _play_all(self, pairings: list[Pairing]) -> None:
        try:
            for number in range(_ROUNDS):
                limit = SECONDS if number else _FIRST_ROUND * SECONDS
                for pairing in pairings:
                    if self._played_seconds > limit or self._time_is_up.is_set():
                        return
                    if number == 0 and any(map(_has_fixed_depth, pairing.players)):
                        self._try_typical_moves(pairing)
                    if not self._samples[pairing.key].skips_opening:
                        self._play(pairing, number, SECONDS / (len(pairings) if number else 2))
        except (HexlabError, PlayerError) as error:
            self._failure = error

    def _try_typical_moves(self, pairing: Pairing) -> None:
        """Time one typical move of each player. Keep them if a whole game would be too slow."""
        before, self._samples[pairing.key] = self._played_seconds, _Sample(skips_opening=True)
        self._play(pairing, 0, 0.0)
        if (self._played_seconds - before) * _BOARD_SHARE * pairing.size**2 / 2 < SECONDS:
            self._samples[pairing.key] = _Sample()

    def _play(self, pairing: Pairing, number: int, allowed: float) -> None:
        """Other games than the run's own, so that no plan gives its result away."""
        sample, rng, first = self._samples[pairing.key], default_rng(number), self._played_seconds
        source = "balanced" if pairing.openings == "even" else pairing.openings  # that is quicker
        opening = OpeningBook(source, pairing.size, pairing.swap, pairing.seed + 1)[0]
        board = Board.from_moves(opening, pairing.size, pairing.swap)
        with ExitStack() as stack:
            quick = [_quicker(each, pairing) for each in pairing.players]
            seats = [stack.enter_context(Seat(each, pairing.size, rng)) for each in quick]
            for seat in seats:
                seat.check_rules(board, None)
            if sample.skips_opening:
                board = _typical_position(board, quick, pairing, rng)
            start = len(board.moves)
            while not board.winner:
                is_spent = self._played_seconds - first > allowed
                if (is_spent and len(board.moves) >= start + 2) or self._time_is_up.is_set():
                    return
                side = (len(board.moves) + number) % 2
                self._thinking = sample.moves[side], perf_counter()
                try:
                    turn = seats[side].play(board)
                except ForfeitError:
                    break
                finally:
                    took, self._thinking = perf_counter() - self._thinking[1], None
                scale = _scale(turn, quick[side], pairing.players[side])
                sample.moves[side].append(took + (scale - 1) * turn.wall)
                board, self._played_seconds = turn.after, self._played_seconds + took
        sample.lengths.append(len(board.moves) - len(opening))


def _plans_its_time(player: Entrant) -> bool:
    return player.is_engine or (player.is_builtin and "time" in player.settings)


def _has_fixed_depth(player: Entrant) -> bool:
    return player.is_builtin and "depth" in player.settings and not player.settings["time"]


def _typical_position(
    board: Board, players: list[Entrant], pairing: Pairing, rng: Generator
) -> Board:
    """The game after its opening, which a player of fixed depth makes at depth 1."""
    shallow = _with_arguments(next(filter(_has_fixed_depth, players)), {"depth": 1})
    with Seat(shallow, pairing.size, rng) as seat:
        while len(board.moves) < _OPENING_SHARE * pairing.size**2 and not board.winner:
            board = seat.play(board).after
    return board


def _with_arguments(player: Entrant, changes: dict[str, Any]) -> Entrant:
    arguments = player.recipe.arguments | changes
    return player.changed(recipe=replace(player.recipe, arguments=arguments))


def _quicker(player: Entrant, pairing: Pairing) -> Entrant:
    given = player.recipe.arguments if player.is_builtin else {}
    small = {}
    if given.get("time") or ("time" in given and pairing.clock_of(player)):
        small["time"] = min(given["time"] or _SMALL_TIME, _SMALL_TIME)
    elif player.player in _SMALL_PLAYOUTS:
        small["playouts"] = min(given["playouts"], _SMALL_PLAYOUTS[player.player])
    return _with_arguments(player, small)


def _scale(turn: Turn, quick: Entrant, player: Entrant) -> float:
    """How many times as long the move takes at the full budget. A forced move takes no longer."""
    small, full = quick.recipe.arguments, player.recipe.arguments
    if small == full:
        return 1.0
    if small.get("time"):
        is_searched = turn.wall > small["time"] / 2
        return max((full["time"] or 0) / turn.wall, 1.0) if is_searched else 1.0
    is_searched = player.is_engine or bool(turn.notes.get("playouts"))
    return float(full["playouts"] / small["playouts"]) if is_searched else 1.0

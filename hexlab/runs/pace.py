"""How long a study's games take, from a few real moves of its players."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from random import Random
from statistics import fmean
from threading import Event, Thread
from time import perf_counter

from numpy.random import default_rng

from hexlab.config.players import resolve_player
from hexlab.errors import HexlabError, PlayerError
from hexlab.game.board import Board
from hexlab.players.protocol import ForfeitError
from hexlab.players.remote import seat_for
from hexlab.players.seat import Seat
from hexlab.study.pairing import Pairing
from hexlab.study.player import Entrant

#: No move is begun after this many seconds of moves, and none is awaited for longer.
SECONDS = 5.0
#: Where in a game the moves are timed. The first few already cover all of it.
_STAGES = (0.5, 0.15, 0.85, 0.3, 0.7, 0.05, 0.4, 0.6, 0.2, 0.95)
#: The share of its clock that a player uses.
_CLOCK_SHARE = 0.55


class Pace:
    def __init__(self, pairings: Sequence[Pairing]) -> None:
        """Time moves for a few seconds. It uses a thread, since one move may take far longer."""
        #: The wall seconds of the timed moves, by the player's id and the size of the board.
        self._moves: dict[tuple[str, int], list[float]] = defaultdict(list)
        self._move_began: float | None = None
        self._failure: Exception | None = None
        self._is_over = Event()
        #: Whether a move did not end in time. Then the games take longer than is known.
        self.is_lower_bound = False
        sides = ((player, each) for each in pairings for player in each.players)
        timed = {(p.id, each.size): (p, each.size) for p, each in sides if not _planned(p, each)}
        order = Random(0).sample(list(timed.values()), len(timed))
        (thread := Thread(target=self._time_all, args=(order,), daemon=True)).start()
        while thread.is_alive() and not self.is_lower_bound:
            thread.join(0.05)
            began = self._move_began
            self.is_lower_bound = began is not None and perf_counter() - began > SECONDS
        self._is_over.set()
        if self._failure:
            raise self._failure

    def seconds_per_game(self, pairing: Pairing) -> float:
        """A player that was not timed is taken to be like those that were."""
        total, known = 0.0, [fmean(each) for each in self._moves.values()]
        for player in pairing.players:
            seconds = self._moves.get((player.id, pairing.size)) or known or [0.0]
            total += _planned(player, pairing) or _moves_a_side(pairing.size) * fmean(seconds)
        return total

    def seconds_per_move(self, player: Entrant, pairing: Pairing) -> float:
        return self.seconds_per_game(pairing.changed(a=player, b=player)) / len(
            _typical_game(pairing.size)
        )

    def _time_all(self, players: list[tuple[Entrant, int]]) -> None:
        spent = 0.0
        try:
            for stage in _STAGES:
                for player, size in players:
                    if spent > SECONDS or self._is_over.is_set():
                        return
                    spent += self._time_move(player, size, stage)
        except (HexlabError, PlayerError) as error:
            self._failure = error

    def _time_move(self, player: Entrant, size: int, stage: float) -> float:
        game, times = _typical_game(size), self._moves[player.id, size]
        board = Board.from_moves(game[: int(stage * len(game))], size)
        times.append(SECONDS)  # it stands if the move does not end in time
        with seat_for(player, size, default_rng(0)) as seat, suppress(ForfeitError):
            seat.check_rules(board, None)
            self._move_began = perf_counter()
            try:
                times[-1] = seat.play(board).wall
            finally:
                self._move_began = None
        return times[-1]


@cache
def _typical_game(size: int) -> tuple[str, ...]:
    """Its positions and its length stand in for those of the study's games."""
    board = Board(size)
    with Seat(resolve_player("uct"), size, default_rng(0)) as seat:
        while not board.winner:
            board = seat.play(board).after
    return board.moves


def _moves_a_side(size: int) -> float:
    return len(_typical_game(size)) / 2


def _planned(player: Entrant, pairing: Pairing) -> float:
    """The seconds of one game that follow from a built-in player's `time` or clock, or else 0."""
    if not (player.is_engine or (player.factory.is_hexlabs and "time" in player.settings)):
        return 0.0
    limits = []
    if time := player.settings.get("time"):
        limits.append(time * _moves_a_side(pairing.size))
    if clock := pairing.clock_of(player):
        limits.append(_CLOCK_SHARE * clock.seconds + clock.increment * _moves_a_side(pairing.size))
    return float(min(limits, default=0.0))

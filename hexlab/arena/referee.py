"""Play one game by the rules, and write down what happened."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from math import inf
from typing import Literal, NamedTuple

from numpy.random import Generator, default_rng

from hexlab.errors import PlayerError
from hexlab.game.board import Board
from hexlab.game.cells import Colour, opponent
from hexlab.game.clock import Clock
from hexlab.players.protocol import EngineCrashError, ForfeitError
from hexlab.players.remote import RemoteSeat
from hexlab.players.seat import Seat
from hexlab.study.game import Crash, Elapsed, Game, MoveNotes
from hexlab.study.pairing import COLOURS, Fixture, Pairing
from hexlab.study.player import Entrant
from hexlab.study.values import without_secrets
from hexlab.support.paths import without_absolute_paths
from hexlab.support.pauses import paused_seconds

_MAX_DETAIL = 2_000
_HARMLESS_PAUSE = 0.05  # of a side's clock

#: Which of the user's players get a process of their own. Jitted code cannot change what it shares,
#: so "python" is the rule. "nobody" serves a debugger, and "all" a worker with several threads,
#: whose CPU time cannot be told apart.
Hosted = Literal["nobody", "python", "all"]


class Played(NamedTuple):
    """After a `crash`, `game` is lost by the side that crashed, and `error` is the cause."""

    game: Game
    #: With `log_engines`, what the engines have heard and said.
    transcripts: dict[Colour, str]
    crash: Crash | None = None
    error: Exception | None = None
    #: The seconds of a suspension that has spoilt the game. Such a game does not count.
    pause: float = 0.0


def play(fixture: Fixture, hosted: Hosted = "python") -> Played:
    game, crash, failure = _GameInPlay(fixture), None, None
    with ExitStack() as stack:
        seats = {}
        for colour in COLOURS:
            rng = default_rng(fixture.entropy(colour))
            seat = seat_of(fixture.player(colour), fixture.pairing, rng, hosted)
            seats[colour] = stack.enter_context(seat)
        paused_before = _paused_seconds(fixture)
        try:
            while game.board.winner is None:
                game.move(seats[game.board.to_move])
            ended = game.ended("connected")
        except ForfeitError as forfeit:
            ended = game.ended(
                forfeit.reason, game.fit_to_publish(str(forfeit.detail))[:_MAX_DETAIL]
            )
        except (EngineCrashError, PlayerError) as error:
            # Remove secrets before truncating.
            ended = game.ended("crash", game.fit_to_publish(str(error))[-_MAX_DETAIL:])
            colour = game.board.to_move
            side: Literal["a", "b"] = "a" if colour == fixture.a_colour else "b"
            crash, failure = Crash(fixture.id, side, ended.detail or "", colour), error
        pause = _paused_seconds(fixture) - paused_before
        logged = COLOURS if fixture.pairing.log_engines else ()
        transcripts = {c: game.fit_to_publish(seats[c].transcript()) for c in logged}
    shortest = min((each.seconds for each in fixture.pairing.clocks if each), default=inf)
    is_spoilt = ended.reason == "timeout" or pause > _HARMLESS_PAUSE * shortest
    return Played(ended, transcripts, crash, failure, pause if is_spoilt else 0.0)


def _paused_seconds(fixture: Fixture) -> float:
    """Only a clock and an engine's timeout go by the wall clock."""
    pairing = fixture.pairing
    has_limit = any(pairing.clocks) or any(each.is_engine for each in pairing.players)
    return paused_seconds() if has_limit else 0.0


def has_host(player: Entrant, pairing: Pairing, hosted: Hosted = "python") -> bool:
    """Tell whether the player gets a process of its own. Only that can be stopped or logged."""
    if hosted == "all" or pairing.clock_of(player) or pairing.log_engines:
        return player.runs_users_code
    return hosted == "python" and player.runs_plain_python


def seat_of(player: Entrant, pairing: Pairing, rng: Generator, hosted: Hosted) -> Seat:
    kind: Callable[..., Seat] = Seat
    if has_host(player, pairing, hosted):
        kind = partial(RemoteSeat, is_logged=pairing.log_engines, enforces_clock=True)
    return kind(player, pairing.size, rng, keeps_search=pairing.keep == "search")


class _GameInPlay:
    def __init__(self, fixture: Fixture) -> None:
        self._fixture, pairing = fixture, fixture.pairing
        self.board = Board.from_moves(fixture.opening, pairing.size, pairing.swap)
        self._decisions: list[MoveNotes | None] = [None] * len(fixture.opening)
        self._controls = {c: pairing.clock_of(fixture.player(c)) for c in COLOURS}
        self._left = {c: each.seconds if each else inf for c, each in self._controls.items()}
        measured = () if all(each.is_known for each in pairing.players) else COLOURS
        self._elapsed = {colour: Elapsed(wall=0, process=0) for colour in measured}

    def move(self, seat: Seat) -> None:
        colour, left = self.board.to_move, self._left
        control = self._controls[colour]
        clock = Clock(left[colour], left[opponent(colour)], control.increment) if control else None
        after, notes, wall = seat.play(self.board, clock)
        if elapsed := self._elapsed.get(colour):
            elapsed["wall"] = round(elapsed["wall"] + wall, 6)
            elapsed["process"] = round(elapsed["process"] + notes["seconds"], 6)
        if clock:
            if wall > clock.left:
                late = f"move {len(after.moves)} took {wall:.3f} s, with {clock.left:.3f} s left"
                raise ForfeitError("timeout", late)
            left[colour] += clock.increment - wall
            notes["clock"] = round(left[colour], 6)
        self.board = after
        self._decisions.append(notes)

    def ended(self, reason: str, detail: str | None = None) -> Game:
        """Unless the board has a winner, the side to move has lost."""
        fixture, pairing, board = self._fixture, self._fixture.pairing, self.board
        return Game(
            id=fixture.id,
            condition=pairing.condition,
            pair=fixture.pair,
            opening=fixture.opening,
            size=pairing.size,
            swap=pairing.swap,
            black=fixture.player("black").label,
            white=fixture.player("white").label,
            a_colour=fixture.a_colour,
            winner=board.winner or opponent(board.to_move),
            reason=reason,
            detail=detail,
            moves=board.moves,
            decisions=tuple(self._decisions),
            elapsed=self._elapsed or None,
        )

    def fit_to_publish(self, detail: str) -> str:
        """A traceback or an engine's last words may name the user, or repeat a password."""
        for player in self._fixture.pairing.players:
            detail = without_secrets(detail, player.factory.secrets)
        return without_absolute_paths(detail)

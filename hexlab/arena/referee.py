"""Play one game by the rules, and write down what happened."""

from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from typing import Literal, NamedTuple

from numpy.random import default_rng

from hexlab.arena.crashes import Crash
from hexlab.arena.journal import Elapsed, Game, MoveNotes, game_id
from hexlab.arena.remote import remote_seat
from hexlab.arena.seats import Mover, local_seat
from hexlab.arena.study import Opening, Pairing, PlayerSpec
from hexlab.errors import PlayerError
from hexlab.game.board import Board
from hexlab.game.cells import Colour, opponent
from hexlab.game.clock import Clock
from hexlab.players.protocol import EngineCrashError, ForfeitError

_MAX_DETAIL = 2_000
_COLOURS: tuple[Colour, Colour] = ("black", "white")


@dataclass(frozen=True, slots=True)
class Fixture:
    """A game to be played. `entropy` fixes both players' random numbers."""

    pairing: Pairing
    pair: int
    a_colour: Colour
    opening: Opening
    entropy: tuple[int, ...]

    @property
    def id(self) -> str:
        return game_id(self.pairing.key, self.pair, self.a_colour)

    def spec(self, colour: Colour) -> PlayerSpec:
        return self.pairing.a if colour == self.a_colour else self.pairing.b

    def __str__(self) -> str:
        condition = "".join(f", {key}={value}" for key, value in self.pairing.condition.items())
        players = f"{self.spec('black').label} against {self.spec('white').label}"
        return f"game {self.id} ({players}{condition})"


class Played(NamedTuple):
    """After a crash there is a game only with `on_crash=lose`; otherwise `error` is its cause."""

    game: Game | None
    crash: Crash | None = None
    error: Exception | None = None


def play(fixture: Fixture) -> Played:
    game = _GameInPlay(fixture)
    with ExitStack() as stack:
        seats = {colour: stack.enter_context(_seat(fixture, colour)) for colour in _COLOURS}
        try:
            while game.board.winner is None:
                game.move(seats[game.board.to_move])
        except ForfeitError as forfeit:
            return Played(game.ended(forfeit.reason, str(forfeit.detail)))
        except (EngineCrashError, PlayerError) as error:
            side: Literal["a", "b"] = "a" if game.board.to_move == fixture.a_colour else "b"
            crash = Crash(fixture.id, side, str(error)[-_MAX_DETAIL:])
            if fixture.pairing.on_crash == "lose":
                return Played(game.ended("crash", crash.detail), crash)
            return Played(None, crash, error)
    return Played(game.ended("connected"))


def _seat(fixture: Fixture, colour: Colour) -> AbstractContextManager[Mover]:
    """Only hexlab's own players can be trusted to return before their clock runs out."""
    spec, pairing = fixture.spec(colour), fixture.pairing
    rng = default_rng([_COLOURS.index(colour), *fixture.entropy])
    seat = remote_seat if pairing.clock and spec.runs_users_code else local_seat
    return seat(spec, pairing.size, rng, pairing.keep == "search")


class _GameInPlay:
    def __init__(self, fixture: Fixture) -> None:
        self._fixture, pairing = fixture, fixture.pairing
        self.board = Board.from_moves(fixture.opening, pairing.size, pairing.swap)
        self._decisions: list[MoveNotes | None] = [None] * len(fixture.opening)
        self._left = dict.fromkeys(_COLOURS, pairing.clock.seconds if pairing.clock else 0.0)
        self._name = str(fixture)
        self._elapsed = {
            colour: Elapsed(wall=0, process=0)
            for colour in _COLOURS
            if fixture.spec(colour).sources is not None
        }

    def move(self, seat: Mover) -> None:
        colour, control, left = self.board.to_move, self._fixture.pairing.clock, self._left
        clock = Clock(left[colour], left[opponent(colour)], control.increment) if control else None
        label, number = self._fixture.spec(colour).label, len(self.board.moves) + 1
        after, notes, took = seat(self.board, clock, f"{label}'s move {number} of {self._name}")
        if elapsed := self._elapsed.get(colour):
            elapsed["wall"] = round(elapsed["wall"] + took["wall"], 6)
            elapsed["process"] = round(elapsed["process"] + took["process"], 6)
        if clock:
            if took["wall"] > clock.left:
                late = f"move {number} took {took['wall']:.3f} s, with {clock.left:.3f} s left"
                raise ForfeitError("timeout", late)
            left[colour] += clock.increment - took["wall"]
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
            black=fixture.spec("black").label,
            white=fixture.spec("white").label,
            a_colour=fixture.a_colour,
            winner=board.winner or opponent(board.to_move),
            reason=reason,
            detail=detail and detail[:_MAX_DETAIL],
            moves=board.moves,
            decisions=tuple(self._decisions),
            elapsed=self._elapsed or None,
        )

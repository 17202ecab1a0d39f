"""A finished game, and a crash."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal, NamedTuple

from pydantic import Field
from typing_extensions import TypedDict

from hexlab.game.cells import Colour
from hexlab.game.position import Position, position_after
from hexlab.study.pairing import Condition, Opening, Pairing

GameId = Annotated[str, Field(pattern=r"^[0-9a-z]+-[0-9]+-(black|white)$")]


def key_of(game_id: str) -> str:
    """The key of the game's pairing."""
    return game_id.partition("-")[0]


def pair_of(game_id: str) -> int:
    return int(game_id.split("-")[1])


class MoveNotes(TypedDict, total=False):
    """`seconds` is always there. The others are there if the player reported them."""

    seconds: Annotated[float, Field(ge=0, allow_inf_nan=False)]
    phase: str | None
    candidates: int | None
    playouts: int | None
    depth: int | None
    value: float | None
    score: float | None
    proved: bool
    #: The player's own numbers, by name.
    stats: dict[str, Annotated[float, Field(allow_inf_nan=False)]]
    #: The mover's wall seconds after the move, in a game with a clock.
    clock: float
    #: These two are kept only with `keep=search`.
    line: list[str]
    visits: dict[str, int]


class Elapsed(TypedDict):
    """A side's total wall time, and the total CPU time of its threads and processes."""

    wall: float
    process: float


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a game of a pooled run was played."""

    run: str
    id: str
    #: The same for the same players, rules, opening and random numbers.
    identity: str


class Outcome(NamedTuple):
    """The little that a schedule and a sequential test need to know of a game."""

    winner: Colour
    #: Hashes of the position after the opening, and of the moves after it.
    start: int
    course: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Game:
    """`moves[i]` is Black's for even i, a swap included, and `decisions[i]` goes with it.

    `reason` is "connected", or the loser's "resign", "illegal", "timeout" or "crash", which
    `detail` explains. `condition`, the labels, `a_colour` and `row` are how a study shows the game.
    """

    id: GameId
    condition: Condition
    pair: int
    opening: Opening
    size: int
    swap: bool
    black: str
    white: str
    a_colour: Colour
    winner: Colour
    reason: str
    detail: str | None = None
    moves: tuple[str, ...]
    decisions: tuple[MoveNotes | None, ...]
    elapsed: dict[Colour, Elapsed] | None = None
    origin: Origin | None = None
    #: The place of its pairing in the study.
    row: Annotated[int, Field(exclude=True)] = 0

    def __post_init__(self) -> None:
        if len(self.moves) != len(self.decisions):
            raise ValueError("the numbers of moves and of decisions differ")
        if self.pair != pair_of(self.id):
            raise ValueError("id does not agree with pair")

    @property
    def shown_id(self) -> str:
        return self.origin.id if self.origin else self.id

    @property
    def place(self) -> tuple[int, int, Colour]:
        """Sorts games into the order of the schedule."""
        return self.row, self.pair, self.a_colour

    @property
    def a_won(self) -> bool:
        return self.winner == self.a_colour

    @property
    def start(self) -> Position:
        """The position after the opening."""
        return position_after(self.opening, self.size)

    @property
    def outcome(self) -> Outcome:
        return Outcome(self.winner, hash(self.start), hash(self.moves[len(self.opening) :]))

    def shown_in(self, pairing: Pairing, row: int = 0) -> "Game":
        """The same game, with the pairing's labels, condition and sides."""
        a_colour = pairing.a_colour_in(self.id)
        black, white = pairing.players if a_colour == "black" else pairing.players[::-1]
        return replace(
            self,
            condition=pairing.condition,
            black=black.label,
            white=white.label,
            a_colour=a_colour,
            row=row,
        )


@dataclass(frozen=True, slots=True)
class Crash:
    """`side` and `colour` say who crashed. They are None if a worker died."""

    game: GameId
    side: Literal["a", "b"] | None
    detail: str
    colour: Colour | None = None

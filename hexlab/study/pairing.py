"""Two players under one set of rules, and the games that they are to play."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from hexlab.game.cells import Colour, opponent
from hexlab.study.data import Data
from hexlab.study.player import Entrant
from hexlab.study.time_control import TimeControl
from hexlab.support.digests import digest

COLOURS: tuple[Colour, Colour] = ("black", "white")
BUILT_IN_OPENINGS = ("none", "random", "balanced", "even")

Opening = tuple[str, ...]
#: From swept key to value, such as {"a.threshold": 30}. A swept player's value is its label.
Condition = dict[str, bool | int | float | str | None]
OpeningsOrder = Literal["file", "shuffled"]
Keep = Literal["moves", "search"]
OnCrash = Literal["replay", "lose"]


class SprtSettings(Data):
    model_config = ConfigDict(extra="forbid", strict=True)

    elo0: float = Field(ge=-1000, le=1000)
    elo1: float = Field(ge=-1000, le=1000)
    alpha: float = Field(default=0.05, gt=0, lt=0.5)
    beta: float = Field(default=0.05, gt=0, lt=0.5)

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.elo0 >= self.elo1:
            raise ValueError("elo0 must be below elo1")
        return self


class Pairing(Data):
    """One row of a summary. Its games come in pairs: one opening, played with both colours."""

    condition: Condition = {}
    a: Entrant
    b: Entrant
    games: int
    size: int
    swap: bool
    #: The name of a built-in kind, or a file's path.
    openings: str
    #: A fingerprint of the file's openings, or the version of the built-in kind.
    openings_version: str = ""
    openings_order: OpeningsOrder = "shuffled"
    #: The number of openings in the file, if there is one.
    openings_count: int | None = None
    clock: TimeControl | None = None
    seed: int
    sprt: SprtSettings | None = None
    keep: Keep = "moves"
    on_crash: OnCrash = "lose"
    log_engines: bool = False
    #: The hash of the two players and the rules. It does not depend on which player is `a`.
    key: str = ""
    #: A game's id ends with the colour of one player. This says whether that player is `b`.
    is_turned: bool = False
    #: In a pooled run, the machine on which the games were played.
    machine: str | None = None
    #: In a pooled run, whether some of the games are of a match that stopped early.
    has_early_stop: bool = False

    @model_validator(mode="after")
    def _with_key(self) -> Self:
        if not self.key:
            key = digest([sorted([self.a.id, self.b.id]), self.rules])
            vars(self).update(key=key, is_turned=self.a.id > self.b.id)
        return self

    @cached_property
    def rules(self) -> dict[str, Any]:
        """All that decides the games but for the players, under the names that messages use."""
        rules = self.model_dump(include={"size", "swap", "clock", "seed"})
        if self.openings in BUILT_IN_OPENINGS:
            return rules | {
                "openings": "any first stone" if self.opens_with_any_stone else self.openings,
                "the openings' version": self.openings_version,
            }
        return rules | {
            "openings": "a file",
            "the openings' content": self.openings_version,
            "openings_order": self.openings_order,
        }

    @property
    def opens_with_any_stone(self) -> bool:
        """Under the swap rule, all built-in kinds of openings are the same."""
        return self.swap and self.openings in BUILT_IN_OPENINGS and self.openings != "none"

    @property
    def players(self) -> tuple[Entrant, Entrant]:
        return self.a, self.b

    def clock_of(self, player: Entrant) -> TimeControl | None:
        return player.clock or self.clock

    @property
    def clocks(self) -> tuple[TimeControl | None, TimeControl | None]:
        """Those of `a` and `b`."""
        return self.clock_of(self.a), self.clock_of(self.b)

    @property
    def depends_on_speed(self) -> bool:
        """Such games differ each time, and from one machine to another."""
        return bool(self.clock) or self.a.depends_on_speed or self.b.depends_on_speed

    def game_id(self, pair: int, a_colour: Colour) -> str:
        return f"{self.key}-{pair}-{opponent(a_colour) if self.is_turned else a_colour}"

    def a_colour_in(self, game_id: str) -> Colour:
        return "black" if game_id.endswith("black") != self.is_turned else "white"


@dataclass(frozen=True, slots=True)
class Fixture:
    """A game that is to be played. Its id is the same in every study that needs this game."""

    pairing: Pairing
    pair: int
    a_colour: Colour
    opening: Opening

    @property
    def id(self) -> str:
        return self.pairing.game_id(self.pair, self.a_colour)

    def player(self, colour: Colour) -> Entrant:
        return self.pairing.a if colour == self.a_colour else self.pairing.b

    def entropy(self, colour: Colour) -> tuple[int, ...]:
        """The seed of that side's random numbers.

        It does not depend on who plays. So two variants differ only by what was changed, and a
        change that does not affect the play does not change the games.
        """
        # The 1 keeps these numbers apart from those that draw the openings.
        return self.pair, COLOURS.index(colour), self.player(colour).twin, 1, self.pairing.seed

    def __str__(self) -> str:
        condition = "".join(f", {key}={value}" for key, value in self.pairing.condition.items())
        players = f"{self.player('black').label} against {self.player('white').label}"
        return f"game {self.id} ({players}{condition})"

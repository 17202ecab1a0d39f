"""A study as plain data. A match, a sweep and a tournament are each a list of pairings."""

import hashlib
import json
from collections.abc import Callable
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from hexlab.players.protocol import Player

Opening = tuple[str, ...]
#: Swept key to value, such as {"a.threshold": 30}. A swept player's value is its label.
Condition = dict[str, bool | int | float | str | None]
OpeningsOrder = Literal["file", "shuffled"]
Keep = Literal["moves", "search"]
OnCrash = Literal["replay", "lose"]

#: Settings that came after folder format 1, with the value that plays as before. They count only
#: where they have another value, so a released run keeps its name and can be extended.
LATER_SETTINGS = {
    "evaluation": "resistance",
    "playout": "random",
    "phase_rule": "count",
    "mix_at": "selection",
    "weights": None,
    "must_play": False,
    "threads": 1,
    "solver": 0.0,
    "solver_below": 362,
    "start_timeout": 10,
}


def digest(data: object) -> str:
    """A fingerprint of JSON data that is the same in every process."""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:12]


class _Data(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    def changed(self, **fields: Any) -> Self:
        """A copy with other fields, and without the cached properties."""
        return type(self)(
            **{name: getattr(self, name) for name in type(self).model_fields} | fields
        )


class PlayerSpec(_Data):
    """`player` is a built-in's name or `module.Class`.

    `sources` is a fingerprint of the code and files that come from the user, or the `_version_`
    that they gave in its place. `version` is a built-in's behaviour version. For a user's class it
    is the fingerprint of folder format 1, whose runs have no `sources`.
    """

    label: str
    player: str
    settings: dict[str, Any] = {}
    version: str = ""
    sources: str | None = None
    is_vouched: bool = False
    #: Makes a fresh player, in any process. A spec read from a run folder has none.
    factory: Callable[[], Player] | None = Field(default=None, exclude=True, repr=False)

    @property
    def is_builtin(self) -> bool:
        return "." not in self.player

    @property
    def decisive_settings(self) -> dict[str, Any]:
        """A built-in's weights are left out: they count by their content, in `sources`."""
        if not self.is_builtin:
            return self.settings
        return {
            key: value
            for key, value in self.settings.items()
            if (key, value) not in LATER_SETTINGS.items() and key != "weights"
        }

    @cached_property
    def fingerprint(self) -> str:
        """Of all that decides its play. The label is no part of it."""
        version = self.version if self.is_builtin or self.sources is None else None
        return digest([self.player, self.decisive_settings, version, self.sources])

    @property
    def runs_users_code(self) -> bool:
        return self.sources is not None and self.player != "htp"

    @property
    def threads(self) -> int:
        return int(self.settings.get("threads", 1)) if self.is_builtin else 1

    def create(self) -> Player:
        assert self.factory is not None, "a stored run names its players but cannot run them"
        return self.factory()


class SprtSettings(_Data):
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


class TimeControl(_Data):
    """Wall seconds for each side and game, and those that each move adds."""

    model_config = ConfigDict(extra="forbid", strict=True)

    seconds: float = Field(gt=0, le=1e6)
    increment: float = Field(default=0.0, ge=0, le=1e6)

    def __str__(self) -> str:
        return f"{self.seconds:g} s" + (f" + {self.increment:g} s" if self.increment else "")


class Pairing(_Data):
    """Two players under one condition: one row of the summary. Their labels differ.

    Its games come in pairs 0, 1, 2, ...: one opening, with `a` as Black and then as White.
    """

    condition: Condition = {}
    a: PlayerSpec
    b: PlayerSpec
    games: int
    size: int
    swap: bool
    #: The name of a built-in kind, or a file's path.
    openings: str
    #: A fingerprint of the file's openings, or the version of the built-in rule.
    openings_version: str = ""
    openings_order: OpeningsOrder = "file"
    #: The number of openings in the file, if there is one.
    openings_count: int | None = None
    keep: Keep = "moves"
    on_crash: OnCrash = "replay"
    clock: TimeControl | None = None
    seed: int
    sprt: SprtSettings | None = None

    #: A pairing keeps these two when its study grows or its players get other labels.
    stored_key: str | None = None
    salt_labels: tuple[str, ...] | None = None

    @property
    def key(self) -> str:
        """Names the pairing in game ids."""
        return self.stored_key or self.label_key

    @cached_property
    def label_key(self) -> str:
        """The key in folder format 1."""
        condition = {
            key: int(value) if isinstance(value, float) and value.is_integer() else value
            for key, value in self.condition.items()
        }
        return digest([condition, self.a.label, self.b.label])


class Study(_Data):
    """`pairings` are in the order of the grid, and within a condition in that of the players."""

    name: str
    description: str = ""
    kind: Literal["match", "sweep", "tournament"]
    #: The keys of every pairing's condition. A tournament can have some too.
    swept: tuple[str, ...] = ()
    #: The value that a swept key has when left alone, where there is one: the paper's value.
    defaults: Condition = {}
    #: The label of the player that is `a` in all pairings of a gauntlet.
    gauntlet: str | None = None
    #: The label of the player whose rating is 0.
    anchor: str | None = None
    pairings: tuple[Pairing, ...] = Field(min_length=1)
    #: Pairings that have left a tournament. Their games stay in the journal, and do not count.
    retired: tuple[Pairing, ...] = ()
    #: The runs that were pooled into this one, and what a reader must know about them.
    pooled_from: tuple[str, ...] = ()
    caveats: tuple[str, ...] = ()
    #: If this is the re-test of a tuning, the settings that it found.
    best: Condition | None = None

    @cached_property
    def by_key(self) -> dict[str, Pairing]:
        return {pairing.key: pairing for pairing in self.pairings}

    def salt_labels(self, pairing: Pairing) -> tuple[str, ...]:
        """With the seed, these fix a pairing's random numbers.

        Conditions share them, so that they differ only by what was swept. The pairings of a
        tournament do not, since ratings take them to be independent.
        """
        labels = (pairing.a.label, pairing.b.label) if self.kind == "tournament" else ()
        return labels if pairing.salt_labels is None else pairing.salt_labels

    def salt(self, pairing: Pairing) -> int:
        return int(digest([pairing.seed, self.salt_labels(pairing)]), 16)

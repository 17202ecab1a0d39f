"""Who plays: all that decides a player's moves, and how to make that player."""

from collections import Counter
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from copy import deepcopy
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self

from pydantic import Field, SkipValidation, model_validator

from hexlab.identity.bundle import Packed, Packer
from hexlab.identity.module_space import ModuleSpace
from hexlab.identity.named_files import NOT_COUNTED, NamedFiles
from hexlab.study.data import Data
from hexlab.study.time_control import TimeControl
from hexlab.support.copies import Original
from hexlab.support.digests import digest
from hexlab.support.nested import values_in
from hexlab.support.user_functions import is_jitted

VERSION = "_version_"
#: `PlayerSpec.code` starts with this if the user's `_version_` stands for the code.
VOUCHED = f"{VERSION} "
#: A player with such a setting is the same as one that does not have that setting at all.
_SWITCHED_OFF = (
    ("selection", "ucb1"),
    ("prior", "uniform"),
    ("widening", None),
    ("reply", "none"),
    ("columns", "hex"),
)


@dataclass(frozen=True)
class PlayerFactory:
    """Makes a fresh player, in any process: from a class, or as a copy of an object."""

    #: When it is `Packed`, it holds the source and the arguments, and `opened` gives them back.
    source: type | Original | Packed
    arguments: dict[str, Any] = field(default_factory=dict)
    #: The modules of the user's code in it, and what packs that code for another process.
    space: ModuleSpace | None = None
    packer: Packer | None = None
    #: The start of a digest for each name in the player's fingerprint.
    code_hints: dict[str, str] = field(default_factory=dict)
    named_files: NamedFiles = field(default_factory=NamedFiles)
    #: Text from the environment, with the `${oc.env:NAME}` that is stored in its place.
    secrets: dict[str, str] = field(default_factory=dict, repr=False)

    @property
    def has_jitted_parts(self) -> bool:
        return any(map(is_jitted, values_in(self.arguments)))

    @property
    def is_hexlabs(self) -> bool:
        """Whether the class is hexlab's, as it is for a built-in player and for a jitted search."""
        return isinstance(self.source, type) and self.source.__module__.startswith(
            "hexlab.players."
        )

    @cached_property
    def packed(self) -> "PlayerFactory":
        """The factory in a form that a process can hold without importing the user's code."""
        if not self.packer:
            return self
        packed = self.packer.pack((self.source, self.arguments))
        return replace(self, source=packed, arguments={}, space=None, packer=None)

    def __reduce__(self) -> tuple[Any, ...]:
        return PlayerFactory, tuple(getattr(self.packed, each.name) for each in fields(self))

    def opened(self, user: str) -> "PlayerFactory":
        """Import the code of a packed factory. Each `user` gets modules of its own."""
        if not isinstance(self.source, Packed):
            return self
        space, (source, arguments) = self.source.unpack(user)
        return replace(self, source=source, arguments=arguments | self.arguments, space=space)

    def running(self) -> AbstractContextManager[None]:
        """Enter the player's modules and its folder."""
        return self.space.running() if self.space else nullcontext()

    def create(self) -> Any:
        assert not isinstance(self.source, Packed)
        if isinstance(self.source, Original):
            return self.source.copy()
        return self.source(**deepcopy(self.arguments))


class PlayerSpec(Data):
    """A class, its complete settings, and the version of its code."""

    #: A built-in player's name, or `module.Class`.
    player: str
    settings: dict[str, Any] = {}
    #: A built-in player's behaviour version.
    version: str = ""
    #: A fingerprint of the user's code or of an engine's program. None if there is neither.
    code: str | None = None
    #: The fingerprint of jitted code, if a `_version_` stands in its place in `code`.
    vouched_code: str | None = None
    #: A fingerprint of the weights, and of the settings that come from the environment.
    data: str | None = None
    #: Its own clock, which replaces the study's.
    clock: TimeControl | None = None
    #: Whether all of the user's code in it is jitted.
    is_jitted: bool = False
    #: A digest of each file or folder that its settings name, by the last part of the path.
    files: dict[str, str] = {}
    #: If its settings hold paths, a digest of them that is the same from any current folder.
    portable: str | None = None
    #: 1 for the second of two equal players that are in one study, and so on.
    twin: int = 0
    #: The hash of the fields above. A resumed run keeps the id that its stored games have.
    id: str = ""
    #: A spec that was read from a run folder has no factory.
    factory: SkipValidation[Any] = Field(default=None, exclude=True, repr=False)

    @model_validator(mode="after")
    def _with_id(self) -> Self:
        if not self.id:
            facts = [self.player, self.decisive_settings, self.version, self.code, self.data]
            facts += [self.clock.model_dump()] if self.clock else []
            facts += [self.files] if self.files else []
            vars(self)["id"] = digest(facts) + (f"_{self.twin}" if self.twin else "")
        return self

    @property
    def shared_id(self) -> str:
        """The id that twins have in common."""
        return self.id.partition("_")[0]

    @property
    def is_known(self) -> bool:
        """Whether its id covers all that decides its moves, on the same source of hexlab."""
        return self.code is None or self.is_jitted

    def has_code_of(self, other: "PlayerSpec") -> bool:
        """Tell whether both have the same fingerprint, whatever their `_version_` says."""
        return (self.vouched_code or self.code) == (other.vouched_code or other.code)

    def is_set_like(self, other: "PlayerSpec") -> bool:
        """Whether they have the same settings, wherever the paths in them start."""
        is_portable = self.portable is not None and self.portable == other.portable
        return is_portable or self.settings == other.settings

    def other_file(self, now: "PlayerSpec") -> str | None:
        """The name of one of its files that `now` lacks, or has with another content."""
        for name, was in self.files.items():
            if was != now.files.get(name) and NOT_COUNTED not in (was, now.files.get(name)):
                return name
        return None

    @property
    def is_builtin(self) -> bool:
        return "." not in self.player

    @property
    def decisive_settings(self) -> dict[str, Any]:
        """A built-in player's are without the name of its weights, whose content is in `data`."""
        if not self.is_builtin:
            return self.settings
        # A transposition table changes the moves only if there is a time limit.
        neutral = [*_SWITCHED_OFF, ("transpositions", self.settings.get("time") is None)]
        return {k: v for k, v in self.settings.items() if k != "weights" and (k, v) not in neutral}

    @property
    def is_engine(self) -> bool:
        return self.is_builtin and "command" in self.settings

    @property
    def runs_users_code(self) -> bool:
        return self.code is not None and not self.is_engine

    @property
    def runs_plain_python(self) -> bool:
        return self.runs_users_code and not self.is_jitted

    @property
    def threads(self) -> int:
        threads = self.settings.get("threads")
        return threads if isinstance(threads, int) and threads > 0 else 1

    @property
    def depends_on_speed(self) -> bool:
        return self.settings.get("time") is not None or self.threads > 1 or bool(self.clock)


class Entrant(PlayerSpec):
    """A player with the label that a study shows for it."""

    label: str

    def with_time(self, seconds: float, label: str) -> "Entrant":
        """Return the same player with another value of its setting `time`."""
        return self.changed(
            label=label,
            settings=self.settings | {"time": seconds},
            portable=self.portable and digest([self.portable, seconds]),
            factory=replace(self.factory, arguments=self.factory.arguments | {"time": seconds}),
            id="",
        )


def with_twins_numbered(players: Iterable[Entrant]) -> list[Entrant]:
    """Equal players get other random numbers, so that their games are not all the same."""
    seen: Counter[str] = Counter()
    numbered = []
    for player in players:
        twin = seen[player.id]
        numbered.append(player.changed(twin=twin, id="") if twin else player)
        seen[player.id] += 1
    return numbered

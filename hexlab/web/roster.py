"""The players that the page may seat, and the settings that it may change."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError

from hexlab.config.players import player_names, resolve_player, settings_schema
from hexlab.errors import HexlabError, PlayerError, coded
from hexlab.loading.code_reader import CodeReader
from hexlab.parts.part import KINDS
from hexlab.players.htp import find_program
from hexlab.study.messages import unknown, validated
from hexlab.study.player import Entrant
from hexlab.web.game_state import Message

#: The paper's player, whose cutoff and threshold the analysis shows if neither side has any.
ADVISER = "phased"
MAX_NUMBER = 10**9
#: Budgets that are fine for a study, and too long to wait for at the board.
_CEILINGS = {"time": 60, "playouts": 5_000_000}
#: The page shows these settings first.
_MAIN = ("playouts", "time", "depth", "threshold", "cutoff", "mix", "exploration")
#: The page cannot give an engine its command, so these are offered only if they can start.
_NEED_A_PROGRAM = ("htp", "mohex")
_MAY_HAVE_SETTINGS = (*KINDS, "widening")
_TYPE_NAMES = {bool: "boolean", int: "integer", float: "number"}
_Key = Annotated[str, Field(pattern="^[a-z][a-z_]{0,39}$")]


class PlayerChoice(Message):
    player: str
    #: A mapping holds a built-in part's `name` and numbers, as a run's player may have them.
    settings: dict[str, bool | int | float | str | dict[_Key, bool | int | float | str] | None]


@dataclass(frozen=True)
class Setting:
    """A number or a choice. Free text, such as a command or a path, is never a `Setting`."""

    name: str
    value: object
    kind: Literal["integer", "number", "boolean", "choice"]
    help: str
    optional: bool
    choices: list[object]
    minimum: float
    maximum: float

    def check(self, value: object) -> None:
        if value is None and self.optional:
            return
        if self.kind in ("boolean", "choice"):
            if not any(type(value) is type(each) and value == each for each in self.choices):
                raise HexlabError(f"{self.name} must be {' or '.join(map(str, self.choices))}")
            return
        types = (int,) if self.kind == "integer" else (int, float)
        number = value if isinstance(value, int | float) and type(value) in types else math.nan
        if not self.minimum <= number <= self.maximum:
            code, kind = (
                ("wholeNumber", "whole number") if types == (int,) else ("number", "number")
            )
            english = f"{{name}} must be a {kind} from {{low:,.15g}} to {{high:,.15g}}"
            limits = {"low": self.minimum, "high": self.maximum}
            raise HexlabError(coded(code, english, name=self.name, **limits))


class Roster:
    """Read once, when the server starts. A broken player fails only when it is seated."""

    def __init__(self, config_dir: Path | None) -> None:
        self.config_dir = config_dir
        self._specs: dict[str, Entrant] = {}
        self._faults: dict[str, str] = {}
        self._settings: dict[str, dict[str, Setting]] = {}
        for name in player_names(config_dir):
            try:
                with CodeReader() as reader:
                    spec = resolve_player(name, config_dir=config_dir, reader=reader)
                    schema = settings_schema(name, config_dir, reader)
            except (HexlabError, PlayerError) as error:
                self._faults[name] = str(error)
                continue
            if name not in _NEED_A_PROGRAM or _has_program(spec):
                self._specs[name] = spec
                self._settings[name] = {each.name: each for each in _settings(spec, schema)}

    def entries(self) -> list[dict[str, Any]]:
        return [
            {
                "name": name,
                "settings": [asdict(setting) for setting in self._settings.get(name, {}).values()],
                "rule": rule_of(self._specs[name]) if name in self._specs else None,
            }
            for name in sorted([*self._specs, *self._faults])
        ]

    def check(self, seat: PlayerChoice) -> None:
        """Refuse whatever the page does not offer."""
        if seat.player in self._faults:
            raise HexlabError(self._faults[seat.player])
        if seat.player not in self._specs:
            raise unknown(f"unknown player {seat.player!r}", seat.player, self._specs)
        offered, spec = self._settings[seat.player], self._specs[seat.player]
        for name, value in seat.settings.items():
            if isinstance(value, dict) and spec.is_builtin and name in _MAY_HAVE_SETTINGS:
                _check_part(name, value)
            elif name in offered:
                offered[name].check(value)
            else:
                raise HexlabError(f"the page cannot set {name!r} for {seat.player}")
        if spec.is_builtin:
            validated(spec.factory.source, spec.factory.arguments | seat.settings)

    def seat_like(self, stored: Entrant) -> PlayerChoice | None:
        """A run's player, if the page may seat it: a run folder never chooses code or a file."""
        own = self._specs.get(stored.player)
        if not (own and own.factory.is_hexlabs and own.player == stored.player):
            return None
        changed = {key: stored.settings.get(key, value) for key, value in own.settings.items()}
        changed = {key: value for key, value in changed.items() if value != own.settings[key]}
        try:
            seat = PlayerChoice(player=stored.player, settings=changed)
            self.check(seat)
        except (HexlabError, ValidationError):
            return None
        return seat


def _check_part(kind: str, settings: dict[str, Any]) -> None:
    """The only text that a part's settings may hold is the name of a built-in part."""
    names = KINDS[kind].built_in if kind in KINDS else {}
    for key, value in settings.items():
        if isinstance(value, str) and not (key == "name" and value in names):
            raise HexlabError(f"the page cannot set {kind}.{key} to {value!r}")


def _has_program(spec: Entrant) -> bool:
    given = spec.factory.arguments
    return any(find_program(each, given["working_dir"]) for each in given["command"][:1])


def rule_of(spec: Entrant) -> dict[str, Any] | None:
    """For a built-in player on the circuit: its candidates, and how many change its phase."""
    settings = spec.settings
    if not spec.is_builtin or "cutoff" not in settings or settings["evaluation"] != "resistance":
        return None
    cutoff = settings["cutoff"]
    threshold = settings.get("threshold") if settings.get("phase_rule") == "count" else None
    return {"player": spec.label, "cutoff": cutoff, "threshold": threshold}


def _settings(spec: Entrant, described: dict[str, Any]) -> Iterator[Setting]:
    """A pydantic class describes its settings. For any other, the YAML file's values must do."""
    for name, value in sorted(spec.settings.items(), key=lambda item: item[0] not in _MAIN):
        field = described.get(name, {"type": _TYPE_NAMES.get(type(value))})
        schema, *alternatives = field.get("anyOf", [field])
        kind: Any = "choice" if "enum" in schema else schema.get("type")
        # A function of the user's is chosen in their files, never by the page.
        if kind not in ("choice", *_TYPE_NAMES.values()) or value not in schema.get(
            "enum", [value]
        ):
            continue
        maximum = schema.get("maximum", schema.get("exclusiveMaximum", MAX_NUMBER))
        minimum = schema.get("minimum", schema.get("exclusiveMinimum", -MAX_NUMBER))
        maximum = min(maximum, _CEILINGS.get(name, maximum))
        if isinstance(value, int | float):  # the file's own value is always allowed
            minimum, maximum = min(minimum, value), max(maximum, value)
        yield Setting(
            name=name,
            value=value,
            kind=kind,
            help=field.get("description", ""),
            optional={"type": "null"} in alternatives,
            choices=schema.get("enum", [True, False] if kind == "boolean" else []),
            minimum=minimum,
            maximum=maximum,
        )

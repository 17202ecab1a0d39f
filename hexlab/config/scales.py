"""From the setting `scale` to the players at their budgets."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, get_args

from pydantic import BaseModel, ConfigDict, Field

from hexlab.config.effects import unused_settings
from hexlab.config.line_ups import entrants
from hexlab.config.players import accepts, check_player
from hexlab.config.settings import SIDES, Settings
from hexlab.errors import HexlabError
from hexlab.loading.code_reader import CodeReader
from hexlab.players.settings import Playouts
from hexlab.study.labels import Definition
from hexlab.study.ladders import Units, design
from hexlab.study.messages import validated
from hexlab.study.player import Entrant, with_twins_numbered
from hexlab.study.scale import Rung, Scale, Unit

MAX_BUDGETS = 30
_NOT_WITH_A_SCALE = "sprt", "clock", "gauntlet", "opponents", "compare_by"
_Time = Annotated[float, Field(ge=1e-6, le=86_400)]


class _ScaleSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False)

    playouts: list[Playouts] | None = None
    time: list[_Time] | None = None
    seconds: dict[str, _Time] = {}


@dataclass(frozen=True)
class ScaledPlayers:
    """All that a scaling study needs from the settings. Its ladders follow from measured times."""

    asked: dict[Unit, list[float]]
    units: Units
    #: By their labels, the rungs that are known before anything is timed.
    known: dict[str, Entrant]
    #: Each player that has the setting `time`, at some time.
    timed: dict[str, Entrant]
    #: The times that the settings give, as the `config.yaml` of a run does.
    seconds: dict[str, float]

    def scale(self, seconds: Mapping[str, float]) -> Scale:
        scale = design(self.asked, self.units, self.seconds | dict(seconds))
        if len({rung.label for rung in scale.rungs}) < len(scale.rungs):
            raise HexlabError(
                "two players would have the same label at one of the budgets; "
                "give one a different label"
            )
        return scale

    def pairs(self, scale: Scale) -> list[tuple[Entrant, Entrant]]:
        players = {
            rung.label: self.known.get(rung.label)
            or self.timed[rung.player].with_time(rung.budget or 0, rung.label)
            for rung in scale.rungs
        }
        meetings = dict.fromkeys(each for ladder in scale.meetings.values() for each in ladder)
        return [(players[a], players[b]) for a, b in meetings]


def scaled_players(
    tree: Settings, given: Settings, folder: Path | None, reader: CodeReader
) -> ScaledPlayers:
    """Check the setting `scale` and its players. `given` has the settings as they were typed."""
    asked, seconds = _checked(tree, given)
    listed = tree["players"] if "players" in tree else [tree[side] for side in SIDES]
    named = entrants(tree, set(asked), folder, reader)
    definitions = {player.label: each for player, each in zip(named, listed, strict=True)}
    units = {p.label: _units(p, definitions[p.label], tree["size"], folder, reader) for p in named}
    for unit in asked:
        if not any(unit in each for each in units.values()):
            raise HexlabError(
                f"none of {', '.join(units)} plays by a budget of {unit}, so there is nothing "
                "to scale. Play a match or a tournament."
            )

    def entrant(rung: Rung) -> Entrant:
        changes = {"label": rung.label} | ({rung.unit: rung.budget} if rung.unit else {})
        return check_player(definitions[rung.player] | changes, folder, reader, f"{rung.player}.")

    # A player keeps its number as a twin at each budget, also where its twin does not play.
    rungs = design(asked, units, {}).rungs
    firsts = (next(rung for rung in rungs if rung.player == player) for player in units)
    twins = dict(zip(units, with_twins_numbered(map(entrant, firsts)), strict=True))

    def numbered(rung: Rung) -> Entrant:
        return entrant(rung).changed(twin=twins[rung.player].twin, id="")

    timed = (Rung(player=p, label=p, unit="time", budget=1.0) for p in units if "time" in units[p])
    known = {rung.label: numbered(rung) for rung in rungs}
    return ScaledPlayers(asked, units, known, {r.player: numbered(r) for r in timed}, seconds)


def _units(
    player: Entrant, definition: Definition, size: int, folder: Path | None, reader: CodeReader
) -> list[Unit]:
    """List the kinds of budget that the player plays by."""
    if player.clock:
        raise HexlabError(f"{player.label} has a clock, which a scaling study cannot use")
    unused = unused_settings(player, size)
    return [u for u in get_args(Unit) if accepts(definition, u, folder, reader) and u not in unused]


def _checked(tree: Settings, given: Settings) -> tuple[dict[Unit, list[float]], dict[str, float]]:
    example = "such as playouts=2000,4000,8000 or time=0.01,0.02,0.04"
    if not isinstance(tree["scale"], dict):
        raise HexlabError("write a scaling study as `scale: {playouts: [2000, 4000, 8000]}`")
    found = validated(
        _ScaleSettings, {k: _listed(k, v) for k, v in tree["scale"].items()}, "scale."
    )
    listed = {unit: getattr(found, unit) for unit in get_args(Unit)}
    if not (asked := {unit: sorted(each) for unit, each in listed.items() if each is not None}):
        raise HexlabError(f"a scaling study needs budgets, {example}")
    for unit, budgets in asked.items():
        if not 2 <= len(budgets) <= MAX_BUDGETS:
            raise HexlabError(f"a scaling study needs 2 to {MAX_BUDGETS} budgets, {example}")
        if repeated := [each for each in budgets if budgets.count(each) > 1]:
            raise HexlabError(f"{unit}: the budget {repeated[0]} is given twice")
        if fixed := given.keys() & {f"{head}.{unit}" for head in (*SIDES, "players")}:
            raise HexlabError(
                f"{min(fixed)} cannot be given: the scaling study sets each player's {unit}"
            )
    if unfit := [key for key in _NOT_WITH_A_SCALE if tree[key]]:
        raise HexlabError(f"{unfit[0]} cannot be used in a scaling study")
    return asked, found.seconds


def _listed(key: str, value: Any) -> Any:
    return [value] if key != "seconds" and isinstance(value, int | float) else value

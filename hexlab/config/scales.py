"""From the setting `scale` to the players at their budgets."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from hexlab.config.line_ups import entrants
from hexlab.config.messages import validated
from hexlab.config.players import accepts, check_player
from hexlab.config.scale_design import design, meetings
from hexlab.config.settings import SIDES, Settings
from hexlab.errors import HexlabError
from hexlab.identity.inspector import Inspector
from hexlab.players.settings import Playouts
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


def scaled(
    tree: Settings, given: Settings, folder: Path | None, inspector: Inspector
) -> tuple[Scale, list[tuple[Entrant, Entrant]]]:
    """The scale, and the players of its pairings. `given` has the settings as they were typed."""
    unit, budgets, seconds = _checked(tree, given)
    definitions = tree["players"] if "players" in tree else [tree[side] for side in SIDES]
    named = entrants(tree, {unit}, folder, inspector)
    has_budget = {
        player.label: accepts(each, unit, folder) and _uses(player, unit, tree["size"])
        for each, player in zip(definitions, named, strict=True)
    }
    if not any(has_budget.values()):
        raise HexlabError(
            f"none of {', '.join(has_budget)} plays by a budget of {unit}, so there is nothing "
            "to scale. Play a match or a tournament."
        )
    scale = design(unit, budgets, has_budget, seconds)
    if len({rung.label for rung in scale.rungs}) < len(scale.rungs):
        raise HexlabError("a player's label is also another's at some budget; give it another")
    by_label = dict(zip(has_budget, definitions, strict=True))

    def entrant(rung: Rung) -> Entrant:
        changes = {"label": rung.label} | ({} if rung.budget is None else {unit: rung.budget})
        return check_player(by_label[rung.player] | changes, folder, inspector, f"{rung.player}.")

    # A player keeps its number as a twin at each budget, also where its twin does not play.
    firsts = (next(filter(scale.is_asked_for, scale.rungs_of(each))) for each in has_budget)
    twins = dict(zip(has_budget, with_twins_numbered(map(entrant, firsts)), strict=True))
    players = {r: entrant(r).changed(twin=twins[r.player].twin, id="") for r in scale.rungs}
    return scale, [(players[a], players[b]) for a, b in meetings(scale)]


def _uses(player: Entrant, unit: Unit, size: int) -> bool:
    if player.clock:
        raise HexlabError(f"{player.label} has a clock, which does not go with a scale of {unit}")
    factory = player.factory
    return not factory.is_hexlabs or unit not in factory.create().unused_settings(size)


def _checked(tree: Settings, given: Settings) -> tuple[Unit, list[float], dict[str, float]]:
    example = "such as playouts=500,1000,2000,4000 or time=0.01,0.02,0.04"
    if not isinstance(tree["scale"], dict):
        raise HexlabError("write a scale as `scale: {playouts: [500, 1000, 2000]}`")
    found = validated(
        _ScaleSettings, {k: _listed(k, v) for k, v in tree["scale"].items()}, "scale."
    )
    if (found.playouts is None) == (found.time is None):
        raise HexlabError(f"a scale needs budgets of one kind, {example}")
    unit: Unit = "time" if found.playouts is None else "playouts"
    budgets = sorted(found.playouts or found.time or [])
    if not 2 <= len(budgets) <= MAX_BUDGETS:
        raise HexlabError(f"a scale needs 2 to {MAX_BUDGETS} budgets, {example}")
    if repeated := [each for each in budgets if budgets.count(each) > 1]:
        raise HexlabError(f"{unit}: the budget {repeated[0]} is given twice")
    if unfit := [key for key in _NOT_WITH_A_SCALE if tree[key]]:
        raise HexlabError(f"{unfit[0]} does not go with a scale")
    if fixed := given.keys() & {f"{head}.{unit}" for head in (*SIDES, "players")}:
        raise HexlabError(f"{min(fixed)} cannot be given: the scale sets each player's {unit}")
    return unit, budgets, found.seconds


def _listed(key: str, value: Any) -> Any:
    return [value] if key != "seconds" and isinstance(value, int | float) else value

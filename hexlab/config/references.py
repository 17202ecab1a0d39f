"""When a study's interpolations are resolved: at once, or else for each condition of its sweep."""

from pathlib import Path

from hexlab.config.definitions import define_player
from hexlab.config.interpolation import has_interpolation, resolved
from hexlab.config.settings import SIDES, Execution, Settings
from hexlab.errors import HexlabError

#: These have one value for the whole study.
_UNSWEPT = (
    "name",
    "description",
    "gauntlet",
    "opponents",
    "anchor",
    "players",
    *Execution.model_fields,
)


def with_references_resolved(settings: Settings, folder: Path | None) -> Settings:
    """Only those stay open that depend on a swept key."""
    if not has_interpolation(settings):
        return settings
    swept = _swept_keys(settings["sweep"])
    settings = resolved(_with_definitions(settings, swept, folder), swept=swept)
    for key in _UNSWEPT:
        if has_interpolation(settings.get(key)):
            if key == "players":
                raise HexlabError("in players, ${...} cannot follow a swept key; use players.KEY")
            settings |= resolved({key: settings[key]})
    return settings


def dependent_changes(settings: Settings, changes: Settings) -> Settings:
    """The values that the open interpolations take with one condition's `changes`."""
    merged = {key: value for key, value in (settings | changes).items() if key != "sweep"}
    if not has_interpolation(merged):
        return {}
    values, found = resolved(merged), {}
    for side in SIDES:
        for key, value in merged[side].items() if isinstance(merged.get(side), dict) else ():
            if has_interpolation(value) and f"{side}.{key}" not in merged:
                found[f"{side}.{key}"] = values[side][key]
    return found | {
        key: values[key]
        for key, value in merged.items()
        if key not in SIDES and has_interpolation(value)
    }


def _swept_keys(sweep: Settings) -> set[str]:
    keys: set[str] = set()
    for key, values in sweep.items():
        keys.update(*values.values() if isinstance(values, dict) else [key.split("+")])
    return keys


def _with_definitions(settings: Settings, swept: set[str], folder: Path | None) -> Settings:
    """With `a` and `b` looked up, so that `${a.playouts}` finds a default too."""
    settings = dict(settings)
    for side in sorted(SIDES, key=lambda side: has_interpolation(_choice(settings[side]))):
        if has_interpolation(_choice(settings[side])):
            others = {key: each for key, each in settings.items() if not key.startswith(f"{side}.")}
            settings[side] = resolved(others, swept=swept - {side})[side]
        if has_interpolation(_choice(settings[side])):
            raise HexlabError(f"{side} cannot follow a swept key; sweep both, as in a.KEY+b.KEY")
        settings[side] = define_player(settings[side], folder)
    return settings


def _choice(player: object) -> object:
    return player.get("player") if isinstance(player, dict) else player

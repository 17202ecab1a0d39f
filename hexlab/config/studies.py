"""From settings to a study that is ready to play. Every check happens here, before any game."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from hexlab.arena.identity import with_keys
from hexlab.arena.labels import by_name, check_anchor
from hexlab.arena.openings import BUILT_IN, describe_openings
from hexlab.arena.study import Condition, Pairing, Study
from hexlab.config.catalogue import compose_player
from hexlab.config.definitions import as_folder, storable
from hexlab.config.grid import Grid, always_set, build_grid, conditions
from hexlab.config.interpolation import escaped, marked, resolved
from hexlab.config.pairings import Match, Tournament
from hexlab.config.references import dependent_changes, with_references_resolved
from hexlab.config.settings import (
    MAX_GAMES,
    SIDES,
    Execution,
    Settings,
    Terms,
    checked_execution,
    checked_terms,
    default_settings,
)
from hexlab.config.yaml_files import to_yaml
from hexlab.errors import HexlabError

MAX_PAIRINGS = 5_000

Kind = Literal["match", "sweep", "tournament"]


@dataclass(frozen=True)
class Plan:
    """`config` is the text of `config.yaml`, from which the same study can be planned again."""

    study: Study
    execution: Execution
    config: str


def plan_study(given: Settings, *, expect: Kind | None = None, fixed: Iterable[str] = ()) -> Plan:
    """`fixed` has the keys that the user just overrode, which a sweep must not overrule."""
    kind = _kind(given, expect)
    settings = marked(default_settings() | given)
    folder = as_folder(resolved({"config_dir": settings["config_dir"]})["config_dir"])
    settings = with_references_resolved(settings, folder)
    execution = checked_execution(settings)
    grid = build_grid(settings["sweep"], folder)
    swept = always_set(grid)
    for key in fixed:
        if key in swept and key not in grid:
            raise HexlabError(f"{key} cannot be given: the sweep over {swept[key]} sets it")
    settings = {key: value for key, value in settings.items() if key not in swept}
    line_up = (Tournament if kind == "tournament" else Match)(settings, folder)
    if len(list(conditions(grid))) * line_up.pairings > MAX_PAIRINGS:
        raise HexlabError(f"the study is past the limit of {MAX_PAIRINGS:,} pairings")
    study = Study(
        name=str(settings.get("name") or kind),
        description=str(settings.get("description") or ""),
        kind=kind,
        swept=tuple(grid),
        defaults=_unswept_values(grid, line_up.stored()),
        gauntlet=line_up.gauntlet,
        anchor=None if settings["anchor"] is None else str(settings["anchor"]),
        pairings=_pairings(settings, grid, line_up),
    )
    check_anchor(study)
    stored = _stored(study, settings, grid, line_up.stored())
    stored |= execution.model_dump(exclude={"out"}) | (
        {"config_dir": str(folder)} if folder else {}
    )
    return Plan(with_keys(study), execution, to_yaml(escaped(stored)))


def _kind(given: Settings, expect: Kind | None) -> Kind:
    keys = [key for key, value in given.items() if value is not None]
    for key, values in given["sweep"].items():
        cases = values.values() if isinstance(values, dict) else [key.split("+")]
        keys += [each for case in cases for each in case]
    heads = {key.partition(".")[0] for key in keys}
    if "players" in keys:
        if heads & set(SIDES):
            raise HexlabError("a tournament has players, not a and b; players.KEY sets them all")
        if expect in ("match", "sweep"):
            raise HexlabError(f"a {expect} has a and b; players is for a tournament")
        return "tournament"
    if expect == "tournament" or heads & {"players", "gauntlet", "opponents"}:
        raise HexlabError('a tournament needs its players, as in "players=[uct,phased]"')
    if expect == "match" and given["sweep"]:
        raise HexlabError(f"{next(iter(given['sweep']))} has several values; that is a sweep")
    if expect == "sweep" and not given["sweep"]:
        raise HexlabError("a sweep needs a key with several values, such as a.threshold=0,30,122")
    return "sweep" if given["sweep"] else "match"


def _pairings(settings: Settings, grid: Grid, line_up: Match | Tournament) -> tuple[Pairing, ...]:
    planned = []
    for condition, swept in conditions(grid):
        changes = swept | dependent_changes(settings, swept)
        planned.append((condition, changes, checked_terms(settings | changes)))
    games = line_up.pairings * sum(terms.games for _, _, terms in planned)
    if games > MAX_GAMES:
        raise HexlabError(f"{games:,} games are past the limit of {MAX_GAMES:,} in a study")
    sources = dict.fromkeys((terms.openings, terms.size, terms.swap) for _, _, terms in planned)
    books = {source: describe_openings(*source) for source in sources}
    return tuple(
        Pairing(
            condition=condition,
            a=a,
            b=b,
            openings_version=books[terms.openings, terms.size, terms.swap][0],
            openings_count=books[terms.openings, terms.size, terms.swap][1],
            **dict(terms),
        )
        for condition, changes, terms in planned
        for a, b in line_up.meetings(changes)
    )


def _unswept_values(grid: Grid, players: Settings) -> Condition:
    """What a built-in player, or the run, has for each swept key by default."""
    values = {key: value for key, value in default_settings().items() if key in ("size", "swap")}
    for side in SIDES:
        if name := players.get(side, {}).get("player"):
            values |= {f"{side}.{key}": value for key, value in compose_player(name).items()}
    found = {key: values.get(key.partition("+")[0]) for key in grid}
    return {key: value for key, value in found.items() if isinstance(value, int | float | str)}


def _stored(study: Study, settings: Settings, grid: Grid, players: Settings) -> Settings:
    stored: Settings = {"name": study.name}
    if study.anchor is not None:
        stored["anchor"] = study.anchor
    if study.description:
        stored["description"] = study.description
    chosen = {key for cases in grid.values() for case in cases for key in case.settings}
    # A dotted key is already part of its player, unless the sweep brings in other players.
    merged = {f"{side}." for side in SIDES if side not in chosen}
    stored |= {key: each for key, each in players.items() if key[:2] not in merged}
    for key, value in settings.items():
        if key.partition(".")[0] in Terms.model_fields:
            stored[key] = value
    if stored.get("openings", "none") not in BUILT_IN and "${" not in stored["openings"]:
        stored["openings"] = str(Path(stored["openings"]).expanduser().resolve())
    stored = _storable(stored)
    if grid:
        stored["sweep"] = {key: _stored_values(key, settings, grid) for key in grid}
    return stored


def _stored_values(key: str, settings: Settings, grid: Grid) -> Any:
    if isinstance(settings["sweep"][key], dict):
        return {case.shown: _storable(case.settings) for case in grid[key]}
    first = key.partition("+")[0]
    if first in SIDES:
        return [storable(case.settings[first]) | {"label": case.shown} for case in grid[key]]
    return [by_name(value) for value in settings["sweep"][key]]


def _storable(settings: Settings) -> Settings:
    stored: Settings = {
        key: storable(value) if key in SIDES else by_name(value) for key, value in settings.items()
    }
    if "players" in stored:
        stored["players"] = [storable(each) for each in stored["players"]]
    return stored

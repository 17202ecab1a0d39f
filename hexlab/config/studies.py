"""From settings to a study that is ready to play. Every check happens here, before any game."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal

from hexlab.arena.openings import describe_openings
from hexlab.config.catalogue import compose_player
from hexlab.config.conditions import as_tree, defined_players
from hexlab.config.definitions import as_folder, storable
from hexlab.config.effects import check_effects
from hexlab.config.grid import (
    Grid,
    always_set,
    build_grid,
    conditions,
    names_later,
    with_players_defined,
)
from hexlab.config.interpolation import is_interpolation, resolved
from hexlab.config.line_ups import entrants, meetings
from hexlab.config.paths import with_absolute_paths, with_found_paths
from hexlab.config.scales import ScaledPlayers, scaled_players
from hexlab.config.settings import (
    MAX_GAMES,
    SIDES,
    Execution,
    Settings,
    Terms,
    checked_execution,
    checked_language,
    checked_terms,
    default_settings,
    keys_set_by,
)
from hexlab.errors import HexlabError
from hexlab.loading.code_reader import CodeReader
from hexlab.study.messages import unknown
from hexlab.study.pairing import Condition, Pairing
from hexlab.study.player import Entrant
from hexlab.study.scale import Scale
from hexlab.study.study import Study
from hexlab.study.values import by_name, unresolved

MAX_PAIRINGS = 5_000
Kind = Literal["match", "sweep", "tournament", "scale"]


@dataclass(frozen=True)
class Plan:
    """`config` is the content of `config.yaml`, from which the same study can be planned again."""

    study: Study
    execution: Execution
    config: Settings
    #: The players of a scaling study.
    scaled: ScaledPlayers | None = None

    def with_times(self, seconds: Mapping[str, float]) -> "Plan":
        """Complete the plan of a scaling study with the times of its rungs. Nothing is read."""
        assert self.scaled and self.study.scale
        scale, first = (
            self.scaled.scale(self.study.scale.seconds | dict(seconds)),
            self.study.pairings[0],
        )
        pairs = self.scaled.pairs(scale)
        _check_size(len(pairs), len(pairs) * first.games)
        pairings = tuple(first.changed(a=a, b=b, key="") for a, b in pairs)
        study = self.study.changed(pairings=pairings, scale=scale)
        return replace(self, study=study, config=self.config | _stored_scale(self.scaled, scale))


def plan_study(given: Settings, *, expect: Kind | None = None, fixed: Iterable[str] = ()) -> Plan:
    """Plan a study. `fixed` has the keys that the user just gave, which no sweep may overrule."""
    with CodeReader() as reader:
        return plan_with(reader, given, expect, fixed)


def plan_with(
    reader: CodeReader, given: Settings, expect: Kind | None = None, fixed: Iterable[str] = ()
) -> Plan:
    """Plan a study in which code and files are as the reader first saw them."""
    given = {"sweep": {}} | given
    settings = default_settings() | given
    ranks_players = _is_tournament(given, expect)
    folder = as_folder(resolved(settings, ["config_dir"])["config_dir"])
    if ranks_players:
        del settings["a"], settings["b"]
        settings["players"] = defined_players(settings, folder)
    settings = with_players_defined(settings, folder)
    grid = build_grid(_sweep(settings, folder, reader), folder)
    swept_by = always_set(grid)
    for key in fixed:
        if key in swept_by and key not in grid:
            raise HexlabError(f"{key} cannot be given: the sweep over {swept_by[key]} sets it")

    trees = [
        (condition, resolved(as_tree(settings | changes, folder, reader)))
        for condition, changes in conditions(grid)
    ]
    first, scaled, scale = trees[0][1], None, None
    if first["scale"] is not None or expect == "scale":
        if grid or expect not in (None, "scale"):
            raise HexlabError("a scaling study cannot be combined with a sweep or a match")
        scaled = scaled_players(first | {"scale": first["scale"] or {}}, given, folder, reader)
        scale = scaled.scale({})
        pairs = scaled.pairs(scale)
        pairings = _pairings(trees, lambda _: pairs)
    else:
        pairings = _pairings(trees, partial(_line_up, grid=grid, folder=folder, reader=reader))
    check_effects(pairings, list(grid))
    if first["log_engines"] and not any(p.code for each in pairings for p in each.players):
        raise HexlabError("log_engines has no effect: no player is an engine or a Python player")
    study = Study(
        name=str(first.get("name") or _name(pairings, grid, ranks_players, scale)),
        description=str(first.get("description") or ""),
        pairings=pairings,
        swept=tuple(grid),
        defaults=_unswept_values(grid, settings),
        ranks_players=ranks_players or bool(scale),
        scale=scale,
        gauntlet=None if first["gauntlet"] is None else str(first["gauntlet"]),
        language=checked_language(first["language"]),
        compare_by=_compared_key(first["compare_by"], grid),
    ).with_anchor(first["anchor"])
    stored = (settings if grid else first) | {"name": first.get("name")}
    if scaled and scale:
        stored |= _stored_scale(scaled, scale)
    return Plan(study, checked_execution(first), _stored(stored, grid), scaled)


def _stored_scale(scaled: ScaledPlayers, scale: Scale) -> Settings:
    """The measured times are stored too, so that a repeat of the run has the same ladders."""
    return {"scale": scaled.asked | ({"seconds": scale.seconds} if scale.seconds else {})}


def _check_size(pairings: int, games: int) -> None:
    if pairings > MAX_PAIRINGS:
        raise HexlabError(f"the study is past the limit of {MAX_PAIRINGS:,} pairings")
    if games > MAX_GAMES:
        raise HexlabError(f"{games:,} games are past the limit of {MAX_GAMES:,} in a study")


def _is_tournament(given: Settings, expect: Kind | None) -> bool:
    """Also refuse settings that do not fit the kind of study that the command expects."""
    keys = [key for key, value in given.items() if value is not None]
    for key, values in given["sweep"].items():
        keys += keys_set_by(key, values)
    heads = {key.partition(".")[0] for key in keys}
    if "players" in keys:
        if heads & set(SIDES):
            raise HexlabError(
                "a tournament takes players, and not a and b; "
                "use players.KEY to change a setting of all players"
            )
        if expect in ("match", "sweep"):
            raise HexlabError(
                f"a {expect} takes a and b; the setting players is only for a tournament"
            )
        return True
    if expect == "tournament" or heads & {"players", "gauntlet", "opponents"}:
        raise HexlabError('a tournament needs its players, as in "players=[uct,phased]"')
    if expect == "match" and given["sweep"]:
        raise HexlabError(f"{next(iter(given['sweep']))} has several values, but a match takes one")
    if expect == "sweep" and not given["sweep"]:
        raise HexlabError(
            "a sweep needs values with commas between them, as in a.threshold=0,30,122"
        )
    return False


def _compared_key(key: object, grid: Grid) -> str | None:
    if key is not None and len(grid.get(str(key), ())) < 2:
        raise unknown(f"compare_by={key}: the study does not sweep that key", key, grid)
    return None if key is None else str(key)


def _sweep(settings: Settings, folder: Path | None, reader: CodeReader) -> Settings:
    """A listed value names its condition, so it is resolved before the sweep is expanded."""
    lists = {key: each for key, each in settings["sweep"].items() if isinstance(each, list)}
    if any(is_interpolation(value) for values in lists.values() for value in values):
        tree = as_tree(settings, folder, reader)
        lists = resolved(tree | {"sweep": lists}, ["sweep"])["sweep"]
    return dict(settings["sweep"] | lists)


def _line_up(
    tree: Settings, grid: Grid, folder: Path | None, reader: CodeReader
) -> list[tuple[Entrant, Entrant]]:
    keys = (key for cases in grid.values() for case in cases for key in case.settings)
    swept = {key.partition(".")[2] for key in keys if "." in key} - {"label"}
    players = entrants(tree, swept, folder, reader)
    pairs = meetings([each.label for each in players], tree["gauntlet"], tree["opponents"])
    return [(players[a], players[b]) for a, b in pairs]


def _pairings(
    trees: list[tuple[Condition, Settings]],
    line_up: Callable[[Settings], list[tuple[Entrant, Entrant]]],
) -> tuple[Pairing, ...]:
    all_terms = [checked_terms(tree) for _, tree in trees]
    book, pairings = cache(describe_openings), []
    for (condition, tree), terms in zip(trees, all_terms, strict=True):
        pairs = line_up(tree)
        _check_size(len(trees) * len(pairs), len(pairs) * sum(each.games for each in all_terms))
        version, count = book(terms.openings, terms.size, terms.swap)
        fields: Settings = dict(
            terms, condition=condition, openings_version=version, openings_count=count
        )
        pairings += [Pairing(a=a, b=b, **fields) for a, b in pairs]
    return tuple(pairings)


def _name(
    pairings: tuple[Pairing, ...], grid: Grid, ranks_players: bool, scale: Scale | None
) -> str:
    """Name a study after its players and its swept keys."""
    if scale:
        return f"{' vs '.join(scale.players[-3:])} by {scale.unit}"
    if ranks_players:
        labels = list(dict.fromkeys(each.label for row in pairings for each in row.players))
        who = ", ".join(labels[:3])
        if len(labels) > 3:
            who += f" and {len(labels) - 3} more"
    else:
        sides = ({row.players[side].label for row in pairings} for side in (0, 1))
        who = " vs ".join(labels.pop() if len(labels) == 1 else "several" for labels in sides)
    keys = [key.rpartition(".")[2] for key in grid if key not in SIDES]
    return f"{who} by {' and '.join(keys)}" if keys else who


def _unswept_values(grid: Grid, settings: Settings) -> Condition:
    """Find the default of each swept key, if the run or a built-in player has one."""
    values = {key: value for key, value in default_settings().items() if key in ("size", "swap")}
    for side in SIDES:
        is_fixed = side in settings and side not in always_set(grid)
        if is_fixed and not names_later(settings[side]) and (name := settings[side].get("player")):
            values |= {f"{side}.{key}": value for key, value in compose_player(name).items()}
    found = {key: values.get(key.partition("+")[0]) for key in grid}
    return {key: value for key, value in found.items() if isinstance(value, int | float | str)}


def _stored(settings: Settings, grid: Grid) -> Settings:
    """Write out every player in the settings, so that later defaults do not change them."""
    dropped = {"sweep", "out", *always_set(grid)}
    optional = "name", "gauntlet", "opponents", "anchor", "compare_by", "config_dir", "scale"
    dropped |= {key for key in optional if settings[key] is None}
    order = ["name", "description", *SIDES, "players", *Terms.model_fields]
    places = {head: place for place, head in enumerate(order)}
    keys = sorted(settings, key=lambda key: places.get(key.partition(".")[0], len(order)))
    stored = _storable({key: settings[key] for key in keys if key not in dropped})
    sweep: dict[str, Any] = {}
    for key, cases in grid.items():
        if isinstance(settings["sweep"][key], dict):
            sweep[key] = {case.shown: _storable(case.settings) for case in cases}
        else:
            first = key.partition("+")[0]
            sweep[key] = [_storable(case.settings)[first] for case in cases]
    return stored | ({"sweep": sweep} if sweep else {})


def _storable(settings: Settings) -> Settings:
    stored: Settings = {}
    for key, value in settings.items():
        if key == "players":
            stored[key] = list(map(storable, value))
        elif key in SIDES and not names_later(value):
            stored[key] = storable(value)
        else:
            stored |= with_absolute_paths({key: unresolved(by_name(value))}, [Path.cwd()])
            if "." in key:  # a setting of a player
                name = key.rpartition(".")[2]
                stored[key] = with_found_paths({name: stored[key]})[name]
    return stored

"""From a name, a mapping, a class or an object to a player's definition."""

from collections.abc import Mapping
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException
from pydantic import BaseModel

from hexlab.config.catalogue import builtin_classes, compose_player, player_files
from hexlab.config.interpolation import first_line
from hexlab.config.paths import with_absolute_paths, with_found_paths
from hexlab.errors import HexlabError
from hexlab.loading.clocks import as_clock
from hexlab.parts.part import KINDS
from hexlab.study.labels import FOLDER, IDENTITY, Definition
from hexlab.study.messages import unknown
from hexlab.study.values import by_name, unresolved
from hexlab.support.nested import map_values
from hexlab.support.paths import absolute
from hexlab.support.user_functions import name_of


def as_folder(config_dir: object) -> Path | None:
    if config_dir is None:
        return None
    if not isinstance(config_dir, str | PathLike):
        raise HexlabError(f"config_dir must be a folder, not {config_dir!r}")
    return Path(config_dir).expanduser().resolve()


def plain(value: Any) -> Any:
    """The same value as YAML would give it: lists for arrays and ranges, text for paths."""
    if OmegaConf.is_config(value):
        try:
            value = OmegaConf.to_container(value, resolve=True, throw_on_missing=True)
        except OmegaConfBaseException as error:
            raise HexlabError(f"cannot resolve the settings: {first_line(error)}") from error
    if isinstance(value, Mapping):
        return {plain(key): plain(each) for key, each in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple | range) and not hasattr(value, "choose"):
        return [plain(each) for each in value]
    return fspath(value) if isinstance(value, PathLike) else value


def define_player(choice: object, folder: Path | None) -> Definition:
    """Look up the player's file, and put the settings that `choice` gives on top."""
    given = dict(choice) if isinstance(choice, Mapping) else {"player": choice}
    who = given.pop("player", None)
    if isinstance(who, str) and "." in who and who not in player_files(folder):
        base: Definition = {"_target_": who, "label": who}
    elif isinstance(who, str):
        base = {"label": who} | compose_player(who, folder)
    elif isinstance(who, type):
        base = {"_target_": who}
    elif isinstance(who, BaseModel) and name_of(type(who)) in builtin_classes():
        base = {"_target_": name_of(type(who)), **map_values(dict(who), _as_plain_data)}
    elif hasattr(who, "choose"):
        label = getattr(who, "label", None)
        base = {"_object_": who, "label": label if isinstance(label, str) else type(who).__name__}
    elif callable(who):
        base = {"_target_": who, "label": name_of(who).removeprefix("__main__.")}
    elif who is None and given.keys() & {"_target_", "_object_"}:
        base = {}
    else:
        raise HexlabError(
            f"{choice!r} is not a player: expected a name, settings with `player: NAME`, "
            "a search function, or an object with choose(board, rng)"
        )
    definition = base | {str(key): value for key, value in given.items()}
    if "_object_" in definition:
        return definition
    if "_target_" not in definition:
        raise HexlabError(f"player {who!r} needs `_target_: module.Class` or `defaults: [PLAYER]`")
    target = definition.pop("_target_")
    path = name_of(target) if callable(target) else str(target)
    if name := builtin_classes().get(path):
        return {"player": name, "label": name} | _defaults(name) | definition
    own_folder = definition.get(FOLDER)
    label = absolute(own_folder).name if isinstance(own_folder, str) else path.rpartition(".")[2]
    return {"_target_": target, "label": label} | definition


def with_changes(
    definition: Definition, changes: Mapping[str, Any], prefix: str = ""
) -> Definition:
    """A key may reach into a setting, as in `model.width`, or remove one, as in `~depth`."""
    changed = dict(definition)
    # A setting is replaced before its own settings are changed.
    for key, value in sorted(changes.items(), key=lambda change: change[0].count(".")):
        head, dot, rest = key.removeprefix("~").partition(".")
        if dot and head in (*KINDS, "widening") and head in changed:
            changed[head] = _as_mapping(changed[head])
        if dot and head == "clock":
            changed[head] = as_clock(changed.get(head) or {})
        if dot and isinstance(changed.get(head), dict):
            inner = {f"~{rest}" if key.startswith("~") else rest: value}
            changed[head] = with_changes(changed[head], inner, f"{prefix}{head}.")
        elif not key.startswith("~"):
            changed[key] = value
        elif key[1:] not in changed or head in IDENTITY:
            names = changed.keys() - IDENTITY
            raise unknown(f"~{prefix}{key[1:]}: there is no such setting to remove", head, names)
        elif "player" in changed and head in (defaults := _defaults(changed["player"])):
            changed[head] = defaults[head]
        else:
            del changed[head]
    return changed


def _as_mapping(part: Any) -> Any:
    """A part's setting, in the form that can hold the part's own settings."""
    if isinstance(part, str) and "." not in part:
        return {"name": part}
    return {"_target_": part} if isinstance(part, str) or callable(part) else part or {}


def storable(definition: Definition) -> Definition:
    """The definition as YAML can hold it, without a label that says nothing new."""
    stored = dict(definition)
    if "_object_" in stored:
        stored["_object_"] = name_of(type(definition["_object_"]))
    if stored["label"] == stored.get("player"):
        del stored["label"]
    stored = with_found_paths(unresolved(by_name(stored)))
    has_paths = "player" in stored or FOLDER in stored
    return dict(with_absolute_paths(stored, [Path.cwd()]) if has_paths else stored)


def _as_plain_data(value: Any) -> Any:
    return value.model_dump() if isinstance(value, BaseModel) else value


def _defaults(builtin: str) -> dict[str, Any]:
    return {key: value for key, value in compose_player(builtin).items() if key != "_target_"}

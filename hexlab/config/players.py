"""From a player's definition to a checked `Entrant`."""

import pickle
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from hexlab.config.catalogue import compose_player, player_files, recipe_files
from hexlab.config.definitions import as_folder, define_player, plain, with_changes
from hexlab.config.paths import with_absolute_paths
from hexlab.errors import HexlabError
from hexlab.identity.inspector import Inspector
from hexlab.loading.classes import (
    check_names,
    defaults_of,
    entrant_of_class,
    parameters_of,
    schema_of,
    settings_and_clock,
    target_of,
)
from hexlab.loading.code_reader import CodeReader, hand_to_script
from hexlab.loading.imports import with_functions
from hexlab.loading.makeup import METADATA_KEYS, Makeup, entrant_from, own_settings
from hexlab.parts.part import read_part
from hexlab.players.protocol import Player
from hexlab.players.search_function import BUDGET, SearchFunction
from hexlab.study.labels import MAX_LABEL, Definition
from hexlab.study.messages import unknown, validated
from hexlab.study.player import Entrant, PlayerFactory
from hexlab.study.values import Resolved, by_name
from hexlab.support.copies import Original
from hexlab.support.nested import map_text, texts_in, values_in
from hexlab.support.user_functions import RECIPES, fault, name_of, signature_of
from hexlab.support.yaml_scalars import with_values

ConfigDir = str | PathLike[str] | None


def load_player(name: object, /, *, config_dir: ConfigDir = None, **settings: Any) -> Player:
    """Create a player in this process. Its method `choose(board, rng)` then chooses a move.

    Args:
        name: A player's name, or a search function.
        config_dir: A folder with custom players and their modules.
        settings: The settings to change, such as `playouts=500`.
    """
    with CodeReader(starts_processes=False) as reader:
        factory = resolve_player(name, settings, config_dir, reader).factory
    with factory.running():
        player: Player = factory.create()
    if factory.space:
        hand_to_script(factory.space)
    return player


def player_names(config_dir: ConfigDir = None) -> list[str]:
    return [*player_files(as_folder(config_dir)), *(RECIPES + name for name in recipe_files())]


def resolve_player(
    choice: object,
    overrides: Mapping[str, Any] | None = None,
    config_dir: ConfigDir = None,
    reader: CodeReader | None = None,
) -> Entrant:
    folder = as_folder(config_dir)
    definition = with_changes(define_player(choice, folder), plain(overrides or {}))
    with CodeReader() as own_reader:
        return check_player(definition, folder, reader or own_reader)


def settings_schema(name: str, folder: Path | None, reader: CodeReader) -> dict[str, Any]:
    """Describe the player's settings in JSON Schema, as far as its class does."""
    return reader.call(schema_of, _with_target(define_player(name, folder)), folder)


def settings_defaults(name: str, folder: Path | None, reader: CodeReader) -> dict[str, Any]:
    """Return the defaults that the player's code gives its settings."""
    return reader.call(defaults_of, _with_target(define_player(name, folder)), folder)


def accepts(definition: Definition, setting: str, folder: Path | None, reader: CodeReader) -> bool:
    """Tell whether the player has this setting."""
    setting = setting.removeprefix("~").partition(".")[0]
    if setting in (*METADATA_KEYS, "clock"):
        return True
    if "_object_" in definition:
        return False
    if setting in definition:
        return True
    return setting in reader.call(parameters_of, _with_target(definition), folder)


def check_player(
    definition: Definition, folder: Path | None, reader: CodeReader, prefix: str = ""
) -> Entrant:
    """Check the definition. In messages, `prefix`, such as "a.", goes before a setting's name."""
    label = _checked_label(definition.get("label"), prefix)
    definition = _with_target(definition) | {"label": label}
    check = entrant_of_class if reader.has_own_process(definition, folder) else _entrant
    return reader.call(check, definition, folder, prefix)


def _with_target(definition: Definition) -> Definition:
    if "player" not in definition:
        return definition
    return definition | {"_target_": compose_player(definition["player"])["_target_"]}


def _entrant(
    definition: Definition, folder: Path | None, inspector: Inspector, prefix: str
) -> Entrant:
    data_folder = inspector.space.folder or Path.cwd()
    if "_object_" in definition:
        makeup = _of_object(definition)
    elif "player" in definition:
        makeup = _of_builtin(definition, folder, data_folder, prefix)
    elif isinstance(target := target_of(definition, folder), type):
        return entrant_of_class(definition, folder, inspector, prefix)
    else:
        makeup = _of_search(target, definition, data_folder, prefix)
    return entrant_from(makeup, definition, folder, inspector, prefix)


def _of_builtin(
    definition: Definition, folder: Path | None, data_folder: Path, prefix: str
) -> Makeup:
    cls = target_of(definition, None)
    given, clock = settings_and_clock(cls, definition)
    given = with_absolute_paths(given, [data_folder])
    check_names(cls, definition["label"], given, prefix)
    player = validated(cls, with_functions(map_text(given, str), folder, prefix), prefix)
    with_text = {key: value for key, value in given.items() if _has_secret(value)}
    return Makeup(
        player=definition["player"],
        settings=player.model_dump(mode="json") | with_text,
        factory=PlayerFactory(cls, dict(player)),
        code=list(filter(callable, values_in(dict(player)))),
        version=player.behaviour_version(),
        clock=clock,
    )


def _of_search(function: Any, definition: Definition, data_folder: Path, prefix: str) -> Makeup:
    """A parameter `playouts` gives the search another default budget, and is told the budget."""
    given, label = with_values(own_settings(definition)), definition["label"]
    clock, parameters = given.pop("clock", None), signature_of(function).parameters
    own_names = list(parameters)[3:]
    if taken := {"time", "label", "clock", "player"} & set(own_names):
        complaint = f"cannot have a parameter {min(taken)}: hexlab has a setting of that name"
        raise fault(function, "search", complaint)
    names = [*BUDGET, "network", *own_names]
    if key := min(given.keys() - names, default=None):
        raise unknown(f"{prefix}{key}: {label} has no such setting", key, [*names, "label"])
    values = map_text(with_absolute_paths(given, [data_folder]), str)
    own = {key: value for key, value in values.items() if key in own_names}
    part = read_part("search", {"_target_": function} | own)
    budget = BUDGET | {key: value for key, value in values.items() if key not in own}
    budget |= {key: value for key, value in part.settings.items() if key in BUDGET}
    player = validated(SearchFunction, budget | {"function": part.as_setting}, prefix)
    settings = player.model_dump(mode="json", exclude={"function"}, exclude_unset=True)
    settings |= by_name(part.settings)
    settings |= {key: value for key, value in given.items() if _has_secret(value)}
    factory = PlayerFactory(SearchFunction, dict(player))
    version = player.behaviour_version()
    return Makeup(name_of(function), settings, factory, [function], version, clock)


def _has_secret(value: object) -> bool:
    return any(isinstance(text, Resolved) and text.secrets for text in texts_in(value))


def _checked_label(label: object, prefix: str) -> str:
    text = str(label) if isinstance(label, str | int | float) else ""
    if not text.strip() or len(text) > MAX_LABEL or len(text.splitlines()) > 1:
        raise HexlabError(f"{prefix}label must be one line of 1 to {MAX_LABEL} characters")
    return text


def _of_object(definition: Definition) -> Makeup:
    player, label, settings = definition["_object_"], definition["label"], own_settings(definition)
    clock = settings.pop("clock", None)
    if isinstance(player, str):
        raise HexlabError(f"{label} was a Python object ({player}), so only Python can run it")
    if settings:
        raise HexlabError(
            f"cannot set {next(iter(settings))!r} on the object {label}; pass its class instead"
        )
    try:
        original = Original(player)
    except (pickle.PicklingError, TypeError) as error:
        raise HexlabError(
            f"{label} cannot be copied for each game ({error}); pass its class instead"
        ) from error
    held = plain(getattr(player, "__dict__", {}))
    public = {key: value for key, value in held.items() if key[0] != "_" and key != "label"}
    numbers = {
        key: repr(value) if isinstance(value, float) and not np.isfinite(value) else value
        for key, value in public.items()
        if isinstance(value, int | float)
    }
    return Makeup(
        player=name_of(type(player)),
        settings=numbers,
        factory=PlayerFactory(original),
        code=[type(player), player],
        clock=clock,
        private=tuple(value for value in public.values() if isinstance(value, str)),
    )

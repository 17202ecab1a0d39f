"""From a player's definition to a checked `PlayerSpec`."""

import inspect
import json
import pickle
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np
from hydra.errors import HydraException
from hydra.utils import instantiate
from pydantic import BaseModel, ValidationError

from hexlab.arena.factories import FromClass, FromObject
from hexlab.arena.labels import IDENTITY, MAX_LABEL, Definition, by_name
from hexlab.arena.study import LATER_SETTINGS, PlayerSpec
from hexlab.config import format_1
from hexlab.config.catalogue import builtin_classes, player_files
from hexlab.config.composition import first_line
from hexlab.config.definitions import as_folder, define_player, plain, with_changes
from hexlab.config.fingerprints import fingerprint, own_code
from hexlab.config.imports import find_class, find_function
from hexlab.config.interpolation import escaped
from hexlab.config.messages import invalid, unknown
from hexlab.errors import HexlabError
from hexlab.files import LoadedFile
from hexlab.players.base import BuiltinPlayer
from hexlab.players.protocol import Player
from hexlab.user_functions import FUNCTION_SETTINGS, name_of

VERSION = "_version_"
#: Keys that tell Hydra's `instantiate` how to build a user's class.
_HYDRA_KEYS = ("_recursive_", "_convert_", "_args_", "_partial_")


def load_player(
    name: str, /, *, config_dir: str | PathLike[str] | None = None, **settings: Any
) -> Player:
    """A new player, by the name of its YAML file, with some of its settings changed."""
    return resolve_player(name, settings, config_dir).create()


def player_names(config_dir: str | PathLike[str] | None = None) -> list[str]:
    return list(player_files(as_folder(config_dir)))


def resolve_player(
    choice: object,
    overrides: Mapping[str, Any] | None = None,
    config_dir: str | PathLike[str] | None = None,
) -> PlayerSpec:
    folder = as_folder(config_dir)
    return check_player(with_changes(define_player(choice, folder), plain(overrides or {})), folder)


def accepts(definition: Definition, setting: str, folder: Path | None) -> bool:
    setting = setting.removeprefix("~").partition(".")[0]
    if setting == VERSION or "_object_" in definition:
        return setting == VERSION
    return setting in definition or setting in _parameters(_class_of(definition, folder))


def check_player(definition: Definition, folder: Path | None, prefix: str = "") -> PlayerSpec:
    """`prefix`, such as "a.", goes before a setting's name in messages."""
    label = _checked_label(definition.get("label"), prefix)
    settings = {key: value for key, value in definition.items() if key not in (*IDENTITY, VERSION)}
    if "_object_" in definition:
        source = definition["_object_"]
        fields, made_of = _of_object(source, label, settings, folder)
    else:
        source = _class_of(definition, folder)
        if not callable(getattr(source, "choose", None)):
            raise HexlabError(f"{name_of(source)} is not a player: it has no choose(board, rng)")
        if issubclass(source, BuiltinPlayer):
            settings = _with_functions(settings, folder, prefix)
        describe = _of_builtin if "player" in definition else _of_own_class
        fields, made_of = describe(source, label, settings, folder, prefix)
    vouched = definition.get(VERSION, getattr(source, VERSION, None))
    if not isinstance(vouched, str | int | float | None):
        raise HexlabError(f"{prefix}{VERSION} must be a number or text, not {vouched!r}")
    if made_of and vouched is None:
        fields["sources"] = fingerprint(made_of, folder)
    elif made_of:  # checkpoints that share a version are still different players
        files = (
            Path(each.path).expanduser().resolve()
            for each in made_of
            if isinstance(each, LoadedFile)
        )
        fields["sources"] = " ".join(map(str, [vouched, *files]))
    return PlayerSpec(label=label, is_vouched=bool(made_of) and vouched is not None, **fields)


#: The fields of a spec, and all that the player takes from its user.
_Description = tuple[dict[str, Any], list[object]]


def _of_builtin(
    cls: type, label: str, settings: dict[str, Any], folder: Path | None, prefix: str
) -> _Description:
    _check_names(cls, label, settings, prefix)
    player = _validated(cls, settings, prefix)
    fields = {
        "player": builtin_classes()[name_of(cls)],
        "settings": player.model_dump(mode="json"),
        "version": str(player.version),
        "factory": FromClass(cls, dict(player), folder),
    }
    return fields, [part for each in player.outside_parts() for part in own_code(each)]


def _of_own_class(
    cls: type, label: str, settings: dict[str, Any], folder: Path | None, prefix: str
) -> _Description:
    # A class that builds on a built-in player need not know that player's newer settings.
    known = () if issubclass(cls, BuiltinPlayer) else _parameters(cls)
    settings = {
        key: value
        for key, value in settings.items()
        if key not in LATER_SETTINGS or value != LATER_SETTINGS[key] or key in known
    }
    arguments = _instantiated(cls, label, settings)
    _check_names(cls, label, arguments, prefix)
    if issubclass(cls, BaseModel):
        _validated(cls, arguments, prefix)
    try:
        named = {key: by_name(value) for key, value in settings.items()}
        recorded = json.loads(json.dumps(named, allow_nan=False))
    except (TypeError, ValueError) as error:
        raise HexlabError(f"{label}'s settings must be finite numbers, text or lists") from error
    fields = {
        "player": name_of(cls),
        "settings": recorded,
        "version": format_1.class_version(cls, folder),
        "factory": FromClass(cls, arguments, folder),
    }
    # The other values are compared one by one, under their own names.
    return fields, [*own_code(cls), *_text_and_code(settings)]


def _text_and_code(value: Any) -> list[object]:
    """Among settings, those that may name a file or are code."""
    if isinstance(value, dict):
        return _text_and_code([value[key] for key in sorted(value, key=str)])
    if isinstance(value, list):
        return [found for each in value for found in _text_and_code(each)]
    return own_code(value) if callable(value) else [value] if isinstance(value, str) else []


def _instantiated(cls: type, label: str, settings: dict[str, Any]) -> dict[str, Any]:
    """The class's arguments. With `_recursive_: true`, Hydra builds those with a `_target_`."""
    if unsupported := settings.keys() & {"_args_", "_partial_"}:
        raise HexlabError(f"{label}: {unsupported.pop()} is not supported on a player")
    if not settings.keys() & _HYDRA_KEYS:
        return settings
    config = {"_convert_": "all", "_recursive_": False} | escaped(settings)
    try:
        return dict(instantiate(config | {"_target_": cls, "_partial_": True}).keywords)
    except (HydraException, ValueError) as error:
        raise HexlabError(
            f"cannot build {label}'s settings: {error.__cause__ or first_line(error)}"
        ) from error


def _validated(cls: type, settings: dict[str, Any], prefix: str) -> Any:
    try:
        return cls(**settings)
    except ValidationError as error:
        raise invalid(error, prefix) from error


def _with_functions(settings: dict[str, Any], folder: Path | None, prefix: str) -> dict[str, Any]:
    """Each `module.function` becomes that function."""
    return settings | {
        key: find_function(value, folder, f"{prefix}{key}")
        for key, value in settings.items()
        if key in FUNCTION_SETTINGS and isinstance(value, str) and value.find(".") > 0
    }


def _class_of(definition: Definition, folder: Path | None) -> type:
    if "player" in definition:
        targets = {name: target for target, name in builtin_classes().items()}
        return find_class(targets[definition["player"]], None)
    target = definition["_target_"]
    return target if isinstance(target, type) else find_class(str(target), folder)


def _parameters(cls: type) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(cls).parameters


def _check_names(cls: type, label: str, settings: dict[str, Any], prefix: str) -> None:
    parameters = _parameters(cls).values()
    named = [
        each for each in parameters if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
    ]
    names = [each.name for each in named]
    if all(each.kind is not each.VAR_KEYWORD for each in parameters):
        for key in settings:
            if key not in names:
                raise unknown(f"{prefix}{key}: {label} has no such setting", key, [*names, "label"])
    for each in named:
        if each.default is each.empty and each.name not in settings:
            raise HexlabError(f"{prefix}{each.name} must be given for {label}")


def _checked_label(label: object, prefix: str) -> str:
    text = str(label) if isinstance(label, str | int | float) else ""
    if not text.strip() or len(text) > MAX_LABEL or len(text.splitlines()) > 1:
        raise HexlabError(f"{prefix}label must be one line of 1 to {MAX_LABEL} characters")
    return text


def _of_object(
    player: object, label: str, settings: dict[str, Any], folder: Path | None
) -> _Description:
    if isinstance(player, str):
        raise HexlabError(f"{label} was a Python object ({player}), so only Python can run it")
    if settings:
        raise HexlabError(
            f"cannot set {next(iter(settings))!r} on the object {label}; pass its class instead"
        )
    try:
        pickled = cloudpickle.dumps(player)
    except (pickle.PicklingError, TypeError) as error:
        raise HexlabError(
            f"{label} cannot be copied for each game ({error}); pass its class instead"
        ) from error
    fields = {
        "player": name_of(type(player)),
        "settings": {
            key: repr(value) if isinstance(value, float) and not np.isfinite(value) else value
            for key, value in plain(getattr(player, "__dict__", {})).items()
            if isinstance(value, int | float | str) and key[0] != "_" and key != "label"
        },
        "version": format_1.object_version(player, pickled, folder),
        "factory": FromObject(pickled),
    }
    return fields, [*own_code(type(player)), player]

"""From a player's definition to a checked `Entrant`."""

import inspect
import json
import pickle
from collections.abc import Collection, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from hydra.errors import HydraException
from hydra.utils import instantiate
from pydantic import BaseModel

from hexlab.config.catalogue import builtin_classes, compose_player, player_files, recipe_files
from hexlab.config.definitions import as_folder, checked_clock, define_player, plain, with_changes
from hexlab.config.identity import Makeup, spec_fields
from hexlab.config.imports import find_function, find_player, users_modules
from hexlab.config.interpolation import first_line, unresolved
from hexlab.config.messages import unknown, validated
from hexlab.config.paths import with_absolute_paths
from hexlab.errors import HexlabError
from hexlab.identity.inspector import Inspector
from hexlab.identity.named_files import OUTPUTS
from hexlab.parts.part import KINDS, read_part
from hexlab.players.base import BuiltinPlayer
from hexlab.players.htp import Htp
from hexlab.players.own_search import BUDGET, SearchFunction
from hexlab.players.protocol import Player
from hexlab.study.labels import IDENTITY, MAX_LABEL, Definition
from hexlab.study.player import VERSION, Entrant, PlayerFactory
from hexlab.study.values import Resolved, as_typed, by_name
from hexlab.support.copies import Original
from hexlab.support.nested import map_text, texts_in, values_in
from hexlab.support.user_functions import RECIPES, fault, is_jitted, name_of, plain_python
from hexlab.support.yaml_scalars import with_typed_text, with_values

#: Every player takes these. They are not passed on to it.
_ABOUT = (VERSION, OUTPUTS)
#: Keys that tell Hydra's `instantiate` how to build a user's class.
_HYDRA_KEYS = ("_recursive_", "_convert_", "_args_", "_partial_")


def load_player(
    name: object, /, *, config_dir: str | PathLike[str] | None = None, **settings: Any
) -> Player:
    """A new player, by its name or its jitted function, with some of its settings changed."""
    player: Player = resolve_player(name, settings, config_dir).factory.create()
    return player


def player_names(config_dir: str | PathLike[str] | None = None) -> list[str]:
    return [*player_files(as_folder(config_dir)), *(RECIPES + name for name in recipe_files())]


def resolve_player(
    choice: object,
    overrides: Mapping[str, Any] | None = None,
    config_dir: str | PathLike[str] | None = None,
) -> Entrant:
    folder = as_folder(config_dir)
    definition = with_changes(define_player(choice, folder), plain(overrides or {}))
    with users_modules():
        return check_player(definition, folder, Inspector())


def accepts(definition: Definition, setting: str, folder: Path | None) -> bool:
    """Tell whether the player has this setting."""
    setting = setting.removeprefix("~").partition(".")[0]
    if setting in (*_ABOUT, "clock"):
        return True
    if "_object_" in definition:
        return False
    source = _source_of(definition, folder)
    return setting in definition or setting in _parameters(source)


def check_player(
    definition: Definition, folder: Path | None, inspector: Inspector, prefix: str = ""
) -> Entrant:
    """Check the definition. In messages, `prefix`, such as "a.", goes before a setting's name."""
    label = _checked_label(definition.get("label"), prefix)
    given = {key: value for key, value in definition.items() if key not in (*IDENTITY, *_ABOUT)}
    if "_object_" in definition:
        clock = checked_clock(given.pop("clock", None), prefix)
        makeup = _of_object(definition["_object_"], label, given)
    else:
        source = _source_of(definition, folder)
        is_class = isinstance(source, type)
        given = (
            with_typed_text(given) if is_class and issubclass(source, Htp) else with_values(given)
        )
        is_own_setting = is_class and "clock" in given and "clock" in _parameters(source)
        clock = None if is_own_setting else checked_clock(given.pop("clock", None), prefix)
        of_users = _of_own_class if is_class else _of_search
        describe = _of_builtin if "player" in definition else of_users
        makeup = describe(source, label, given, folder, prefix)
    fields = spec_fields(makeup, definition, folder, inspector, prefix)
    return Entrant(label=label, clock=clock, **fields)


def _of_builtin(
    cls: type, label: str, given: dict[str, Any], folder: Path | None, prefix: str
) -> Makeup:
    given = with_absolute_paths(given, [Path.cwd()])
    _check_names(cls, label, given, prefix)
    player = validated(cls, _with_functions(map_text(given, str), folder, prefix), prefix)
    with_text = {key: value for key, value in given.items() if _has_secret(value)}
    return Makeup(
        player=builtin_classes()[name_of(cls)],
        settings=player.model_dump(mode="json") | with_text,
        factory=PlayerFactory(cls, dict(player)),
        code=list(filter(callable, values_in(dict(player)))),
        version=str(player.version),
    )


def _of_own_class(
    cls: type, label: str, given: dict[str, Any], folder: Path | None, prefix: str
) -> Makeup:
    if not callable(getattr(cls, "choose", None)):
        raise HexlabError(f"{name_of(cls)} is not a player: it has no choose(board, rng)")
    settings = map_text(given, str)
    if issubclass(cls, BuiltinPlayer):
        settings = _with_functions(settings, folder, prefix)
    arguments = _instantiated(cls, label, settings)
    _check_names(cls, label, arguments, prefix)
    if issubclass(cls, BaseModel):
        validated(cls, arguments, prefix)
    try:
        json.dumps(by_name(given), allow_nan=False)
    except (TypeError, ValueError) as error:
        raise HexlabError(f"{label}'s settings must be finite numbers, text or lists") from error
    version = str(cls.version) if issubclass(cls, BuiltinPlayer) else ""
    plain_values = str | int | float | None
    built = [each for each in values_in(arguments) if not isinstance(each, plain_values)]
    return Makeup(
        name_of(cls),
        _with_text_keys(by_name(given)),
        PlayerFactory(cls, arguments),
        [cls, *built],
        version,
    )


def _of_search(
    function: Any, label: str, given: dict[str, Any], folder: Path | None, prefix: str
) -> Makeup:
    if not is_jitted(function):
        raise fault(function, "search", "must have the decorator @numba.njit")
    names = list(_parameters(function))
    if taken := {*BUDGET, "label", "clock", "player"} & set(names[len(BUDGET) :]):
        complaint = f"cannot have a parameter {min(taken)}: that setting is hexlab's"
        raise fault(function, "search", complaint)
    if key := min(given.keys() - names, default=None):
        raise unknown(f"{prefix}{key}: {label} has no such setting", key, [*names, "label"])
    own = map_text(with_absolute_paths(given, [Path.cwd()]), str)
    budget = {key: own.pop(key, default) for key, default in BUDGET.items()}
    part = read_part("search", {"_target_": function} | own)
    player = validated(SearchFunction, budget | {"function": part.as_setting}, prefix)
    settings = player.model_dump(mode="json", exclude={"function"})
    settings |= by_name(part.settings)
    settings |= {key: value for key, value in given.items() if _has_secret(value)}
    factory = PlayerFactory(SearchFunction, dict(player))
    return Makeup(name_of(function), settings, factory, [function], str(player.version))


def _with_text_keys(value: Any) -> Any:
    """The settings as `run.json` gives them back."""
    if isinstance(value, dict):
        return {as_typed(key): _with_text_keys(each) for key, each in value.items()}
    return list(map(_with_text_keys, value)) if isinstance(value, list) else value


def _has_secret(value: object) -> bool:
    return any(isinstance(text, Resolved) and text.secrets for text in texts_in(value))


def _instantiated(cls: type, label: str, settings: dict[str, Any]) -> dict[str, Any]:
    """The class's arguments. With `_recursive_: true`, Hydra builds those with a `_target_`."""
    if unsupported := settings.keys() & {"_args_", "_partial_"}:
        raise HexlabError(f"{label}: {unsupported.pop()} is not supported on a player")
    if not settings.keys() & _HYDRA_KEYS:
        return settings
    config = {"_convert_": "all", "_recursive_": False} | unresolved(map_text(settings, Resolved))
    try:
        return dict(instantiate(config | {"_target_": cls, "_partial_": True}).keywords)
    except (HydraException, ValueError) as error:
        raise HexlabError(
            f"cannot build {label}'s settings: {error.__cause__ or first_line(error)}"
        ) from error


def _with_functions(settings: dict[str, Any], folder: Path | None, prefix: str) -> dict[str, Any]:
    """Each `module.function` that names a part becomes that function."""

    def found(value: Any, key: str) -> Any:
        if isinstance(value, str) and value.find(".") > 0:
            return find_function(value, folder, key)
        if not isinstance(value, dict):
            return value
        if isinstance(name := value.get("name"), str) and "." in name and "_target_" not in value:
            value = {"_target_" if k == "name" else k: each for k, each in value.items()}
        if "_target_" in value:
            return value | {"_target_": found(value["_target_"], key)}
        return _with_functions(value, folder, f"{key}.")

    return settings | {key: found(settings[key], prefix + key) for key in settings if key in KINDS}


def _source_of(definition: Definition, folder: Path | None) -> Any:
    """The player's class, or the function that is its search."""
    if "player" in definition:
        return find_player(compose_player(definition["player"])["_target_"], None)
    target = definition["_target_"]
    return target if callable(target) else find_player(str(target), folder)


def _parameters(source: Any) -> Collection[str]:
    """The names of a player's settings."""
    names = list(inspect.signature(plain_python(source)).parameters)
    return names if isinstance(source, type) else [*BUDGET, *names[3:]]


def _check_names(cls: type, label: str, settings: dict[str, Any], prefix: str) -> None:
    parameters = inspect.signature(cls).parameters.values()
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


def _of_object(player: object, label: str, settings: dict[str, Any]) -> Makeup:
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
    texts = tuple(value for value in public.values() if isinstance(value, str))
    code = [type(player), player]
    return Makeup(name_of(type(player)), numbers, PlayerFactory(original), code, private=texts)

"""From a definition that names a user's class to a checked `Entrant`.

This usually runs in the class's own process, which starts quickly without Hydra and Numba.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

from hexlab.errors import HexlabError
from hexlab.identity.inspector import Inspector
from hexlab.loading.imports import find_player, with_functions
from hexlab.loading.makeup import Makeup, entrant_from, own_settings
from hexlab.players.base import BuiltinPlayer
from hexlab.players.htp import Htp
from hexlab.study.labels import Definition
from hexlab.study.messages import unknown, validated
from hexlab.study.player import Entrant, PlayerFactory
from hexlab.study.values import Resolved, as_typed, by_name, unresolved
from hexlab.support.nested import map_text, values_in
from hexlab.support.user_functions import name_of, signature_of
from hexlab.support.yaml_scalars import with_typed_text, with_values

#: Keys that tell Hydra's `instantiate` how to build a user's class.
_HYDRA_KEYS = ("_recursive_", "_convert_", "_args_", "_partial_")


def target_of(definition: Definition, folder: Path | None) -> Any:
    """Find the player's class, or the function that is its search."""
    target = definition["_target_"]
    return target if callable(target) else find_player(str(target), folder)


def parameters_of(definition: Definition, folder: Path | None, _: Inspector) -> list[str]:
    """List the names of the class's parameters, or of a search's after its first three."""
    target = target_of(definition, folder)
    names = list(signature_of(target).parameters)
    return names if isinstance(target, type) else ["playouts", "time", *names[3:]]


def schema_of(definition: Definition, folder: Path | None, _: Inspector) -> dict[str, Any]:
    """Describe the settings of a pydantic class in JSON Schema. Any other has no description."""
    target = target_of(definition, folder)
    if not (isinstance(target, type) and issubclass(target, BaseModel)):
        return {}
    schema = target.model_json_schema(schema_generator=_AnyTypeSchema)
    # A model that refers to itself is described among the definitions.
    return dict(schema.get("$defs", {}).get(target.__name__, schema)["properties"])


class _AnyTypeSchema(GenerateJsonSchema):
    """A setting whose type JSON cannot describe, such as an array, gets an empty description."""

    def handle_invalid_for_json_schema(self, *_: object) -> dict[str, Any]:
        return {}


def defaults_of(definition: Definition, folder: Path | None, _: Inspector) -> dict[str, Any]:
    """Return the defaults of the class's or the search's parameters that are plain values."""
    parameters = signature_of(target_of(definition, folder)).parameters.values()
    plain = int | float | str | None
    return {each.name: each.default for each in parameters if isinstance(each.default, plain)}


def entrant_of_class(
    definition: Definition, folder: Path | None, inspector: Inspector, prefix: str
) -> Entrant:
    cls, label = target_of(definition, folder), definition["label"]
    if not callable(getattr(cls, "choose", None)):
        raise HexlabError(f"{name_of(cls)} is not a player: it has no choose(board, rng)")
    given, clock = settings_and_clock(cls, definition)
    settings = map_text(given, str)
    with inspector.space.running():
        if issubclass(cls, BuiltinPlayer):
            settings = with_functions(settings, folder, prefix)
        arguments = _instantiated(cls, label, settings)
        check_names(cls, label, arguments, prefix)
        if issubclass(cls, BaseModel):
            validated(cls, arguments, prefix)
    try:
        json.dumps(by_name(given), allow_nan=False)
    except (TypeError, ValueError) as error:
        raise HexlabError(f"{label}'s settings must be finite numbers, text or lists") from error
    plain_values = str | int | float | None
    built = [each for each in values_in(arguments) if not isinstance(each, plain_values)]
    makeup = Makeup(
        player=name_of(cls),
        settings=_with_text_keys(by_name(given)),
        factory=PlayerFactory(cls, arguments),
        code=[cls, *built],
        version=str(cls.version) if issubclass(cls, BuiltinPlayer) else "",
        clock=clock,
        private=_default_texts(cls, arguments),
    )
    return entrant_from(makeup, definition, folder, inspector, prefix)


def settings_and_clock(cls: type, definition: Definition) -> tuple[dict[str, Any], object]:
    """Split the settings into the class's and the clock. A class may take `clock` itself."""
    given = own_settings(definition)
    given = with_typed_text(given) if issubclass(cls, Htp) else with_values(given)
    if "clock" in given and "clock" not in signature_of(cls).parameters:
        clock = given.pop("clock")
        return given, clock
    return given, None


def check_names(cls: type, label: str, settings: dict[str, Any], prefix: str) -> None:
    parameters = signature_of(cls).parameters.values()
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


def _default_texts(cls: type, given: dict[str, Any]) -> tuple[str, ...]:
    """List the constructor's defaults that may name files, with those of its base classes."""
    defaults: dict[str, object] = {}
    for base in reversed(cls.__mro__[:-1]):
        with suppress(TypeError, ValueError):  # a compiled class may have no signature
            defaults |= {name: each.default for name, each in signature_of(base).parameters.items()}
    used = (default for name, default in defaults.items() if name not in given)
    values = values_in([list(each) if isinstance(each, tuple) else each for each in used])
    return tuple(str(each) for each in values if isinstance(each, str | Path))


def _with_text_keys(value: Any) -> Any:
    """Write the settings as `run.json` gives them back."""
    if isinstance(value, dict):
        return {as_typed(key): _with_text_keys(each) for key, each in value.items()}
    return list(map(_with_text_keys, value)) if isinstance(value, list) else value


def _instantiated(cls: type, label: str, settings: dict[str, Any]) -> dict[str, Any]:
    """Make the class's arguments. With `_recursive_: true`, Hydra builds those with `_target_`."""
    if unsupported := settings.keys() & {"_args_", "_partial_"}:
        raise HexlabError(f"{label}: {unsupported.pop()} is not supported on a player")
    if not settings.keys() & _HYDRA_KEYS:
        return settings
    from hydra.errors import HydraException
    from hydra.utils import instantiate

    config = {"_convert_": "all", "_recursive_": False} | unresolved(map_text(settings, Resolved))
    try:
        return dict(instantiate(config | {"_target_": cls, "_partial_": True}).keywords)
    except (HydraException, ValueError) as error:
        raise HexlabError(
            f"cannot build {label}'s settings: {error.__cause__ or str(error).splitlines()[0]}"
        ) from error

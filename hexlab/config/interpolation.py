"""`${a.playouts}` and the like in a study. Nothing else in hexlab resolves one."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from hexlab.config.composition import first_line
from hexlab.errors import HexlabError

# In these, text that only looks like an interpolation, such as a shell's ${HOME}, stays text.
_TEXT_SETTINGS = {"label", "name", "description", "command", "setup", "out"}
_MAX_LENGTH = 100_000

Settings = dict[str, Any]


class Interpolation(str):
    """Text that is still to be resolved. Every other string is literal."""


_UNKNOWN = Interpolation("${swept}")  # fails to resolve


def marked(value: Any) -> Any:
    """The user's settings, with each `${...}` marked as an interpolation."""
    return _mapped(value, lambda each: Interpolation(each) if _looks_like_one(each) else each)


def escaped(value: Any) -> Any:
    """As OmegaConf must get it, or a file: only the marked interpolations stay active."""

    def escape(each: Any) -> Any:
        if isinstance(each, Interpolation) or not _looks_like_one(each):
            return str(each) if isinstance(each, str) else each
        return re.sub(r"(\\*)\$\{", r"\1\1\\${", each)

    return _mapped(value, escape)


def has_interpolation(value: Any) -> bool:
    if isinstance(value, dict | list):
        return any(map(has_interpolation, value.values() if isinstance(value, dict) else value))
    return isinstance(value, Interpolation)


def resolved(settings: Settings, *, swept: Collection[str] = ()) -> Settings:
    """Dotted keys apply on top of their players. What may depend on a `swept` key stays open."""
    if not has_interpolation(settings):
        return settings
    config = OmegaConf.create()
    for key in sorted({*settings, *swept} - {"sweep"}, key=lambda key: key.count(".")):
        head = key.partition(".")[0]
        if key in swept or head in swept:
            _put(config, head if head in swept else key, _UNKNOWN)
        elif head != "players" or key == head:
            _put(config, key, settings[key])
    return {key: _resolve(config, key, value, bool(swept)) for key, value in settings.items()}


def _put(config: DictConfig, key: str, value: Any) -> None:
    def storable(each: Any) -> Any:
        if isinstance(each, Interpolation) and _syntax_error(each):
            return escaped(str(each))
        return escaped(each) if isinstance(each, int | float | str | None) else str(each)

    with suppress(OmegaConfBaseException, ValueError):  # the settings' own checks will name it
        OmegaConf.update(config, key, _mapped(value, storable), merge=False)


def _resolve(config: DictConfig, path: str, value: Any, may_stay_open: bool) -> Any:
    if isinstance(value, dict):
        return {
            k: _resolve(config, f"{path}.{k}", each, may_stay_open) for k, each in value.items()
        }
    if isinstance(value, list):
        return [
            _resolve(config, f"{path}.{i}", each, may_stay_open) for i, each in enumerate(value)
        ]
    if not isinstance(value, Interpolation):
        return value
    try:
        found = _value_at(config, path, value)
    except (OmegaConfBaseException, RecursionError) as error:
        if may_stay_open:
            return value
        if _TEXT_SETTINGS & set(path.split(".")):
            return str(value)
        raise HexlabError(f"cannot resolve {path}={value[:80]}: {first_line(error)}") from error
    if isinstance(found, str) and len(found) > _MAX_LENGTH:
        raise HexlabError(f"{path} resolves to more than {_MAX_LENGTH:,} characters")
    return found


def _value_at(config: DictConfig, path: str, value: Interpolation) -> Any:
    if error := _syntax_error(value):
        raise error
    # Only `${.depth}` needs its own place in the config; a swept value has none.
    if "${." not in value:
        path = "_"
        _put(config, path, value)
    found = OmegaConf.select(config, path, throw_on_missing=True)
    return OmegaConf.to_container(found, resolve=True) if OmegaConf.is_config(found) else found


def _syntax_error(text: str) -> OmegaConfBaseException | None:
    try:
        OmegaConf.create([str(text)])
    except OmegaConfBaseException as error:
        return error
    return None


def _looks_like_one(value: object) -> bool:
    return isinstance(value, str) and "${" in value


def _mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(value, dict):
        return {key: _mapped(each, change) for key, each in value.items()}
    return [_mapped(each, change) for each in value] if isinstance(value, list) else change(value)

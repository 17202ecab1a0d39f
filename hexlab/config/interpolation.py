"""`${a.playouts}` and the like, resolved by OmegaConf. Only `config` ever resolves one."""

import os
import re
from collections.abc import Iterable
from typing import Any

from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from hexlab.errors import HexlabError
from hexlab.study.values import Resolved, escaped, unresolved
from hexlab.support.nested import map_text, map_values, texts_in

# In these, text that only looks like an interpolation, such as a shell's ${HOME}, stays text.
_TEXT_SETTINGS = {"label", "name", "description", "command", "setup", "out"}
_MAX_LENGTH = 100_000
_VARIABLE = re.compile(r"""oc\.env:\s*['"]?(\w+)""")

Settings = dict[str, Any]


class _Held:
    """A user's object. OmegaConf would look inside it."""

    def __init__(self, value: object) -> None:
        self.value = value


def is_interpolation(value: object) -> bool:
    return isinstance(value, str) and "${" in value and not isinstance(value, Resolved)


def resolved(settings: Settings, only: Iterable[str] | None = None) -> Settings:
    """The settings, or `only` some of them, with their interpolations resolved."""
    wanted = settings if only is None else {key: settings[key] for key in only}
    if not any(map(is_interpolation, texts_in(wanted))):
        return wanted
    sources = parseable(unresolved(settings))
    config = OmegaConf.create(map_values(sources, _held), flags={"allow_objects": True})
    names = (name for text in texts_in(sources) for name in _VARIABLE.findall(text))
    secrets = {os.environ[name]: f"${{oc.env:{name}}}" for name in names if os.environ.get(name)}
    return dict(_resolve(wanted, config, (), secrets))


def parseable(value: Any) -> Any:
    """Escape text with a broken `${`, for which OmegaConf would refuse the whole config."""

    def checked(text: str) -> str:
        try:
            if "${" in text:
                OmegaConf.create([text])
        except OmegaConfBaseException:
            return escaped(text)
        return text

    return map_text(value, checked)


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


def _resolve(value: Any, node: Any, path: tuple[Any, ...], secrets: dict[str, str]) -> Any:
    """`value` is a dict or a list, and `node` is its place in the config."""
    found = {}
    for key, each in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(each, dict | list):
            found[key] = _resolve(each, node[key], (*path, key), secrets)
        elif is_interpolation(each):
            found[key] = _value_of(each, node, (*path, key), secrets)
        else:
            found[key] = each
    return found if isinstance(value, dict) else list(found.values())


def _value_of(text: str, node: Any, path: tuple[Any, ...], secrets: dict[str, str]) -> Any:
    name = ".".join(map(str, path))
    try:
        found = node[path[-1]]
        found = OmegaConf.to_container(found, resolve=True) if OmegaConf.is_config(found) else found
    except (OmegaConfBaseException, RecursionError) as error:
        if _TEXT_SETTINGS & set(name.split(".")):
            return Resolved(text)
        raise HexlabError(f"cannot resolve {name}={text[:80]}: {first_line(error)}") from error
    if isinstance(found, str) and len(found) > _MAX_LENGTH:
        raise HexlabError(f"{name} resolves to more than {_MAX_LENGTH:,} characters")
    return map_values(map_text(found, lambda each: Resolved(each, secrets)), _released)


def _held(value: object) -> object:
    return value if isinstance(value, int | float | str | None) else _Held(value)


def _released(value: object) -> object:
    return value.value if isinstance(value, _Held) else value

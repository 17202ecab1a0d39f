"""What a player takes from outside hexlab: the user's code, an engine, files, and secrets."""

import hashlib
import os
import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from hexlab.errors import HexlabError
from hexlab.identity.inspector import Inspector
from hexlab.identity.named_files import HIDDEN, NOT_COUNTED, OUTPUTS, NamedFiles, named_files
from hexlab.loading.clocks import checked_clock
from hexlab.players.htp import find_program
from hexlab.study.labels import FOLDER, IDENTITY, Definition
from hexlab.study.player import VERSION, VOUCHED, Entrant, PlayerFactory
from hexlab.study.values import shown
from hexlab.support.digests import digest, file_digest
from hexlab.support.files import LoadedFile
from hexlab.support.nested import map_text, texts_in, values_in
from hexlab.support.paths import absolute

#: Every player takes these. They are not passed on to it.
METADATA_KEYS = (VERSION, OUTPUTS, FOLDER)
#: Of each value's own digest, only this many digits are stored. They nearly always show which value
#: has changed, but they cannot confirm a guess at a password.
_HINT_DIGITS = 2


class Makeup(NamedTuple):
    """What a player is made of."""

    #: A built-in player's name, or `module.Class`.
    player: str
    #: As they were given: with whole paths, and with the text that came from the environment.
    settings: dict[str, Any]
    factory: PlayerFactory
    #: The user's classes, functions and objects.
    code: list[object]
    version: str = ""
    #: The player's own `clock`, as it was given.
    clock: object = None
    #: An object's text attributes, or a constructor's defaults. They may name files, but they are
    #: not stored, since one may be a password.
    private: tuple[str, ...] = ()

    @property
    def is_engine(self) -> bool:
        return "." not in self.player and "command" in self.settings


def own_settings(definition: Definition) -> dict[str, Any]:
    """Leave out the keys that say who plays, and those that only hexlab reads."""
    return {
        key: value for key, value in definition.items() if key not in (*IDENTITY, *METADATA_KEYS)
    }


def entrant_from(
    makeup: Makeup, definition: Definition, folder: Path | None, inspector: Inspector, prefix: str
) -> Entrant:
    """Make the player's spec, with the digests of its code and its data."""
    vouched, outputs = _version(definition, makeup, prefix), _outputs(definition, makeup, prefix)
    if own_folder := inspector.space.folder:
        if not makeup.code:
            instead = "; an engine has working_dir" if makeup.is_engine else ""
            raise HexlabError(f"{prefix}{FOLDER} is only for a player with Python code{instead}")
        makeup = makeup._replace(settings=makeup.settings | {FOLDER: str(own_folder)})
    secrets = _secrets(definition)
    factory, fields = replace(makeup.factory, secrets=secrets), dict[str, Any]()
    loaded = [each for each in values_in(factory.arguments) if isinstance(each, LoadedFile)]
    data = [each.digest for each in loaded]
    if makeup.code or makeup.is_engine:
        found, packer = inspector.inspect(*makeup.code)
        is_jitted = found.is_all_jitted and not makeup.is_engine
        # Jitted code cannot open a file.
        named = NamedFiles() if is_jitted else _named_files(makeup, folder, outputs, inspector)
        files = named.digests()
        programs = {name: files[name] for name in files if name.endswith(".py")} | _program(makeup)
        parts = found.parts | programs
        if vouched is not None:
            code = f"{VOUCHED}{vouched}"
        elif is_jitted or makeup.is_engine:
            code = digest(parts)
        else:  # plain Python may hold a password in any of its values
            code = _slow_digest(digest(parts))
        fields = {
            "code": code,
            "vouched_code": digest(parts) if is_jitted and vouched is not None else None,
            "is_jitted": is_jitted,
            "files": {name: NOT_COUNTED if name in programs else files[name] for name in files},
            "portable": _portable(named, makeup, loaded) if files or loaded or own_folder else None,
        }
        hints = {name: each[:_HINT_DIGITS] for name, each in parts.items() if name}
        factory = replace(factory, code_hints=hints, named_files=named)
        if makeup.code:
            factory = replace(factory, space=inspector.space, packer=packer)
        # A `_version_` stands for code, and never for an object's values or a function's weights.
        if "_object_" in definition:
            state, _ = inspector.inspect(definition["_object_"].__getstate__())
            data.append(_slow_digest(state.root.digest))
        elif is_jitted:
            data += sorted({array for each in found.readings for array in each.arrays})
    hidden = sorted(map(_slow_digest, secrets))
    return Entrant(
        label=definition["label"],
        player=makeup.player,
        settings=shown(makeup.settings),
        version=makeup.version,
        data=digest([data, hidden]) if data or hidden else None,
        clock=checked_clock(makeup.clock, prefix),
        factory=factory,
        **fields,
    )


def _portable(named: NamedFiles, makeup: Makeup, loaded: list[LoadedFile]) -> str:
    """A digest of the settings that is the same from any current folder."""
    paths = [each.path for each in loaded] + texts_in(makeup.settings.get(FOLDER))
    names = {path: Path(path).name for path in paths}
    settings = map_text(makeup.settings, lambda text: names.get(text, text))
    return digest(shown(named.without_folders(settings)))


def _version(definition: Definition, makeup: Makeup, prefix: str) -> object:
    """A class or an object may carry its `_version_` itself."""
    source = definition.get("_object_", makeup.factory.source)
    version = definition.get(VERSION, getattr(source, VERSION, None))
    if not isinstance(version, str | int | float | None):
        raise HexlabError(f"{prefix}{VERSION} must be a number or text, not {version!r}")
    return version


def _outputs(definition: Definition, makeup: Makeup, prefix: str) -> tuple[str, ...]:
    """A class or an object may carry its `_outputs_` itself."""
    source = definition.get("_object_", makeup.factory.source)
    given = definition.get(OUTPUTS, getattr(source, OUTPUTS, None)) or []
    outputs = [given] if isinstance(given, str) else given
    if not isinstance(outputs, list) or not all(
        isinstance(e, str) and Path(e).name for e in outputs
    ):
        raise HexlabError(
            f'list the paths that the player writes, as in "{prefix}{OUTPUTS}=[a.log]"'
        )
    return tuple(outputs)


def _secrets(settings: object) -> dict[str, str]:
    found = (getattr(text, "secrets", {}) for text in texts_in(settings))
    return {secret: template for each in found for secret, template in each.items()}


def _named_files(
    makeup: Makeup, folder: Path | None, outputs: tuple[str, ...], inspector: Inspector
) -> NamedFiles:
    """Each word of an engine's settings may be a path. hexlab's own settings name no such file."""
    if makeup.is_engine:
        texts, starts = texts_in(makeup.settings), [absolute(makeup.settings["working_dir"] or "")]
    else:
        own = makeup.settings if "." in makeup.player else _settings_of_functions(makeup.settings)
        if isinstance(own, dict):
            own = [value for key, value in own.items() if key != FOLDER]
        texts, starts = texts_in(own), [inspector.space.folder or Path.cwd(), folder or Path.cwd()]
    words = {text: re.split(r"[\s=]", text) if makeup.is_engine else [] for text in texts}
    secret = {word for text in texts if _secrets(text) for word in (text, *words[text])}
    candidates = [*makeup.private, *(word for text in texts for word in (text, *words[text]))]
    secret |= {text for text in makeup.private if not os.path.lexists(text)}
    return named_files(candidates, starts, outputs, inspector.content_of, secret)


def _settings_of_functions(settings: dict[str, Any]) -> list[Any]:
    if "_target_" in settings:
        return [each for key, each in settings.items() if key != "_target_"]
    return [_settings_of_functions(each) for each in settings.values() if isinstance(each, dict)]


def _program(makeup: Makeup) -> dict[str, str]:
    """The digest of an engine's program, by its name."""
    command = makeup.settings["command"] if makeup.is_engine else []
    program = command and find_program(str(command[0]), makeup.settings["working_dir"])
    if not program:
        return {}
    name = HIDDEN if _secrets(command[0]) else Path(program).name
    return {name: file_digest(Path(program))}


@lru_cache(maxsize=64)
def _slow_digest(secret: str) -> str:
    """A run folder may be published, so trying out passwords against it must be slow."""
    return hashlib.pbkdf2_hmac("sha256", secret.encode(errors="replace"), b"hexlab", 300_000).hex()

"""What a player takes from outside hexlab: the user's code, an engine, weights, and secrets."""

import hashlib
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from hexlab.config.imports import is_from
from hexlab.config.loaded_code import fingerprint
from hexlab.config.source_files import SourceFiles, find_module
from hexlab.players.htp import find_program
from hexlab.support.digests import digest, file_digest
from hexlab.support.files import LoadedFile
from hexlab.support.nested import texts_in, values_in
from hexlab.support.paths import absolute

_LONGEST_PATH = 1000


class Code(NamedTuple):
    fingerprint: str
    modules: tuple[str, ...]
    is_opaque: bool


def users_code(parts: list[Any], folder: Path | None) -> Code | None:
    """Of the classes, functions and objects that a player is made of. None if there are none."""
    if not parts:
        return None
    sources = SourceFiles()
    for module in set(map(_module_of, parts)) - {"__main__"}:
        if not module.startswith("hexlab."):
            sources.add_module(module, folder)
    loaded = fingerprint(parts, sources, folder)
    # What a module read before hexlab imported it, nobody saw.
    is_opaque = sources.is_opaque or not all(is_from(folder, _module_of(part)) for part in parts)
    packages = (name.rpartition(".")[0] for name in sources.files if "." in name)
    modules = tuple(sorted({*sources.files, *packages}))
    return Code(digest([loaded, sources.digests]), modules, is_opaque)


def engines_code(command: list[str], working_dir: str | None) -> Code:
    """The program; and for a Python engine, its script and the modules that the script imports."""
    program = find_program(command[0], working_dir) if command else None
    folder, sources = absolute(working_dir or ""), SourceFiles()
    for script in (
        folder / word for word in (program, *command[1:]) if word and word.endswith(".py")
    ):
        sources.add(script.stem, script, [script.parent])
    for option, module in pairwise(command):
        if option == "-m" and (file := find_module(module, [folder])):
            sources.add(module, file, [folder])
    return Code(digest([program and file_digest(Path(program)), sources.digests]), (), True)


def data_digest(arguments: dict[str, Any], secrets: Iterable[str], held: object) -> str | None:
    """Of the weights, the text from the environment, and the attributes of the object `held`."""
    files = [each.digest for each in values_in(arguments) if isinstance(each, LoadedFile)]
    if held is not None:
        files.append(fingerprint(held.__getstate__(), SourceFiles(), None))
    hidden = sorted(map(_slow_digest, secrets))
    return digest([files, hidden]) if files or hidden else None


def named_paths(
    settings: dict[str, Any], folder: Path | None, *, by_word: bool
) -> tuple[Path, ...]:
    """The files and folders that the settings may name. An engine's lines are read word by word."""
    texts = texts_in(settings)
    words = [word for text in texts for word in re.split(r"[\s=]", text)] if by_word else []
    starts = [None] if by_word else [None, folder]
    paths = (
        absolute(text, start)
        for text in (*texts, *words)
        for start in starts
        if 0 < len(text) < _LONGEST_PATH and "\0" not in text
    )
    # The current folder holds the results too, and so it always changes.
    return tuple(dict.fromkeys(path for path in paths if not Path.cwd().is_relative_to(path)))


def _module_of(part: object) -> str:
    return str(getattr(part, "__module__", None) or type(part).__module__)


@lru_cache(maxsize=64)
def _slow_digest(secret: str) -> str:
    """A run folder may be published, so trying out passwords against it must be slow."""
    return hashlib.pbkdf2_hmac("sha256", secret.encode(errors="replace"), b"hexlab", 300_000).hex()

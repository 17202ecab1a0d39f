"""The settings that name files. In a YAML file, such a path starts from that file's folder."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hexlab.config.interpolation import is_interpolation
from hexlab.identity.named_files import OUTPUTS
from hexlab.study.labels import FOLDER, IDENTITY
from hexlab.study.pairing import BUILT_IN_OPENINGS
from hexlab.study.player import VERSION
from hexlab.study.values import Resolved
from hexlab.support.paths import absolute, looks_like_path

#: The settings that always name a file or folder, each with the words that do not.
_PATHS = {
    "openings": BUILT_IN_OPENINGS,
    "start_from": ("rave",),
    "config_dir": (),
    "working_dir": (),
    FOLDER: (),
}
_NO_PATHS = (*IDENTITY, OUTPUTS, VERSION)
#: A user's class may have a setting `weights` that is no file.
_WEIGHTS_SUFFIXES = (".onnx", ".npz")


def with_absolute_paths(value: Any, folders: Sequence[Path], setting: str = "") -> Any:
    """The settings, with each path leading into the first of the folders that has its file."""
    if isinstance(value, dict):
        if _is_typed(value.get(FOLDER)):  # the player runs there, so its files are found there
            own_folder = with_absolute_paths(value[FOLDER], folders, FOLDER)
            value, folders = value | {FOLDER: own_folder}, [Path(own_folder), *folders]
        return {
            key: with_absolute_paths(each, folders, str(key).rpartition(".")[2])
            for key, each in value.items()
        }
    if setting == "command" and value and isinstance(value, list) and isinstance(value[0], str):
        program, *arguments = value
        return [_program(program, folders), *(_argument(each, folders) for each in arguments)]
    if isinstance(value, list):
        return [with_absolute_paths(each, folders, setting) for each in value]
    if _is_typed(value) and value.endswith(".npy"):  # a table
        return _found([value], folders) or value
    if not _is_typed(value) or setting not in (*_PATHS, "weights", "network"):
        return value
    if value in _PATHS.get(setting, ()):
        return value
    if setting == FOLDER:
        places = [absolute(value, folder) for folder in folders]
        return str(next(filter(os.path.isdir, places), places[0]))
    is_path = setting in _PATHS or value.endswith(_WEIGHTS_SUFFIXES)
    return _found([value], folders) or (str(absolute(value, folders[0])) if is_path else value)


def with_found_paths(value: Any) -> Any:
    """A player's settings, as `config.yaml` keeps them for use from any current folder.

    A text that looks like a path, and names something in the current folder, becomes absolute.
    """
    if isinstance(value, dict) and FOLDER not in value:
        return {k: v if k in _NO_PATHS else with_found_paths(v) for k, v in value.items()}
    if isinstance(value, list):
        return list(map(with_found_paths, value))
    is_found = _is_typed(value) and looks_like_path(value) and os.path.lexists(value)
    return str(absolute(value)) if is_found else value


def _program(name: str, folders: Sequence[Path]) -> str:
    """One that is not in the folders is left for the PATH. Windows lets its ending be left out."""
    endings = ["", *os.environ.get("PATHEXT", "").lower().split(";")]
    found = _is_typed(name) and _found([name + ending for ending in endings], folders)
    return found if found and os.access(found, os.X_OK) else name


def _argument(word: Any, folders: Sequence[Path]) -> Any:
    """Only a word like `engine.py` or `~/net`: a bare word may be a file's name by chance."""
    if not _is_typed(word):
        return word
    option, equals, value = word.partition("=") if word.startswith("-") else ("", "", word)
    if value.startswith(("~/", "~\\")):
        return f"{option}{equals}{absolute(value)}"
    found = Path(value).suffix[1:].isalpha() and _found([value], folders)
    return f"{option}{equals}{found}" if found else word


def _is_typed(value: object) -> bool:
    """Whether it is text that needs no resolving, and that a path could be."""
    is_text = isinstance(value, str) and "\0" not in value and not is_interpolation(value)
    return is_text and not (isinstance(value, Resolved) and value.secrets)


def _found(names: list[str], folders: Sequence[Path]) -> str | None:
    paths = (absolute(name, folder) for folder in folders for name in names)
    return next((str(path) for path in paths if os.path.isfile(path)), None)  # noqa: PTH113

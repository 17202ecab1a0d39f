"""Paths in a YAML file start from that file's folder, and failing that from the current one."""

import os
import shutil
from pathlib import Path
from typing import Any

from hexlab.arena.openings import BUILT_IN


def with_files_beside(value: Any, folder: Path, setting: str = "") -> Any:
    """The settings, with each path that leads to a file in `folder` rewritten to find it."""
    if isinstance(value, dict):
        return {
            key: with_files_beside(each, folder, str(key).rpartition(".")[2])
            for key, each in value.items()
        }
    if setting == "command" and value and isinstance(value, list) and isinstance(value[0], str):
        program, *arguments = value
        # Of the arguments only those like `engine.py`: a bare word may be a file's name by chance.
        files = (_beside(e, folder) if Path(str(e)).suffix[1:].isalpha() else e for e in arguments)
        return [_program_beside(program, folder), *files]
    if isinstance(value, list):
        return [with_files_beside(each, folder, setting) for each in value]
    if setting == "openings" and isinstance(value, str) and value not in BUILT_IN:
        return str(folder / value) if os.path.isfile(folder / value) else value  # noqa: PTH113
    return _beside(value, folder) if setting in ("weights", "start_from") else value


def _program_beside(name: str, folder: Path) -> str:
    if "\0" in name or not os.access(folder / name, os.X_OK) or (folder / name).is_dir():
        return name
    found = shutil.which(name)
    is_same = found and Path(found).resolve() == (folder / name).resolve()
    return name if is_same else str(folder.resolve() / name)


def _beside(name: Any, folder: Path) -> Any:
    """A name that finds the same file from the current folder stays as it is."""
    if not isinstance(name, str) or not os.path.isfile(folder / name):  # noqa: PTH113
        return name
    is_same = (folder / name).resolve() == Path(name).resolve()
    return name if is_same else str(folder.resolve() / name)

"""Reading a study file, on top of the studies in its `defaults`."""

import os
from pathlib import Path
from typing import Any

from hexlab.config.catalogue import study_files
from hexlab.config.composition import compose
from hexlab.config.paths import with_absolute_paths
from hexlab.config.settings import SIDES, Settings, overridden
from hexlab.errors import HexlabError
from hexlab.study.messages import unknown
from hexlab.support.paths import absolute
from hexlab.support.yaml_files import read_yaml


def study_path(study: str) -> Path:
    """The file of a study of `experiments/`, or of the user's."""
    studies = study_files()
    path = studies.get(study) or Path(study).expanduser()
    if not path.suffix and len(path.parts) == 1 and not path.exists():
        raise unknown(f"unknown study {study!r}", study, studies)
    if path.is_dir():
        raise HexlabError(f"{path} is a folder; a run's settings are in {path / 'config.yaml'}")
    return path


def read_study(study: str) -> Settings:
    """A study by name or by path. Paths in its file start from the file's folder."""
    path = study_path(study)
    content = read_with_defaults(path)
    if path.stem != "config":  # every run folder has a config.yaml, so that name would say nothing
        content = {"name": path.stem} | content
    try:
        return overridden({}, content, in_file=True)
    except HexlabError as error:
        raise HexlabError(f"{path}: {error}") from error


def read_with_defaults(path: Path) -> Settings:
    """The file's settings, on top of those of the files that its `defaults` name."""
    content = compose(path, _read, _find)
    if isinstance(sweep := content.pop("sweep", None), dict):
        sweep = {key: each for key, each in sweep.items() if each is not None}
    return content | ({"sweep": sweep} if sweep else {})


def _read(path: Path, users: tuple[Path, ...]) -> Settings:
    content: Settings = with_absolute_paths(read_yaml(path), [path.parent])
    if users:  # these describe one study only
        content = {key: each for key, each in content.items() if key not in ("name", "description")}
    return _mergeable(content) if users or "defaults" in content else content


def _find(entry: Any, user: Path) -> Path | Settings:
    if isinstance(entry, dict) and len(entry) == 1:
        ((group, choice),) = entry.items()
        side = str(group).removeprefix("override ").lstrip("/").removeprefix("player@")
        if side in SIDES and isinstance(choice, str):
            return _mergeable({side: choice})
    if not isinstance(entry, str):
        raise HexlabError(
            f"{user}: {entry} in `defaults` is not supported; name a study, or `player@a: NAME`"
        )
    return find_study(entry, user, "defaults")


def find_study(entry: str, user: Path, key: str) -> Path:
    """The study that the file `user` names under `key`: one beside it, or else a built-in one."""
    beside = [absolute(f"{entry}{suffix}", user.parent) for suffix in ("", ".yaml", ".yml")]
    files = list(filter(os.path.isfile, beside))
    if builtin := study_files().get(entry.removesuffix(".yaml")):
        files.append(builtin)
    if files:
        # The file itself comes last, so that it can build on the built-in study of its own name.
        return next((file for file in files if not file.samefile(user)), files[0])
    raise unknown(f"{user}: unknown study {entry!r} in {key}", entry, study_files())


def _mergeable(content: Settings) -> Settings:
    """Rewrite a file's content, so that merging it does what the same overrides would do."""
    sweep = content.get("sweep") or {}
    if not isinstance(sweep, dict):
        return content
    merged: Settings = {}
    for key, value in content.items():
        if key in SIDES and isinstance(value, dict) and not value.keys() & {"player", "_target_"}:
            merged |= {f"{key}.{name}": each for name, each in value.items()}
        else:
            merged[key] = value
    # A single value ends the sweep of its key.
    return merged | {"sweep": dict.fromkeys(key for key in merged if key not in sweep) | sweep}

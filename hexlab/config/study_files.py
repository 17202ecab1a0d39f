"""Reading a study file, on top of the studies in its `defaults`."""

from pathlib import Path
from typing import Any

from omegaconf import OmegaConf

from hexlab.config.catalogue import study_files
from hexlab.config.composition import HYDRA_ERRORS, compose_texts, first_line
from hexlab.config.messages import unknown
from hexlab.config.paths import with_files_beside
from hexlab.config.settings import SIDES, Settings, overridden
from hexlab.config.yaml_files import read_yaml, to_yaml
from hexlab.errors import HexlabError

MAX_FILES = 50


def read_study(study: str) -> Settings:
    """A study of `experiments/` by name, or a file. Paths in a file start from its folder."""
    studies = study_files()
    path = studies.get(study) or Path(study).expanduser()
    if not path.suffix and len(path.parts) == 1 and not path.exists():
        raise unknown(f"unknown study {study!r}", study, studies)
    if path.is_dir():
        raise HexlabError(f"{path} is a folder; a run's settings are in {path / 'config.yaml'}")
    content = read_with_defaults(path)
    try:
        return overridden({}, {"name": path.stem} | content)
    except HexlabError as error:
        raise HexlabError(f"{path}: {error}") from error


def read_with_defaults(path: Path) -> Settings:
    """The file's settings, on top of those of the files that its `defaults` name."""
    content = _read(path)
    return _composed(path) if "defaults" in content else content


def _read(path: Path) -> Settings:
    content = read_yaml(path)
    if isinstance(folder := content.get("config_dir"), str) and not folder.startswith("${"):
        content["config_dir"] = str(path.parent / Path(folder).expanduser())
    return dict(with_files_beside(content, path.parent))


def _composed(path: Path) -> Settings:
    texts: dict[str, str] = {}
    name = _gather(path, texts, ())
    try:
        merged: Any = OmegaConf.to_container(compose_texts(name, texts))
    except HYDRA_ERRORS as error:
        raise HexlabError(f"{path}: {first_line(error)}") from error
    if isinstance(merged.get("sweep"), dict):
        merged["sweep"] = {key: each for key, each in merged["sweep"].items() if each is not None}
    return dict(merged)


def _gather(path: Path, texts: dict[str, str], users: tuple[Path, ...]) -> str:
    """Enter the file and all that it builds on in `texts`. Returns its name there."""
    if path.resolve() in users:
        raise HexlabError(f"{path}: its `defaults` lead back to itself")
    if len(texts) + len(users) > MAX_FILES:
        raise HexlabError(f"{path}: the `defaults` name more than {MAX_FILES} files")
    content = _mergeable(_read(path))
    if users:  # these describe one study only
        content = {key: each for key, each in content.items() if key not in ("name", "description")}
    entries = content.pop("defaults", [])
    if not isinstance(entries, list):
        raise HexlabError(f"{path}: write `defaults: [{entries}, _self_]`")
    content["defaults"] = [
        entry if entry == "_self_" else _entry(entry, path, texts, (*users, path.resolve()))
        for entry in entries
    ]
    return _entered(content, texts)


def _entry(entry: Any, path: Path, texts: dict[str, str], users: tuple[Path, ...]) -> str:
    if isinstance(entry, dict) and len(entry) == 1:
        ((group, choice),) = entry.items()
        side = str(group).removeprefix("override ").lstrip("/").removeprefix("player@")
        if side in SIDES and isinstance(choice, str):
            return _entered(_mergeable({side: choice}), texts)
    if not isinstance(entry, str):
        raise HexlabError(
            f"{path}: {entry} in `defaults` is not supported; name a study, or `player@a: NAME`"
        )
    beside = (path.parent / f"{entry}{suffix}" for suffix in ("", ".yaml", ".yml"))
    own = next((each for each in beside if each.is_file() and each.resolve() != users[-1]), None)
    base = own or study_files().get(entry.removesuffix(".yaml"))
    if base is None:
        raise unknown(f"{path}: unknown study {entry!r} in defaults", entry, study_files())
    return _gather(base, texts, users)


def _entered(content: Settings, texts: dict[str, str]) -> str:
    name = f"study{len(texts)}"
    texts[name] = to_yaml(content)
    return name


def _mergeable(content: Settings) -> Settings:
    """The file, written so that Hydra's merge does what the same overrides would do."""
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

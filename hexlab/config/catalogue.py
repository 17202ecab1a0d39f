"""The YAML files that define players and studies. Hydra composes a variant with its base."""

from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any, cast

from omegaconf import OmegaConf

from hexlab.config.composition import HYDRA_ERRORS, compose_texts, first_line
from hexlab.config.messages import unknown
from hexlab.config.paths import with_files_beside
from hexlab.config.yaml_files import read_yaml, to_yaml
from hexlab.errors import HexlabError

# A wheel has these folders inside the package; a clone has them beside it.
_PACKAGE = Path(__file__).resolve().parents[1]
_ROOT = _PACKAGE if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent
CONFIGS, EXPERIMENTS = _ROOT / "configs", _ROOT / "experiments"


def study_files() -> dict[str, Path]:
    return _yaml_files(EXPERIMENTS)


def player_files(config_dir: Path | None = None) -> dict[str, Path]:
    """Every configured player by name: hexlab's, then those in `config_dir/player`."""
    files = _yaml_files(CONFIGS / "player")
    if config_dir is None:
        return files
    if not config_dir.is_dir():
        raise HexlabError(f"the config folder {config_dir} does not exist")
    own = _yaml_files(config_dir / "player")
    for name in own.keys() & files.keys():
        if own[name].resolve() != files[name]:
            raise HexlabError(f"{own[name]} has the name of a built-in player; rename the file")
    return files | own


@cache
def builtin_classes() -> dict[str, str]:
    """From `_target_` to the name of the built-in player that all its variants build on."""
    contents = {name: read_yaml(path) for name, path in player_files().items()}
    return {each["_target_"]: name for name, each in contents.items() if "_target_" in each}


def compose_player(name: str, config_dir: Path | None = None) -> dict[str, Any]:
    """A player's file on top of its `defaults`: `_target_` and the settings."""
    files = player_files(config_dir)
    if name not in files:
        raise unknown(f"unknown player {name!r}", name, files)
    content = read_yaml(files[name])
    if "player" in content:
        raise HexlabError(f"{files[name]}: write `defaults: [{content['player']}, _self_]`")
    texts = tuple((base, _text_for_hydra(files[base])) for base in _lineage(name, files))
    try:
        return deepcopy(_compose(name, texts))
    except HYDRA_ERRORS as error:
        raise HexlabError(f"{files[name]}: {first_line(error)}") from error


def _text_for_hydra(file: Path) -> str:
    """The files that a player names may lie beside its own, or in the config folder."""
    content = with_files_beside(read_yaml(file), file.parent)
    return to_yaml(with_files_beside(content, file.parents[1]))


def _yaml_files(folder: Path) -> dict[str, Path]:
    paths = sorted([*folder.glob("*.yml"), *folder.glob("*.yaml")])
    return {path.stem: path for path in paths if not path.name.startswith(".")}


def _lineage(name: str, files: dict[str, Path], variants: tuple[str, ...] = ()) -> list[str]:
    """The player and all that it builds on."""
    if name in variants:
        raise HexlabError(f"{files[name]}: its `defaults` lead back to itself")
    bases = read_yaml(files[name]).get("defaults", [])
    if not isinstance(bases, list):
        raise HexlabError(f"{files[name]}: write `defaults: [{bases}, _self_]`")
    lineage = [name]
    for base in (str(base).removesuffix(".yaml") for base in bases if base != "_self_"):
        if base not in files:
            raise unknown(f"{files[name]}: unknown player {base!r} in defaults", base, files)
        lineage += _lineage(base, files, (*variants, name))
    return lineage


@cache
def _compose(name: str, texts: tuple[tuple[str, str], ...]) -> dict[str, Any]:
    config = compose_texts(f"player/{name}", {f"player/{base}": text for base, text in texts})
    settings = OmegaConf.to_container(config.player, resolve=True)
    # `???` marks a setting that each use of the player must give.
    return {key: value for key, value in cast(dict[str, Any], settings).items() if value != "???"}

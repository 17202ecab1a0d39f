"""The YAML files that define players and studies. Hydra composes a variant with its base."""

from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any

from hexlab.config.composition import compose
from hexlab.config.interpolation import resolved
from hexlab.config.paths import with_absolute_paths
from hexlab.errors import HexlabError
from hexlab.study.messages import unknown
from hexlab.support.yaml_files import read_yaml

# A wheel has these folders inside the package; a clone has them beside it.
_PACKAGE = Path(__file__).resolve().parents[1]
_ROOT = _PACKAGE if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent
CONFIGS, EXPERIMENTS = _ROOT / "configs", _ROOT / "experiments"
#: These depend on what is installed, so a user's file of the same name takes their place.
_ENGINES = {"mohex"}


def study_files() -> dict[str, Path]:
    return _yaml_files(EXPERIMENTS)


def recipe_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted((_PACKAGE / "recipes").glob("[!_]*.py"))}


def player_files(config_dir: Path | None = None) -> dict[str, Path]:
    """Find the file of every player by name: hexlab's, then those in `config_dir/player`."""
    files = dict(_builtin_files())
    if config_dir is None:
        return files
    if not config_dir.is_dir():
        raise HexlabError(f"the config folder {config_dir} does not exist")
    own = _yaml_files(config_dir / "player")
    for name, path in own.items():
        if name in files and name not in _ENGINES and path.resolve() != files[name]:
            raise HexlabError(f"{path} has the name of a built-in player; rename the file")
    return files | own


@cache
def _builtin_files() -> dict[str, Path]:
    return _yaml_files(CONFIGS / "player")


@cache
def builtin_classes() -> dict[str, str]:
    """Map each `_target_` to the name of the built-in player that its variants build on."""
    contents = {name: read_yaml(path) for name, path in player_files().items()}
    return {each["_target_"]: name for name, each in contents.items() if "_target_" in each}


def compose_player(name: str, config_dir: Path | None = None) -> dict[str, Any]:
    """Return a player's `_target_` and settings, from its file and that file's `defaults`."""
    files = player_files(config_dir)
    if name not in files and name in recipe_files():
        raise HexlabError(f"unknown player {name!r}; did you mean 'recipes.{name}'?")
    if name not in files:
        raise unknown(f"unknown player {name!r}", name, files)
    is_builtin = files[name].parent == CONFIGS / "player"
    return deepcopy(_builtin(name)) if is_builtin else _composed(name, files)


@cache
def _builtin(name: str) -> dict[str, Any]:
    return _composed(name, player_files())


def _composed(name: str, files: dict[str, Path]) -> dict[str, Any]:
    def find(entry: object, user: Path) -> Path:
        if (base := str(entry).removesuffix(".yaml")) not in files:
            raise unknown(f"{user}: unknown player {base!r} in defaults", base, files)
        if base in _ENGINES and files[base] == user:  # it builds on the file that it replaces
            return _builtin_files()[base]
        return files[base]

    composed = compose(files[name], _read_player, find)
    try:
        # `???` marks a setting that each use of the player must give.
        return resolved({key: value for key, value in composed.items() if value != "???"})
    except HexlabError as error:
        raise HexlabError(f"{files[name]}: {error}") from error


def _read_player(file: Path, users: tuple[Path, ...]) -> dict[str, Any]:
    """The files that a player names may lie beside its own, or in the config folder."""
    content = read_yaml(file)
    if "player" in content:
        raise HexlabError(f"{file}: write `defaults: [{content['player']}, _self_]`")
    return dict(with_absolute_paths(content, [file.parent, file.parents[1]]))


def _yaml_files(folder: Path) -> dict[str, Path]:
    paths = sorted([*folder.glob("*.yml"), *folder.glob("*.yaml")])
    return {path.stem: path for path in paths if not path.name.startswith(".")}

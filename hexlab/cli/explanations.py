"""What a player, a recipe or a study is, and what its settings mean, as its files say it."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from hexlab.cli.run_settings import MEANINGS
from hexlab.config.catalogue import compose_player, player_files, recipe_files, study_files
from hexlab.study.messages import unknown
from hexlab.support.text import read_text
from hexlab.support.yaml_files import MAX_BYTES, read_yaml

#: Every search has these settings, whether or not its function names them.
_BUDGET = {
    "playouts": (10_000, "The number of playouts per move."),
    "time": (None, "CPU seconds per move. It replaces `playouts`."),
}
_SETTINGS_HEADING = "\n\nSettings:\n"
_OF_STUDIES = {"sweep": "the swept keys with their values", "studies": "the studies to play"}


class Setting(NamedTuple):
    key: str
    default: object
    meaning: str


class Explanation(NamedTuple):
    text: str
    file: Path
    settings: list[Setting]


def explain(name: str, folder: Path | None) -> list[Explanation]:
    """Describe each player, recipe or study that has this name."""
    players, recipes = player_files(folder), [f"recipes.{each}" for each in recipe_files()]
    if name not in (*players, *recipes, *study_files()):
        hint = f"recipes.{name}" if name in recipe_files() else name
        known = [*players, *recipes, *study_files()]
        raise unknown(f"unknown player or study {name!r}", hint, known)
    found = [_player(name, folder)] if name in players else []
    if name in recipes:
        found.append(_recipe(name.removeprefix("recipes.")))
    if name in study_files():
        found.append(_study(name))
    return found


def player_summary(name: str, folder: Path | None) -> str:
    """Return the comment in the first line of the player's file, or else its `_target_`."""
    target = compose_player(name, folder).get("_target_", "")
    text = read_text(player_files(folder)[name], max_bytes=MAX_BYTES)
    first_line = text.partition("\n")[0].strip()
    return first_line.lstrip("# ") if first_line.startswith("#") else str(target)


def study_summary(name: str) -> str:
    return str(read_yaml(study_files()[name]).get("description", ""))


def recipe_summary(name: str) -> str:
    return (ast.get_docstring(_parsed(name)) or "").partition("\n")[0]


def meaning_of(field: dict[str, Any]) -> str:
    """Describe a setting from its JSON Schema, with its choices if it has several."""
    choices = [f"`{each}`" for each in field.get("enum", ())]
    description = str(field.get("description", ""))
    return f"{description}: {', '.join(choices)}" if len(choices) > 1 else description


def _player(name: str, folder: Path | None) -> Explanation:
    from hexlab.config.players import settings_defaults, settings_schema
    from hexlab.loading.code_reader import CodeReader

    with CodeReader() as reader:
        fields = settings_schema(name, folder, reader)
        defaults = settings_defaults(name, folder, reader)
    given = compose_player(name, folder)
    settings = [
        Setting(key, value, meaning_of(fields.get(key, {})))
        for key, value in (given | defaults | given).items()
        if not key.startswith("_")
    ]
    summary = player_summary(name, folder)
    return Explanation(f"{name}: {summary}", player_files(folder)[name], settings)


def _recipe(name: str) -> Explanation:
    module = _parsed(name)
    text, _, described = (ast.get_docstring(module) or "").partition(_SETTINGS_HEADING)
    meanings = dict(re.findall(r"^ +(\w+): (.+)", described, re.MULTILINE))
    settings = {
        key: Setting(key, default, meanings.get(key, usual))
        for key, (default, usual) in _BUDGET.items()
    }
    for key, default in _numbers_among_defaults(module, name):
        settings[key] = Setting(key, default, meanings[key])
    return Explanation(f"recipes.{name}: {text}", recipe_files()[name], list(settings.values()))


def _numbers_among_defaults(module: ast.Module, name: str) -> Iterator[tuple[str, object]]:
    functions = (each for each in module.body if isinstance(each, ast.FunctionDef))
    parameters = next(each.args for each in functions if each.name == name)
    with_defaults = parameters.args[len(parameters.args) - len(parameters.defaults) :]
    for parameter, default in zip(with_defaults, parameters.defaults, strict=True):
        if isinstance(default, ast.Constant):
            yield parameter.arg, default.value


def _parsed(recipe: str) -> ast.Module:
    """Read the recipe without importing it, which would wait for Numba."""
    return ast.parse(recipe_files()[recipe].read_bytes())


def _study(name: str) -> Explanation:
    from hexlab.config.settings import default_settings

    file = study_files()[name]
    given = read_yaml(file)
    main = ("a", "b", "games", "size", "swap", "openings", "seed")
    usual = {key: value for key, value in default_settings().items() if key in main}
    if "players" in given:
        del usual["a"], usual["b"]
    values = given if "studies" in given else usual | given
    settings = [
        Setting(key, value, (MEANINGS | _OF_STUDIES).get(key, "a setting of that player"))
        for key, value in values.items()
        if key != "description"
    ]
    return Explanation(f"{name}: {study_summary(name)}", file, settings)

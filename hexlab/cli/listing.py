"""`hexlab list`."""

import ast
import json
import logging
from argparse import Namespace
from pathlib import Path
from typing import Any

from hexlab.cli.options import Commands, add_config_dir
from hexlab.errors import HexlabError


def register(commands: Commands) -> None:
    summary = "the players with their settings, the recipes, and the studies"
    command = commands.add_parser("list", help=summary, description=f"List {summary}.")
    add_config_dir(command)
    command.set_defaults(handler=_list)


def _list(arguments: Namespace) -> None:
    from hexlab.config.catalogue import compose_player, player_files, recipe_files, study_files
    from hexlab.config.definitions import as_folder
    from hexlab.support.yaml_files import read_yaml

    folder = as_folder(arguments.config_dir)
    players, bases = {}, dict[str, tuple[str, dict[str, Any]]]()
    for name in player_files(folder):
        try:
            settings = compose_player(name, folder)
        except HexlabError as error:
            logging.getLogger("hexlab").warning(error)
            continue
        target = str(settings.pop("_target_", name))
        base, defaults = bases.setdefault(target, (name, settings))
        if base == name or not defaults.keys() <= settings.keys():
            players[name] = _typed(settings)
        else:
            changed = {k: v for k, v in settings.items() if k not in defaults or defaults[k] != v}
            players[name] = f"{base} with {_typed(changed)}" if changed else f"the same as {base}"
    _print_section("Players (hexlab match a=NAME a.KEY=VALUE)", players)
    print()
    recipes = {f"recipes.{name}": _summary(file) for name, file in recipe_files().items()}
    _print_section("Recipes (players too, and hexlab new DIR --from NAME copies one)", recipes)
    print()
    studies = {name: read_yaml(path).get("description", "") for name, path in study_files().items()}
    _print_section("Studies (hexlab run NAME), with their running times on two cores", studies)


def _typed(settings: dict[str, Any]) -> str:
    return " ".join(
        f"{key}={value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for key, value in settings.items()
    )


def _summary(file: Path) -> str:
    """The first line of its docstring. An import would wait for Numba."""
    return (ast.get_docstring(ast.parse(file.read_bytes())) or "").partition("\n")[0]


def _print_section(title: str, rows: dict[str, str]) -> None:
    print(title)
    width = max(map(len, rows), default=0)
    for name, text in rows.items():
        print(f"  {name:{width}}  {text}".rstrip())

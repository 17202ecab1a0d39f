"""`hexlab list`: all players and studies, or one of them with its settings."""

import json
import logging
import textwrap
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from hexlab.cli.options import Commands, add_config_dir
from hexlab.cli.overview import add_command
from hexlab.errors import HexlabError

if TYPE_CHECKING:
    from hexlab.cli.explanations import Explanation

#: The paper's experiment comes first. The other names follow in alphabetical order.
_FIRST = ("paper", "threshold", "phased", "uct", "recipes.phased", "recipes.mcts")
_WIDTH = 100


def register(commands: Commands) -> None:
    command = add_command(commands, "list", example="phased")
    command.add_argument(
        "name", nargs="?", metavar="NAME", help="a player, recipe or study to explain"
    )
    add_config_dir(command)
    command.set_defaults(handler=_list)


def _list(arguments: Namespace) -> None:
    from hexlab.cli.explanations import explain
    from hexlab.config.definitions import as_folder

    folder = as_folder(arguments.config_dir)
    if arguments.name:
        for explanation in explain(arguments.name, folder):
            _print_explanation(explanation)
    else:
        _print_all(folder)


def _print_all(folder: Path | None) -> None:
    from hexlab.cli import explanations
    from hexlab.config.catalogue import player_files, recipe_files, study_files

    players = {}
    for name in player_files(folder):
        try:
            players[name] = explanations.player_summary(name, folder)
        except HexlabError as error:
            logging.getLogger("hexlab").warning(error)
    studies = {name: explanations.study_summary(name) for name in study_files()}
    recipes = {f"recipes.{name}": explanations.recipe_summary(name) for name in recipe_files()}
    _print_section("Studies (hexlab run NAME), with their running times on two cores", studies)
    _print_section("Players (hexlab match a=NAME a.KEY=VALUE)", players)
    _print_section("Recipes: players in one short file (hexlab new DIR --from NAME)", recipes)
    print("`hexlab list NAME` explains one of them, with its settings.")


def _print_section(title: str, rows: dict[str, str]) -> None:
    print(title)
    width = _longest(rows)
    first = [name for name in _FIRST if name in rows]
    for name in dict.fromkeys([*first, *sorted(rows)]):
        print(f"  {name:{width}}  {rows[name]}".rstrip())
    print()


def _print_explanation(explanation: "Explanation") -> None:
    print(f"{explanation.text}\nFile: {explanation.file}\n")
    rows = [(key, _as_typed(default), meaning) for key, default, meaning in explanation.settings]
    if not rows:
        print("It has no settings.")
        return
    rows.insert(0, ("Setting", "Default", "Meaning"))
    key_width = _longest(key for key, _, _ in rows)
    value_width = _longest(value for _, value, _ in rows if len(value) < _WIDTH // 4)
    indent = " " * (key_width + value_width + 6)
    for key, value, meaning in rows:
        start = f"  {key:{key_width}}  {value:{value_width}}  "
        words = meaning.replace("`", "")
        lines = textwrap.wrap(words, _WIDTH, initial_indent=start, subsequent_indent=indent)
        print("\n".join(lines) or start.rstrip())


def _as_typed(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _longest(texts: Iterable[str]) -> int:
    return max(map(len, texts), default=0)

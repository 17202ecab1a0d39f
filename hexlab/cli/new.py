"""`hexlab new`: a folder with a copy of a recipe to edit, and a study that tests the copy."""

import json
from argparse import Namespace
from pathlib import Path

from hexlab.cli.options import Commands
from hexlab.errors import HexlabError

_STUDY = """\
name: {name}
description: What is the idea worth against recipes.{recipe}, and what does it cost?
config_dir: .
a: idea.{recipe}  # the file idea.py, and the function in it
b: recipes.{recipe}
size: 7  # On a small board the tree is several plies deep, so an idea about the tree can show.
scale:
  playouts: {playouts}
games: 50
"""
_PLAYOUTS = [3000, 6000, 12_000, 24_000]
#: One playout of these recipes is a whole evaluation, so their studies get fewer.
_OTHER_PLAYOUTS = {"negamax": [100, 200, 400, 800]}


def register(commands: Commands) -> None:
    summary = "start an idea: a copy of a recipe, and a study that tests it"
    command = commands.add_parser("new", help=summary, description=f"{summary.capitalize()}.")
    command.add_argument("folder", metavar="DIR", help="it gets idea.py and study.yaml")
    command.add_argument(
        "--from",
        dest="recipe",
        default="mcts",
        metavar="RECIPE",
        help="one of those in `hexlab list` (default: %(default)s)",
    )
    command.set_defaults(handler=_new)


def _new(arguments: Namespace) -> None:
    from hexlab.config.catalogue import recipe_files
    from hexlab.store.places import safe_name
    from hexlab.study.messages import unknown
    from hexlab.support.files import writing
    from hexlab.support.shell import quoted
    from hexlab.support.user_functions import RECIPES

    recipe, recipes = arguments.recipe.removeprefix(RECIPES), recipe_files()
    if recipe not in recipes:
        raise unknown(f"unknown recipe {recipe!r}", recipe, recipes)
    folder = Path(arguments.folder).expanduser()
    idea, study = folder / "idea.py", folder / "study.yaml"
    with writing(folder):
        for file in idea, study:
            if file.exists() or file.is_symlink():
                raise HexlabError(f"{file} exists already; choose another folder")
        folder.mkdir(parents=True, exist_ok=True)
        idea.write_bytes(recipes[recipe].read_bytes())
        playouts = _OTHER_PLAYOUTS.get(recipe, _PLAYOUTS)
        name = json.dumps(safe_name(folder.resolve().name), ensure_ascii=False)
        study.write_text(
            _STUDY.format(name=name, recipe=recipe, playouts=playouts), encoding="utf-8"
        )
    print(f"Edit {idea}. Then play it against the unchanged recipe:\n")
    print(f"  hexlab run {quoted(study.as_posix())}")

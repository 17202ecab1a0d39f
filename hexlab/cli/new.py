"""`hexlab new`: a folder with a copy of a recipe to edit, and a study that tests the copy."""

import json
from argparse import Namespace
from pathlib import Path

from hexlab.cli.options import Commands
from hexlab.cli.overview import add_command
from hexlab.errors import HexlabError

_STUDY = """\
name: {name}
description: What is the idea worth against recipes.{recipe}, and what does it cost?
config_dir: .
a: idea  # This is the player in player/idea.yaml.
b: recipes.{recipe}
{design}"""
_SCALE = """\
size: 7  # On a small board the tree is several plies deep, so an idea about the tree can show.
scale:
  playouts: {}
games: 50
"""
_DESIGNS = {
    # One playout of these three recipes is a whole evaluation, so their studies get fewer.
    "negamax": _SCALE.format([100, 200, 400, 800]),
    "puct": _SCALE.format([25, 50, 100, 200]),
    "gumbel": _SCALE.format([25, 50, 100, 200]),
    # More playouts would not deepen its alpha-beta, but more time does.
    "phased": "scale:\n  time: [0.002, 0.004, 0.008]\ngames: 50\n",
}
_USUAL_DESIGN = _SCALE.format([3000, 6000, 12_000, 24_000])
_PLAYER = """\
# The function {recipe} in idea.py. Any of its parameters can be given here as a setting.
_target_: idea.{recipe}
"""


def register(commands: Commands) -> None:
    command = add_command(commands, "new", example="mine --from phased")
    command.add_argument(
        "folder", metavar="DIR", help="the folder for idea.py, player/idea.yaml and study.yaml"
    )
    command.add_argument(
        "--from",
        dest="recipe",
        default="mcts",
        metavar="RECIPE",
        help="the search to copy, such as phased; `hexlab list` has all (default: %(default)s)",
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
    idea, study, player = folder / "idea.py", folder / "study.yaml", folder / "player/idea.yaml"
    name = json.dumps(safe_name(folder.resolve().name), ensure_ascii=False)
    design = _DESIGNS.get(recipe, _USUAL_DESIGN)
    with writing(folder):
        for file in idea, study, player:
            if file.exists() or file.is_symlink():
                raise HexlabError(f"{file} exists already; choose another folder")
        player.parent.mkdir(parents=True, exist_ok=True)
        idea.write_bytes(recipes[recipe].read_bytes())
        study.write_text(_STUDY.format(name=name, recipe=recipe, design=design), encoding="utf-8")
        player.write_text(_PLAYER.format(recipe=recipe), encoding="utf-8")
    print(f"Edit {idea}. Then test it against the unchanged recipe, or play it at the board:\n")
    print(f"  hexlab run {quoted(study.as_posix())}")
    print(f"  hexlab play --config-dir {quoted(folder.as_posix())}")

"""`hexlab list`."""

import json
import logging
from argparse import Namespace

from hexlab.cli.options import Commands, add_config_dir
from hexlab.errors import HexlabError


def register(commands: Commands) -> None:
    summary = "the players with their settings, and the studies"
    command = commands.add_parser("list", help=summary, description=f"List {summary}.")
    add_config_dir(command)
    command.set_defaults(handler=_list)


def _list(arguments: Namespace) -> None:
    from hexlab.config.catalogue import compose_player, player_files, study_files
    from hexlab.config.definitions import as_folder
    from hexlab.support.yaml_files import read_yaml

    folder = as_folder(arguments.config_dir)
    players = {}
    for name in player_files(folder):
        try:
            settings = compose_player(name, folder)
        except HexlabError as error:
            logging.getLogger("hexlab").warning(error)
            continue
        players[name] = " ".join(
            f"{key}={value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
            for key, value in settings.items()
            if key != "_target_"
        )
    _print_section("Players (hexlab match a=NAME a.KEY=VALUE)", players)
    print()
    studies = {name: read_yaml(path).get("description", "") for name, path in study_files().items()}
    _print_section("Studies (hexlab run NAME), with their running times on two cores", studies)


def _print_section(title: str, rows: dict[str, str]) -> None:
    print(title)
    width = max(map(len, rows), default=0)
    for name, text in rows.items():
        print(f"  {name:{width}}  {text}".rstrip())

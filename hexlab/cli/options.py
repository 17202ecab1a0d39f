"""What the commands' parsers share."""

from argparse import ArgumentParser, _SubParsersAction
from typing import TypeAlias

Commands: TypeAlias = "_SubParsersAction[ArgumentParser]"


def add_record_options(command: ArgumentParser) -> None:
    command.add_argument(
        "--rows",
        choices=("bottom", "top"),
        default="bottom",
        help="where row 1 is in the championship file being read (default: %(default)s)",
    )
    command.add_argument(
        "--size", type=int, default=11, metavar="N", help="of a move list (default: %(default)s)"
    )


def add_config_dir(command: ArgumentParser) -> None:
    command.add_argument(
        "--config-dir", metavar="DIR", help="a folder with your own player/*.yaml and modules"
    )

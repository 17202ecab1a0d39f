"""What the commands' parsers share."""

from argparse import ArgumentParser, Namespace, _SubParsersAction
from typing import Any, TypeAlias

from hexlab.errors import HexlabError

Commands: TypeAlias = "_SubParsersAction[ArgumentParser]"


def add_record_options(command: ArgumentParser) -> None:
    command.add_argument(
        "--rows",
        choices=("bottom", "top"),
        default="bottom",
        help="where row 1 is in the championship file being read (default: %(default)s)",
    )
    command.add_argument(
        "--size",
        type=int,
        default=11,
        metavar="N",
        help="the board size of a move list (default: %(default)s)",
    )


def add_config_dir(command: ArgumentParser) -> None:
    command.add_argument(
        "--config-dir",
        metavar="DIR",
        help="a folder with custom players (player/*.yaml) and their modules",
    )


def add_language(command: ArgumentParser) -> None:
    command.add_argument(
        "--language",
        choices=("en", "zh"),
        help="the language of the text, tables and plots (default: the run's)",
    )


def add_run_options(command: ArgumentParser) -> None:
    """Add the options of every command that plays games."""
    add_config_dir(command)
    command.add_argument(
        "--plan",
        action="store_true",
        help="estimate the running time and the smallest detectable win rate, without playing",
    )
    command.add_argument(
        "--resume",
        action="store_true",
        help="confirm that custom players and engines are unchanged, and reuse their games",
    )


def run_overrides(words: list[str], arguments: Namespace) -> dict[str, Any]:
    """Parse the KEY=VALUE words of a command that plays games, and add its `--config-dir`."""
    from hexlab.config.overrides import parse_overrides

    overrides = parse_overrides(words)
    if arguments.config_dir:
        overrides["config_dir"] = arguments.config_dir
    return overrides


def check_seed(seed: int | None) -> None:
    if seed is not None and seed < 0:
        raise HexlabError(f"--seed must be 0 or more, not {seed}")


def named_player(words: list[str]) -> tuple[str, dict[str, Any]]:
    """A player's name, and its KEY=VALUE settings."""
    from hexlab.config.overrides import Sweep, parse_overrides

    name, *settings = words
    overrides = parse_overrides(settings)
    for key, value in overrides.items():
        if isinstance(value, Sweep):
            raise HexlabError(f"{key} has several values; this command takes one")
    return name, overrides

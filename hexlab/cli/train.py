"""`hexlab train`."""

import sys
from argparse import Namespace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from hexlab.cli.options import Commands
from hexlab.cli.overview import add_command
from hexlab.cli.stopping import resumable
from hexlab.errors import HexlabError

_SETTINGS = """main settings (--cfg shows all):
  size                   the board, or a list such as "size=[9,11]"
  minutes, generations   training ends at the first of these limits
  start_from             rave (learn from its games first) or a weights file
  seed, jobs             the random numbers, and the number of workers
  backend, scheduler     local or dask, and a Dask scheduler's address
  out                    the folder; the same command resumes a stopped training

`hexlab train rave` learns the weights of rave. Its settings:
  games                  of each generation, by default "games=[400,600,1000,2000]"
  playouts               per move, by default 1500
  jobs, out              as above"""


def register(commands: Commands) -> None:
    command = add_command(commands, "train", example="size=5 minutes=5", epilog=_SETTINGS)
    command.add_argument(
        "words",
        nargs="*",
        metavar="[FILE | rave] KEY=VALUE",
        help="a training file or rave, and settings",
    )
    command.add_argument("--cfg", action="store_true", help="print the settings without training")
    command.add_argument(
        "--resume",
        action="store_true",
        help="for rave: keep the generations that another version of hexlab has trained",
    )
    command.set_defaults(handler=_train)


def _train(arguments: Namespace) -> None:
    from hexlab.config.overrides import parse_overrides
    from hexlab.config.study_files import read_with_defaults
    from hexlab.support.yaml_files import to_yaml
    from hexlab.training.zero.settings import training_settings

    words = list(arguments.words)
    if words[:1] == ["rave"]:
        _train_rave(parse_overrides(words[1:]), arguments)
        return
    from_file = {}
    if words and "=" not in words[0]:
        from_file = read_with_defaults(Path(words.pop(0)).expanduser())
    settings = training_settings(from_file | parse_overrides(words))
    if arguments.cfg:
        print(to_yaml(settings.model_dump()), end="")
        return
    if not (find_spec("torch") and find_spec("onnx")):
        raise HexlabError(
            'training needs the extra `train`: in the clone, pip install -e ".[train]"'
        )

    from hexlab.training.zero.folder import BEST
    from hexlab.training.zero.loop import train

    def announce_start(stored: int) -> None:
        line = f"training into {settings.folder}, for up to {settings.minutes:g} minutes in all"
        print(
            f"{line}; resuming after generation {stored - 1}" if stored else line, file=sys.stderr
        )

    def announce_generation(row: dict[str, Any], minutes_left: float) -> None:
        line, is_last = _described(row), row["generation"] == settings.generations
        left = "" if is_last else f"; at most {max(minutes_left, 0):.1f} minutes left"
        print(line + left, file=sys.stderr)

    with resumable(f"The finished generations are in {settings.folder}", arguments):
        rows, best = train(settings, announce_start, announce_generation)
    print(f"finished at {_described(rows[-1])}")
    print(f"{BEST} is generation {best}{_about_best(best, rows, settings.start_from)}")
    print(Path(settings.folder, BEST))


def _about_best(best: int, rows: list[dict[str, Any]], start_from: str | None) -> str:
    if best == 0:
        start = "the untrained network" if start_from in (None, "rave") else "the starting network"
        return f", {start}: nothing was learned, since every rated generation is weaker."
    return "." if best == rows[-1]["generation"] else ", since the later ones are weaker."


def _train_rave(overrides: dict[str, Any], arguments: Namespace) -> None:
    from hexlab.support.yaml_files import to_yaml
    from hexlab.training.rave.loop import train_rave
    from hexlab.training.rave.settings import rave_settings

    settings = rave_settings(overrides)
    if arguments.cfg:
        print(to_yaml(settings.model_dump()), end="")
        return
    with resumable(f"The finished generations are in {settings.folder}", arguments):
        print(train_rave(settings, resume=arguments.resume))


def _described(row: dict[str, Any]) -> str:
    text = "generation {generation}: {games:,} games, {cpu_minutes:,.1f} CPU minutes"
    if row["policy_loss"] is not None:
        text += ", losses {policy_loss:.3f} (policy) and {value_loss:.3f} (value)"
    if row["elo"] is not None:
        text += ", {elo:+.0f} Elo ({elo_low:+.0f} to {elo_high:+.0f}) against rave"
    return text.format(**row, cpu_minutes=60 * row["cpu_hours"])

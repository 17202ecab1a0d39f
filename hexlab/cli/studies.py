"""`hexlab run`, `match`, `sweep` and `tournament`."""

import re
from argparse import Namespace, RawDescriptionHelpFormatter
from os.path import isfile
from pathlib import Path

from hexlab.cli.options import Commands, add_config_dir
from hexlab.cli.reports import print_run
from hexlab.cli.stopping import resumable

_DEFAULT_STUDY = "paper"
_COMMANDS = {
    "run": ("a study by name, or a YAML file", "paper games=200"),
    "match": ("two players against each other", "a=phased b=uct a.depth=3 games=50"),
    "sweep": ("a match for each value of a setting", "a.threshold=0,10,20,30,60,122"),
    "tournament": ("a round robin, or a gauntlet", '"players=[uct,phased,greedy]"'),
}
_SETTINGS = """settings (`hexlab list` shows the players and theirs):
  a, b, a.KEY, b.KEY     the players, and their settings
  players, players.KEY   a tournament's players, and a setting for all that have it
  gauntlet               the label of the player that meets all others
  opponents              in a tournament, how many earlier players each one meets
  anchor                 the label of the player whose rating is 0
  games                  for each pairing; even
  size, swap             the board, and the swap rule
  openings               none, random, balanced, even or a file
  openings_order         shuffled, or file to play a file's openings from its top
  seed                   fixes the openings and the games
  sprt                   stop once decided, as in "sprt={elo0:0,elo1:35}"
  keep                   moves, or search to keep each search's visits and line too
  on_crash               lose the game, or replay it
  clock, a.clock         wall seconds for each side and game, or for one side
  log_engines            true keeps what each engine hears and says, in the run folder
  jobs                   the number of workers
  backend, scheduler     local or dask, and a Dask scheduler's address
  out                    the run folder; the same command goes on where it stopped"""


def register(commands: Commands) -> None:
    for name, (summary, example) in _COMMANDS.items():
        command = commands.add_parser(
            name,
            help=summary,
            description=f"Play {summary}. For example:\n\n  hexlab {name} {example}",
            epilog=_SETTINGS,
            formatter_class=RawDescriptionHelpFormatter,
        )
        words = "[STUDY] KEY=VALUE" if name == "run" else "KEY=VALUE"
        command.add_argument("words", nargs="*", metavar=words)
        add_config_dir(command)
        command.add_argument("--cfg", action="store_true", help="print the settings, play nothing")
        command.add_argument(
            "-m", "--multirun", action="store_true", help="as in Hydra: lists of values are swept"
        )
        command.set_defaults(handler=_play, expect=None if name == "run" else name)


def _play(arguments: Namespace) -> None:
    from hexlab.config.overrides import parse_overrides
    from hexlab.config.settings import overridden
    from hexlab.config.studies import plan_study
    from hexlab.config.study_files import read_study
    from hexlab.yaml_files import to_yaml

    words = list(arguments.words)
    file = None if arguments.expect else _take_study(words)
    settings = read_study(file) if file else {"sweep": {}}
    overrides = parse_overrides(words)
    if arguments.config_dir:
        overrides["config_dir"] = arguments.config_dir
    settings = overridden(settings, overrides)
    is_sweep = arguments.multirun and arguments.expect == "match" and settings["sweep"]
    plan = plan_study(settings, expect="sweep" if is_sweep else arguments.expect, fixed=overrides)
    if arguments.cfg:
        print(to_yaml(plan.config), end="")
        return

    from hexlab.playing import execute

    repeats = Path(file).parent if file and Path(file).name == "config.yaml" else None
    with resumable():
        run = execute(plan, as_command=True, repeats=repeats)
    print_run(run)


def _take_study(words: list[str]) -> str:
    is_named = words and (not re.search("=|^~[a-z]", words[0]) or isfile(words[0]))  # noqa: PTH113
    return words.pop(0) if is_named else _DEFAULT_STUDY

"""`hexlab run`, `match`, `sweep`, `tournament` and `scale`."""

import logging
import re
import sys
from argparse import Namespace, RawDescriptionHelpFormatter
from os.path import isfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hexlab.cli.options import Commands, add_run_options, run_overrides
from hexlab.cli.reports import print_run
from hexlab.cli.run_settings import settings_help
from hexlab.cli.stopping import resumable_games
from hexlab.errors import HexlabError

if TYPE_CHECKING:
    from hexlab.config.studies import Plan
    from hexlab.config.study_lists import StudyList

_DEFAULT_STUDY = "paper"
_COMMANDS = {
    "run": ("a study or a file of studies, by name or by path", "paper games=200"),
    "match": ("two players against each other", "a=phased b=uct a.depth=3 games=50"),
    "sweep": ("a match for each value of a setting", "a.threshold=0,10,20,30,60,122"),
    "tournament": ("a round robin, or a gauntlet", '"players=[uct,phased,greedy]"'),
    "scale": (
        "two players at several budgets: merit, cost and net",
        "a=recipes.grave b=recipes.mcts size=7 playouts=3000,6000,12000",
    ),
}


def register(commands: Commands) -> None:
    for name, (summary, example) in _COMMANDS.items():
        command = commands.add_parser(
            name,
            help=summary,
            description=f"Play {summary}. For example:\n\n  hexlab {name} {example}",
            epilog=settings_help(),
            formatter_class=RawDescriptionHelpFormatter,
        )
        words = "[STUDY] KEY=VALUE" if name == "run" else "KEY=VALUE"
        command.add_argument("words", nargs="*", metavar=words, help="the run's settings")
        add_run_options(command)
        command.add_argument("--cfg", action="store_true", help="print the settings, play nothing")
        command.add_argument(
            "-m", "--multirun", action="store_true", help="as in Hydra: lists of values are swept"
        )
        command.set_defaults(handler=_play, expect=None if name == "run" else name)


def _play(arguments: Namespace) -> None:
    from hexlab.config.settings import overridden
    from hexlab.config.studies import plan_study
    from hexlab.config.study_files import read_study, read_with_defaults, study_path
    from hexlab.config.study_lists import read_study_list
    from hexlab.support.yaml_files import to_yaml

    words = list(arguments.words)
    file = None if arguments.expect else _take_study(words)
    overrides = run_overrides(words, arguments)
    sys.dont_write_bytecode |= arguments.plan  # or the user's modules would leave files behind
    if arguments.expect == "scale" or (file and "scale" in read_with_defaults(study_path(file))):
        overrides = _with_budgets_in_scale(overrides)
    if file and (listed := read_study_list(file, overrides)):
        _play_list(listed, arguments)
        return
    settings = overridden(read_study(file) if file else {}, overrides)
    is_sweep = arguments.multirun and arguments.expect == "match" and settings["sweep"]
    plan = plan_study(settings, expect="sweep" if is_sweep else arguments.expect, fixed=overrides)
    if arguments.cfg:
        print(to_yaml(plan.config), end="")
        return
    _play_one(plan, file, arguments)


def _play_one(plan: "Plan", file: str | None, arguments: Namespace) -> None:
    from hexlab.runs.playing import execute, folder_for
    from hexlab.runs.repeating import changes_since

    folder = folder_for(plan, resume=arguments.resume)
    if arguments.plan:
        from hexlab.cli.forecasts import print_forecast
        from hexlab.runs.forecast import forecast

        print_forecast(forecast(plan, folder, resume=arguments.resume), plan.study.language)
        return
    if file and Path(file).name == "config.yaml":
        earlier = Path(file).parent
        for change in dict.fromkeys(changes_since(earlier, plan.study)):
            logging.getLogger("hexlab").warning(f"these are not the games of {earlier}: {change}")
    with resumable_games(folder, arguments, is_known=plan.study.is_known):
        run = execute(plan, folder, resume=arguments.resume, as_command=True)
    print_run(run)


def _play_list(listed: "StudyList", arguments: Namespace) -> None:
    from hexlab.cli.forecasts import print_forecasts
    from hexlab.report.index import INDEX
    from hexlab.runs.playing_lists import execute_list, list_folder
    from hexlab.support.yaml_files import to_yaml

    if arguments.cfg:
        print(to_yaml({s.name: s.plan.config for s in listed.studies}), end="")
        return
    folder = list_folder(listed, resume=arguments.resume)
    if arguments.plan:
        print_forecasts(listed, folder, resume=arguments.resume)
        return
    with resumable_games(
        folder, arguments, is_known=all(s.plan.study.is_known for s in listed.studies)
    ):
        failed = execute_list(listed, folder, print_run, resume=arguments.resume)
    print(f"\n{folder / INDEX}")
    if failed:
        raise HexlabError(f"these studies failed, and {INDEX} says why: {', '.join(failed)}")


def _with_budgets_in_scale(overrides: dict[str, Any]) -> dict[str, Any]:
    return {f"scale.{k}" if k in ("playouts", "time") else k: v for k, v in overrides.items()}


def _take_study(words: list[str]) -> str:
    """Remove the study's name from the words. An override is no name, unless a file has it."""
    if words and (isfile(words[0]) or not re.search("=|^~[a-z]", words[0])):  # noqa: PTH113
        return words.pop(0)
    return _DEFAULT_STUDY

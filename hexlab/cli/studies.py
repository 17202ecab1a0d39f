"""`hexlab run`, `match`, `sweep`, `tournament` and `scale`."""

import logging
import re
import sys
from argparse import Namespace
from os.path import isfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hexlab.cli.hydra_habits import command_line, take_experiment, without_brackets
from hexlab.cli.options import Commands, add_run_options, run_overrides
from hexlab.cli.overview import add_command
from hexlab.cli.reports import print_run
from hexlab.cli.run_settings import settings_help
from hexlab.cli.stopping import resumable_games
from hexlab.errors import HexlabError

if TYPE_CHECKING:
    from hexlab.config.studies import Kind, Plan
    from hexlab.config.study_lists import StudyList

_DEFAULT_STUDY = "paper"
_EXAMPLES = {
    "run": "paper games=200",
    "match": "a=phased b=uct a.depth=3 games=50",
    "sweep": "a.threshold=0,10,20,30,60,122",
    "tournament": '"players=[uct,phased,greedy]"',
    "scale": "a=recipes.grave b=recipes.mcts size=7 playouts=3000,6000,12000",
}


def register(commands: Commands) -> None:
    for name, example in _EXAMPLES.items():
        command = add_command(commands, name, example=example, epilog=settings_help())
        words = "[STUDY] KEY=VALUE" if name == "run" else "KEY=VALUE"
        command.add_argument("words", nargs="*", metavar=words, help="the settings of the run")
        add_run_options(command)
        command.add_argument(
            "--cfg", action="store_true", help="print the settings without playing; also --cfg job"
        )
        command.add_argument(
            "-m",
            "--multirun",
            action="store_true",
            help="as in Hydra, sweep each setting that has several values",
        )
        if name == "run":
            command.add_argument(
                "-cn",
                "--config-name",
                metavar="STUDY",
                help="name the study as in Hydra; +experiment=STUDY does the same",
            )
        command.set_defaults(handler=_play, expect=None if name == "run" else name)


def _play(arguments: Namespace) -> None:
    from hexlab.config.study_files import read_with_defaults, study_path
    from hexlab.config.study_lists import read_study_list
    from hexlab.support.yaml_files import to_yaml

    words = list(arguments.words)
    file = None if arguments.expect else _take_study(words, arguments.config_name)
    overrides = run_overrides(words, arguments)
    sys.dont_write_bytecode |= arguments.plan  # The user's modules must leave no files behind.
    if arguments.expect == "scale" or (file and "scale" in read_with_defaults(study_path(file))):
        overrides = _with_budgets_in_scale(overrides)
    if file and (listed := read_study_list(file, overrides)):
        _play_list(listed, arguments)
        return
    try:
        plan = _planned(file, overrides, _kind(arguments, overrides))
    except HexlabError as error:
        if sweep := _sweep_that_works(file, words, arguments):
            raise HexlabError(f"{error}. To sweep these values, run:\n  {sweep}") from error
        raise
    if arguments.cfg:
        print(to_yaml(plan.config), end="")
        return
    _play_one(plan, file, arguments)


def _kind(arguments: Namespace, overrides: dict[str, Any]) -> "Kind | None":
    from hexlab.config.overrides import Sweep

    has_sweep = "sweep" in overrides or any(isinstance(v, Sweep) for v in overrides.values())
    is_sweep = arguments.multirun and arguments.expect == "match" and has_sweep
    return "sweep" if is_sweep else arguments.expect


def _planned(file: str | None, overrides: dict[str, Any], kind: "Kind | None") -> "Plan":
    from hexlab.config.settings import overridden
    from hexlab.config.studies import plan_study
    from hexlab.config.study_files import read_study

    settings = overridden(read_study(file) if file else {}, overrides)
    return plan_study(settings, expect=kind, fixed=overrides)


def _sweep_that_works(file: str | None, words: list[str], arguments: Namespace) -> str | None:
    """Return the sweep that the refused command probably meant, if that one can be played."""
    command, swept = "run" if file else "sweep", without_brackets(words)
    has_values = any("," in word or "range(" in word for word in words)
    is_other_command = arguments.expect == "match" and has_values
    if arguments.expect in ("tournament", "scale") or (swept == words and not is_other_command):
        return None
    try:
        _planned(file, run_overrides(swept, arguments), None if file else "sweep")
    except HexlabError:
        return None
    return command_line(command, without_brackets(arguments.typed[1:]))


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
            logging.getLogger("hexlab").warning(
                f"this run does not repeat the games of {earlier}: {change}"
            )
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


def _take_study(words: list[str], config_name: str | None) -> str:
    """Remove the study's name from the words. An override is no name, unless a file has it."""
    names = take_experiment(words)
    if config_name:
        names.append(config_name if isfile(config_name) else config_name.removesuffix(".yaml"))  # noqa: PTH113
    if words and (isfile(words[0]) or not re.search("=|^~[a-z]", words[0])):  # noqa: PTH113
        names.append(words.pop(0))
    if len(names) > 1:
        raise HexlabError(f"name one study, not {' and '.join(names)}")
    return names[0] if names else _DEFAULT_STUDY

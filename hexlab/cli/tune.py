"""`hexlab tune`."""

import sys
from argparse import Namespace

from hexlab.cli.options import Commands, add_run_options, run_overrides
from hexlab.cli.overview import add_command
from hexlab.cli.reports import print_run
from hexlab.cli.stopping import resumable_games

_RANGES = """ranges, for settings of a:
  "a.mix=interval(0,1)"                  any number in between
  "a.playouts=tag(log,interval(10,1000))"  the same, on a logarithmic scale
  "a.depth=range(1,5)"                   whole numbers, without the last
  a.mix_at=selection,choice              one of these

games is the whole budget (default: 2000). The trials play b, or else the starting settings.
The re-test always plays the starting settings. The folder gets the player file best.yaml.
All other settings are those of `hexlab match`."""


def register(commands: Commands) -> None:
    command = add_command(commands, "tune", example='"a.mix=interval(0,1)"', epilog=_RANGES)
    command.add_argument(
        "words", nargs="*", metavar="KEY=VALUE", help="ranges to search, and a match's settings"
    )
    add_run_options(command)
    command.set_defaults(handler=_tune)


def _tune(arguments: Namespace) -> None:
    from hexlab.config.settings import overridden
    from hexlab.tuning.loop import execute_tuning, tuning_folder
    from hexlab.tuning.plan import TuningPlan
    from hexlab.tuning.ranges import split_ranges

    ranges, words = split_ranges(arguments.words)
    overrides = run_overrides(words, arguments)
    sys.dont_write_bytecode |= arguments.plan  # or the user's modules would leave files behind
    plan = TuningPlan(ranges, overridden({}, overrides))
    folder = tuning_folder(plan, resume=arguments.resume)
    if arguments.plan:
        from hexlab.cli.forecasts import print_forecast
        from hexlab.tuning.forecast import tuning_forecast

        print_forecast(
            tuning_forecast(plan, folder, resume=arguments.resume), plan.base.study.language
        )
        return
    with resumable_games(folder, arguments, is_known=plan.is_known):
        run = execute_tuning(plan, folder, resume=arguments.resume, as_command=True)
    print_run(run)

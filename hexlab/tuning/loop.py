"""A whole tuning: the trials, and then a re-test of their winner on fresh games."""

import sys
from collections.abc import Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from hexlab.arena.checks import prepare
from hexlab.arena.runner import play_missing
from hexlab.config.definitions import plain
from hexlab.config.settings import overridden
from hexlab.runs.playing import interruptible, machine_for, pool_for, report
from hexlab.runs.resuming import chosen_folder, open_folder, open_store
from hexlab.runs.run import Run
from hexlab.store.games import GameStore
from hexlab.support.nested import map_text
from hexlab.support.outputs import Outputs
from hexlab.support.paths import with_short_paths
from hexlab.support.yaml_files import to_yaml
from hexlab.tuning.plan import TuningPlan
from hexlab.tuning.search import Tuner
from hexlab.tuning.trials import Trials

BEST = "best.yaml"


def tune(
    ranges: Mapping[str, Any], /, *, resume: bool = False, progress: bool = True, **settings: Any
) -> Run:
    """Search for the best settings of the player `a`, and test them again on fresh games.

    The result is that second test. Its `best` holds the settings that were found.

    Args:
        ranges: The values to search, such as {"a.mix": (0.0, 1.0), "a.depth": range(1, 5)}. A pair
            of numbers is an interval, and a list holds choices.
        resume, progress, settings: See `match`. `games` is the budget of the whole tuning.
    """
    given = dict(ranges) if isinstance(ranges, dict) else plain(ranges)
    plan = TuningPlan(given, overridden({}, settings))
    return execute_tuning(plan, plan.base.execution.out_folder, resume=resume, progress=progress)


def tuning_folder(plan: TuningPlan, *, resume: bool) -> Path:
    """Where a command tunes: in `out`, or else in a folder under `results`."""
    check = partial(Trials(plan).stored_in, machine=machine_for(plan.base), resume=resume)
    return plan.base.execution.out_folder or chosen_folder(
        plan.default_folder, check, resume=resume
    )


def execute_tuning(
    plan: TuningPlan,
    folder: Path | None,
    *,
    resume: bool,
    as_command: bool = False,
    progress: bool = True,
) -> Run:
    """Without a folder, it plays in memory."""
    with plan.reader, pool_for(plan.base, as_command=as_command) as pool, ExitStack() as stack:
        prepare(plan.base.study, pool)
        trials = Trials(plan)
        if folder:
            stack.enter_context(trials.kept_in(folder, pool, resume=resume))
        while trials.play_round(pool):
            if progress:
                print(f"{trials.games_played:,}/{plan.games:,} games", file=sys.stderr)
        best = trials.tuner.best()
        retest = plan.retest(best)
        if folder:
            store: GameStore = open_folder(retest.study, retest.config, folder, pool, resume=resume)
        else:
            store = stack.enter_context(open_store(retest.study, retest.config, None, pool))
        with interruptible(store):
            play_missing(store, pool, progress=progress)
        if folder:
            _write_findings(plan, trials.tuner, best, folder)
        return report(store, as_command=as_command)


def _write_findings(plan: TuningPlan, tuner: Tuner, best: dict[str, Any], folder: Path) -> None:
    from hexlab.report.files import write_plots  # Matplotlib is slow to import
    from hexlab.report.language import speaking
    from hexlab.report.style import plot_style
    from hexlab.tuning.plots import strength_by_setting

    outputs = Outputs(folder)
    # The user will copy this file elsewhere, so its paths start from the current folder.
    outputs.write(BEST, to_yaml(map_text(plan.player_file(best), with_short_paths)))
    with speaking(plan.base.study.language), plot_style():
        write_plots([strength_by_setting(plan, tuner, best)], outputs)

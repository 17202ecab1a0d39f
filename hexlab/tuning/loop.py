"""A whole tuning: the trials, and then a re-test of their winner on fresh games."""

import sys
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from hexlab.analysis.report import write_plots, write_report
from hexlab.analysis.run import Run, load_run
from hexlab.analysis.style import plot_style
from hexlab.api import play_in_memory, pool_for
from hexlab.arena.folder import MANIFEST
from hexlab.arena.runner import play_missing, prepare
from hexlab.arena.schedule import Schedule
from hexlab.arena.storage import claimed, open_journal, replace_file, writing
from hexlab.config.definitions import plain
from hexlab.config.interpolation import escaped
from hexlab.config.settings import overridden
from hexlab.config.yaml_files import to_yaml
from hexlab.errors import HexlabError
from hexlab.tuning.plan import TuningPlan
from hexlab.tuning.plots import strength_by_setting
from hexlab.tuning.trials import Trials

BEST, TRIALS = "best.yaml", "trials"


def tune(ranges: Mapping[str, Any], /, *, progress: bool = True, **settings: Any) -> Run:
    """Search settings of `a`, such as {"a.mix": (0.0, 1.0), "a.depth": range(1, 5)}.

    A pair of numbers is an interval, and a list holds choices. `games` is the whole budget. The
    run that comes back is the re-test, and its `best` has the settings that were found.
    """
    given = dict(ranges) if isinstance(ranges, dict) else plain(ranges)
    plan = TuningPlan(given, overridden({"sweep": {}}, settings))
    out = plan.base.execution.out
    return execute_tuning(plan, Path(out).expanduser() if out else None, progress=progress)


def execute_tuning(
    plan: TuningPlan, folder: Path | None, *, isolated: bool = False, progress: bool = True
) -> Run:
    trials = Trials(plan, folder and folder / TRIALS)
    prepare(plan.base.study)
    with ExitStack() as stack:
        if folder:
            stack.enter_context(claimed(folder))
            if (folder / MANIFEST).exists() and not (folder / TRIALS / MANIFEST).exists():
                raise HexlabError(f"{folder} holds a run that is no tuning; choose another out")
        trials.resume()
        with pool_for(plan.base, isolated=isolated) as pool:
            while trials.play_round(pool):
                if progress:
                    print(f"{trials.games_played:,}/{plan.games:,} games", file=sys.stderr)
            best = trials.search.best()
            retest = plan.retest(best)
            if folder is None:
                schedule = Schedule(retest.study)
                return play_in_memory(schedule, pool, progress=progress, config=retest.config)
            schedule, sink = open_journal(folder, retest.study, retest.config)
            play_missing(schedule, pool, sink, progress=progress)
        run = load_run(folder)
        with writing(folder):
            replace_file(folder / BEST, to_yaml(escaped(plan.player_file(best))).encode())
            with plot_style():
                write_plots([strength_by_setting(plan, trials.search, best)], folder)
            write_report(run, folder)
        return run

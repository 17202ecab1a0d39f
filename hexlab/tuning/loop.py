"""A whole tuning: the trials, and then a re-test of their winner on fresh games."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from hexlab.arena.checks import prepare
from hexlab.arena.resuming import first_fit, open_folder, open_store
from hexlab.config.definitions import plain
from hexlab.config.settings import overridden
from hexlab.errors import HexlabError
from hexlab.runs.playing import interruptible, play, pool_for, report
from hexlab.runs.run import Run
from hexlab.store.folder import MANIFEST
from hexlab.store.games import GameStore
from hexlab.store.other_runs import OtherRuns
from hexlab.store.places import RESULTS, claimed
from hexlab.support.nested import map_text
from hexlab.support.outputs import Outputs
from hexlab.support.paths import with_short_paths
from hexlab.support.yaml_files import to_yaml
from hexlab.tuning.plan import TuningPlan
from hexlab.tuning.search import Tuner
from hexlab.tuning.trials import TRIALS, Trials

BEST = "best.yaml"


def tune(ranges: Mapping[str, Any], /, *, progress: bool = True, **settings: Any) -> Run:
    """Search settings of `a`, such as {"a.mix": (0.0, 1.0), "a.depth": range(1, 5)}.

    A pair of numbers is an interval, and a list holds choices. `games` is the whole budget. The
    run that comes back is the re-test, and its `best` has the settings that were found.
    """
    given = dict(ranges) if isinstance(ranges, dict) else plain(ranges)
    return execute_tuning(TuningPlan(given, overridden({"sweep": {}}, settings)), progress=progress)


def execute_tuning(plan: TuningPlan, *, as_command: bool = False, progress: bool = True) -> Run:
    """Without `out`, a command gets a folder under `results`. Python then plays in memory."""
    out = plan.base.execution.out
    others = (
        OtherRuns(RESULTS, without=plan.default_folder.name) if as_command and not out else None
    )
    with pool_for(plan.base, as_command=as_command) as pool, ExitStack() as stack:
        prepare(plan.base.study, pool)
        trials = Trials(plan, pool, others)
        if others:
            folder: Path | None = stack.enter_context(
                first_fit(plan.default_folder, partial(_opened, trials))
            )
        else:
            folder = stack.enter_context(_opened(trials, Path(out).expanduser())) if out else None
        while trials.play_round():
            if progress:
                print(f"{trials.games_played:,}/{plan.games:,} games", file=sys.stderr)
        best = trials.tuner.best()
        retest = plan.retest(best)
        if folder:
            store: GameStore = open_folder(retest.study, retest.config, folder, pool)
        else:
            store = stack.enter_context(open_store(retest.study, retest.config, None, pool))
        with interruptible(store):
            play(store, pool, others, progress=progress)
        if folder:
            _write_findings(plan, trials.tuner, best, folder)
        return report(store)


@contextmanager
def _opened(trials: Trials, folder: Path) -> Iterator[Path]:
    with claimed(folder):
        if (folder / MANIFEST).exists() and not (folder / TRIALS / MANIFEST).exists():
            raise HexlabError(f"{folder} holds a run that is no tuning; choose another out")
        with trials.kept_in(folder):
            yield folder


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

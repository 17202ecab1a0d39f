"""From a plan to a finished run: check the players, open the store, reuse, play and report."""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from joblib import cpu_count

from hexlab.arena.borrowing import borrow
from hexlab.arena.checks import prepare
from hexlab.arena.repeating import changes_since
from hexlab.arena.resuming import open_first_fit, open_store
from hexlab.arena.runner import play_missing
from hexlab.arena.workers import Pool, open_pool
from hexlab.config.studies import Plan
from hexlab.store.games import GameStore
from hexlab.store.other_runs import OtherRuns
from hexlab.store.places import RESULTS, default_folder

if TYPE_CHECKING:
    from hexlab.runs.run import Run


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a run. `store` has the games that were finished."""

    def __init__(self, store: GameStore) -> None:
        self.store = store
        games = len(store.outcomes)
        super().__init__(f"stopped after {games:,} games; hexlab.interrupted_run() has them")

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows in place of the traceback."""
        return [f"KeyboardInterrupt: {self}"]


class Destination(NamedTuple):
    """Where a run's games go, and where it may find some."""

    #: None stands for memory.
    folder: Path | None
    #: Whether hexlab has chosen the folder. It then takes the next one if this one does not fit.
    is_default: bool = False
    others: OtherRuns | None = None


def destination_of(plan: Plan, *, as_command: bool) -> Destination:
    """Without `out`, a command writes under `results` and reuses the games that are there."""
    if out := plan.execution.out:
        return Destination(Path(out).expanduser())
    if not as_command:
        return Destination(None)
    folder = default_folder(plan.study)
    return Destination(folder, True, OtherRuns(RESULTS, without=folder.name))


def execute(
    plan: Plan,
    destination: Destination | None = None,
    *,
    as_command: bool = False,
    progress: bool = True,
    repeats: Path | None = None,
) -> "Run":
    """Play the games that the destination lacks, and write its report.

    `repeats` is the run folder that the plan comes from.
    """
    folder, is_default, others = destination or destination_of(plan, as_command=as_command)
    with pool_for(plan, as_command=as_command) as pool:
        prepare(plan.study, pool)
        for change in dict.fromkeys(changes_since(repeats, plan.study, pool) if repeats else ()):
            logging.getLogger("hexlab").warning(f"these are not the games of {repeats}: {change}")
        if folder and is_default:
            opening = open_first_fit(plan.study, plan.config, folder, pool)
        else:
            opening = open_store(plan.study, plan.config, folder, pool)
        with opening as store, interruptible(store):
            play(store, pool, others, progress=progress)
            pool.release()
            return report(store)


def play(store: GameStore, pool: Pool, others: OtherRuns | None, *, progress: bool = True) -> None:
    if others and (games := borrow(store, others, pool)):
        logging.getLogger("hexlab").warning(f"reused {games:,} games of other runs")
    play_missing(store, pool, progress=progress)


def report(store: GameStore) -> "Run":
    from hexlab.runs.run import Run  # SciPy and Matplotlib are slow to import

    run = Run(store)
    if store.path:
        from hexlab.report.files import write_report

        write_report(run, store.path)
    return run


@contextmanager
def interruptible(store: GameStore) -> Iterator[None]:
    try:
        yield
    except Interrupted:
        raise
    except KeyboardInterrupt:
        raise Interrupted(store) from None


def jobs_for(plan: Plan) -> int:
    most_threads = max(each.threads for each in plan.study.players.values())
    return plan.execution.jobs or max(int(cpu_count()) // most_threads, 1)


def pool_for(plan: Plan, *, as_command: bool) -> AbstractContextManager[Pool]:
    """No more workers than the plan has games.

    With one job, the games are played in this process, where a debugger can stop them. A command
    does not do that with the user's code, which could end the process. Nobody does it with a
    jitted function, which Ctrl-C cannot stop.
    """
    players, execution = plan.study.players.values(), plan.execution
    own = [each.recipe for each in players if each.runs_users_code]
    is_jitted = any(recipe.has_jitted_parts for recipe in own)
    return open_pool(
        min(jobs_for(plan), sum(each.games for each in plan.study.pairings)),
        execution.backend,
        execution.scheduler,
        [name for recipe in own for name in recipe.watch.modules],
        isolated=bool(own) and (as_command or is_jitted),
    )

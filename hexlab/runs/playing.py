"""From a plan to a finished run: check the players, open the store, play and report."""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from joblib import cpu_count

from hexlab.arena.checks import prepare
from hexlab.arena.cluster import dask_pool
from hexlab.arena.runner import play_missing
from hexlab.arena.workers import Pool, this_process, worker_processes
from hexlab.config.studies import Plan
from hexlab.identity.bundle import Packed
from hexlab.identity.source import check_source_unchanged
from hexlab.report.openings_used import partial_use
from hexlab.runs.resuming import Machine, check_resumable, chosen_folder, open_store
from hexlab.runs.timing import with_measured_times, with_stored_times
from hexlab.store.games import GameStore
from hexlab.store.places import default_folder
from hexlab.store.provenance import this_machine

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


def folder_for(plan: Plan, *, resume: bool) -> Path:
    """Where a command plays: in `out`, or else in a folder under `results`."""
    check = partial(check_resumable, study=plan.study, machine=machine_for(plan), resume=resume)
    return plan.execution.out_folder or chosen_folder(
        default_folder(plan.study), check, resume=resume
    )


def machine_for(plan: Plan) -> Machine:
    """A cluster's machines are known only once it has been reached."""
    return this_machine() if plan.execution.backend == "local" else None


def execute(
    plan: Plan,
    folder: Path | None,
    *,
    resume: bool = False,
    as_command: bool = False,
    progress: bool = True,
) -> "Run":
    """Play the games that the folder lacks, and write its report. Without one, play in memory."""
    plan = with_stored_times(plan, folder)
    with pool_for(plan, as_command=as_command) as pool:
        prepare(plan.study, pool)
        plan = with_measured_times(plan, pool)
        for warning in dict.fromkeys(partial_use(each, each.games) for each in plan.study.pairings):
            if warning:
                logging.getLogger("hexlab").warning(warning)
        opening = open_store(plan.study, plan.config, folder, pool, resume=resume)
        with opening as store, interruptible(store):
            play_missing(store, pool, progress=progress)
            pool.release()
            return report(store, as_command=as_command)


def report(store: GameStore, *, as_command: bool) -> "Run":
    from hexlab.runs.run import Run  # SciPy and Matplotlib are slow to import

    run = Run(store)
    if store.path:
        from hexlab.report.files import write_report

        write_report(run, store.path)
    if not as_command:
        from hexlab.report.findings import log_notes

        log_notes(run)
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
    """Choose the pool for a plan. It has no more workers than the plan has games.

    One job is this process, unless a player is jitted: Ctrl-C cannot stop compiled code. If a
    script asks for one job, even its Python players stay here, where a debugger can stop them.
    """
    check_source_unchanged()
    players, execution = plan.study.players.values(), plan.execution
    jobs = min(jobs_for(plan), sum(each.games for each in plan.study.pairings))
    is_jitted = any(each.factory.has_jitted_parts for each in players)
    if jobs == 1 and execution.backend == "local" and not is_jitted:
        is_debugged = execution.jobs == 1 and not as_command
        return this_process("nobody" if is_debugged else "python")
    sources = [each.factory.packed.source for each in players]
    if execution.backend == "dask":
        return dask_pool(jobs, execution.scheduler)
    return worker_processes(jobs, {each.bundle for each in sources if isinstance(each, Packed)})

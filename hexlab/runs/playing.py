"""From a plan to a finished run: check the players, open the store, play and report."""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from joblib import cpu_count

from hexlab.arena.backends import open_pool
from hexlab.arena.checks import prepare
from hexlab.arena.resuming import Machine, check_goes_on, chosen_folder, open_store
from hexlab.arena.runner import play_missing
from hexlab.arena.workers import Pool, local_pool
from hexlab.config.imports import note_imported_modules
from hexlab.config.studies import Plan
from hexlab.identity.snapshot import take_snapshot
from hexlab.identity.source import check_source_unchanged
from hexlab.report.openings_used import partial_use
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
    check = partial(check_goes_on, study=plan.study, machine=machine_for(plan), resume=resume)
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
            return report(store)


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
    finally:
        note_imported_modules()  # a player in this process may have imported more of them


def jobs_for(plan: Plan) -> int:
    most_threads = max(each.threads for each in plan.study.players.values())
    return plan.execution.jobs or max(int(cpu_count()) // most_threads, 1)


def pool_for(plan: Plan, *, as_command: bool) -> AbstractContextManager[Pool]:
    """No more workers than the plan has games.

    With one job, the games are played in this process, where a debugger can stop them. The user's
    code is kept out of a command's process, which it could end. So is a jitted function, which
    Ctrl-C cannot stop, and a player with a clock, which needs a process of its own anyway.
    """
    check_source_unchanged()
    pairings, execution = plan.study.pairings, plan.execution
    jobs = min(jobs_for(plan), sum(each.games for each in pairings))
    needs_worker = any(
        as_command or player.factory.has_jitted_parts or pairing.clock_of(player)
        for pairing in pairings
        for player in pairing.players
        if player.runs_users_code
    )
    if jobs == 1 and execution.backend == "local" and not needs_worker:
        return local_pool(1)
    snapshot = take_snapshot(plan.inspector.fingerprints, is_as_imported=as_command)
    return open_pool(jobs, execution.backend, execution.scheduler, snapshot, isolated=needs_worker)

"""From a plan to a finished run: check the players, open the store, reuse, play and report."""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from joblib import cpu_count

from hexlab.arena.borrowing import borrow
from hexlab.arena.checks import prepare
from hexlab.arena.repeating import changes_since
from hexlab.arena.resuming import open_first_fit, open_store
from hexlab.arena.runner import play_missing
from hexlab.arena.workers import Pool, open_pool
from hexlab.config.studies import Plan
from hexlab.store.games import GameStore
from hexlab.store.library import Library
from hexlab.store.places import RESULTS, default_folder

if TYPE_CHECKING:
    from hexlab.run import Run


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a run. `store` has the games that were finished."""

    def __init__(self, store: GameStore) -> None:
        self.store = store
        games = len(store.outcomes)
        super().__init__(f"stopped after {games:,} games; hexlab.interrupted_run() has them")

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows in place of the traceback."""
        return [f"KeyboardInterrupt: {self}"]


def execute(
    plan: Plan,
    *,
    as_command: bool = False,
    progress: bool = True,
    repeats: Path | None = None,
    shares: Path | None = None,
) -> "Run":
    """Play the games that the plan's `out` lacks, and write its report.

    Without `out`, a command gets a folder under `results` and reuses the games that are there. A
    call from Python then plays in memory. `repeats` is the run folder that the plan comes from.
    The runs under `shares` lend their games even if there is an `out`.
    """
    out, default = plan.execution.out, default_folder(plan.study)
    with pool_for(plan, as_command=as_command) as pool:
        prepare(plan.study, pool)
        for change in dict.fromkeys(changes_since(repeats, plan.study, pool) if repeats else ()):
            logging.getLogger("hexlab").warning(f"these are not the games of {repeats}: {change}")
        if as_command and not out:
            opening = open_first_fit(plan.study, plan.config, default, pool)
        else:
            path = Path(out).expanduser() if out else None
            opening = open_store(plan.study, plan.config, path, pool)
        with opening as store, interruptible(store):
            library = Library(shares) if shares else None
            if as_command and not out:
                library = Library(RESULTS, without=default.name)
            play(store, pool, library, progress=progress)
            pool.release()
            return report(store)


def play(store: GameStore, pool: Pool, library: Library | None, *, progress: bool = True) -> None:
    if library and (games := borrow(store, library, pool)):
        logging.getLogger("hexlab").warning(f"reused {games:,} games of other runs")
    play_missing(store, pool, progress=progress)


def report(store: GameStore) -> "Run":
    from hexlab.run import Run  # SciPy and Matplotlib are slow to import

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

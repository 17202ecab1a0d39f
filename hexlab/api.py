"""Matches, sweeps and tournaments from Python. The command line comes through here too."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import Any

from joblib import cpu_count

from hexlab.analysis.run import Run, load_run
from hexlab.arena import journal
from hexlab.arena.crashes import Crash
from hexlab.arena.folder import JOURNAL
from hexlab.arena.runner import open_pool, play_missing, prepare
from hexlab.arena.schedule import Schedule
from hexlab.arena.storage import claimed, open_journal, reuse_smaller_run, writing
from hexlab.arena.workers import Pool
from hexlab.config.settings import overridden
from hexlab.config.studies import Kind, Plan, plan_study

_interrupted: list[Run] = []


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a run. `run` has the games that were finished."""

    def __init__(self, run: Run) -> None:
        self.run, games = run, sum(score.games for score in run.scores)
        super().__init__(f"stopped after {games:,} games; hexlab.interrupted_run() has them")

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows in place of the traceback."""
        return [f"KeyboardInterrupt: {self}"]


def match(a: object = None, b: object = None, *, progress: bool = True, **settings: Any) -> Run:
    """Play `a` against `b`, by default phased against uct.

    A player is a name, a mapping such as {"player": "phased", "depth": 3}, a class, or an object
    with `choose(board, rng)`, of which each game gets a copy. `settings` are those of the command
    line. Nothing is written unless they include `out`.
    """
    players = {side: player for side, player in {"a": a, "b": b}.items() if player is not None}
    return _play("match", players | settings, progress)


def sweep(grid: Mapping[str, Any], /, *, progress: bool = True, **settings: Any) -> Run:
    """A match for each combination of values, such as {"a.threshold": [0, 30, 122]}."""
    return _play("sweep", settings | {"sweep": grid}, progress)


def tournament(players: Iterable[object], *, progress: bool = True, **settings: Any) -> Run:
    """A round robin, or with `gauntlet=LABEL` that player against each of the others."""
    entries = list(players) if isinstance(players, Iterator) else players
    return _play("tournament", settings | {"players": entries}, progress)


def interrupted_run() -> Run | None:
    """The finished games of the last run that Ctrl-C stopped in this process, if there is one."""
    return _interrupted[0] if _interrupted else None


def execute(
    plan: Plan,
    folder: Path | None,
    *,
    isolated: bool = False,
    reuse: bool = False,
    progress: bool = True,
) -> Run:
    """Play the games that `folder` lacks, and write its report; without one, play in memory.

    With `isolated`, the user's code plays in a worker even for `jobs=1`, so that it cannot end
    this process. With `reuse`, a new folder starts with the games of a smaller run beside it.
    """
    study = plan.study
    prepare(study)
    with ExitStack() as stack:
        with pool_for(plan, isolated=isolated) as pool:
            if folder is None:
                return play_in_memory(Schedule(study), pool, progress=progress, config=plan.config)
            stack.enter_context(claimed(folder))
            if reuse:
                reuse_smaller_run(folder, study)
            schedule, sink = open_journal(folder, study, plan.config)
            play_missing(schedule, pool, sink, progress=progress)
        return report(folder)


def pool_for(plan: Plan, *, isolated: bool) -> AbstractContextManager[Pool]:
    """No more workers than the plan has games."""
    study, execution = plan.study, plan.execution
    specs = [spec for pairing in study.pairings for spec in (pairing.a, pairing.b)]
    isolated = isolated and any(each.runs_users_code for each in specs)
    jobs = execution.jobs or max(cpu_count() // max(each.threads for each in specs), 1)
    workers = min(jobs, sum(each.games for each in study.pairings))
    return open_pool(workers, execution.backend, execution.scheduler, study, isolated)


def play_in_memory(
    schedule: Schedule, pool: Pool, *, progress: bool = True, config: str | None = None
) -> Run:
    lines: list[bytes] = []
    crashes: list[Crash] = []

    def keep(new_lines: list[bytes], new_crashes: list[Crash]) -> None:
        lines.extend(new_lines)
        crashes.extend(new_crashes)

    def so_far() -> Run:
        run = Run(schedule.study, lambda: map(journal.decode, lines), crashes=crashes)
        run.config = config
        return run

    try:
        play_missing(schedule, pool, keep, progress=progress)
    except KeyboardInterrupt:
        raise Interrupted(so_far()) from None
    return so_far()


def report(folder: Path) -> Run:
    from hexlab.analysis.report import write_report  # Matplotlib is slow to import

    run = load_run(folder)
    with writing(folder):
        write_report(run, folder)
    return run


def _play(kind: Kind, overrides: dict[str, Any], progress: bool) -> Run:
    settings = overridden({"sweep": {}}, overrides)
    plan = plan_study(settings, expect=kind, fixed=overrides)
    folder = Path(plan.execution.out).expanduser() if plan.execution.out else None
    try:
        return execute(plan, folder, progress=progress)
    except Interrupted as stop:
        run = stop.run
    except KeyboardInterrupt:
        if folder is None or not (folder / JOURNAL).exists():
            raise
        run = load_run(folder)
    _interrupted[:] = [run]
    raise Interrupted(run)  # outside the handlers, so that its traceback is short

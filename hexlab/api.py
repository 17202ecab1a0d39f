"""Matches, sweeps and tournaments from Python. The command line comes through here too."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from joblib import cpu_count

from hexlab.analysis.run import Run, load_run
from hexlab.arena import journal
from hexlab.arena.crashes import Crash
from hexlab.arena.runner import open_pool, play_missing, prepare
from hexlab.arena.schedule import Schedule
from hexlab.arena.storage import claimed, open_journal, writing
from hexlab.arena.workers import Pool
from hexlab.config.settings import overridden
from hexlab.config.studies import Kind, Plan, plan_study


def match(a: object = None, b: object = None, **settings: Any) -> Run:
    """Play `a` against `b`, by default phased against uct.

    A player is a name, a mapping such as {"player": "phased", "depth": 3}, a class, or an object
    with `choose(board, rng)`, of which each game gets a copy. `settings` are those of the command
    line. Nothing is written unless they include `out`.
    """
    players = {side: player for side, player in {"a": a, "b": b}.items() if player is not None}
    return _play("match", players | settings)


def sweep(grid: Mapping[str, Any], /, **settings: Any) -> Run:
    """A match for each combination of values, such as {"a.threshold": [0, 30, 122]}."""
    return _play("sweep", settings | {"sweep": grid})


def tournament(players: Iterable[object], **settings: Any) -> Run:
    """A round robin, or with `gauntlet=LABEL` that player against each of the others."""
    entries = list(players) if isinstance(players, Iterator) else players
    return _play("tournament", settings | {"players": entries})


def execute(plan: Plan, folder: Path | None, *, isolated: bool = False) -> Run:
    """Play the games that `folder` lacks, and write its report; without one, play in memory.

    With `isolated`, the user's code plays in a worker even for `jobs=1`, so that it cannot end
    this process.
    """
    study, execution = plan.study, plan.execution
    specs = (spec for pairing in study.pairings for spec in (pairing.a, pairing.b))
    isolated = isolated and any(each.sources and each.player != "htp" for each in specs)
    prepare(study)
    schedule = Schedule(study)
    workers = min(execution.jobs or cpu_count(), schedule.remaining)
    with ExitStack() as stack:
        with open_pool(workers, execution.backend, execution.scheduler, study, isolated) as pool:
            if folder is None:
                return play_in_memory(schedule, pool)
            stack.enter_context(claimed(folder))
            play_missing(schedule, pool, open_journal(folder, schedule, plan.config))
        return report(folder)


def play_in_memory(schedule: Schedule, pool: Pool, *, progress: bool = True) -> Run:
    lines: list[bytes] = []
    crashes: list[Crash] = []

    def keep(new_lines: list[bytes], new_crashes: list[Crash]) -> None:
        lines.extend(new_lines)
        crashes.extend(new_crashes)

    play_missing(schedule, pool, keep, progress=progress)
    return Run(schedule.study, lambda: map(journal.decode, lines), crashes=crashes)


def report(folder: Path) -> Run:
    from hexlab.analysis.report import write_report  # Matplotlib is slow to import

    run = load_run(folder)
    with writing(folder):
        write_report(run, folder)
    return run


def _play(kind: Kind, overrides: dict[str, Any]) -> Run:
    settings = overridden({"sweep": {}}, overrides)
    plan = plan_study(settings, expect=kind, fixed=overrides)
    return execute(plan, Path(plan.execution.out).expanduser() if plan.execution.out else None)

"""A scale grows while it is played: its measured times say which games it needs next."""

import logging
from pathlib import Path

from hexlab.arena.resuming import go_on_with
from hexlab.arena.schedule import Schedule
from hexlab.config.studies import Plan
from hexlab.store.folder import MANIFEST, RunFolder
from hexlab.store.games import GameStore


def with_stored_times(plan: Plan, folder: Path | None) -> Plan:
    """A run goes on with the times that it has measured, and so with the same pairings."""
    if not (plan.study.scale and folder and (folder / MANIFEST).exists()):
        return plan
    stored = RunFolder.read(folder).study.scale
    return plan.with_times(stored.seconds) if stored else plan


def grow_by_times(plan: Plan, store: GameStore) -> Plan | None:
    """Give the store the next stage of its scale. None if there is no such stage."""
    if not (plan.study.scale and (untimed := plan.study.scale.untimed)):
        return None
    from hexlab.analysis.results import Results  # SciPy is slow to import
    from hexlab.analysis.scaling import times_of

    measured, _ = times_of(Results(store).scores)
    plan = plan.with_times({label: max(float(f"{measured[label]:.3g}"), 1e-6) for label in untimed})
    go_on_with(store, plan.study, plan.config)
    if games := Schedule(store).remaining:
        logging.getLogger("hexlab").warning(f"the measured times call for {games:,} more games")
    return plan

"""A scaling study times some of its players before its first game, to plan the equal times."""

import logging
from pathlib import Path

from hexlab.arena.checks import seconds_per_move
from hexlab.arena.workers import Pool
from hexlab.config.studies import Plan
from hexlab.store.folder import MANIFEST, RunFolder


def with_stored_times(plan: Plan, folder: Path | None) -> Plan:
    """A resumed run keeps the times that it has measured, and so its pairings."""
    if not (plan.study.scale and folder and (folder / MANIFEST).exists()):
        return plan
    stored = RunFolder.read(folder).study.scale
    return plan.with_times(stored.seconds) if stored else plan


def with_measured_times(plan: Plan, pool: Pool) -> Plan:
    """Time the rungs that are still untimed, and so fix the plan."""
    if not (plan.study.scale and (labels := plan.study.scale.untimed)):
        return plan
    logging.getLogger("hexlab").warning(f"timing {', '.join(labels)}")
    players = {each.label: each for each in plan.study.players.values()}
    seconds = seconds_per_move([players[each] for each in labels], plan.study.pairings[0], pool)
    return plan.with_times(dict(zip(labels, seconds, strict=True)))

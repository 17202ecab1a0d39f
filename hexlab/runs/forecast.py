"""`--plan`: what a run would play and reuse, how long that takes, and what it can detect."""

from collections import Counter
from dataclasses import dataclass

from joblib import cpu_count

from hexlab.arena.borrowing import borrow
from hexlab.arena.pace import Pace
from hexlab.arena.resuming import preview
from hexlab.arena.schedule import Schedule
from hexlab.arena.workers import local_pool
from hexlab.config.studies import Plan
from hexlab.runs.playing import Destination, destination_of, jobs_for
from hexlab.stats.power import detectable_rate
from hexlab.study.pairing import Pairing

#: What a run takes beside its games: to start its workers, and to write its report.
_START_SECONDS = 4.0
_SECONDS_A_GAME = 0.002


@dataclass(frozen=True)
class Forecast:
    to_play: int
    to_reuse: int
    seconds: float
    jobs: int
    #: Whether a move took too long to time.
    is_lower_bound: bool
    #: Whether a sequential test may stop it earlier.
    may_stop_early: bool
    #: By a pairing's number of games: the lowest win rate that they can show, if there is one.
    detectable: dict[int, float | None]


def forecast(
    plan: Plan, destination: Destination | None = None, earlier: Counter[str] | None = None
) -> Forecast:
    """What `execute` would do for a command.

    `earlier` has the games, by their pairing's key, that other studies will have played by then.
    This study's own are added to it.
    """
    earlier = Counter() if earlier is None else earlier
    folder, is_default, others = destination or destination_of(plan, as_command=True)
    assert folder
    with local_pool(1) as pool:
        store = preview(plan.study, folder, pool, is_default=is_default)
        if others:
            borrow(store, others, pool)
        schedule = Schedule(store)
        missing = schedule.missing_games()
        pairings = {each.key: each for each in schedule.study.pairings if missing[each.key]}
        due = {
            key: max(schedule.study.pairings[row].games for row in rows)
            for key, rows in schedule.study.rows_by_key.items()
        }
        for key in pairings:
            missing[key] = min(missing[key], max(due[key] - earlier[key], 0))
        earlier |= Counter({key: due[key] for key, each in pairings.items() if each.is_repeatable})
        wanted = [each for each in pairings.values() if missing[each.key]]
        pace = Pace(wanted)
    jobs = jobs_for(plan)
    work = sum(
        missing[each.key] * (pace.seconds_per_game(each) + _SECONDS_A_GAME) for each in wanted
    )
    return Forecast(
        to_play=missing.total(),
        to_reuse=schedule.done + schedule.remaining - missing.total(),
        seconds=_START_SECONDS + work / min(jobs, max(missing.total(), 1), cpu_count()),
        jobs=jobs,
        is_lower_bound=pace.is_lower_bound,
        may_stop_early=any(each.sprt for each in wanted),
        detectable={
            each.games: _detectable(each)
            for each in {p.games: p for p in plan.study.pairings}.values()
        },
    )


def _detectable(pairing: Pairing) -> float | None:
    """Games from an opening that comes again add little, and are not counted."""
    supply = pairing.size**2 if pairing.opens_with_any_stone else pairing.openings_count
    games = min(pairing.games, 2 * (supply or pairing.games))
    return detectable_rate(games, paired=pairing.openings != "none")

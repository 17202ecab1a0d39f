"""`--plan`: what a run would play, how long that takes, and what it can detect."""

from dataclasses import dataclass
from pathlib import Path

from joblib import cpu_count

from hexlab.arena.schedule import Schedule
from hexlab.arena.workers import local_pool
from hexlab.config.studies import Plan
from hexlab.runs.pace import Pace
from hexlab.runs.playing import jobs_for, machine_for
from hexlab.runs.resuming import load_and_check_folder
from hexlab.runs.timing import with_stored_times
from hexlab.stats.power import detectable_rate
from hexlab.store.games import GameStore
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


def forecast(plan: Plan, folder: Path | None, *, resume: bool = False) -> Forecast:
    """What `execute` would do with the same arguments. Nothing is written."""
    plan = with_stored_times(plan, folder)
    study, machine = _with_guessed_times(plan).study, machine_for(plan)
    store = (
        load_and_check_folder(folder, study, machine, resume=resume) if folder else GameStore(study)
    )
    schedule = Schedule(store)
    missing = schedule.missing_games()
    wanted = list({each.key: each for each in store.study.pairings if missing[each.key]}.values())
    with local_pool(1):  # it ends the engines afterwards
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
            each.games: _detectable(each) for each in {p.games: p for p in study.pairings}.values()
        },
    )


def _with_guessed_times(plan: Plan) -> Plan:
    """A few moves stand in for the games with which a scaling study would time its rungs."""
    if not (plan.study.scale and (untimed := plan.study.scale.untimed)):
        return plan
    first = plan.study.pairings[0]
    players = [each for each in plan.study.players.values() if each.label in untimed]
    with local_pool(1):
        pace = Pace([first.changed(a=each, b=each) for each in players])
    return plan.with_times({p.label: max(pace.seconds_per_move(p, first), 1e-6) for p in players})


def _detectable(pairing: Pairing) -> float | None:
    """Games from an opening that comes again add little, and are not counted."""
    supply = pairing.size**2 if pairing.opens_with_any_stone else pairing.openings_count
    games = min(pairing.games, 2 * (supply or pairing.games))
    return detectable_rate(games, paired=pairing.openings != "none")

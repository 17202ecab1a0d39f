"""`--plan` for a tuning. Only its re-test can show a difference."""

from dataclasses import replace
from pathlib import Path

from numpy.random import default_rng

from hexlab.runs.forecast import Forecast, forecast
from hexlab.runs.playing import machine_for
from hexlab.stats.power import detectable_rate
from hexlab.store.folder import MANIFEST, RunFolder
from hexlab.tuning.plan import TuningPlan
from hexlab.tuning.trials import Trials

_SAMPLES = 8


def tuning_forecast(plan: TuningPlan, folder: Path, *, resume: bool) -> Forecast:
    """The trials are not known beforehand, so settings that are spread over the ranges stand in."""
    rng = default_rng(0)
    shares = {key: (rng.permutation(_SAMPLES) + 0.5) / _SAMPLES for key in plan.ranges}
    values = (
        {k: each.at(shares[k][n]) for k, each in plan.ranges.items()} for n in range(_SAMPLES)
    )
    stored = len(Trials(plan).stored_in(folder, machine_for(plan.base), resume=resume).outcomes)
    if (folder / MANIFEST).exists():
        stored += len(RunFolder.read(folder).outcomes)
    to_play = max(plan.games - stored, 0)
    games = 2 * max(round(to_play / _SAMPLES / 2), 1)
    # Their numbers, and so their seeds, are those of no real trial.
    trials = [plan.trial(-1 - number, each, games) for number, each in enumerate(values)]
    found = forecast(replace(plan.base, study=plan.trials_study(trials)), None)
    rate = detectable_rate(plan.retest_games, paired=trials[0].openings != "none")
    return replace(
        found, to_play=to_play, to_reuse=plan.games - to_play, detectable={plan.retest_games: rate}
    )

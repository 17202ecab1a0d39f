"""`--plan` for a tuning. Only its re-test can show a difference."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from numpy.random import default_rng

from hexlab.errors import HexlabError
from hexlab.runs.forecast import Forecast, forecast
from hexlab.stats.power import detectable_rate
from hexlab.store.folder import RunFolder
from hexlab.tuning.plan import TuningPlan
from hexlab.tuning.trials import TRIALS

_SAMPLES = 8


def tuning_forecast(plan: TuningPlan) -> Forecast:
    """The trials are not known beforehand, so settings that are spread over the ranges stand in."""
    rng, execution = default_rng(0), plan.base.execution
    shares = {key: (rng.permutation(_SAMPLES) + 0.5) / _SAMPLES for key in plan.ranges}
    values = (
        {k: each.at(shares[k][n]) for k, each in plan.ranges.items()} for n in range(_SAMPLES)
    )
    folder = Path(execution.out).expanduser() if execution.out else plan.default_folder
    to_play = max(plan.games - _stored_games(folder, plan), 0)
    games = 2 * max(round(to_play / _SAMPLES / 2), 1)
    # Their numbers, and so their seeds, are those of no real trial.
    trials = [plan.trial(-1 - number, each, games) for number, each in enumerate(values)]
    found = forecast(
        replace(
            plan.base,
            study=plan.trials_study(trials),
            execution=execution.model_copy(update={"out": None}),
        )
    )
    rate = detectable_rate(plan.retest_games, paired=trials[0].openings != "none")
    return replace(
        found, to_play=to_play, to_reuse=plan.games - to_play, detectable={plan.retest_games: rate}
    )


def _stored_games(folder: Path, plan: TuningPlan) -> int:
    games = 0
    with suppress(HexlabError):  # it has not come that far
        if (trials := RunFolder.read(folder / TRIALS)).provenance.get("tuning") == plan.facts:
            games += len(trials.outcomes)
            games += len(RunFolder.read(folder).outcomes)
    return games

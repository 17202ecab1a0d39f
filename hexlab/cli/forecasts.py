"""What `--plan` prints."""

from pathlib import Path
from typing import TYPE_CHECKING

from hexlab.report.formatting import counted, percent
from hexlab.report.terminal import print_rows
from hexlab.runs.forecast import Forecast, forecast
from hexlab.stats.power import POWER

if TYPE_CHECKING:
    from hexlab.config.study_lists import StudyList


def print_forecast(found: Forecast) -> None:
    print(f"{counted(found.to_play, 'game')} to play, and {found.to_reuse:,} to reuse.")
    print(f"That takes {_time([found])}, with {counted(found.jobs, 'worker')}.")
    for games, rate in sorted(found.detectable.items()):
        if rate is None:
            print(f"{games:,} games for a pairing are too few to show any difference.")
        else:
            print(
                f"{games:,} games for a pairing can detect a win rate of {percent(rate)} or more, "
                f"with a chance of {percent(POWER, 0)}."
            )


def print_forecasts(listed: "StudyList", folder: Path, *, resume: bool) -> None:
    rows, all_found = [("study", "to play", "to reuse", "time", "can detect a win rate of")], []
    for study in listed.studies:
        all_found.append(found := forecast(study.plan(), folder / study.folder, resume=resume))
        rates = (percent(rate) if rate else "none" for _, rate in sorted(found.detectable.items()))
        counts = f"{found.to_play:,}", f"{found.to_reuse:,}"
        rows.append((study.name, *counts, _time([found]), ", ".join(rates)))
    totals = (f"{sum(getattr(each, n) for each in all_found):,}" for n in ("to_play", "to_reuse"))
    print_rows([*rows, ("all", *totals, _time(all_found), "")])


def _time(found: list[Forecast]) -> str:
    seconds = sum(each.seconds for each in found)
    unit, size = ("s", 1) if seconds < 100 else ("min", 60) if seconds < 6000 else ("h", 3600)
    doubt = "at most about" if any(each.may_stop_early for each in found) else "about"
    doubt = "more than" if any(each.is_lower_bound for each in found) else doubt
    return f"{doubt} {float(f'{seconds / size:.2g}'):,g} {unit}"

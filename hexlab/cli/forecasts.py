"""What `--plan` prints."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from hexlab.report.formatting import counted, percent
from hexlab.report.language import speaking, tr
from hexlab.report.terminal import print_rows
from hexlab.runs.forecast import Forecast, forecast
from hexlab.stats.power import POWER
from hexlab.study.study import Language

if TYPE_CHECKING:
    from hexlab.config.study_lists import StudyList


def print_forecast(found: Forecast, language: Language) -> None:
    with speaking(language):
        print("\n".join(_sentences(found)))


def _sentences(found: Forecast) -> Iterator[str]:
    games, jobs = counted(found.to_play, "game"), counted(found.jobs, "worker")
    yield tr("{games} to play, and {count} to reuse.", games=games, count=f"{found.to_reuse:,}")
    yield tr("That takes {time}, with {workers}.", time=_time([found]), workers=jobs)
    for count, rate in sorted(found.detectable.items()):
        if rate is None:
            yield tr(
                "{count} games for a pairing are too few to show any difference.",
                count=f"{count:,}",
            )
        else:
            yield tr(
                "{count} games for a pairing can detect a win rate of {rate} or more, "
                "with a chance of {chance}.",
                count=f"{count:,}",
                rate=percent(rate),
                chance=percent(POWER, 0),
            )


def print_forecasts(listed: "StudyList", folder: Path, *, resume: bool) -> None:
    with speaking(listed.language):
        _print_table(listed, folder, resume)


def _print_table(listed: "StudyList", folder: Path, resume: bool) -> None:
    header = tr("study"), tr("to play"), tr("to reuse"), tr("time"), tr("can detect a win rate of")
    rows, all_found = [header], []
    for study in listed.studies:
        all_found.append(found := forecast(study.plan, folder / study.folder, resume=resume))
        rates = (
            percent(each) if each else tr("none") for _, each in sorted(found.detectable.items())
        )
        counts = f"{found.to_play:,}", f"{found.to_reuse:,}"
        rows.append((study.name, *counts, _time([found]), ", ".join(rates)))
    totals = (f"{sum(getattr(each, n) for each in all_found):,}" for n in ("to_play", "to_reuse"))
    print_rows([*rows, (tr("all"), *totals, _time(all_found), "")])


def _time(found: list[Forecast]) -> str:
    seconds = sum(each.seconds for each in found)
    units = {1: tr("{count} s"), 60: tr("{count} min"), 3600: tr("{count} h")}
    size = 1 if seconds < 100 else 60 if seconds < 6000 else 3600
    time = units[size].format(count=f"{float(f'{seconds / size:.2g}'):,g}")
    if any(each.is_lower_bound for each in found):
        return tr("more than {time}", time=time)
    if any(each.may_stop_early for each in found):
        return tr("at most about {time}", time=time)
    return tr("about {time}", time=time)

"""A comparison as a table and in sentences."""

from collections.abc import Callable
from typing import Any

from hexlab.analysis.comparison import Comparison
from hexlab.analysis.scores import Score
from hexlab.report import caveats
from hexlab.report.formatting import condition_name, counted, percent, probability
from hexlab.report.tables import EARLY_STOP, STOP_MARK, Column, Table
from hexlab.stats.win_rate import TAIL
from hexlab.study.values import as_typed

_FACTS: dict[str, Callable[[Score], object]] = {
    "clock": lambda score: set(score.pairing.clocks),
    "board size or swap rule": lambda score: (score.pairing.size, score.pairing.swap),
    "kind of openings": lambda score: (score.pairing.openings, score.pairing.openings_version),
}


def baseline_name(comparison: Comparison) -> str:
    if len(comparison.runs) > 1:
        return comparison.names[0]
    condition, by = comparison.differences[0].baseline.pairing.condition, comparison.by
    return condition_name({by: condition[by]} if by else condition)


def comparison_table(comparison: Comparison) -> Table:
    rows = comparison.rows()

    def column(header: str, key: str, form: Any, **flags: bool) -> Column:
        return Column(header, [form(row[key]) for row in rows], **flags)

    names = {"Run": "run"} if len(comparison.runs) > 1 else {}
    names |= {key: key for key in comparison.keys}
    if any(run.study.ranks_players for run in comparison.runs):
        names |= {"Player": "a", "Opponent": "b"}
    points = [_points(row["difference"]) + STOP_MARK * row["stopped_early"] for row in rows]
    intervals = [f"{_points(row['ci_low'])} to {_points(row['ci_high'])}" for row in rows]
    columns = [
        *(column(header, key, as_typed, is_text=True) for header, key in names.items()),
        column("Win\nrate", "win_rate", percent),
        column("Baseline's\nwin rate", "baseline_win_rate", percent),
        Column("Difference,\npoints", points, headline=True),
        Column("95%\ninterval", intervals, headline=True),
        column("p-value", "p_value", probability),
        column("Shared\nopenings", "shared_openings", str, detail=True),
    ]
    footnote = EARLY_STOP if any(row["stopped_early"] for row in rows) else None
    return Table(f"Differences from {baseline_name(comparison)}", columns, footnote=footnote)


def comparison_verdict(comparison: Comparison) -> str:
    differences, baseline = comparison.differences, baseline_name(comparison)
    clear = [each for each in differences if each.p_value < 2 * TAIL]
    if len(differences) > 1:
        return (
            f"{len(clear):,} of {len(differences):,} differences from {baseline} are significant, "
            f"and {sum(each.value > 0 for each in clear):,} of those are upward. Each p-value "
            "stands for its own row, so about 1 row in 20 is significant by chance."
        )
    (only,) = differences
    low, high = map(_points, only.interval)
    direction = "higher than" if only.value > 0 else "lower than"
    finding = f"significantly {direction}" if clear else "not significantly different from"
    name = only.run if len(comparison.runs) > 1 else condition_name(only.condition)
    return (
        f"The win rate in {name} is {finding} that in {baseline}: {_points(only.value)} points "
        f"(95% interval {low} to {high}, p = {probability(only.p_value)})."
    )


def comparison_caveats(comparison: Comparison) -> list[str]:
    found, differences = [], comparison.differences
    for name, run in zip(comparison.names, comparison.runs, strict=True):
        notes = [caveats.unfinished(run.scores), *run.study.caveats, *caveats.caveats(run.scores)]
        found += [f"{name}: {note}" for note in notes if note]
    for what, facts in _FACTS.items() if len(comparison.runs) > 1 else ():
        if any(facts(each.score) != facts(each.baseline) for each in differences):
            found.append(f"The compared games differ in their {what}.")
    compared = {id(score) for each in differences for score in (each.score, each.baseline)}
    played = (score for run in comparison.runs for score in run.scores if score.games)
    if alone := sum(id(score) not in compared for score in played):
        found.append(f"{counted(alone, 'pairing')} had nothing to be compared with.")
    return found


def _points(difference: float) -> str:
    return f"{100 * difference:+.1f}"

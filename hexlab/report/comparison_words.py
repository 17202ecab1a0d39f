"""A comparison as a table and in sentences."""

from collections.abc import Callable, Iterator
from typing import Any

from hexlab.analysis.comparison import Comparison
from hexlab.analysis.scores import Score
from hexlab.report import caveats
from hexlab.report.formatting import (
    about,
    condition_name,
    counted,
    from_to,
    key_headers,
    percent,
    probability,
)
from hexlab.report.language import tr
from hexlab.report.table import Column, Table
from hexlab.report.tables import STOP_MARK, early_stop_footnote
from hexlab.stats.win_rate import TAIL
from hexlab.store.provenance import machine_name
from hexlab.study.pairing import Pairing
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


def comparison_title(comparison: Comparison) -> str:
    return tr("Differences from {baseline}", baseline=baseline_name(comparison))


def comparison_table(comparison: Comparison) -> Table:
    rows = comparison.rows()

    def column(header: str, key: str, form: Any, **flags: bool) -> Column:
        return Column(header, [form(row[key]) for row in rows], **flags)

    names = {tr("Run"): "run"} if len(comparison.runs) > 1 else {}
    scores = [each.score for each in comparison.differences]
    names |= dict(zip(key_headers(comparison.keys, scores), comparison.keys, strict=True))
    if any(each.line_up for each in comparison.differences):
        names |= {tr("Player"): "a", tr("Opponent"): "b"}
    points = [_points(r["difference"]) + (STOP_MARK if r["stopped_early"] else "") for r in rows]
    intervals = [from_to(_points(row["ci_low"]), _points(row["ci_high"])) for row in rows]
    columns = [
        *(column(header, key, as_typed, is_text=True) for header, key in names.items()),
        column(tr("Win\nrate"), "win_rate", percent),
        column(tr("Baseline's\nwin rate"), "baseline_win_rate", percent),
        Column(tr("Difference,\npoints"), points, headline=True),
        Column(tr("95%\ninterval"), intervals, headline=True),
        column(tr("p-value"), "p_value", probability),
        column(tr("Shared\nopenings"), "shared_openings", str, detail=True),
    ]
    footnote = early_stop_footnote() if any(row["stopped_early"] for row in rows) else None
    return Table(comparison_title(comparison), columns, footnote=footnote)


def comparison_verdict(comparison: Comparison) -> str:
    differences, baseline = comparison.differences, baseline_name(comparison)
    clear = [each for each in differences if each.p_value < 2 * TAIL]
    if len(differences) > 1:
        return tr(
            "{clear} of {count} differences from {baseline} are significant, and {upward} of those "
            "are upward. Each p-value stands for its own row, so about 1 row in 20 is significant "
            "by chance.",
            clear=f"{len(clear):,}",
            count=f"{len(differences):,}",
            baseline=baseline,
            upward=f"{sum(each.value > 0 for each in clear):,}",
        )
    (only,) = differences
    finding = tr("significantly higher than") if only.value > 0 else tr("significantly lower than")
    return tr(
        "The win rate in {name} is {finding} that in {baseline}: {points} points "
        "(95% interval {limits}, p = {p}).",
        name=only.run if len(comparison.runs) > 1 else condition_name(only.condition),
        finding=finding if clear else tr("not significantly different from"),
        baseline=baseline,
        points=_points(only.value),
        limits=from_to(*map(_points, only.interval)),
        p=probability(only.p_value),
    )


def comparison_caveats(comparison: Comparison) -> list[str]:
    found, differences = [], comparison.differences
    for name, run in zip(comparison.names, comparison.runs, strict=True):
        notes = [caveats.unfinished(run.scores), *caveats.caveats_of(run)]
        found += [about(name, note) for note in notes if note]
    if len(comparison.runs) > 1:
        found += _between_runs(comparison)
    compared = {id(score) for each in differences for score in (each.score, each.baseline)}
    played = (score for run in comparison.runs for score in run.scores if score.games)
    if alone := sum(id(score) not in compared for score in played):
        found.append(tr("{rows} had nothing to be compared with.", rows=counted(alone, "pairing")))
    return found


def _between_runs(comparison: Comparison) -> Iterator[str]:
    for what, facts in _FACTS.items():
        if any(facts(each.score) != facts(each.baseline) for each in comparison.differences):
            yield tr("The compared games differ in their {what}.", what=tr(what))
    pairs = [(each.score.pairing, each.baseline.pairing) for each in comparison.differences]
    if not all(_players(new) & _players(old) for new, old in pairs):
        yield tr(
            "The compared games have no player in common, so a difference belongs to no single "
            "player."
        )
    machines = {machine_name(run.store.provenance.get("machine")) for run in comparison.runs}
    if len(machines) > 1 and any(
        new.depends_on_speed and old.depends_on_speed for new, old in pairs
    ):
        yield tr(
            "The compared games depend on speed, which differs between their machines or versions."
        )


def _players(pairing: Pairing) -> set[str]:
    return {each.shared_id for each in pairing.players}


def _points(difference: float) -> str:
    return f"{100 * difference:+.1f}"

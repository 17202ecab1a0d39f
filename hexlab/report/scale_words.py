"""A study of scale in sentences and tables."""

from collections.abc import Callable
from math import inf, isnan

from hexlab.analysis.scaling import Scaling, Worth
from hexlab.report.budgets import searched
from hexlab.report.formatting import (
    duration,
    elo,
    elo_with_limits,
    fraction,
    from_to,
    percent,
    with_limits,
)
from hexlab.report.language import tr
from hexlab.report.table import Column, Table
from hexlab.stats.curves import Estimate, Gap

#: A cost that changes by more than this between the budgets is given at both ends too.
_STEADY = 1.5


def scale_verdicts(found: Scaling | None) -> list[str]:
    """A verdict of three lines for each player, and then the gain for each doubling."""
    if not found:
        return [tr("The games so far do not connect all budgets, so there are no ratings yet.")]
    *others, baseline = found.players
    sentences = [
        "\n".join(sentence(each, baseline.player) for sentence in (_merit, _cost, _net))
        for each in others
    ]
    gains = [
        tr("{player} {gain}", player=each.player, gain=gain)
        for each in found.players
        if (gain := elo_with_limits(each.doubling))
    ]
    unit = tr("the playouts") if found.scale.unit == "playouts" else tr("the time")
    doubling = tr(
        "Elo for each doubling of {unit}: {gains}.", unit=unit, gains=tr("; ").join(gains)
    )
    return [*sentences, doubling] if gains else sentences


def in_brief(found: Scaling) -> str:
    """For a list of runs."""
    first = found.players[0]
    merit, net = (elo_with_limits(each.mean) or "-" for each in (first.merit, first.net))
    return tr("merit {merit}, net {net}", merit=merit, net=net)


def _merit(worth: Worth, baseline: str) -> str:
    if isnan(worth.merit.start):
        return tr("Merit: {a} and {b} did not play at equal playouts.", a=worth.player, b=baseline)
    lead = _lead(worth.merit, worth.player, baseline)
    if factor := _factor(worth.playouts_factor):
        lead += tr(", which is worth {factor} times the playouts", factor=factor)
    budgets = tr("{count} playouts", count=_span(worth.merit, _playouts))
    change = _change(worth.merit, worth.player, baseline, _playouts, tr("{count} playouts"))
    return tr(
        "Merit: at equal budgets of {budgets}, {lead}{change}.",
        budgets=budgets,
        lead=lead,
        change=change,
    )


def _cost(worth: Worth, baseline: str) -> str:
    names = {"a": worth.player, "b": baseline}
    if factor := _factor(worth.time_factor):
        first, last = worth.time_factors
        trend = tr(
            "; that is {first} at the least budget and {last} at the greatest",
            first=_digits(first),
            last=_digits(last),
        )
        is_steady = not max(first / last, last / first) > _STEADY
        return tr(
            "Cost: for the same playouts, {a} takes {factor} times the CPU time of {b}{trend}.",
            factor=factor,
            trend="" if is_steady else trend,
            **names,
        )
    return tr("Cost: {a} and {b} have no playouts whose time could be compared.", **names)


def _net(worth: Worth, baseline: str) -> str:
    if isnan(worth.net.start):
        return tr("Net: {a} and {b} did not play at equal time.", a=worth.player, b=baseline)
    return tr(
        "Net: at equal times of {times} a move, {lead}{change}.",
        times=_span(worth.net, _time),
        lead=_lead(worth.net, worth.player, baseline),
        change=_change(worth.net, worth.player, baseline, _time, "{count}"),
    )


def _lead(gap: Gap, a: str, b: str) -> str:
    if not (lead := elo_with_limits(gap.mean)):
        return tr("the games of {a} and {b} were too one-sided to compare them", a=a, b=b)
    names = {"a": a, "b": b, "lead": lead}
    if not isnan(gap.crossing.low):
        return tr("{a} has a mean lead of {lead} Elo over {b}", **names)
    if gap.mean.low > 0:
        return tr("{a} is on average stronger than {b}, at {lead} Elo", **names)
    if gap.mean.high < 0:
        return tr("{a} is on average weaker than {b}, at {lead} Elo", **names)
    return tr("{a} is not shown to differ from {b}, at {lead} Elo", **names)


def _change(gap: Gap, a: str, b: str, shown: Callable[[float], str], form: str) -> str:
    if isnan(gap.crossing.low):
        return ""
    first, then = (a, b) if gap.leads_first else (b, a)
    budget = form.format(count=with_limits(gap.crossing, shown))
    return tr(
        "; {first} leads below {budget}, and {then} above", first=first, budget=budget, then=then
    )


def _span(gap: Gap, shown: Callable[[float], str]) -> str:
    start, end = shown(gap.start), shown(gap.end)
    return start if start == end else from_to(start, end)


def _playouts(count: float) -> str:
    return f"{float(f'{count:.3g}'):,.0f}"


def _time(seconds: float) -> str:
    return duration(float(f"{seconds:.2g}"))


def _digits(factor: float) -> str:
    return f"{float(f'{factor:.3g}'):,g}"


def _factor(estimate: Estimate) -> str:
    return with_limits(estimate, _digits, least=0)


def scale_caveats(found: Scaling) -> list[str]:
    notes = []
    if found.misfit:
        score, expected = found.misfit
        words = tr(
            "The games contradict one rating for each player and budget, so read the pairings "
            "too: {a} won {rate} against {b}, where the ratings expect {expected}."
        )
        rates = {"rate": percent(score.rate, 0), "expected": percent(expected, 0)}
        notes.append(words.format(a=score.a.label, b=score.b.label, **rates))
    if any(inf in map(abs, point.rating) or isnan(point.rating.low) for point in found.points):
        notes.append(
            tr(
                "Some budgets won or lost every game against the others, which gives only a bound. "
                "More games, or budgets that lie closer together, would give a value."
            )
        )
    if found.scale.untimed:
        notes.append(tr("Further games at equal time are still to be chosen and played."))
    return notes


def scale_tables(found: Scaling) -> list[Table]:
    return [_worth_table(found), _ratings_table(found)]


def _worth_table(found: Scaling) -> Table:
    def column(header: str, cell: Callable[[Worth], str], *, detail: bool = False) -> Column:
        return Column(header, list(map(cell, found.players)), detail=detail)

    columns = [
        Column(tr("Player"), [each.player for each in found.players], is_text=True),
        column(tr("Merit: Elo at\nequal playouts"), lambda each: elo_with_limits(each.merit.mean)),
        column(
            tr("The same as a\nfactor of playouts"),
            lambda each: _factor(each.playouts_factor),
            detail=True,
        ),
        column(tr("Cost: factor\nof CPU time"), lambda each: _factor(each.time_factor)),
        column(tr("Net: Elo at\nequal time"), lambda each: elo_with_limits(each.net.mean)),
        column(tr("The lead\nchanges at"), lambda each: with_limits(each.net.crossing, _time)),
        column(
            tr("Elo for each\ndoubling"), lambda each: elo_with_limits(each.doubling), detail=True
        ),
    ]
    title = tr("Merit, cost and net against {b}, with 95% intervals", b=found.players[-1].player)
    return Table(title, [each for each in columns if any(each.cells)])


def _ratings_table(found: Scaling) -> Table:
    points = found.points
    ratings = [
        elo(each.rating.value) if each.rung.label == found.anchor else elo_with_limits(each.rating)
        for each in points
    ]
    budgets = ["" if each.rung.budget is None else f"{each.rung.budget:,.15g}" for each in points]
    is_timed = any(side.spec.depends_on_speed for each in points for side in each.sides)
    columns = [
        Column(tr("Player"), [each.rung.player for each in points], is_text=True),
        Column(tr("Playouts") if found.scale.unit == "playouts" else tr("Seconds"), budgets),
        Column(tr("Elo, with its\n95% interval"), ratings),
        Column(tr("Wins"), [fraction(each.wins, each.games) for each in points]),
        Column(tr("CPU time\nper move"), [duration(each.seconds) for each in points]),
    ]
    if is_timed:
        columns.append(Column(tr("Search\nper move"), [searched(each.sides) for each in points]))
    return Table(tr("Ratings by budget"), columns, files_only=len(found.players) > 3)

"""A scaling study in sentences."""

from collections.abc import Callable
from itertools import permutations
from math import inf, isfinite, isnan

from hexlab.analysis.scaling import Scaling, Worth
from hexlab.report.formatting import (
    against,
    both,
    duration,
    elo_with_limits,
    from_to,
    percent,
    with_limits,
)
from hexlab.report.language import tr
from hexlab.stats.curves import Estimate, Gap

#: A cost that changes by more than this between the budgets is given at both ends too.
_STEADY = 1.5


def scale_verdicts(found: Scaling | None) -> list[str]:
    """Give a verdict of three lines for each player, and then the gain for each doubling."""
    if not found:
        return [tr("The games so far do not connect all budgets, so there are no ratings yet.")]
    sentences, baseline = [], found.players[-1].player
    for worth in best_first(found):
        heading = [against(worth.player, baseline)] if len(found.players) > 2 else []
        lines = (sentence(worth, found) for sentence in (_merit, _cost, _net))
        sentences.append("\n".join([*heading, *lines]))
    gains = [
        tr("{player} {gain}", player=each.player, gain=gain)
        for each in found.players
        if (gain := elo_with_limits(each.doubling))
    ]
    unit = tr("the playouts") if found.scale.unit == "playouts" else tr("the time")
    doubling = tr("Elo per doubling of {unit}: {gains}.", unit=unit, gains=tr("; ").join(gains))
    return [*sentences, doubling] if gains else sentences


def best_first(found: Scaling) -> list[Worth]:
    """List the players but the baseline by their net, and those without one by their merit."""

    def rank(worth: Worth) -> tuple[float, ...]:
        known = ([x for x in gap.mean if isfinite(x)] for gap in (worth.net, worth.merit))
        return tuple(each[0] if each else -inf for each in known)

    return sorted(found.players[:-1], key=rank, reverse=True)


def in_brief(found: Scaling) -> str:
    """Describe the best player, for a list of runs."""
    best = best_first(found)[0]
    merit, net = (elo_with_limits(each.mean) or "-" for each in (best.merit, best.net))
    return tr("merit {merit}, net {net}", merit=merit, net=net)


def _merit(worth: Worth, found: Scaling) -> str:
    baseline = found.players[-1].player
    if isnan(worth.merit.start):
        return tr("Merit: {a} and {b} did not play at equal playouts.", a=worth.player, b=baseline)
    if worth.at_equal_playouts and all(each.has_same_moves for _, each in worth.at_equal_playouts):
        return tr(
            "Merit: at equal playouts, {a} and {b} made the same moves in every pair of games. "
            "The difference between them never changed a move.",
            a=worth.player,
            b=baseline,
        )
    lead = _lead(worth.merit, worth.player, baseline)
    if factor := shown_factor(worth.playouts_factor):
        lead += tr(", which is worth {factor} times the playouts", factor=factor)
    budgets = tr("{count} playouts", count=span(worth.merit, shown_playouts))
    change = _change(worth.merit, worth.player, baseline, shown_playouts, tr("{count} playouts"))
    sentence = tr(
        "Merit: at equal budgets of {budgets}, {lead}{change}.",
        budgets=budgets,
        lead=lead,
        change=change,
    )
    if by_depth := _searching_by_depth(worth, found):
        words = " More playouts do not deepen the search of {player}, whose depth stayed fixed."
        sentence += tr(words, player=by_depth)
    return sentence


def _searching_by_depth(worth: Worth, found: Scaling) -> str:
    players = worth.player, found.players[-1].player
    rungs = (point for player in players for point in found.first.points_of(player))
    names = (p.rung.player for p in rungs if p.rung.unit and not p.works_by_playouts)
    return both(dict.fromkeys(names)).replace("，", "、")


def _cost(worth: Worth, found: Scaling) -> str:
    names = {"a": worth.player, "b": found.players[-1].player}
    if factor := shown_factor(worth.time_factor):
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
    if by_depth := _searching_by_depth(worth, found):
        words = (
            "Cost: the cost per playout is not measured, since some moves of {player} use no "
            "playouts."
        )
        return tr(words, player=by_depth)
    return tr("Cost: {a} and {b} have no playouts whose time could be compared.", **names)


def _net(worth: Worth, found: Scaling) -> str:
    baseline, rungs = found.players[-1].player, {rung.label: rung for rung in found.scale.rungs}
    if isnan(worth.net.start):
        sentence = tr("Net: {a} and {b} did not play at equal time.", a=worth.player, b=baseline)
        is_planned = any(rungs[a].player == worth.player for a, _, _ in found.scale.equal_times)
        if is_planned or found.scale.is_migrated:
            return sentence
        return sentence + tr(" For that, one of them needs the setting time.")
    sentence = tr(
        "Net: at equal times of {times} per move, {lead}{change}.",
        times=span(worth.net, shown_time),
        lead=_lead(worth.net, worth.player, baseline),
        change=_change(worth.net, worth.player, baseline, shown_time, "{count}"),
    )
    for _, score in worth.at_equal_time[:1]:
        for rung, rival in permutations(rungs[label] for label in score.line_up):
            if rung.unit != "time":
                words = (
                    " {player} has no setting time, so {rival} was given the time that it takes."
                )
                sentence += tr(words, player=rung.player, rival=rival.player)
    return sentence


def _lead(gap: Gap, a: str, b: str) -> str:
    if not (lead := elo_with_limits(gap.mean)):
        return tr("the games of {a} and {b} were too one-sided to compare them", a=a, b=b)
    names = {"a": a, "b": b, "lead": lead}
    if not isnan(gap.crossing.low):
        return tr("{a} has a mean lead of {lead} Elo over {b}", **names)
    if gap.mean.low > 0:
        return tr("{a} is on average stronger than {b}, with a lead of {lead} Elo", **names)
    if gap.mean.high < 0:
        return tr("{a} is on average weaker than {b}, with a lead of {lead} Elo", **names)
    return tr("{a} does not differ significantly from {b}, with a lead of {lead} Elo", **names)


def _change(gap: Gap, a: str, b: str, shown: Callable[[float], str], form: str) -> str:
    if isnan(gap.crossing.low):
        return ""
    first, then = (a, b) if gap.leads_first else (b, a)
    budget = form.format(count=with_limits(gap.crossing, shown))
    return tr(
        "; {first} leads below {budget}, and {then} above", first=first, budget=budget, then=then
    )


def span(gap: Gap, shown: Callable[[float], str]) -> str:
    start, end = shown(gap.start), shown(gap.end)
    return start if start == end else from_to(start, end)


def shown_playouts(count: float) -> str:
    return f"{float(f'{count:.3g}'):,.0f}"


def shown_time(seconds: float) -> str:
    return duration(float(f"{seconds:.2g}"))


def _digits(factor: float) -> str:
    return f"{float(f'{factor:.3g}'):,g}"


def shown_factor(estimate: Estimate) -> str:
    return with_limits(estimate, _digits, least=0)


def scale_caveats(found: Scaling) -> list[str]:
    notes = []
    for score, expected in (each.misfit for each in found.ladders.values() if each.misfit):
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
    if found.scale.is_migrated and found.scale.unit == "playouts":
        notes.append(
            tr(
                "hexlab 0.3 played this study, and read its net off games with fixed playouts. "
                "That is wrong for a player such as phased, whose alpha-beta uses no playouts. "
                "Play the study again for a net from games at equal time."
            )
        )
    return notes

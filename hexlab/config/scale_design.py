"""Which budgets a study of scale plays, and which of them meet.

Both follow from the measured times alone. So a run that is given the same times is the same run.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from math import ceil, log, log2, sqrt

from hexlab.players.settings import MAX_PLAYOUTS
from hexlab.study.scale import Rung, Scale, Unit

#: Two times count as equal if their ratio is below this. It is half a doubling.
_ABOUT = sqrt(2)
#: A time may come out a little different once all games are played.
_MARGIN = 1.2
_RANGE = {"playouts": (1, MAX_PLAYOUTS), "time": (1e-5, 86_400)}


def rung_at(player: str, unit: Unit, budget: float | None) -> Rung:
    suffix = "" if budget is None else f" {budget}" if unit == "playouts" else f" {budget:g} s"
    return Rung(player=player, budget=budget, label=player + suffix)


def design(
    unit: Unit,
    budgets: Sequence[float],
    has_budget: Mapping[str, bool],
    seconds: Mapping[str, float],
) -> Scale:
    """The players are the keys of `has_budget`, with the baseline last."""
    asked = {
        player: [rung_at(player, unit, each) for each in (budgets if has_one else [None])]
        for player, has_one in has_budget.items()
    }
    *others, baseline = asked
    rungs = []
    for player, own in asked.items():
        ladder = list(own)
        if has_budget[player] and all(
            rung.label in seconds for each in asked.values() for rung in each
        ):
            for rival in others if player == baseline else [baseline]:
                ladder += _added(own, asked[rival], unit, seconds)
        rungs += sorted(set(ladder), key=lambda rung: rung.budget or 0)
    known = {rung.label: seconds[rung.label] for rung in rungs if rung.label in seconds}
    return Scale(unit=unit, budgets=tuple(budgets), rungs=tuple(rungs), seconds=known)


def _added(
    own: list[Rung], rival: list[Rung], unit: Unit, seconds: Mapping[str, float]
) -> Iterator[Rung]:
    """Doublings up to the rival's longest time; or halvings, down to a rival without a budget."""
    times = [seconds[rung.label] for rung in rival]
    yield from _steps(own[-1], 2, max(max(times) / _ABOUT, min(times) * _MARGIN), unit, seconds)
    if rival[0].budget is None:
        yield from _steps(own[0], 0.5, times[0] / _MARGIN, unit, seconds)


def _steps(
    rung: Rung, factor: float, goal: float, unit: Unit, seconds: Mapping[str, float]
) -> Iterator[Rung]:
    """As many as are needed if the time follows the budget. Once those are timed, more may come."""
    lowest, highest = _RANGE[unit]
    while rung.label in seconds:
        if (count := ceil(log2(goal / seconds[rung.label]) / log2(factor))) <= 0:
            return
        for _ in range(count):
            budget = (rung.budget or 0) * factor
            if not lowest <= budget <= highest:
                return
            yield (
                rung := rung_at(rung.player, unit, int(budget) if unit == "playouts" else budget)
            )


def meetings(scale: Scale) -> list[tuple[Rung, Rung]]:
    """Neighbouring budgets; and each player against the baseline, at equal budget and time."""
    *others, baseline = (scale.rungs_of(player) for player in scale.players)
    pairs = [(more, less) for own in (*others, baseline) for less, more in pairwise(own)]
    for own in others:
        ours, theirs = (list(filter(scale.is_asked_for, each)) for each in (own, baseline))
        pairs += [
            (a, b)
            for a in ours
            for b in theirs
            if a.budget == b.budget or None in (a.budget, b.budget)
        ]
        if not scale.untimed:
            pairs += [(a, b) for a in ours for b in _as_slow_as(a, baseline, scale)]
            pairs += [(a, b) for b in theirs for a in _as_slow_as(b, own, scale) if a not in ours]
    return list(dict.fromkeys(pairs))


def _as_slow_as(rung: Rung, others: list[Rung], scale: Scale) -> list[Rung]:
    """The nearest in time, unless the rung's time is clearly outside the others' range."""
    time, times = scale.seconds[rung.label], [scale.seconds[each.label] for each in others]
    if not min(times) / _ABOUT <= time <= max(times) * _ABOUT:
        return []
    return [min(others, key=lambda each: abs(log(scale.seconds[each.label] / time)))]

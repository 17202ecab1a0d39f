"""Which budgets a scaling study plays, and which of them meet."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

from hexlab.study.scale import Meeting, Rung, Scale, Unit

_SHORTEST_TIME = 1e-5

#: For each player, the kinds of budget that it plays by. The baseline is last.
Units = Mapping[str, Collection[Unit]]


def design(
    asked: Mapping[Unit, Sequence[float]], units: Units, seconds: Mapping[str, float]
) -> Scale:
    """Lay out the study. Until `seconds` has all the times that it needs, it has only one ladder.

    Without budgets of time, the times are those that the baseline takes for its playouts. A rung
    without the setting `time` meets a rival that is given the time which that rung takes.
    """
    unit: Unit = "playouts" if "playouts" in asked else "time"
    first = {player: _rungs(player, unit, asked[unit], units) for player in units}
    *others, baseline = units
    budgets = {each: tuple(asked[each]) for each in asked}
    meetings = {unit: _first_ladder(first)}

    both_timed = [each for each in others if "time" in units[each] and "time" in units[baseline]]
    one_timed = [each for each in others if ("time" in units[each]) != ("time" in units[baseline])]
    yardstick = []
    if both_timed and "time" not in asked:
        yardstick = next(own for own in reversed(first.values()) if own[0].unit)
    fixed = {each: first[baseline if "time" in units[each] else each] for each in one_timed}
    needed = [rung.label for own in (yardstick, *fixed.values()) for rung in own]
    known = {label: seconds[label] for label in needed if label in seconds}
    if untimed := tuple(dict.fromkeys(label for label in needed if label not in known)):
        return _scale(budgets, units, meetings, seconds=known, untimed=untimed)

    if yardstick:
        budgets["time"] = tuple(sorted({_rounded(known[rung.label]) for rung in yardstick}))
    equal = [
        (_rung(player, "time", time), _rung(baseline, "time", time), time)
        for player in both_timed
        for time in budgets["time"]
    ]
    for player, rungs in fixed.items():
        for rung in rungs:
            time = _rounded(known[rung.label])
            if rung.player == player:
                equal.append((rung, _rung(baseline, "time", time), time))
            else:
                equal.append((_rung(player, "time", time), rung, time))
    if equal:
        earlier = meetings.get("time", [])
        chain = {b for _, b, _ in equal} | {b for _, b in earlier if b.player == baseline}
        links = _neighbours(sorted(chain, key=lambda rung: rung.budget or 0))
        meetings["time"] = [*earlier, *links, *((a, b) for a, b, _ in equal)]
    times = tuple((a.label, b.label, time) for a, b, time in equal)
    return _scale(budgets, units, meetings, seconds=known, equal_times=times)


def _rung(player: str, unit: Unit, budget: float) -> Rung:
    label = f"{player} {budget}" if unit == "playouts" else f"{player} {budget:g} s"
    return Rung(player=player, label=label, unit=unit, budget=budget)


def _rungs(player: str, unit: Unit, budgets: Sequence[float], units: Units) -> list[Rung]:
    if unit not in units[player]:
        return [Rung(player=player, label=player)]
    return [_rung(player, unit, budget) for budget in budgets]


def _neighbours(rungs: list[Rung]) -> list[tuple[Rung, Rung]]:
    return [(more, less) for less, more in pairwise(rungs)]


def _first_ladder(rungs: dict[str, list[Rung]]) -> list[tuple[Rung, Rung]]:
    """Neighbouring budgets meet, and each player meets the baseline at equal budgets."""
    *others, baseline = rungs.values()
    pairs = [pair for own in rungs.values() for pair in _neighbours(own)]
    for own in others:
        rivals = ((a, b) for a in own for b in baseline)
        pairs += [(a, b) for a, b in rivals if a.budget == b.budget or None in (a.unit, b.unit)]
    return pairs


def _rounded(seconds: float) -> float:
    return max(float(f"{seconds:.2g}"), _SHORTEST_TIME)


def _scale(
    budgets: dict[Unit, tuple[float, ...]],
    players: Collection[str],
    meetings: dict[Unit, list[tuple[Rung, Rung]]],
    **more: object,
) -> Scale:
    places = {player: place for place, player in enumerate(players)}
    rungs = dict.fromkeys(rung for pairs in meetings.values() for pair in pairs for rung in pair)
    ordered = sorted(rungs, key=lambda r: (places[r.player], r.unit or "", r.budget or 0))
    labels: dict[Unit, list[Meeting]] = {
        unit: list(dict.fromkeys((a.label, b.label) for a, b in pairs))
        for unit, pairs in meetings.items()
    }
    return Scale.model_validate({"budgets": budgets, "rungs": ordered, "meetings": labels} | more)

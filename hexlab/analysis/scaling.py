"""A scaling study: each player's merit, cost and net against the baseline."""

from collections.abc import Callable
from dataclasses import dataclass
from math import log2, nan
from typing import NamedTuple

import numpy as np

from hexlab.analysis.ladders import Ladder, Point, rated_ladder
from hexlab.analysis.scores import Score
from hexlab.analysis.standings import tallies_of
from hexlab.stats.curves import Curve, Curves, Estimate, Gap
from hexlab.stats.times import mean_ratio
from hexlab.study.scale import Scale, Unit
from hexlab.study.study import Study


class Worth(NamedTuple):
    """One player. All but `doubling` is against the baseline."""

    player: str
    doubling: Estimate
    merit: Gap = Gap()
    playouts_factor: Estimate = Estimate()
    time_factor: Estimate = Estimate()
    net: Gap = Gap()
    #: The factor of time at the least and at the greatest budget.
    time_factors: tuple[float, float] = (nan, nan)
    #: Its matches against the baseline, each with the budget that both sides had.
    at_equal_playouts: tuple[tuple[float, Score], ...] = ()
    at_equal_time: tuple[tuple[float, Score], ...] = ()


@dataclass(frozen=True)
class Scaling:
    scale: Scale
    #: A ladder of time is missing until games connect all of its rungs.
    ladders: dict[Unit, Ladder]
    #: The baseline is last.
    players: list[Worth]

    @property
    def first(self) -> Ladder:
        return self.ladders[self.scale.unit]

    @property
    def points(self) -> list[Point]:
        return [point for ladder in self.ladders.values() for point in ladder.points]


def scaling(study: Study, scores: list[Score]) -> Scaling | None:
    """Return None unless games connect the rungs of a scaling study's first ladder."""
    if not (scale := study.scale):
        return None
    played = [score for score in scores if score.games]
    rated = {unit: rated_ladder(study, unit, played) for unit in scale.meetings}
    ladders = {unit: ladder for unit, ladder in rated.items() if ladder}
    if not (first := ladders.get(scale.unit)):
        return None
    return Scaling(scale, ladders, [_worth(each, scale, first, played) for each in scale.players])


def _worth(player: str, scale: Scale, ladder: Ladder, scores: list[Score]) -> Worth:
    baseline, budgets, curves = scale.players[-1], scale.budgets[scale.unit], ladder.curves
    asked = [point for point in ladder.points_of(player) if scale.is_asked_for(point.rung)]
    doubling = Estimate()
    if len(asked) > 1:
        least, greatest = asked[0].rung.label, asked[-1].rung.label
        doubling = curves.difference(greatest, least, 1 / log2(budgets[-1] / budgets[0]))
    if player == baseline:
        return Worth(player, doubling)

    rivals = ladder.points_of(baseline)
    by_line_up = {score.line_up: score for score in scores}
    matches = [
        (a.rung.budget, by_line_up[a.rung.label, b.rung.label])
        for a in asked
        for b in rivals
        if a.rung.budget and a.rung.budget == b.rung.budget
        if (a.rung.label, b.rung.label) in by_line_up
    ]
    has_cost = scale.is_migrated or all(point.works_by_playouts for point in (*asked, *rivals))
    timed = [score for _, score in matches] if has_cost else []
    ours, theirs = (_curve(each, lambda point: point.playouts) for each in (asked, rivals))
    if scale.unit == "time" and not has_cost:
        ours = {}

    own = {rung.label for rung in scale.rungs if rung.player == player}
    equal_times = [
        (time, by_line_up[a, b])
        for a, b, time in scale.equal_times
        if a in own and (a, b) in by_line_up
    ]
    equal_times.sort(key=lambda each: each[0])
    return Worth(
        player,
        doubling,
        curves.gap(ours, theirs),
        curves.factor(ours, theirs),
        _time_factor(timed, scale.unit),
        _net_of_format_4(player, baseline, ladder) if scale.is_migrated else _net(equal_times),
        (_time_factor(timed[:1], scale.unit).value, _time_factor(timed[-1:], scale.unit).value),
        tuple(matches if scale.unit == "playouts" else ()),
        tuple(equal_times),
    )


def _curve(points: list[Point], measure: Callable[[Point], float]) -> Curve:
    return {point.rung.label: measure(point) for point in points if measure(point) > 0}


def _net(matches: list[tuple[float, Score]]) -> Gap:
    """Only the matches at equal time count, so the net is their mean over the doublings of time."""
    if not matches:
        return Gap()
    by_time = dict(matches)
    tallies = list(tallies_of(list(by_time.values())).values())
    # Each match gets names of its own, since one rung may have played at several times.
    pairings = {(f"a {time}", f"b {time}"): own for time, own in zip(by_time, tallies, strict=True)}
    ours, theirs = ({f"{side} {time}": time for time in by_time} for side in "ab")
    return Curves(pairings).gap(ours, theirs)


def _net_of_format_4(player: str, baseline: str, ladder: Ladder) -> Gap:
    ours, theirs = (_curve(ladder.points_of(p), lambda at: at.seconds) for p in (player, baseline))
    return ladder.curves.gap(ours, theirs, ladder.time_error)


def _time_factor(matches: list[Score], unit: Unit) -> Estimate:
    """From the games at equal budgets, in which both sides had the same positions and machine."""
    if not matches:
        return Estimate()

    def by_unit(side: str, measure: str) -> np.ndarray:
        """The unit is the opening, if there are openings, and else the game."""
        units: dict[object, np.ndarray] = {}
        for row, score in enumerate(matches):
            values = getattr(getattr(score, side), measure)
            for number, (outcome, value) in enumerate(zip(score.outcomes, values, strict=True)):
                unit = outcome.opening if score.paired else number
                units.setdefault(unit, np.zeros(len(matches)))[row] += value
        return np.transpose(list(units.values()))

    work = "game_playouts" if unit == "time" else "game_moves"
    tops = [by_unit("a", "game_seconds"), by_unit("b", work)]
    return mean_ratio(tops, [by_unit("b", "game_seconds"), by_unit("a", work)])

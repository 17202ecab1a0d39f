"""A study of scale: each player's merit, cost and net against the baseline."""

from collections.abc import Callable
from dataclasses import dataclass
from math import log2, nan
from typing import NamedTuple

import numpy as np

from hexlab.analysis.scores import Score, Side, mean_of, seconds_per_move
from hexlab.analysis.standings import tallies_of
from hexlab.stats.curves import Curve, Curves, Estimate, Gap
from hexlab.stats.ratings import connected_groups
from hexlab.stats.times import fit_times, mean_ratio
from hexlab.study.scale import Rung, Scale
from hexlab.study.study import Study

#: The journal's step. A logarithm needs a time above 0.
_SHORTEST = 1e-6


class Point(NamedTuple):
    """What one rung has done."""

    rung: Rung
    rating: Estimate
    wins: int
    games: int
    seconds: float
    #: Its budget; or under a budget of time, the mean that it reports. NaN without either.
    playouts: float
    sides: list[Side]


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


@dataclass(frozen=True)
class Scaling:
    scale: Scale
    points: list[Point]
    #: The baseline is last.
    players: list[Worth]
    anchor: str
    anchor_rating: float
    #: If the games contradict the ratings: the worst pairing, and the win rate that they predict.
    misfit: tuple[Score, float] | None


def times_of(scores: list[Score]) -> tuple[dict[str, float], float]:
    """The CPU seconds a move of each label that has played, and their error in doublings."""
    means = {label: _seconds(sides) for label, sides in _sides(scores).items()}
    ratios = {(s.a.label, s.b.label): _seconds([s.a]) / _seconds([s.b]) for s in scores if s.games}
    return fit_times(means, ratios)


def scaling(study: Study, scores: list[Score]) -> Scaling | None:
    """None unless the study is a scale, and games connect all of the rungs that were asked for."""
    played = [score for score in scores if score.games]
    if not (scale := study.scale) or not played:
        return None
    asked = {rung.label for rung in scale.rungs if scale.is_asked_for(rung)}
    rated = max(connected_groups(tallies_of(played)), key=lambda group: len(asked & set(group)))
    if not asked <= set(rated):
        return None
    played = [score for score in played if score.a.label in rated]
    curves = Curves(tallies_of(played))
    rungs = [rung for rung in scale.rungs if rung.label in rated]
    anchor = study.anchor if study.anchor in rated else _middle_of_baseline(scale, curves)
    times, time_error = times_of(played)
    points = []
    for rung in rungs:
        rating = Estimate(
            *(each + study.anchor_rating for each in curves.difference(rung.label, anchor))
        )
        points.append(_point(rung, scale, played, rating, times[rung.label]))
    players = [
        _worth(player, scale, points, curves, played, time_error) for player in scale.players
    ]
    misfit = curves.misfit()
    worst = misfit and (next(each for each in played if each.line_up == misfit[0]), misfit[1])
    return Scaling(scale, points, players, anchor, study.anchor_rating, worst)


def _sides(scores: list[Score]) -> dict[str, list[Side]]:
    sides: dict[str, list[Side]] = {}
    for score in scores:
        for side in (score.a, score.b) if score.games else ():
            sides.setdefault(side.label, []).append(side)
    return sides


def _seconds(sides: list[Side]) -> float:
    return seconds if (seconds := seconds_per_move(sides)) > _SHORTEST else _SHORTEST


def _middle_of_baseline(scale: Scale, curves: Curves) -> str:
    """Intervals are narrowest around it. A rung that has won or lost every game would not do."""
    labels = [rung.label for rung in scale.rungs_of(scale.players[-1]) if scale.is_asked_for(rung)]
    largest = max(map(curves.group_size, labels))
    fit = [label for label in labels if curves.group_size(label) == largest]
    return fit[len(fit) // 2]


def _point(
    rung: Rung, scale: Scale, scores: list[Score], rating: Estimate, seconds: float
) -> Point:
    wins = sum(score.wins for score in scores if score.a.label == rung.label)
    wins += sum(score.games - score.wins for score in scores if score.b.label == rung.label)
    sides = _sides(scores)[rung.label]
    playouts = mean_of(sides, "playouts") if scale.unit == "time" else rung.budget
    playouts = playouts if playouts and rung.budget else nan
    games = sum(len(side.game_seconds) for side in sides)
    return Point(rung, rating, wins, games, seconds, playouts, sides)


def _worth(
    player: str,
    scale: Scale,
    points: list[Point],
    curves: Curves,
    scores: list[Score],
    time_error: float,
) -> Worth:
    baseline = scale.players[-1]
    asked = [rung for rung in scale.rungs_of(player) if scale.is_asked_for(rung)]
    doubling = Estimate()
    if len(asked) > 1:
        doublings = log2(scale.budgets[-1] / scale.budgets[0])
        doubling = curves.difference(asked[-1].label, asked[0].label, 1 / doublings)
    if player == baseline:
        return Worth(player, doubling)

    def curve(name: str, measure: Callable[[Point], float]) -> Curve:
        return {
            p.rung.label: measure(p) for p in points if p.rung.player == name and measure(p) > 0
        }

    ours = curve(player, lambda point: point.playouts if point.rung in asked else nan)
    theirs = curve(baseline, lambda point: point.playouts)
    by_time = [curve(name, lambda point: point.seconds) for name in (player, baseline)]
    return Worth(
        player,
        doubling,
        curves.gap(ours, theirs),
        curves.factor(ours, theirs),
        _time_factor(asked, scale, scores),
        curves.gap(by_time[0], by_time[1], time_error),
        (
            _time_factor(asked[:1], scale, scores).value,
            _time_factor(asked[-1:], scale, scores).value,
        ),
    )


def _time_factor(asked: list[Rung], scale: Scale, scores: list[Score]) -> Estimate:
    """From the games at equal budgets, in which both sides had the same positions and machine."""
    rivals = {rung.budget: rung.label for rung in scale.rungs_of(scale.players[-1])}
    line_ups = {(rung.label, rivals.get(rung.budget)) for rung in asked if rung.budget}
    equal = [score for score in scores if score.line_up in line_ups]
    if not equal:
        return Estimate()

    def by_unit(side: str, measure: str) -> np.ndarray:
        """The unit is the opening, if there are openings, and else the game."""
        units: dict[object, np.ndarray] = {}
        for row, score in enumerate(equal):
            values = getattr(getattr(score, side), measure)
            for number, (outcome, value) in enumerate(zip(score.outcomes, values, strict=True)):
                unit = outcome.opening if score.paired else number
                units.setdefault(unit, np.zeros(len(equal)))[row] += value
        return np.transpose(list(units.values()))

    work = "game_playouts" if scale.unit == "time" else "game_moves"
    tops = [by_unit("a", "game_seconds"), by_unit("b", work)]
    return mean_ratio(tops, [by_unit("b", "game_seconds"), by_unit("a", work)])

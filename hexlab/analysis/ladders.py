"""One ladder of a scaling study: the ratings of its rungs, and what each rung has done."""

from math import nan
from typing import NamedTuple

from hexlab.analysis.scores import Score, Side, mean_of, seconds_per_move
from hexlab.analysis.standings import tallies_of
from hexlab.stats.curves import Curves, Estimate
from hexlab.stats.ratings import connected_groups
from hexlab.stats.times import fit_times
from hexlab.study.scale import Rung, Scale, Unit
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

    @property
    def works_by_playouts(self) -> bool:
        """Whether playouts measure its work. They do not if it searches some moves to a depth."""
        return not any(side.moves_by_depth for side in self.sides)


class Ladder(NamedTuple):
    points: list[Point]
    curves: Curves
    #: The label of the rung whose rating is fixed, and that rating.
    anchor: str
    anchor_rating: float
    #: The standard error of a ratio of two measured times, in doublings.
    time_error: float
    #: If the games contradict the ratings: the worst pairing, and the win rate that they predict.
    misfit: tuple[Score, float] | None

    def points_of(self, player: str) -> list[Point]:
        return [point for point in self.points if point.rung.player == player]


def rated_ladder(study: Study, unit: Unit, scores: list[Score]) -> Ladder | None:
    """Rate the ladder's rungs together. None until games connect those that were asked for."""
    assert study.scale
    scale, meetings = study.scale, set(study.scale.meetings[unit])
    played = [score for score in scores if score.line_up in meetings]
    asked = {rung.label for rung in scale.ladder(unit) if scale.is_asked_for(rung)}
    groups = connected_groups(tallies_of(played))
    rated = max(groups, key=lambda group: len(asked & set(group)), default=[])
    if not (rated and asked <= set(rated)):
        return None
    played = [score for score in played if score.a.label in rated]
    curves = Curves(tallies_of(played))
    rungs = [rung for rung in scale.ladder(unit) if rung.label in rated]
    anchor = study.anchor if study.anchor in rated else _middle_of_baseline(scale, rungs, curves)
    level = study.anchor_rating if anchor == study.anchor else 0.0
    times, time_error = _times(played)
    points = []
    for rung in rungs:
        rating = Estimate(*(each + level for each in curves.difference(rung.label, anchor)))
        points.append(_point(rung, played, rating, times[rung.label]))
    misfit = curves.misfit()
    worst = misfit and (next(each for each in played if each.line_up == misfit[0]), misfit[1])
    return Ladder(points, curves, anchor, level, time_error, worst)


def _times(scores: list[Score]) -> tuple[dict[str, float], float]:
    """Return the CPU seconds per move of each label, and their error in doublings."""
    means = {label: _seconds(sides) for label, sides in _sides(scores).items()}
    ratios = {(s.a.label, s.b.label): _seconds([s.a]) / _seconds([s.b]) for s in scores}
    return fit_times(means, ratios)


def _sides(scores: list[Score]) -> dict[str, list[Side]]:
    sides: dict[str, list[Side]] = {}
    for side in (each for score in scores for each in (score.a, score.b)):
        sides.setdefault(side.label, []).append(side)
    return sides


def _seconds(sides: list[Side]) -> float:
    return seconds if (seconds := seconds_per_move(sides)) > _SHORTEST else _SHORTEST


def _middle_of_baseline(scale: Scale, rungs: list[Rung], curves: Curves) -> str:
    """Intervals are narrowest around it. A rung that has won or lost every game would not do."""
    own = [rung for rung in rungs if rung.player == scale.players[-1]]
    labels = [rung.label for rung in list(filter(scale.is_asked_for, own)) or own]
    largest = max(map(curves.group_size, labels))
    fit = [label for label in labels if curves.group_size(label) == largest]
    return fit[len(fit) // 2]


def _point(rung: Rung, scores: list[Score], rating: Estimate, seconds: float) -> Point:
    wins = sum(score.wins for score in scores if score.a.label == rung.label)
    wins += sum(score.games - score.wins for score in scores if score.b.label == rung.label)
    sides = _sides(scores)[rung.label]
    playouts = mean_of(sides, "playouts") if rung.unit == "time" else rung.budget
    games = sum(len(side.game_seconds) for side in sides)
    return Point(rung, rating, wins, games, seconds, playouts or nan, sides)

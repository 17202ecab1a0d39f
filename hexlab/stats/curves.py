"""Ratings as curves over the logarithm of a budget, and the gap between two such curves.

A curve is straight between its points, and ends with them. So each figure is a weighted sum of
ratings, and has the interval of that sum. Nothing assumes that a whole curve is straight.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import inf, nan
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.special import chdtrc, xlogy

from hexlab.stats.ratings import ELO_PER_LOGIT, Fit, Floats, Rating
from hexlab.stats.sample import Tally

#: The games contradict the ratings if chance would give such a misfit less often than this.
MISFIT = 0.01
_STEPS = 240


class Estimate(NamedTuple):
    """NaN is a value that is not known. An infinite limit is one that the games do not give."""

    value: float = nan
    low: float = nan
    high: float = nan


class Gap(NamedTuple):
    """One curve's lead over another, from budget `start` to `end`, where both were played."""

    start: float = nan
    end: float = nan
    mean: Estimate = Estimate()
    #: The budget at which the lead changes, if each curve leads significantly somewhere.
    crossing: Estimate = Estimate()
    leads_first: bool = False


#: From a label to its budget: its playouts or its time.
Curve = Mapping[str, float]


class Curves:
    """The ratings of one fit. `pairings` holds a's results for each (a, b), and links all."""

    def __init__(self, pairings: Mapping[tuple[str, str], Sequence[Tally]]) -> None:
        self._fit = fit = Fit(pairings)
        self._pairings, self._place = list(pairings), {n: i for i, n in enumerate(fit.names)}
        has_beaten = np.zeros((len(fit.names),) * 2, bool)
        for (a, b), wins, games in zip(pairings, fit.wins, fit.games, strict=True):
            has_beaten[self._place[a], self._place[b]] = wins > 0
            has_beaten[self._place[b], self._place[a]] = wins < games
        # Within a group, wins lead from each player to each other. Between two groups, all games
        # went one way, so the gap between them could be any larger.
        self._groups = connected_components(has_beaten, connection="strong")[1]
        above = {tuple(self._groups[pair].tolist()) for pair in np.argwhere(has_beaten)}
        self._above = tuple(sorted((high, low) for high, low in above if high != low))

    def group_size(self, label: str) -> int:
        return int((self._groups == self._groups[self._place[label]]).sum())

    def difference(self, label: str, other: str, scale: float = 1.0) -> Estimate:
        """The first rating less the second, times `scale`."""
        return self._sums(scale * self._lead({label: 1}, {other: 1}, np.zeros(1), 0.0))[0]

    def gap(self, curve: Curve, other: Curve, time_error: float = 0.0) -> Gap:
        """`time_error` is the standard error of a measured budget, in doublings."""
        if not (shared := _shared(curve, other, 0.0)):
            return Gap()
        places = np.linspace(*shared, _STEPS)
        earlier = self._lead(curve, other, places, -time_error)
        later = self._lead(curve, other, places, time_error)
        errors = ELO_PER_LOGIT * (later - earlier) @ self._fit.estimate / 2
        leads = self._sums(self._lead(curve, other, places, 0.0), errors)
        (mean,) = self._sums(self._mean_lead(curve, other, 0.0)[None], errors.mean())
        start, end = np.exp2(shared).tolist()
        ahead = [index for index, each in enumerate(leads) if each.low > 0]
        behind = [index for index, each in enumerate(leads) if each.high < 0]
        if not (ahead and behind):
            return Gap(start, end, mean)
        first, then = sorted([ahead, behind])
        span = slice(max(index for index in first if index < then[0]), then[0] + 1)
        return Gap(start, end, mean, _zero_of(places[span], leads[span]), first is ahead)

    def factor(self, curve: Curve, other: Curve) -> Estimate:
        """By how much the other's budget must be multiplied for it to be as strong, on average."""
        if len(curve) < 2 or len(other) < 2:
            return Estimate()
        ours, theirs = _places(curve), _places(other)
        shifts = np.linspace(theirs[0] - ours[-1], theirs[-1] - ours[0], _STEPS)
        leads = self._sums(np.array([self._mean_lead(curve, other, shift) for shift in shifts]))
        # The interval holds each factor at which neither side leads significantly.
        below = next((i for i, each in enumerate(leads) if not each.low > 0), _STEPS)
        above = next((i for i in reversed(range(_STEPS)) if not leads[i].high < 0), -1)
        low = float(np.exp2(shifts[below - 1])) if below else 0.0
        high = float(np.exp2(shifts[above + 1])) if above < _STEPS - 1 else inf
        if (low, high) == (0, inf):
            return Estimate()
        span = slice(max(below - 1, 0), above + 2)
        return Estimate(_zero_of(shifts[span], leads[span]).value, low, high)

    def misfit(self) -> tuple[tuple[str, str], float] | None:
        """If the games contradict the ratings: the worst pairing, and the wins expected in it."""
        fit = self._fit
        losses, expected_losses = fit.games - fit.wins, fit.games - fit.expected
        deviance = 2 * (
            xlogy(fit.wins, fit.wins / fit.expected) + xlogy(losses, losses / expected_losses)
        )
        # Each pairing beyond those that connect the players is one check on their ratings.
        checks = len(self._pairings) - len(fit.names) + 1
        groups = self._groups[[[self._place[each] for each in pair] for pair in self._pairings]]
        deviance[groups[:, 0] != groups[:, 1]] = 0  # any gap that is large enough fits these
        if checks < 1 or chdtrc(checks, deviance.sum()) >= MISFIT:
            return None
        worst = int(deviance.argmax())
        return self._pairings[worst], float(fit.expected[worst] / fit.games[worst])

    def _lead(self, curve: Curve, other: Curve, places: Floats, shift: float) -> Floats:
        """For each place, the weights of the ratings that give the curve's lead there."""
        weights = np.zeros((len(places), len(self._place) + 1))
        for sign, each, at in (1, curve, places), (-1, other, places + shift):
            columns = [self._place[label] for label in sorted(each, key=each.__getitem__)]
            index = np.interp(at, _places(each), range(len(each)))
            weights[:, columns] += sign * np.maximum(
                1 - abs(np.arange(len(each)) - index[:, None]), 0
            )
        return weights

    def _mean_lead(self, curve: Curve, other: Curve, shift: float) -> Floats:
        """Where both are played, with the other at 2 ** shift times the budget."""
        start, end = _shared(curve, other, shift) or (nan, nan)
        corners = np.unique(np.clip([*_places(curve), *(_places(other) - shift)], start, end))
        middles, widths = (corners[1:] + corners[:-1]) / 2, np.diff(corners)
        if not len(middles):
            middles, widths = corners, np.ones(1)
        return np.asarray(widths @ self._lead(curve, other, middles, shift) / widths.sum())

    def _sums(self, weights: Floats, errors: Floats | float = 0.0) -> list[Estimate]:
        """One for each row. `errors` are further standard errors, in Elo."""
        found = self._fit.sums(weights.T, errors)
        if not self._above:
            return list(map(Estimate._make, found))
        return [self._bounded(each, own) for each, own in zip(found, weights, strict=True)]

    def _bounded(self, found: Rating, weights: Floats) -> Estimate:
        """Where one side won every game, make that limit infinite and give no value."""
        by_group = np.bincount(self._groups, weights[:-1]).round(9)
        may_rise, may_fall = (_may_grow(tuple(sign * by_group), self._above) for sign in (1, -1))
        if may_rise and may_fall:
            return Estimate()
        value = nan if may_rise or may_fall else found.elo
        return Estimate(value, -inf if may_fall else found.low, inf if may_rise else found.high)


@lru_cache(maxsize=4096)
def _may_grow(weights: tuple[float, ...], above: tuple[tuple[int, int], ...]) -> bool:
    """Whether the groups can move so that the sum grows, while no winner's lead shrinks."""
    if not any(weights):
        return False
    from scipy.optimize import linprog  # it is slow to import

    shrinks = np.zeros((len(above), len(weights)))
    for row, pair in enumerate(above):
        shrinks[row, pair] = -1, 1
    best = linprog(-np.array(weights), shrinks, np.zeros(len(above)), bounds=(0, 1))
    return best.fun is not None and best.fun < -1e-7


def _places(curve: Curve) -> Floats:
    return np.log2(sorted(curve.values()))


def _shared(curve: Curve, other: Curve, shift: float) -> tuple[float, float] | None:
    if not (curve and other):
        return None
    ours, theirs = _places(curve), _places(other) - shift
    start, end = max(ours[0], theirs[0]), min(ours[-1], theirs[-1])
    return (start, max(start, end)) if start <= end + 1e-9 else None


def _zero_of(places: Floats, leads: list[Estimate]) -> Estimate:
    """The budget at which the lead passes zero, between the first and the last of the places."""
    values = np.array([each.value for each in leads])
    passes = np.flatnonzero(values[:-1] * values[1:] <= 0)
    zero = nan
    if len(passes):
        index = passes[len(passes) // 2]
        share = values[index] / (values[index] - values[index + 1] or 1)
        zero = places[index] + share * (places[index + 1] - places[index])
    return Estimate(*np.exp2([zero, places[0], places[-1]]).tolist())

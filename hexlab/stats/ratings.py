"""Elo ratings from one joint Bradley-Terry fit with a first-move advantage.

Black beats White with a chance of expit(black's strength - white's strength + advantage). Firth's
penalty keeps the fit finite for a player that never lost, at the price of about half a game each.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import inf, log, nan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit, logit, ndtri

from hexlab.stats.sample import Tally
from hexlab.stats.win_rate import TAIL, Interval

Floats = NDArray[np.floating]

ELO_PER_LOGIT = 400 / log(10)
_RIDGE = 1e-4  # games fix only differences, and not all of those in an unfinished run
_MAX_STEPS = 500


class Rating(NamedTuple):
    elo: float
    low: float
    high: float

    def plus(self, level: float) -> "Rating":
        return Rating(self.elo + level, self.low + level, self.high + level)


def elo_of(rate: float, limits: Interval) -> Rating:
    """The lead that a win rate means. At 0 or 1 it has no value, and one limit is infinite."""
    elo, low, high = (ELO_PER_LOGIT * logit([rate, *limits])).tolist()
    return Rating(elo if abs(elo) < inf else nan, low, high)


@dataclass(frozen=True)
class Ratings:
    """`players` is in order of strength, and their mean or the anchor's is 0. Intervals are at 95%.

    `leads` is each player's over the next. It is often known better than either rating, as these
    share the uncertainty of the mean.
    """

    players: dict[str, Rating]
    leads: list[Rating]
    first_move: Rating


class Fit:
    """The joint fit. `pairings` holds a's results for each (a, b) that has played."""

    def __init__(self, pairings: Mapping[tuple[str, str], Sequence[Tally]]) -> None:
        self.names = names = list(dict.fromkeys(name for pairing in pairings for name in pairing))
        # A row of `design` is a pairing with given colours; its last column is the first move.
        design = np.zeros((2 * len(pairings), len(names) + 1))
        openings: dict[Hashable, int] = {}
        entries = []
        for index, ((a, b), tallies) in enumerate(pairings.items()):
            design[2 * index : 2 * index + 2, [names.index(a), names.index(b)]] = 1, -1
            design[2 * index : 2 * index + 2, -1] = -1, 1
            for group in map(Tally.counted, tallies):
                opening = openings.setdefault(group.opening, len(openings))
                entries.append((2 * index + group.as_black, opening, group.wins, group.games))
        row, column, wins, games = np.array(entries).T
        row_wins, row_games = (np.bincount(row, each, len(design)) for each in (wins, games))
        #: In log-odds: each player's strength, and then the first move's.
        self.estimate, self._covariance = _firth_fit(design, row_wins, row_games)
        chances = expit(design @ self.estimate)
        #: For each pairing: its games, a's wins, and the wins that the fit expects.
        self.games, self.wins, self.expected = (
            each.reshape(-1, 2).sum(axis=1) for each in (row_games, row_wins, row_games * chances)
        )
        surprises = wins - games * chances[row]
        self._design = design
        self._by_opening = csr_array((surprises, (column, row)), shape=(len(openings), len(design)))

    def sums(self, wanted: Floats, errors: Floats | float = 0.0) -> list[Rating]:
        """For each column of `wanted`, the sum of the estimates with these weights, in Elo.

        `errors` are further standard errors of these sums.
        """
        spread = self._covariance @ wanted
        # Games from one opening may go the same way: the sandwich variance, where it is larger.
        influence = self._by_opening @ (self._design @ spread)
        variance = np.maximum((wanted * spread).sum(axis=0), (influence**2).sum(axis=0))
        elos = ELO_PER_LOGIT * self.estimate @ wanted
        margins = ndtri(1 - TAIL) * np.hypot(ELO_PER_LOGIT * np.sqrt(variance), errors)
        return list(
            map(Rating._make, np.transpose([elos, elos - margins, elos + margins]).tolist())
        )


def fit_ratings(
    pairings: Mapping[tuple[str, str], Sequence[Tally]], *, anchor: str | None = None
) -> Ratings:
    """`pairings` holds a's results for each (a, b) that has played. `anchor` is fixed at 0."""
    fit = Fit(pairings)
    # Rounding keeps equal players in their given order, which the last digits would decide.
    names, order = fit.names, np.argsort(-fit.estimate[:-1].round(6), kind="stable")
    basis = np.eye(len(fit.estimate))
    ranked = basis[:, order]
    origin = ranked.mean(axis=1) if anchor is None else basis[:, names.index(anchor)]
    # The quantities to report: the ratings, the leads and the first move.
    found = fit.sums(np.hstack([ranked - origin[:, None], -np.diff(ranked, axis=1), basis[:, -1:]]))
    players = {names[index]: found[rank] for rank, index in enumerate(order)}
    return Ratings(players, leads=found[len(names) : -1], first_move=found[-1])


def connected_groups(pairings: Iterable[tuple[str, str]]) -> list[list[str]]:
    """Players whom a chain of games connects. Ratings compare only within such a group."""
    group_of: dict[str, list[str]] = {}
    for a, b in pairings:
        first, second = group_of.setdefault(a, [a]), group_of.setdefault(b, [b])
        if first is not second:
            first += second
            group_of |= dict.fromkeys(second, first)
    return list({id(group): group for group in group_of.values()}.values())


def _firth_fit(
    design: Floats, wins: NDArray[np.number], games: NDArray[np.number]
) -> tuple[Floats, Floats]:
    """Penalised logistic regression by Newton's method: the estimate and its covariance."""
    estimate = np.zeros(design.shape[1])
    ridge = _RIDGE * np.eye(len(estimate))
    for _ in range(_MAX_STEPS):
        chance = expit(design @ estimate)
        information = games * chance * (1 - chance)
        covariance = np.linalg.inv(design.T * information @ design + ridge)
        leverage = information * (design @ covariance * design).sum(axis=1)
        # The penalty acts like `leverage` more games, half of them won.
        gradient = design.T @ (wins + leverage / 2 - (games + leverage) * chance) - ridge @ estimate
        curvature = design.T * ((games + leverage) * chance * (1 - chance)) @ design + ridge
        step = np.linalg.solve(curvature, gradient)
        if abs(step).max() < 1e-8:
            break
        estimate += step / max(1.0, abs(step).max())
    return estimate, covariance

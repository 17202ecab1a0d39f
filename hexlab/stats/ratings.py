"""Elo ratings from one joint Bradley-Terry fit with a first-move advantage.

Black beats White with a chance of expit(black's strength - white's strength + advantage). Firth's
penalty keeps the fit finite for a player that never lost, at the price of about half a game each.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit, ndtri

from hexlab.stats.sample import Tally
from hexlab.stats.win_rate import TAIL

Floats = NDArray[np.floating]

_ELO_PER_LOGIT = 400 / log(10)
_RIDGE = 1e-4  # games fix only differences, and not all of those in an unfinished run
_MAX_STEPS = 500


class Rating(NamedTuple):
    elo: float
    low: float
    high: float


@dataclass(frozen=True)
class Ratings:
    """`players` is in order of strength, and their mean or the anchor's is 0. Intervals are at 95%.

    `leads` is each player's over the next. It is often known better than either rating, as these
    share the doubt about the mean.
    """

    players: dict[str, Rating]
    leads: list[Rating]
    first_move: Rating


def fit_ratings(
    pairings: Mapping[tuple[str, str], Sequence[Tally]], *, paired: bool, anchor: str | None = None
) -> Ratings:
    """`pairings` holds a's results for each (a, b) that has played. `anchor` is fixed at 0."""
    names = list(dict.fromkeys(name for pairing in pairings for name in pairing))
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
    row_games = np.bincount(row, games, len(design))
    estimate, covariance = _firth_fit(design, np.bincount(row, wins, len(design)), row_games)

    # Each column is a quantity to report: the ratings, the leads and the first move.
    # Rounding keeps equal players in their given order, which the last digits would decide.
    order = np.argsort(-estimate[:-1].round(6), kind="stable")
    basis = np.eye(len(estimate))
    ranked = basis[:, order]
    origin = ranked.mean(axis=1) if anchor is None else basis[:, names.index(anchor)]
    centred = ranked - origin[:, None]
    wanted = np.hstack([centred, -np.diff(ranked, axis=1), basis[:, -1:]])
    variance = np.diag(wanted.T @ covariance @ wanted)
    if paired:
        # Games from one opening may go the same way: the sandwich variance, where it is larger.
        surprises = wins - games * expit(design @ estimate)[row]
        by_opening = csr_array((surprises, (column, row)), shape=(len(openings), len(design)))
        influence = by_opening @ (design @ covariance @ wanted)
        variance = np.maximum(variance, (influence**2).sum(axis=0))

    elos = _ELO_PER_LOGIT * estimate @ wanted
    margins = _ELO_PER_LOGIT * ndtri(1 - TAIL) * np.sqrt(variance)
    found = [
        Rating(*each) for each in np.transpose([elos, elos - margins, elos + margins]).tolist()
    ]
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

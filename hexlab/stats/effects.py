"""Main effects and interactions in a grid of matches that share their openings.

All games from one opening are one unit of evidence, in whichever cells of the grid they were
played. So the intervals allow for an opening that favours a player in every cell.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from math import comb

import numpy as np

from hexlab.stats.difference import difference_interval
from hexlab.stats.sample import Sample, Tally
from hexlab.stats.win_rate import TAIL, Interval


def merged(cells: Iterable[list[Tally]]) -> Sample:
    """Join the games of several cells into one sample, with a unit for each opening."""
    wins, games = Counter[Hashable](), Counter[Hashable]()
    for group in (group for cell in cells for group in cell):
        wins[group.opening] += group.wins
        games[group.opening] += group.games
    openings = tuple(games)
    won = np.array([wins[each] for each in openings], dtype=np.int64)
    played = np.array([games[each] for each in openings], dtype=np.int64)
    return Sample(won, played, True, openings)


def spread_interval(worst: Sample, best: Sample, values: int) -> Interval:
    """Return an interval for the highest minus the lowest of `values` win rates.

    By Bonferroni's rule, such limits hold for all pairs of those rates at once.
    """
    return difference_interval(worst, best, TAIL / comb(values, 2))


def interaction(same: Sample, mixed: Sample, tests: int = 1) -> tuple[float, Interval]:
    """Return how much one key's effect grows at the other key's second value, and its limits.

    `same` has the cells in which both keys have their first value or both their second. `mixed`
    has the other cells. The limits hold for `tests` interactions at once.
    """
    low, high = difference_interval(mixed, same, TAIL / tests)
    return 2 * (same.rate - mixed.rate), Interval(2 * low, 2 * high)

"""What a number of games can detect, and how many games a difference needs.

The games are taken to be independent. Where the opening decides many of them, fewer are needed.
"""

from bisect import bisect_left
from math import ceil, sqrt

import numpy as np
from scipy.special import bdtr, bdtrik, gammaln, xlogy

from hexlab.stats.win_rate import TAIL

POWER = 0.8


def power(rate: float, games: int, *, paired: bool) -> float:
    """The chance that the exact test finds a player with this true win rate to be the stronger."""
    units, chances = np.array([games]), np.ones(1)
    if paired:  # only the pairs that are not split count
        pairs, unsplit = games // 2, rate**2 + (1 - rate) ** 2
        reach = 5 * sqrt(pairs * unsplit * (1 - unsplit)) + 1
        units = np.arange(
            max(int(pairs * unsplit - reach), 0), min(ceil(pairs * unsplit + reach), pairs) + 1
        )
        ways = gammaln(pairs + 1) - gammaln(units + 1) - gammaln(pairs - units + 1)
        chances = np.exp(ways + xlogy(units, unsplit) + xlogy(pairs - units, 1 - unsplit))
        rate = rate**2 / unsplit
    # The most units that may be lost: first from the inverse, and then made exact.
    losses = np.floor(np.nan_to_num(bdtrik(TAIL, np.maximum(units, 1), 0.5)))
    losses -= bdtr(losses, units, 0.5) >= TAIL
    is_possible = losses >= 0
    return float(chances[is_possible] @ bdtr(losses[is_possible], units[is_possible], 1 - rate))


def detectable_rate(games: int, *, paired: bool) -> float | None:
    """The lowest win rate that this many games show with a chance of `POWER`, if there is one."""
    steps = range(500, 1001)  # tenths of a percent
    place = bisect_left(steps, POWER, key=lambda step: power(step / 1000, games, paired=paired))
    return steps[place] / 1000 if place < len(steps) else None


def games_needed(rate: float, *, paired: bool) -> int | None:
    """To show a true win rate with a chance of `POWER`, rounded up. None past a million."""
    steps = [*range(2, 20, 2), *range(20, 100, 10)]
    steps += [digits * 10**zeros for zeros in range(1, 5) for digits in range(10, 100)]
    lead = max(rate, 1 - rate)
    place = bisect_left(steps, POWER, key=lambda games: power(lead, games, paired=paired))
    return steps[place] if place < len(steps) else None

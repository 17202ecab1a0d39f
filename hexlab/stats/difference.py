"""The difference between two win rates, paired by opening where they share openings.

Its limits are built from the two rates' own intervals and their correlation (Newcombe's method).
"""

from math import exp, log, sqrt

import numpy as np

from hexlab.stats.sample import Sample
from hexlab.stats.win_rate import TAIL, Interval, interval

_SMALLEST_P = 1e-30


def difference_interval(first: Sample, second: Sample, tail: float = TAIL) -> Interval:
    """Limits for the second rate less the first."""
    linked = correlation(first, second)
    return Interval(_low(first, second, linked, tail), -_low(second, first, linked, tail))


def difference_p_value(first: Sample, second: Sample) -> float:
    """Two-sided: the level at which the interval just reaches 0. So the two always agree."""
    lower, higher = sorted([first, second], key=lambda sample: sample.rate)
    linked = correlation(first, second)
    low, high = log(_SMALLEST_P / 2), log(0.5)
    for _ in range(30):
        middle = (low + high) / 2
        low, high = (
            (low, middle) if _low(lower, higher, linked, exp(middle)) > 0 else (middle, high)
        )
    return 2 * exp(high)


def shared_openings(first: Sample, second: Sample) -> int:
    return len(set(first.openings) & set(second.openings))


def correlation(first: Sample, second: Sample) -> float:
    """Of the two rates, from how each opening pulls them.

    Each side gets a little more variance than it shows, as if a game had gone the other way. So a
    few openings that agree by chance do not shrink the interval to nothing.
    """
    if not (first.openings and second.openings):
        return 0.0
    pulls, variances = [], []
    for sample in first, second:
        pull = (sample.wins - sample.rate * sample.games) / sample.games.sum()
        pulls.append(dict(zip(sample.openings, pull.tolist(), strict=True)))
        variances.append(np.sum(pull**2) + 0.5 / sample.units**2)
    covariance = sum(pull * pulls[1].get(opening, 0.0) for opening, pull in pulls[0].items())
    return float(covariance / sqrt(variances[0] * variances[1]))


def _low(first: Sample, second: Sample, linked: float, tail: float) -> float:
    up, down = interval(first, tail).high - first.rate, second.rate - interval(second, tail).low
    return second.rate - first.rate - sqrt(up**2 + down**2 - 2 * linked * up * down)

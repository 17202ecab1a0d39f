"""The interval, the p-value and the verdict for one win rate."""

from math import log
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, gammaln

from hexlab.stats.sample import Sample

TAIL = 0.025  # on each side of a 95% interval
WIDE_MARGIN = 0.6

Verdict = Literal["wide margin", "stronger", "weaker", "undecided"]


class Interval(NamedTuple):
    low: float
    high: float


def interval(sample: Sample, tail: float = TAIL) -> Interval:
    """Limits for the win rate, each of which errs with a chance of `tail`."""
    limit = _paired_limit if sample.paired and sample.games.max() > 1 else _clopper_pearson_limit
    return Interval(limit(sample, tail), 1 - limit(sample.mirrored(), tail))


def verdict(limits: Interval, p: float) -> Verdict:
    """The interval and the exact test must both say that the players differ."""
    if not p < 2 * TAIL:
        return "undecided"
    if limits.low > WIDE_MARGIN:
        return "wide margin"
    if limits.low > 0.5:
        return "stronger"
    return "weaker" if limits.high < 0.5 else "undecided"


def p_value(sample: Sample) -> float:
    """The exact two-sided test against 0.5: between equals, a unit's lead could go either way.

    For single games this is the binomial test, and for single pairs the sign test.
    """
    leads = 2 * sample.wins - sample.games
    trailing = min(leads[leads > 0].sum(), -leads[leads < 0].sum())
    # The chance that the leads which fall to one side add up to 0, 1, ... `trailing`.
    chances = np.zeros(trailing + 1)
    chances[0] = 1.0
    for lead, count in zip(*np.unique(abs(leads[leads != 0]), return_counts=True), strict=True):
        before, chances = np.trim_zeros(chances, "b"), np.zeros_like(chances)
        shares = _fair_binomial(count)[: trailing // lead + 1]
        for taken in np.flatnonzero(shares):
            window = chances[taken * lead :][: len(before)]
            window += shares[taken] * before[: len(window)]
    return min(1.0, 2 * float(chances.sum()))


def _fair_binomial(count: int) -> NDArray[np.float64]:
    log_factorials = gammaln(np.arange(count + 1) + 1.0)
    ways: NDArray[np.float64] = log_factorials[-1] - log_factorials - log_factorials[::-1]
    return np.exp(ways - count * log(2))


def _clopper_pearson_limit(sample: Sample, tail: float) -> float:
    if sample.rate == 0:
        return 0.0
    # Kish's effective size: the number of units, unless they differ in weight.
    size = sample.games.sum() ** 2 / (sample.games**2).sum()
    return float(betaincinv(sample.rate * size, (1 - sample.rate) * size + 1, tail))


def _paired_limit(sample: Sample, tail: float) -> float:
    """Clopper-Pearson's lower limit, carried over from games to openings.

    That limit is a quantile of the mean of the games and one more, lost, under uniform Dirichlet
    weights. Here the mean is of the openings' scores and one lost opening (Gaffke's bound), and the
    quantile is that of the beta distribution with the same mean and variance.
    """
    if sample.rate == 0:
        return 0.0
    scores = np.append(sample.wins / sample.games, 0.0)
    weights = np.append(sample.games, (sample.games**2).sum() / sample.games.sum())
    counts = np.append(np.ones(sample.units), _lost_opening(sample))
    mean = np.average(scores, weights=counts * weights)
    spread = np.sum(counts * (weights * (scores - mean)) ** 2)
    variance = spread / (np.sum(counts * weights) ** 2 + np.sum(counts * weights**2))
    size = mean * (1 - mean) / variance - 1
    return float(betaincinv(mean * size, (1 - mean) * size, tail))


def _lost_opening(sample: Sample) -> float:
    """How much of a lost opening is added.

    A whole one would double the width near 100%, where it stands for two lost games at once. So
    while a has lost no opening, it fades from one at 50% to a third at 100%.
    """
    if (2 * sample.wins < sample.games).any():
        return 1.0
    return 1 / 3 + 2 / 3 * 4 * sample.rate * (1 - sample.rate)

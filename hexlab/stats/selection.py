"""Which of several win rates are not significantly below the highest."""

from collections.abc import Sequence
from math import hypot

from hexlab.stats.sample import Sample
from hexlab.stats.win_rate import TAIL, interval


def best_and_rivals(samples: Sequence[Sample]) -> tuple[int, list[int]]:
    """The index of the highest win rate, and of those that are not significantly lower.

    Together they hold the truly best with a chance of at least 95%. A difference is judged by the
    two intervals (Newcombe's method), widened by Bonferroni's rule because the best was picked.
    """
    tail = 2 * TAIL / len(samples)
    rates = [sample.rate for sample in samples]
    best = rates.index(max(rates))
    luck = rates[best] - interval(samples[best], tail).low
    return best, [
        index
        for index, (sample, rate) in enumerate(zip(samples, rates, strict=True))
        if index != best and rates[best] - rate <= hypot(luck, interval(sample, tail).high - rate)
    ]

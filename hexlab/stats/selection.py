"""Which of several win rates are not significantly below the highest."""

from collections.abc import Sequence

from hexlab.stats.difference import difference_interval
from hexlab.stats.sample import Sample
from hexlab.stats.win_rate import TAIL


def best_and_rivals(samples: Sequence[Sample]) -> tuple[int, list[int]]:
    """The index of the highest win rate, and of those that are not significantly lower.

    Together they hold the truly best with a chance of at least 95%. A difference is judged by its
    interval, widened by Bonferroni's rule because the best was picked.
    """
    tail = 2 * TAIL / len(samples)
    rates = [sample.rate for sample in samples]
    best = rates.index(max(rates))
    return best, [
        index
        for index, sample in enumerate(samples)
        if index != best and difference_interval(sample, samples[best], tail).low <= 0
    ]

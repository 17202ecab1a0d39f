from itertools import product

import numpy as np
import pytest

from hexlab.stats.difference import difference_interval, difference_p_value
from hexlab.stats.sample import Sample, Tally, sample_of
from hexlab.stats.win_rate import interval


def results(rng, luck, rate, kept):
    """Wins in pairs of games. Each game keeps its opening's `luck` with the chance `kept`."""
    own = np.where(rng.random(luck.shape) < kept, luck, rng.random(luck.shape))
    return (own < rate).sum(axis=1)


def sample(wins, first=0):
    return Sample(wins, np.full(len(wins), 2), True, tuple(range(first, first + len(wins))))


@pytest.mark.parametrize(
    ("rates", "kept"), list(product([(0.5, 0.5), (0.6, 0.8), (0.9, 0.98)], [0, 0.7, 1]))
)
def test_the_interval_of_a_difference_covers(rates, kept):
    rng = np.random.default_rng(0)
    for pairs, apart in (10, 0), (100, 0), (40, 20):
        covered = 0
        for _ in range(300):
            luck = rng.random((pairs + apart, 2))
            first = sample(results(rng, luck[:pairs], rates[0], kept))
            second = sample(results(rng, luck[apart:], rates[1], kept), apart)
            low, high = difference_interval(first, second)
            covered += low <= rates[1] - rates[0] <= high
        assert covered >= 0.93 * 300


def test_shared_openings_narrow_it_and_the_p_value_agrees():
    rng = np.random.default_rng(1)
    for _ in range(40):
        luck = rng.random((60, 2))
        first, wins = sample(results(rng, luck, 0.5, 0.95)), results(rng, luck, 0.58, 0.95)
        paired, apart = (difference_interval(first, sample(wins, start)) for start in (0, 60))
        assert paired.high - paired.low < 0.8 * (apart.high - apart.low)
        assert (difference_p_value(first, sample(wins)) < 0.05) == (paired.low > 0)
    assert difference_p_value(first, first) == 1


def test_without_openings_it_is_near_newcombes_example():
    """56 of 70 against 48 of 80: his interval is 0.052 to 0.334, from narrower single ones."""
    first, second = (
        sample_of([Tally((), True, w, n, False)], paired=False) for w, n in [(48, 80), (56, 70)]
    )
    low, high = difference_interval(first, second)
    assert 0.04 < low < 0.052 and 0.334 < high < 0.345


@pytest.mark.parametrize("rate", [0.5, 0.8, 0.95])
def test_a_pooled_interval_covers_where_runs_share_openings(rate):
    rng, covered = np.random.default_rng(2), 0
    for _ in range(400):
        luck = rng.random((30, 2))
        tallies = [
            Tally(opening, True, int(wins), 2, False)
            for first, last in [(0, 20), (10, 30), (0, 10)]
            for opening, wins in enumerate(results(rng, luck[first:last], rate, 0.8), first)
        ]
        low, high = interval(sample_of(tallies, paired=True))
        covered += low <= rate <= high
    assert covered >= 0.93 * 400

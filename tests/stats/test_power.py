import numpy as np
import pytest

from hexlab.stats import win_rate
from hexlab.stats.power import detectable_rate, games_needed, power
from hexlab.stats.sample import Sample


def share_decided(rate, games, paired, matches=1000):
    """By the verdict itself, which needs the interval too."""
    each = 2 if paired else 1
    wins = np.random.default_rng(games).binomial(each, rate, (matches, games // each))
    samples = (Sample(row, np.full(len(row), each), paired) for row in wins)
    verdicts = [win_rate.verdict(win_rate.interval(s), win_rate.p_value(s)) for s in samples]
    return (verdicts.count("stronger") + verdicts.count("wide margin")) / matches


@pytest.mark.parametrize("paired", [False, True])
@pytest.mark.parametrize("games", [20, 50, 400])
def test_the_detectable_rate_is_detected_four_times_in_five(games, paired):
    rate = detectable_rate(games, paired=paired)
    assert share_decided(rate, games, paired) == pytest.approx(0.8, abs=0.04)


@pytest.mark.parametrize("rate", [0.44, 0.7])
def test_the_games_needed_are_enough_and_not_far_too_many(rate):
    games = games_needed(rate, paired=True)
    assert 0.76 < share_decided(max(rate, 1 - rate), games, True) < 0.9


def test_exact_values_and_the_ends():
    assert power(0.9, 6, paired=False) == pytest.approx(0.9**6)  # only 6 of 6 is significant
    assert power(0.9, 12, paired=True) == pytest.approx(0.9**12)
    assert detectable_rate(10, paired=True) is None
    assert games_needed(0.5, paired=False) is None
    assert games_needed(1.0, paired=True) == 12

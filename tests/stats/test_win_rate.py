from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import beta, binomtest

from hexlab.stats.sample import Observation, Sample, sample_of, tally
from hexlab.stats.selection import best_and_rivals
from hexlab.stats.win_rate import Interval, interval, p_value, verdict

RATES = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
PAIRS = (5, 10, 25, 100, 250)
UNITS = st.lists(
    st.integers(1, 6).flatmap(lambda games: st.tuples(st.integers(0, games), st.just(games))),
    min_size=1,
    max_size=9,
)


def singles(wins, games):
    return Sample(np.repeat([1, 0], [wins, games - wins]), np.ones(games, dtype=int), paired=False)


def pairs(lost, split, won):
    wins = np.repeat([0, 1, 2], [lost, split, won])
    return Sample(wins, np.full(len(wins), 2), paired=True)


def simulate(rate, count, correlation, runs=4000):
    """Distinct results of matches of `count` pairs, and how often each came."""
    shift = max(correlation * rate * (1 - rate), -((1 - rate) ** 2))
    lost, won = (1 - rate) ** 2 + shift, rate**2 + shift
    draws = np.random.default_rng(0).multinomial(count, [lost, 1 - lost - won, won], runs)
    return np.unique(draws, axis=0, return_counts=True)


@pytest.mark.parametrize(("wins", "games"), [(0, 50), (50, 50), (31, 50), (1, 2), (5100, 10000)])
def test_single_games_get_clopper_pearson_and_the_binomial_test(wins, games):
    exact = binomtest(wins, games)
    assert interval(singles(wins, games)) == pytest.approx(tuple(exact.proportion_ci()))
    assert p_value(singles(wins, games)) == pytest.approx(exact.pvalue, rel=1e-9)


# At -1 the opening decides as many pairs as the rate allows.
@pytest.mark.parametrize("correlation", [-1, -0.5, 0, 0.5])
@pytest.mark.parametrize("count", PAIRS)
def test_paired_interval_covers(count, correlation):
    for rate in RATES:
        results, times = simulate(rate, count, correlation, runs=4000 if count < 100 else 1000)
        low, high = np.array([interval(pairs(*result)) for result in results]).T
        assert np.average((low <= rate) & (rate <= high), weights=times) >= 0.93, rate


@pytest.mark.parametrize("count", PAIRS)
def test_paired_interval_is_hardly_wider_on_independent_games(count):
    for rate in RATES:
        results, times = simulate(rate, count, correlation=0, runs=300)
        paired = [np.ptp(interval(pairs(*result))) for result in results]
        exact = [np.ptp(interval(singles(split + 2 * won, 2 * count))) for _, split, won in results]
        assert times @ paired <= 1.15 * (times @ exact), rate


@pytest.mark.parametrize("repeats", [2, 10])
def test_paired_interval_covers_when_openings_come_again(repeats):
    rng, covered = np.random.default_rng(0), 0
    for _ in range(500):
        games = 2 * (repeats + rng.integers(0, 2, 12))
        low, high = interval(Sample(rng.binomial(games, rng.beta(3, 1, 12)), games, paired=True))
        covered += low <= 0.75 <= high
    assert covered >= 0.93 * 500


def test_extreme_results_leave_room_for_doubt():
    limit = beta.ppf(0.025, 25, 1 / 3)
    assert interval(pairs(0, 0, 25)) == pytest.approx((limit, 1))
    assert interval(pairs(25, 0, 0)) == pytest.approx((0, 1 - limit))
    assert interval(pairs(0, 25, 0)) == pytest.approx((0.444, 0.556), abs=1e-3)
    assert p_value(pairs(0, 25, 0)) == 1
    assert verdict(interval(pairs(0, 0, 3)), p=0) == "undecided"


def test_pairs_that_go_one_way_count_like_single_games():
    assert interval(pairs(8, 0, 17)) == pytest.approx(interval(singles(17, 25)))


def test_interval_and_p_value_agree_on_every_result_of_50_games():
    for lost, won in product(range(26), repeat=2):
        if lost + won <= 25:
            sample = pairs(lost, 25 - lost - won, won)
            assert (p_value(sample) < 0.05) == (verdict(interval(sample), p=0) != "undecided")


@given(UNITS)
def test_p_value_is_the_share_of_sign_flips_that_lead_as_far(units):
    wins, games = np.array(units).T
    leads = 2 * wins - games
    flipped = np.array(list(product([1, -1], repeat=len(units)))) @ leads
    assert p_value(Sample(wins, games, True)) == pytest.approx(
        np.mean(abs(flipped) >= abs(leads.sum()))
    )


@given(UNITS)
def test_interval_holds_the_rate(units):
    sample = Sample(*np.array(units).T, paired=True)
    low, high = interval(sample)
    assert 0 <= low <= sample.rate <= high <= 1
    assert low < high


def test_verdicts():
    limits = [(0.61, 0.9), (0.6, 0.9), (0.5, 0.9), (0.1, 0.5), (0.1, 0.49)]
    expected = ["wide margin", "stronger", "undecided", "undecided", "weaker"]
    assert [verdict(Interval(*each), p=0) for each in limits] == expected


def test_identical_games_count_once():
    outcomes = [Observation((), black, True, black) for black in (True, False)] * 25
    assert interval(sample_of(tally(outcomes), paired=False)) == interval(singles(2, 2))


def test_chance_repeats_all_count():
    outcomes = [Observation((), game % 2 == 0, True, game % 4) for game in range(50)]
    assert interval(sample_of(tally(outcomes), paired=False)) == interval(singles(50, 50))


def test_repeats_with_one_colour_do_not_turn_the_first_move_into_strength():
    as_black = [Observation((), True, True, "same")] * 25
    as_white = [Observation((), False, False, game) for game in range(25)]
    sample = sample_of(tally(as_black + as_white), paired=False)
    assert (sample.units, sample.rate, verdict(interval(sample), p=0)) == (26, 0.5, "undecided")


def test_an_opening_is_one_unit_with_all_its_games():
    outcomes = [Observation(game // 2 % 3, game % 2 == 0, game < 7, game) for game in range(14)]
    sample = sample_of(tally(outcomes), paired=True)
    assert (list(sample.wins), list(sample.games)) == ([3, 2, 2], [6, 4, 4])


def test_the_truly_best_value_is_kept_and_a_far_worse_one_is_not():
    rng, kept = np.random.default_rng(0), np.zeros(7)
    for _ in range(200):
        wins = rng.binomial(2, np.array([[0.7]] * 6 + [[0.3]]), (7, 50))
        best, rivals = best_and_rivals([Sample(row, np.full(50, 2), True) for row in wins])
        kept[[best, *rivals]] += 1
    assert kept[:6].min() >= 190
    assert kept[6] == 0

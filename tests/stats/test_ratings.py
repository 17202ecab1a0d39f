from itertools import combinations

import numpy as np
import pytest

from hexlab.stats.ratings import fit_ratings
from hexlab.stats.sample import Tally

TRUTH = {"strong": 250, "good": 50, "fair": -20, "weak": -280}
FIRST_MOVE = 80


def round_robin(rng, openings, form=0):
    """`form` is the spread of how well each opening suits each player, in Elo."""
    elos = {name: elo + rng.normal(0, form, openings) for name, elo in TRUTH.items()}
    return {
        (a, b): [
            Tally(opening, black, int(rng.random() < 1 / (1 + 10 ** (-lead / 400))), 1, True)
            for black in (True, False)
            for opening, lead in enumerate(elos[a] - elos[b] + (2 * black - 1) * FIRST_MOVE)
        ]
        for a, b in combinations(TRUTH, 2)
    }


def both_colours(as_black, as_white, games):
    return [Tally((), True, as_black, games, False), Tally((), False, as_white, games, False)]


def test_known_strengths_are_recovered_and_covered():
    rng = np.random.default_rng(0)
    fits = [fit_ratings(round_robin(rng, 25)) for _ in range(300)]
    rows = [[*(fit.players[name] for name in TRUTH), fit.first_move] for fit in fits]
    elo, low, high = np.array(rows).T.swapaxes(1, 2)
    truth = np.array([*TRUTH.values(), FIRST_MOVE])
    assert elo.mean(axis=0) == pytest.approx(truth, abs=6)
    assert 0.93 <= np.mean((low <= truth) & (truth <= high)) <= 0.98


def test_intervals_widen_when_openings_suit_some_players():
    results = round_robin(np.random.default_rng(0), 100, form=300)
    mixed = {key: [each._replace(opening=0) for each in own] for key, own in results.items()}
    paired, plain = (fit_ratings(each).players["good"] for each in (results, mixed))
    assert paired.high - paired.low > 1.2 * (plain.high - plain.low)


def test_two_players_have_a_closed_form():
    as_black, as_white = (400 * np.log10((wins + 0.5) / (25.5 - wins)) for wins in (20, 11))
    fit = fit_ratings({("a", "b"): both_colours(20, 11, 25)})
    assert fit.players["a"].elo == pytest.approx((as_black + as_white) / 4, abs=0.1)
    assert fit.leads[0] == pytest.approx([2 * value for value in fit.players["a"]])
    assert fit.first_move.elo == pytest.approx((as_black - as_white) / 2, abs=0.1)


@pytest.mark.parametrize("games", [5, 25, 50_000])
def test_players_that_never_lost_or_never_won_are_finite_and_in_order(games):
    results = {pairing: both_colours(games, games, games) for pairing in combinations("abcd", 2)}
    fit = fit_ratings(results)
    assert list(fit.players) == list("abcd")
    assert 0 < fit.players["a"].low < fit.players["a"].high < 5000


def test_a_player_that_never_won_does_not_blur_the_lead_between_others():
    results = {("a", "b"): both_colours(130, 110, 200)}
    alone = fit_ratings(results)
    results |= {(name, "c"): both_colours(200, 200, 200) for name in "ab"}
    assert fit_ratings(results).leads[0] == pytest.approx(alone.leads[0], abs=1)


def test_identical_games_count_once():
    once, often = (
        {("a", "b"): [Tally((), black, games, games, True) for black in (True, False)]}
        for games in (1, 25)
    )
    assert fit_ratings(often) == fit_ratings(once)
    assert fit_ratings(often).players["a"].low < 0


def test_players_that_have_not_met_cannot_be_told_apart():
    fit = fit_ratings({tuple(names): both_colours(9, 9, 10) for names in ("ab", "cd")})
    assert fit.players["a"].low < fit.players["d"].elo


def test_equal_players_keep_their_order():
    names = [f"player {number}" for number in range(12)]
    pairings = {(name, "weak"): both_colours(9, 7, 10) for name in names}
    assert list(fit_ratings(pairings).players) == [*names, "weak"]

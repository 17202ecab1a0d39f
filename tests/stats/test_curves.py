"""The intervals of a scale, in simulated studies whose truth is known."""

from collections import defaultdict
from math import inf, isnan, log2

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import expit

from hexlab.stats.curves import Curves
from hexlab.stats.sample import Tally
from hexlab.stats.times import fit_times, mean_ratio
from hexlab.study.ladders import design

BUDGETS, COST = (500, 1000, 2000, 4000), 3.0
#: Elo by doublings from 500 playouts: of the idea, and of the baseline.
TRUTHS = {
    "straight": (lambda x: 120 + 130 * x, lambda x: 130 * x),
    "equal": (lambda x: 150 * x, lambda x: 150 * x),
    "bent": (lambda x: 250 + 200 * x - 30 * x**2, lambda x: 190 * x - 14 * x**2),
    "crossing": (lambda x: 250 + 20 * x, lambda x: 170 * x - 6 * x**2),
}


def place(rung):
    """Its doublings from 500 playouts, each of which takes the baseline a microsecond."""
    if rung.unit == "playouts":
        return log2(rung.budget / 500)
    return log2(rung.budget / 500e-6 / (COST if rung.player == "idea" else 1))


def planned():
    seconds = {f"base {count}": count * 1e-6 for count in BUDGETS}
    both = ["playouts", "time"]
    return design({"playouts": BUDGETS}, {"idea": both, "base": both}, seconds)


def played(rng, leads, pairs, spread=0.0):
    """Tallies for each pairing. Each opening favours one colour, the same in all pairings."""
    for_black = 0.3 + spread * rng.normal(size=pairs)
    return {
        pairing: [
            Tally(
                opening, as_black, int(rng.random() < expit(lead / 173.72 + sign * edge)), 1, True
            )
            for opening, edge in enumerate(for_black)
            for as_black, sign in ((True, 1), (False, -1))
        ]
        for pairing, lead in leads.items()
    }


def mean_lead(idea, base, shift):
    places = np.linspace(max(0, -shift), min(3, 3 - shift), 500)
    return np.mean(idea(places) - base(places + shift))


def coverage(name, studies, pairs=25):
    (idea, base), scale, rng = TRUTHS[name], planned(), np.random.default_rng(0)
    elo = {r.label: (idea if r.player == "idea" else base)(place(r)) for r in scale.rungs}
    leads = {(a, b): elo[a] - elo[b] for a, b in scale.meetings["playouts"]}
    timed_leads = {(a, b): elo[a] - elo[b] for a, b, _ in scale.equal_times}
    places, shift = np.linspace(0, 3, 500), log2(COST)
    truth = {
        "doubling": (idea(3) - idea(0)) / 3,
        "merit": mean_lead(idea, base, 0),
        "factor": 2 ** brentq(lambda each: mean_lead(idea, base, each), -3, 3),
        "net": np.mean(idea(places - shift) - base(places)),
    }
    if name == "crossing":
        truth["crossing"] = 5e-4 * 2 ** brentq(lambda x: idea(x - shift) - base(x), 0, 3)
    rungs = scale.ladder("playouts")
    by_playouts = [{r.label: r.budget for r in rungs if r.player == p} for p in scale.players]
    by_time = [{each[side]: each[2] for each in scale.equal_times} for side in (0, 1)]
    covered = defaultdict(list)

    def note(**found):
        for key in found.keys() & truth.keys():
            if not isnan(found[key].low):
                covered[key].append(found[key].low <= truth[key] <= found[key].high)

    for _ in range(studies):
        curves = Curves(played(rng, leads, pairs, spread=0.3))
        doubling = curves.difference("idea 4000", "idea 500", 1 / 3)
        merit, factor = curves.gap(*by_playouts).mean, curves.factor(*by_playouts)
        note(doubling=doubling, merit=merit, factor=factor)
        covered["no false misfit"].append(curves.misfit() is None)
    for _ in range(3 * studies):  # the net's interval has the least to spare
        net = Curves(played(rng, timed_leads, pairs, spread=0.3)).gap(*by_time)
        note(net=net.mean, crossing=net.crossing)
        if name in ("straight", "equal"):
            covered["no false crossing"].append(isnan(net.crossing.low))
    return {key: float(np.mean(each)) for key, each in covered.items()}


@pytest.mark.slow
@pytest.mark.parametrize("name", TRUTHS)
def test_each_interval_covers_at_least_93_per_cent(name):
    found = coverage(name, studies=300)
    assert len(found) >= 5 and min(found.values()) >= 0.93, found


def test_the_interval_of_the_cost_covers():
    rng, covered = np.random.default_rng(0), []
    for _ in range(5000):
        moves = rng.integers(20, 60, (4, 25)).astype(float)
        load = moves * rng.lognormal(0, 0.3, moves.shape)  # a busy machine slows both sides
        ours, theirs = (factor * load * rng.lognormal(0, 0.1, moves.shape) for factor in (COST, 1))
        found = mean_ratio([ours, moves], [theirs, moves])
        covered.append(found.low <= COST <= found.high)
    assert np.mean(covered) >= 0.93


def test_a_busy_spell_does_not_move_the_times():
    times, time_error = fit_times(
        {"a": 1, "b": 2, "c": 8}, {("b", "a"): 2, ("c", "b"): 2, ("c", "a"): 4}
    )
    assert times["c"] / times["a"] == pytest.approx(4, rel=1e-3) and time_error < 1e-3


def test_games_that_all_go_one_way_give_a_bound():
    leads = {("a 2", "a 1"): 100, ("b 2", "b 1"): 100, ("a 1", "b 1"): 9999, ("a 2", "b 2"): 9999}
    curves = Curves(played(np.random.default_rng(0), leads, 25))
    ours, theirs = {"a 1": 1, "a 2": 2}, {"b 1": 1, "b 2": 2}
    value, low, high = curves.gap(ours, theirs).mean
    assert isnan(value) and 300 < low < 700 and high == inf
    assert curves.gap(theirs, ours).mean[1:] == (-inf, pytest.approx(-low))
    assert isnan(curves.factor(ours, theirs).value)
    assert curves.factor(ours, theirs)[1:] == (pytest.approx(2), inf)
    assert abs(curves.difference("a 2", "a 1").value) < 300 and curves.misfit() is None


def test_nothing_is_said_of_budgets_that_only_one_has_played():
    curves = Curves(played(np.random.default_rng(0), {("a", "b"): 0, ("b", "c"): 0}, 9))
    assert isnan(curves.gap({"a": 1}, {"b": 2, "c": 4}).mean.value)
    assert curves.gap({"a": 3}, {"b": 2, "c": 4})[:2] == pytest.approx((3, 3))


def test_a_circle_of_wins_contradicts_the_ratings():
    leads = {("a", "b"): 250, ("b", "c"): 250, ("c", "a"): 250}
    pairing, expected = Curves(played(np.random.default_rng(0), leads, 25)).misfit()
    assert pairing in leads and 0.35 < expected < 0.65

import numpy as np
import pytest

from hexlab.stats.effects import interaction, merged, spread_interval
from hexlab.stats.sample import Tally
from hexlab.stats.win_rate import interval

TRIALS = 200


def grid(rng, rates, pairs, kept):
    """Tallies by cell. Each game keeps its opening's luck with the chance `kept`."""
    luck = rng.random((pairs, 2))
    cells = {}
    for place, rate in np.ndenumerate(rates):
        won = np.where(rng.random(luck.shape) < kept, luck, rng.random(luck.shape)) < rate
        cells[place] = [Tally(n, True, wins, 2, False) for n, wins in enumerate(won.sum(axis=1))]
    return cells


def rows_of(cells, count):
    return [merged(each for (row, _), each in cells.items() if row == n) for n in range(count)]


@pytest.mark.parametrize("kept", [0, 0.9])
@pytest.mark.parametrize("pairs", [10, 60])
@pytest.mark.parametrize(
    "rates", [np.full((4, 3), 0.5), np.array([[0.2, 0.3, 0.5], [0.7, 0.9, 0.99]])]
)
def test_the_intervals_of_each_value_and_of_the_spread_cover(rates, pairs, kept):
    rng, truth = np.random.default_rng(0), rates.mean(axis=1)
    values, spreads = np.zeros(len(truth)), 0
    for _ in range(TRIALS):
        samples = rows_of(grid(rng, rates, pairs, kept), len(truth))
        low, high = np.transpose([interval(each) for each in samples])
        values += (low <= truth) & (truth <= high)
        worst, *_, best = np.argsort([each.rate for each in samples])
        low, high = spread_interval(samples[worst], samples[best], len(truth))
        spreads += low <= truth[best] - truth[worst] <= high
    assert min(*values, spreads) >= 0.93 * TRIALS


@pytest.mark.parametrize("kept", [0, 0.9])
@pytest.mark.parametrize("rates", [[[0.5, 0.5], [0.5, 0.5]], [[0.4, 0.5], [0.5, 0.95]]])
def test_the_interval_of_an_interaction_covers(rates, kept):
    rng, covered = np.random.default_rng(1), 0
    truth = rates[1][1] - rates[0][1] - (rates[1][0] - rates[0][0])
    for _ in range(TRIALS):
        cells = grid(rng, np.array(rates), 50, kept)
        same, mixed = merged([cells[0, 0], cells[1, 1]]), merged([cells[0, 1], cells[1, 0]])
        _, (low, high) = interaction(same, mixed)
        covered += low <= truth <= high
    assert covered >= 0.93 * TRIALS

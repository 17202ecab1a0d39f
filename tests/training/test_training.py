import numpy as np
import pytest

from hexlab import Board, load_player
from hexlab.cli.main import main
from hexlab.kernels.trees.rave_weights import Weights
from hexlab.training.rave.prior import fit_prior, untrained_network
from hexlab.training.rave.replies import bridge_replies


@pytest.mark.slow
def test_learning_fits_the_games_and_treats_both_colours_alike(tmp_path):
    assert main(["train", "rave", f"out={tmp_path}", "games=4", "playouts=100", "jobs=1"]) == 0
    learned, samples = Weights.read(tmp_path / "weights-0.npz"), np.load(tmp_path / "samples-0.npy")
    rng = np.random.default_rng(0)
    untrained = Weights(*untrained_network(rng), bridge_replies())
    assert fit_prior(learned, samples, 1, rng)[1] < fit_prior(untrained, samples, 1, rng)[1]

    players = (
        load_player("rave", playouts=50, weights=each)
        for each in (tmp_path / "weights-0.npz", None)
    )
    own, shipped = (each.choose(Board(), np.random.default_rng(0)).candidates for each in players)
    assert [each.prior for each in own] != [each.prior for each in shipped]

    assert not np.allclose(learned.reply_odds, untrained.reply_odds)
    assert np.array_equal(learned.reply_odds == 0, untrained.reply_odds == 0)
    black, white = np.sort(learned.reply_odds.swapaxes(0, 1).reshape(2, -1))
    assert np.array_equal(black, white)


def test_a_folder_of_rave_goes_on_only_with_the_settings_that_made_it(
    tmp_path, capsys, monkeypatch
):
    monkeypatch.setattr("hexlab.training.rave.loop._learn", lambda weights, *_: weights)

    def train(*words):
        return main(["train", "rave", f"out={tmp_path}", "jobs=1", *words])

    assert train("games=[1]", "playouts=10") == train("games=[1,2]", "playouts=10") == 0
    assert train("games=[1]", "playouts=10") == 0
    assert train("games=[1,2]", "playouts=20") == train("games=[1,1]", "playouts=10") == 2
    assert "another training, with playouts=10 and games=[1, 2]" in capsys.readouterr().err
    (tmp_path / "training.yaml").unlink()  # as in a folder of 0.2.0
    assert train("games=[1]", "playouts=10") == 2
    assert train("games=[1]", "playouts=10", "--resume") == 0

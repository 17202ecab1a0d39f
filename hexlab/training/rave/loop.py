"""Learn the weights of `rave` from nothing but its own games."""

import sys
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from hexlab.kernels.trees.rave_weights import Weights
from hexlab.training.rave.prior import fit_prior, untrained_network
from hexlab.training.rave.replies import bridge_replies, fit_replies
from hexlab.training.rave.selfplay import play_games
from hexlab.training.rave.settings import RaveTraining

_GAMES_A_TASK = 20
_GENERATIONS_KEPT = 3


def train_rave(settings: RaveTraining) -> Path:
    """Play and learn one generation after another. Returns the last one's weights file.

    A generation whose weights are in the folder already is not played again.
    """
    folder, playouts = settings.folder, settings.playouts
    folder.mkdir(parents=True, exist_ok=True)
    weights = Weights(*untrained_network(np.random.default_rng(0)), bridge_replies())
    for generation, count in enumerate(settings.games):
        path = folder / f"weights-{generation}.npz"
        if not path.exists():
            seeds = [[generation, game] for game in range(count)]
            samples = Parallel(settings.jobs or -1)(
                delayed(play_games)(weights, seeds[start : start + _GAMES_A_TASK], playouts)
                for start in range(0, count, _GAMES_A_TASK)
            )
            np.save(folder / f"samples-{generation}.npy", np.concatenate(samples))
            draft = folder / f".{path.name}"  # a kill must not leave half a file
            _learn(weights, generation, count, folder).write(draft)
            draft.replace(path)
        weights = Weights.read(path)
    return path


def _learn(weights: Weights, generation: int, games: int, folder: Path) -> Weights:
    kept = range(generation + 1)[-_GENERATIONS_KEPT:]
    samples = np.concatenate([np.load(folder / f"samples-{each}.npy") for each in kept])
    rng = np.random.default_rng(generation)
    weights, entropy = fit_prior(weights, samples, epochs=2, rng=rng)
    weights, error = fit_replies(weights, samples, steps=games // 2 + 1, rng=rng)
    fit = f"cross-entropy {entropy:.3f}, error {error:.4f}"
    print(f"generation {generation}: {len(samples):,} positions, {fit}", file=sys.stderr)
    return weights

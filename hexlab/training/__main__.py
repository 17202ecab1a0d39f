"""Learn the weights of `rave` from nothing but its own games."""

import argparse
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from hexlab.kernels.trees.rave_weights import Weights
from hexlab.training.rave.prior import fit_prior, untrained_network
from hexlab.training.rave.replies import bridge_replies, fit_replies
from hexlab.training.rave.selfplay import play_games

_GAMES_A_TASK = 20
_GENERATIONS_KEPT = 3


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m hexlab.training", description=__doc__)
    parser.add_argument("folder", type=Path, help="for each generation's games and weights")
    parser.add_argument("games", type=int, nargs="+", help="the games of each generation")
    parser.add_argument("--playouts", type=int, default=1500, help="a move")
    parser.add_argument("--jobs", type=int, default=-1)
    arguments = parser.parse_args(argv)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    weights = Weights(*untrained_network(np.random.default_rng(0)), bridge_replies())
    for generation, games in enumerate(arguments.games):
        path = arguments.folder / f"weights-{generation}.npz"
        if not path.exists():
            _play(weights, generation, games, arguments)
            _learn(weights, generation, games, arguments.folder).write(path)
        weights = Weights.read(path)
    print(path)


def _play(weights: Weights, generation: int, games: int, arguments: argparse.Namespace) -> None:
    seeds = [[generation, game] for game in range(games)]
    samples = Parallel(arguments.jobs)(
        delayed(play_games)(weights, seeds[start : start + _GAMES_A_TASK], arguments.playouts)
        for start in range(0, games, _GAMES_A_TASK)
    )
    np.save(arguments.folder / f"samples-{generation}.npy", np.concatenate(samples))


def _learn(weights: Weights, generation: int, games: int, folder: Path) -> Weights:
    kept = range(generation + 1)[-_GENERATIONS_KEPT:]
    samples = np.concatenate([np.load(folder / f"samples-{each}.npy") for each in kept])
    rng = np.random.default_rng(generation)
    weights, entropy = fit_prior(weights, samples, epochs=2, rng=rng)
    weights, error = fit_replies(weights, samples, steps=games // 2 + 1, rng=rng)
    print(f"{generation}: {len(samples)} positions, cross-entropy {entropy:.3f}, error {error:.4f}")
    return weights


if __name__ == "__main__":
    main()

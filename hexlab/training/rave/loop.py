"""Learn the weights of `rave` from nothing but its own games."""

import sys
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from hexlab.errors import HexlabError
from hexlab.identity.source import SOURCE
from hexlab.kernels.trees.rave_weights import Weights
from hexlab.support.files import replace_file, writing
from hexlab.support.yaml_files import read_yaml, to_yaml
from hexlab.training.rave.prior import fit_prior, untrained_network
from hexlab.training.rave.replies import bridge_replies, fit_replies
from hexlab.training.rave.selfplay import play_games
from hexlab.training.rave.settings import RaveTraining

_RECORD = "training.yaml"
_GAMES_A_TASK = 20
_GENERATIONS_KEPT = 3


def train_rave(settings: RaveTraining, *, resume: bool = False) -> Path:
    """Play and learn one generation after another. Returns the last one's weights file.

    A generation whose weights are in the folder already is not played again.
    """
    folder, playouts = settings.folder, settings.playouts
    _take_over(folder, settings, resume=resume)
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


def _take_over(folder: Path, settings: RaveTraining, *, resume: bool) -> None:
    """Refuse a folder whose generations these settings would not give, and record the settings."""
    done, record = len(list(folder.glob("weights-*.npz"))), folder / _RECORD
    now: dict[str, Any] = {"playouts": settings.playouts, "games": settings.games, "source": SOURCE}
    stored: dict[str, Any] = now | {"source": None}
    if record.exists():
        stored |= read_yaml(record)
    games = zip(stored["games"][:done], settings.games, strict=False)
    if done and (stored["playouts"] != settings.playouts or any(a != b for a, b in games)):
        raise HexlabError(
            f"{folder} holds another training, with playouts={stored['playouts']} and "
            f"games={stored['games']}.\nChoose another folder for this one, with out=FOLDER."
        )
    if done and stored["source"] != SOURCE and not resume:
        raise HexlabError(
            f"{folder} has stored generations, but hexlab's source has changed since then.\n"
            "To keep them, add --resume. To start a new training, "
            "choose another folder with out=FOLDER."
        )
    # A shorter training must not forget how the later generations were played.
    now["games"] = settings.games + stored["games"][len(settings.games) : done]
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        replace_file(record, to_yaml(now).encode())


def _learn(weights: Weights, generation: int, games: int, folder: Path) -> Weights:
    kept = range(generation + 1)[-_GENERATIONS_KEPT:]
    samples = np.concatenate([np.load(folder / f"samples-{each}.npy") for each in kept])
    rng = np.random.default_rng(generation)
    weights, entropy = fit_prior(weights, samples, epochs=2, rng=rng)
    weights, error = fit_replies(weights, samples, steps=games // 2 + 1, rng=rng)
    fit = f"cross-entropy {entropy:.3f}, error {error:.4f}"
    print(f"generation {generation}: {len(samples):,} positions, {fit}", file=sys.stderr)
    return weights

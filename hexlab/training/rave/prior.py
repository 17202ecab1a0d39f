"""Fit the prior's network to the search's visits, by stochastic gradient descent."""

import math

import numba
import numpy as np
from numpy.typing import NDArray

from hexlab.kernels.circuit.conductance import CIRCUIT, set_stones
from hexlab.kernels.compilation import new_struct
from hexlab.kernels.layout import Struct
from hexlab.kernels.simd import load, store, where_greater
from hexlab.kernels.trees.rave_prior import GAIN_ROWS, HIDDEN, LEVELS, NETWORK, PRIOR, find_prior
from hexlab.kernels.trees.rave_weights import Weights
from hexlab.training.rave.selfplay import as_grids

_FIRST_RATE = 0.01
_CHUNK = 5000


def untrained_network(rng: np.random.Generator) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Small random weights, and one unit that likes a high gain."""
    rows = rng.normal(0, 0.05, NETWORK["rows"].shape).astype(np.float32)
    output = np.resize([0.15, -0.15], HIDDEN).astype(np.float32)
    rows[:, 0], output[0] = 0, 1
    rows[GAIN_ROWS : GAIN_ROWS + LEVELS, 0] = np.linspace(0.1, 5, LEVELS)
    return rows, output


def fit_prior(
    weights: Weights, samples: NDArray[np.void], epochs: int, rng: np.random.Generator
) -> tuple[Weights, float]:
    """The new weights, and their cross-entropy in the last epoch."""
    network, prior = weights.for_kernels().network, new_struct(PRIOR)
    chunks = [
        chunk
        for _ in range(epochs)
        for chunk in np.array_split(rng.permutation(len(samples)), len(samples) // _CHUNK + 1)
    ]
    losses, circuit = [], set_stones(new_struct(CIRCUIT), samples["stones"][0])
    for done, chunk in enumerate(chunks):
        grids, points = as_grids(samples[chunk], rng)
        rate = _FIRST_RATE * (1 - done / len(chunks))
        losses.append(
            _descend(network, prior, circuit, grids, points, samples["shares"][chunk], rate)
        )
    loss = float(np.mean(losses[-len(chunks) // epochs :]))
    return weights._replace(rows=network["rows"].copy(), output=network["output"].copy()), loss


@numba.njit  # type: ignore[untyped-decorator]
def _descend(
    network: Struct,
    prior: Struct,
    circuit: Struct,
    grids: Struct,
    points: Struct,
    shares: Struct,
    rate: float,
) -> float:
    loss, wanted = 0.0, np.zeros(len(prior.seen))
    for sample in range(len(grids)):
        find_prior(prior, grids[sample], circuit, network)
        wanted[:] = 0
        for move in range(points.shape[1]):
            wanted[points[sample, move]] += shares[sample, move]
        output = load(network.output, 0, HIDDEN)
        for index in range(grids[sample].empties):
            target = wanted[prior.point[index]]
            loss -= target * math.log(prior.chance[index] + 1e-12)
            step = rate * (target - prior.chance[index])
            hidden = load(prior.hidden[index], 0, HIDDEN)
            store(network.output, 0, load(network.output, 0, HIDDEN) + step * hidden)
            change = where_greater(hidden, 0, step * output, 0)
            for row in prior.inputs[index]:
                store(network.rows[row], 0, load(network.rows[row], 0, HIDDEN) + change)
    return loss / len(grids)

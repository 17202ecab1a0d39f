"""A search for self-play that improves the policy even with very few evaluations.

As in Danihelka et al. (2022): draw some moves from the policy by adding Gumbel noise to its
logits, and share the evaluations among them by sequential halving.
"""

from math import log2, sqrt
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from hexlab.game.board import Board
from hexlab.kernels.trees.puct import LOST, OPEN, WON, Branches, PuctTree
from hexlab.search.puct import PuctSearch

_MOST_DRAWN = 16
_LOGITS_PER_WIN = 20.0  # in an even position, a chance that is 0.1 higher adds 2 to a logit


class Lesson(NamedTuple):
    """`policy` is the improved one, over `cells`. `value` is the mover's chance under it."""

    cell: int
    cells: NDArray[np.uint16]
    policy: NDArray[np.float64]
    value: float


def gumbel_search(search: PuctSearch, board: Board, playouts: int, rng: Generator) -> Lesson:
    tree = search.tree_at(board, rng)
    noise = rng.gumbel(size=tree.root["count"])
    drawn = min(max(playouts // 4, 2), _MOST_DRAWN)
    rivals = np.argsort(-np.log(tree.branches().priors) - noise)[:drawn]
    rounds = max(int(log2(len(rivals))), 1)
    while len(rivals) > 1 and tree.root["proof"] == OPEN:
        for move in np.tile(rivals, max(playouts // (rounds * len(rivals)), 1)).tolist():
            search.simulate(tree, move)
        logits, _ = _improved(tree, tree.branches())
        rivals = rivals[np.argsort(-(logits + noise)[rivals])[: len(rivals) // 2]]
    moves, proof = tree.branches(), tree.root["proof"]
    logits, values = _improved(tree, moves)
    policy = np.exp(logits - logits.max())
    policy /= policy.sum()
    is_open = proof == OPEN and moves.proofs[rivals[0]] != LOST
    cell = moves.cells[rivals[0] if is_open else logits.argmax()]
    value = policy @ values if proof == OPEN else proof == WON
    return Lesson(int(cell), moves.cells, policy, float(value))


def _improved(tree: PuctTree, moves: Branches) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The logits with each move's value added, and those values.

    An untried move gets the tried moves' mean, weighted by their priors.
    """
    tried, guess = ~np.isnan(moves.values), float(tree.root["evaluation"])
    if tried.any():
        mean = np.average(moves.values[tried], weights=moves.priors[tried])
        guess = (guess + moves.visits.sum() * mean) / (1 + moves.visits.sum())
    values = np.where(tried, moves.values, guess)
    # Near the end of a game all chances are close to 0 or 1, so a small difference means more.
    scale = _LOGITS_PER_WIN / max(2 * sqrt(max(guess * (1 - guess), 0)), 0.3)
    return np.log(moves.priors, dtype=float) + scale * values + 100.0 * moves.proofs, values

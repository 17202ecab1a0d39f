"""A smooth estimate of strength over the settings, from trials of a few games each.

One trial says very little, and the best-looking one is mostly the luckiest. So the log-odds of a
win are modelled by a Gaussian process: a parabola in all settings, a free curve for each setting,
and a small free part in all of them together. It is fitted by Laplace's approximation.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve
from scipy.spatial.distance import cdist
from scipy.special import expit

Floats = NDArray[np.floating]

# Before any game: how large each part is expected to be, in log-odds (1 is 174 Elo).
_LEVEL, _SLOPE, _CURVE, _INTERACTION, _EACH, _TOGETHER = 3.0, 1.5, 3.0, 1.0, 0.15, 0.1
_LENGTH = 0.3  # the share of a range over which the free parts change
_NEWTON_STEPS = 8


class Surface:
    """`points` has a row of coordinates from 0 to 1 for each trial."""

    def __init__(self, points: Floats, wins: Floats, games: Floats) -> None:
        self._points, prior = points, _covariance(points, points)
        odds = np.zeros(len(points))
        for _ in range(_NEWTON_STEPS):
            rate = expit(odds)
            information = np.maximum(games * rate * (1 - rate), 1e-6)
            self._factor = cho_factor(prior + np.diag(1 / information))
            self._weights = cho_solve(self._factor, odds + (wins - games * rate) / information)
            odds = prior @ self._weights

    def __call__(self, points: Floats) -> tuple[Floats, Floats]:
        """The log-odds of a win at each point, and their standard error."""
        links = _covariance(points, self._points)
        explained = np.sum(links * cho_solve(self._factor, links.T).T, axis=1)
        unknown = np.diag(_covariance(points, points)) - explained
        return links @ self._weights, np.sqrt(np.maximum(unknown, 0))


def _covariance(left: Floats, right: Floats) -> Floats:
    def closeness(first: Floats, second: Floats) -> Floats:
        return np.asarray(np.exp(-cdist(first, second, "sqeuclidean") / (2 * _LENGTH**2)))

    left, right = left - 0.5, right - 0.5
    linear, squares = left @ right.T, left**2 @ (right**2).T
    parabola = (
        _SLOPE**2 * linear + _CURVE**2 * squares + _INTERACTION**2 * (linear**2 - squares) / 2
    )
    each = sum(closeness(left[:, [axis]], right[:, [axis]]) for axis in range(left.shape[1]))
    return np.asarray(
        _LEVEL**2 + parabola + _EACH**2 * each + _TOGETHER**2 * closeness(left, right)
    )

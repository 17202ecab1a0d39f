"""Measured times: their ratios, and how well these are known."""

from collections.abc import Mapping, Sequence
from math import log

import numpy as np
from scipy.special import stdtrit

from hexlab.stats.curves import Estimate
from hexlab.stats.ratings import Floats
from hexlab.stats.win_rate import TAIL

_LEVEL_WEIGHT = 0.01


def fit_times(
    means: Mapping[str, float], ratios: Mapping[tuple[str, str], float]
) -> tuple[dict[str, float], float]:
    """Each player's time, and the standard error of one ratio in doublings.

    Some players play later than others, perhaps while the machine is busy. So the `ratios` within
    the same games decide, and the plain `means` only set the level.
    """
    basis = dict(zip(means, np.eye(len(means)), strict=True))
    rows = np.array([basis[a] - basis[b] for a, b in ratios])
    logs = np.log(list(ratios.values()))
    design = np.vstack([rows, _LEVEL_WEIGHT * np.eye(len(means))])
    wanted = np.append(logs, _LEVEL_WEIGHT * np.log(list(means.values())))
    fitted = np.linalg.lstsq(design, wanted, rcond=None)[0]
    checks = max(len(ratios) - len(means) + 1, 1)
    error = np.sqrt(((rows @ fitted - logs) ** 2).sum() / checks) / log(2)
    return dict(zip(means, np.exp(fitted).tolist(), strict=True)), float(error)


def mean_ratio(tops: Sequence[Floats], bottoms: Sequence[Floats]) -> Estimate:
    """The product of the sums of `tops` over that of `bottoms`, as a geometric mean over rows.

    Each array has a row for each budget, and a column for each independent unit.
    """
    signed = [*((1, each) for each in tops), *((-1, each) for each in bottoms)]
    if any(((each > 0).sum(axis=1) < 2).any() for _, each in signed):
        return Estimate()
    logarithm = sum(sign * np.log(each.sum(axis=1)).mean() for sign, each in signed)
    # The jackknife: how much the result moves when one unit is left out.
    without = [
        sign * np.log(each.sum(axis=1)[:, None] - each).mean(axis=0) for sign, each in signed
    ]
    units = tops[0].shape[1]
    margin = stdtrit(units - 1, 1 - TAIL) * np.sqrt((units - 1) * np.sum(without, axis=0).var())
    return Estimate(*np.exp([logarithm, logarithm - margin, logarithm + margin]).tolist())

"""Selection rules. UCT searches the move for which its rule returns the most.

A rule takes, by name, the statistics that it needs. Its other parameters are settings.
"""

import math

import numba
import numpy as np


@numba.njit
def ucb1(mean: float, visits: float, parent_visits: float, exploration: float) -> float:
    """Auer, Cesa-Bianchi and Fischer (2002). Every move is tried once first."""
    if visits == 0:
        return math.inf
    return mean + exploration * math.sqrt(math.log(parent_visits) / visits)


@numba.njit
def ucb1_tuned(mean: float, variance: float, visits: float, parent_visits: float) -> float:
    """From the same paper. A bound on the variance takes the place of the constant."""
    if visits == 0:
        return math.inf
    log_ratio = math.log(parent_visits) / visits
    return mean + math.sqrt(log_ratio * min(0.25, variance + math.sqrt(2 * log_ratio)))


@numba.njit
def amaf(
    mean: np.float32,
    visits: np.float32,
    amaf_mean: np.float32,
    amaf_visits: np.float32,
    parent_visits: np.float32,
    exploration: np.float32,
    bias: float = 0.001,
) -> np.float32:
    """AMAF (all moves as first), weighted as by Gelly and Silver (2011). It fades as `visits` grow.

    A rule with the return type `np.float32` gets 32-bit floats, of which a vector holds twice as
    many. A bare number such as 1 would turn its arithmetic back into 64 bits.
    """
    total = amaf_visits + visits + amaf_visits * visits * np.float32(bias)
    share = amaf_visits / max(total, np.float32(1))
    value = mean + share * (amaf_mean - mean)
    if exploration > 0:
        log_visits = np.float32(math.log(np.float64(parent_visits)))
        value += exploration * np.sqrt(log_visits / max(visits, np.float32(1)))
    return value + np.float32(math.inf if amaf_visits == 0 else 0)


@numba.njit
def progressive_bias(
    mean: float,
    visits: float,
    parent_visits: float,
    prior: float,
    exploration: float,
    weight: float = 10.0,
) -> float:
    """Chaslot and others (2008): UCB1 and a prior that fades. Untried moves go by their prior."""
    if visits == 0:
        return 1e6 + prior
    bonus = exploration * math.sqrt(math.log(parent_visits) / visits)
    return mean + bonus + weight * prior / (visits + 1)


@numba.njit
def puct(
    mean: float, visits: float, parent_visits: float, prior: float, exploration: float
) -> float:
    """AlphaGo's rule (Silver and others, 2016). The prior says where to explore."""
    return mean + exploration * prior * math.sqrt(parent_visits) / (1 + visits)

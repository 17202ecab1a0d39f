"""Gumbel AlphaZero (Danihelka, Guez, Schrittwieser and Silver, 2022).

The root samples moves from the policy, and shares its budget among them by sequential halving.

Settings:
    playouts: The number of network evaluations per move.
    considered: The number of moves that the root draws.
    scale: The weight of the values against the policy.
    noise: The factor of the Gumbel noise. At 0, the root takes the likeliest moves.
"""

import math

import numba
import numpy as np

from hexlab import jit


@numba.njit
def improved_logits(tree: jit.Tree, node: int, prior: jit.Table, scale: float) -> jit.Table:
    """IDEA: raise each child's logit by its value. An unvisited child gets the node's own value."""
    children = slice(tree.children(node).start, tree.children(node).stop)
    wins, visits = tree.wins[children], tree.visits[children]
    own_value = 1 - tree.wins[node] / tree.visits[node]
    values = np.where(visits > 0, wins / np.maximum(visits, 1), own_value)
    return np.log(prior[children]) + (50 + visits.max()) * scale * values


@numba.njit
def simulate(search: jit.Search, tree: jit.Tree, node: int, prior: jit.Table, scale: float) -> None:
    """Walk down from a child of the root, ask the network about the leaf, and back its value up."""
    board, value = search.position(), 0.0
    while node > 0:
        board.flat[tree.move[node]] = tree.colour[node]
        first, stop = tree.children(node).start, tree.children(node).stop
        if first == stop:
            break
        # IDEA: choose the child whose share of the visits lags most behind the improved policy.
        logits = improved_logits(tree, node, prior, scale)
        odds = np.exp(logits - logits.max())
        node = first + np.argmax(odds / odds.sum() - tree.visits[first:stop] / tree.visits[node])
    if not jit.winner(board):
        policy, value = search.network(board, jit.opponent(tree.colour[node]))
        tree.expand(node, board)
        for child in tree.children(node):
            prior[child] = policy[tree.move[child]]
    while node >= 0:
        value = 1 - value
        tree.visits[node] += 1
        tree.wins[node] += value
        node = tree.parent[node]


@numba.njit
def gumbel(
    cells: jit.Cells,
    mover: int,
    search: jit.Search,
    playouts: int = 100,  # This is the default budget, which `search.goes_on` keeps to.
    considered: int = 16,
    scale: float = 1.0,
    noise: float = 1.0,
) -> int:
    tree = search.tree()
    prior, first = tree.statistic(), tree.children(0).start
    search.goes_on()
    simulate(search, tree, 0, prior, scale)
    # IDEA: the best moves after Gumbel noise are a sample of the policy, without replacement.
    draws = noise * np.random.gumbel(0.0, 1.0, len(tree.children(0)))
    kept = np.argsort(-draws - np.log(prior[first : first + len(draws)]))[:considered]
    rounds = math.ceil(math.log2(len(kept)))
    for finished in range(1, rounds + 1):
        while search.progress() < finished / rounds and search.goes_on():
            simulate(search, tree, first + kept[np.argmin(tree.visits[first + kept])], prior, scale)
        # IDEA: after each round, keep the better half.
        scores = draws + improved_logits(tree, 0, prior, scale)
        kept = kept[np.argsort(-scores[kept])][: (len(kept) + 1) // 2]
    search.report_tree(tree)
    return tree.move[first + kept[0]]

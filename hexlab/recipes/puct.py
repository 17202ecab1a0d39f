"""PUCT, the search of AlphaZero (Silver and others, 2017 and 2018).

A network's policy steers the selection, and its value replaces the playout. One evaluation by the
network counts as a playout. The setting `network=FILE.onnx` gives it another network.

Settings:
    playouts: The number of network evaluations per move.
    exploration: The weight of the policy in the selection.
    caution: An untried move is taken to be this much worse than its parent.
"""

import math

import numba

from hexlab import jit


@numba.njit
def puct_score(
    wins: float, visits: float, prior: float, parent_visits: float, first_play: float, c: float
) -> float:
    """IDEA: explore each move in proportion to its prior. An untried move is worth `first_play`."""
    mean = wins / visits if visits else first_play
    return mean + c * prior * math.sqrt(parent_visits) / (1 + visits)


@numba.njit
def puct(
    cells: jit.Cells,
    mover: int,
    search: jit.Search,
    playouts: int = 100,  # This is the default budget, which `search.goes_on` keeps to.
    exploration: float = 0.8,
    caution: float = 0.15,  # An untried move is taken to be so much worse than its parent's mean.
) -> int:
    tree = search.tree()
    wins, visits, prior = tree.wins, tree.visits, tree.statistic()
    while search.goes_on():
        # 1. Select: walk down to a node that the network has not seen, or to the end of the game.
        board, node = search.position(), 0
        while visits[node] > 0 and len(tree.children(node)):
            first_play = 1 - wins[node] / visits[node] - caution
            node = tree.best_child(
                node, puct_score, wins, visits, prior, visits[node], first_play, exploration
            )
            board.flat[tree.move[node]] = tree.colour[node]

        # 2. Evaluate. IDEA: the network gives the children's priors, and the mover's chance to win.
        value = 0.0
        if not jit.winner(board):
            policy, value = search.network(board, jit.opponent(tree.colour[node]))
            tree.expand(node, board)
            for child in tree.children(node):
                prior[child] = policy[tree.move[child]]

        # 3. Back up: a node counts the chances of the player who moved into it.
        while node >= 0:
            value = 1 - value
            visits[node] += 1
            wins[node] += value
            node = tree.parent[node]

    search.report_tree(tree)
    return tree.move[tree.best_child(0, visits_then_prior, visits, prior)]


@numba.njit
def visits_then_prior(visits: float, prior: float) -> float:
    return visits + prior

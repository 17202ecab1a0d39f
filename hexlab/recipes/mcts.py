"""Plain UCT (Kocsis and Szepesvári, 2006).

Each playout has three steps. The other recipes change one of them, in the lines marked IDEA.

Settings:
    exploration: The exploration constant of UCB1.
"""

import math

import numba

from hexlab import jit


@numba.njit
def ucb1(wins: float, visits: float, parent_visits: float, exploration: float) -> float:
    """Try every move once. Then prefer moves that win often or were tried seldom."""
    if visits == 0:
        return math.inf
    # This is mean + exploration * sqrt(ln(parent_visits) / visits), with one division less.
    return (wins + exploration * math.sqrt(math.log(parent_visits) * visits)) / visits


@numba.njit
def mcts(cells: jit.Cells, mover: int, search: jit.Search, exploration: float = 0.35) -> int:
    tree = search.tree()
    wins, visits = tree.wins, tree.visits  # a node counts the wins of the player who moved into it
    while search.goes_on():
        # 1. Select: walk down from the root, which is node 0, to a node that is new.
        board, node = search.position(), 0
        while tree.expand(node, board):
            node = tree.best_child(node, ucb1, wins, visits, visits[node], exploration)
            board.flat[tree.move[node]] = tree.colour[node]
            if visits[node] == 0:
                break

        # 2. Play out: fill the board with random moves.
        black_won = jit.random_playout(board, jit.opponent(tree.colour[node]), search.seed())
        winner = jit.BLACK if black_won else jit.WHITE

        # 3. Back up: count the result in each node on the way back to the root.
        while node >= 0:
            visits[node] += 1
            wins[node] += tree.colour[node] == winner
            node = tree.parent[node]

    search.report_tree(tree)
    return tree.move[tree.most_visited(0)]

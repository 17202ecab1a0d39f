"""UCT with sequential halving at the root (Karnin and others, 2013; Pepels and others, 2014).

The root spends its budget in rounds of equal length. In a round, the moves that are kept take
turns. After it, the worse half of them is dropped.

Settings:
    exploration: The exploration constant of UCB1.
"""

import math

import numba

from hexlab import jit


@numba.njit
def ucb1(wins: float, visits: float, parent_visits: float, exploration: float) -> float:
    if visits == 0:
        return math.inf
    return (wins + exploration * math.sqrt(math.log(parent_visits) * visits)) / visits


@numba.njit
def least_visited(visits: float, is_kept: float) -> float:
    return -visits if is_kept else -math.inf


@numba.njit
def by_mean(wins: float, visits: float, is_kept: float, sign: float) -> float:
    """With a sign of 1 the best kept move scores highest, and with -1 the worst."""
    return sign * wins / max(visits, 1) if is_kept else -math.inf


@numba.njit
def halving(cells: jit.Cells, mover: int, search: jit.Search, exploration: float = 0.35) -> int:
    tree = search.tree()
    wins, visits, is_kept = tree.wins, tree.visits, tree.statistic(True)
    kept = len(tree.children(0))
    rounds, rounds_done = max(math.ceil(math.log2(kept)), 1), 0
    while search.goes_on():
        # 1. Select. IDEA: at the root, the kept move with the fewest visits is next.
        board, node = search.position(), tree.best_child(0, least_visited, visits, is_kept)
        board.flat[tree.move[node]] = mover
        while visits[node] > 0 and tree.expand(node, board):
            node = tree.best_child(node, ucb1, wins, visits, visits[node], exploration)
            board.flat[tree.move[node]] = tree.colour[node]

        # 2. Play out.
        black_won = jit.random_playout(board, jit.opponent(tree.colour[node]), search.seed())
        winner = jit.BLACK if black_won else jit.WHITE

        # 3. Back up.
        while node >= 0:
            visits[node] += 1
            wins[node] += tree.colour[node] == winner
            node = tree.parent[node]

        # IDEA: at the end of a round, drop the worse half.
        if search.progress() >= (rounds_done + 1) / rounds:
            for _ in range(kept // 2):
                is_kept[tree.best_child(0, by_mean, wins, visits, is_kept, -1)] = False
            kept -= kept // 2
            rounds_done += 1

    search.report_tree(tree)
    return tree.move[tree.best_child(0, by_mean, wins, visits, is_kept, 1)]

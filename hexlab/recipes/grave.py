"""Generalised rapid action value estimation, GRAVE (Cazenave, 2015).

A move's AMAF ("all moves as first") mean counts each playout in which that player got the cell.
A node with few visits borrows these means from its nearest ancestor with enough visits.

Settings:
    enough: A node with this many visits uses its own AMAF means.
    bias: A larger value gives the AMAF means less weight as the real visits grow.
"""

import numba

from hexlab import jit


@numba.njit
def blend(wins: float, visits: float, amaf_mean: float, amaf_visits: float, bias: float) -> float:
    """The AMAF mean decides at first, and fades as the move's own visits grow."""
    if amaf_visits + visits == 0:
        return 1.0
    weight = 1 + bias * amaf_visits  # One visit of the move counts as this many AMAF visits.
    return (weight * wins + amaf_visits * amaf_mean) / (weight * visits + amaf_visits)


@numba.njit
def grave(
    cells: jit.Cells, mover: int, search: jit.Search, enough: int = 50, bias: float = 0.001
) -> int:
    tree = search.tree()
    wins, visits = tree.wins, tree.visits
    while search.goes_on():
        # 1. Select. IDEA: use the AMAF statistics of the last node that has enough visits.
        board, node, lender = search.position(), 0, 0
        while tree.expand(node, board):
            if visits[node] > enough:
                lender = node
            means, counts = tree.amaf(lender, jit.opponent(tree.colour[node]))
            amaf_mean, amaf_visits = tree.by_move(means), tree.by_move(counts)
            node = tree.best_child(node, blend, wins, visits, amaf_mean, amaf_visits, bias)
            board.flat[tree.move[node]] = tree.colour[node]
            if visits[node] == 0:
                break

        # 2. Play out.
        black_won = jit.random_playout(board, jit.opponent(tree.colour[node]), search.seed())
        winner = jit.BLACK if black_won else jit.WHITE

        # 3. Back up. IDEA: each node counts every stone of the playout, for both colours.
        while node >= 0:
            visits[node] += 1
            wins[node] += tree.colour[node] == winner
            tree.count_amaf(node, board, winner)
            node = tree.parent[node]

    search.report_tree(tree)
    return tree.move[tree.most_visited(0)]
